#include "model/tsl-estimate.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "model/tsl-model.h"

static void describe_channels(const TslModel *model, TslEstimate *estimate)
{
    const TslWhitening *whitening = model->whitening;
    const TslChannels *channels = whitening->channels;
    const size_t m = whitening->n_channels;
    const size_t n = model->n_sources;
    g_autofree double *working_unmixing = tsl_model_unmixing(model);
    g_autofree double *unmixing = tsl_matrix_new(n, m);
    g_autofree double *mixing = tsl_matrix_new(m, n);
    g_autofree double *offset = tsl_matrix_new(m, 1);

    tsl_matrix_multiply(TSL_AB, m, model->n_dims, n, whitening->lifting, model->mixing, mixing);
    tsl_matrix_multiply(TSL_AB, m, model->n_dims, 1, whitening->lifting, model->offset, offset);
    tsl_matrix_multiply(TSL_AB, n, model->n_dims, m, working_unmixing, whitening->projection,
                        unmixing);
    for (size_t row = 0; row < estimate->n_channels; row++) {
        const double mean = channels->dataset->data[row]->mean;
        estimate->offset[row] = isnan(mean) ? 0 : mean;
    }
    for (size_t i = 0; i < m; i++) {
        const size_t row = channels->used[i];
        const double scale = channels->dataset->data[row]->deviation;
        estimate->offset[row] += scale * (channels->mean[i] + offset[i]);
        if (whitening->is_uncentred)
            estimate->offset[row] = 0;
        estimate->noise[row] = scale * scale * model->noise[i];
        for (size_t j = 0; j < n; j++) {
            estimate->mixing[row * n + j] =
                scale * (whitening->is_uncentred ? fmax(mixing[i * n + j], 0) : mixing[i * n + j]);
            estimate->unmixing[j * estimate->n_channels + row] = unmixing[j * m + i] / scale;
            estimate->sources[j].explained += pow(mixing[i * n + j], 2) / (double)m;
        }
    }
}

/* Sources that are correlated each claim some of the same variance. */
static void share_out(TslEstimate *estimate)
{
    double total = 0;

    for (size_t j = 0; j < estimate->n_sources; j++)
        total += estimate->sources[j].explained;
    for (size_t j = 0; total > 1 && j < estimate->n_sources; j++)
        estimate->sources[j].explained /= total;
}

static void describe_room(const TslModel *model, TslEstimate *estimate)
{
    const TslChannels *channels = model->whitening->channels;
    const size_t n = model->n_sources;

    estimate->room = tsl_room_ref(model->room);
    memset(estimate->unmixing, 0, n * estimate->n_channels * sizeof(double));
    memset(estimate->noise, 0, estimate->n_channels * sizeof(double));
    for (size_t j = 0; j < n; j++) {
        const double heard = tsl_room_power(model->room, model->room->reference, j);

        estimate->sources[j].explained = 0;
        for (const size_t *row = channels->used; row < channels->used + channels->n_used; row++) {
            const double power = tsl_room_power(model->room, *row, j);

            estimate->mixing[*row * n + j] = heard > 0 ? sqrt(power / heard) : 0;
            estimate->sources[j].explained +=
                power / pow(channels->dataset->data[*row]->deviation, 2) / (double)channels->n_used;
        }
    }
}

static void describe_mixture(const TslModel *model, TslEstimate *estimate)
{
    const TslChannels *channels = model->whitening->channels;
    const TslClassSums *mixture = model->mixture;
    const size_t d = model->n_dims;
    const size_t m = estimate->n_channels;
    const size_t count = mixture->n_joint;
    g_autofree double *lifting = tsl_matrix_new(m, d);
    g_autofree double *half = tsl_matrix_new(m, d);
    TslComponents *described = &estimate->mixture;

    for (size_t i = 0; i < channels->n_used * d; i++)
        lifting[channels->used[i / d] * d + i % d] =
            model->whitening->lifting[i] *
            channels->dataset->data[channels->used[i / d]]->deviation;
    *described = (TslComponents){count, tsl_matrix_new(count, 1), tsl_matrix_new(count, m),
                                 tsl_matrix_new(count, m * m)};
    tsl_matrix_multiply(TSL_ABT, count, d, m, mixture->means, lifting, described->means);
    for (size_t c = 0; c < count; c++) {
        described->weights[c] = mixture->counts[c] / tsl_class_sums_total(mixture);
        for (size_t i = 0; i < m && tsl_prior_has_means(&model->prior); i++)
            described->means[c * m + i] += estimate->offset[i];
        tsl_matrix_multiply(TSL_AB, m, d, d, lifting, mixture->covariances + c * d * d, half);
        tsl_matrix_multiply(TSL_ABT, m, d, m, half, lifting, described->covariances + c * m * m);
    }
}

TslEstimate *tsl_estimate_new_blank(size_t n_channels, size_t n_sources)
{
    const size_t m = n_channels;
    const size_t n = n_sources;
    TslEstimate *estimate = g_atomic_rc_box_new(TslEstimate);

    *estimate = (TslEstimate){
        .n_channels = m,
        .n_sources = n,
        .mixing = tsl_matrix_new(m, n),
        .unmixing = tsl_matrix_new(n, m),
        .offset = tsl_matrix_new(m, 1),
        .noise = tsl_matrix_new(m, 1),
        .sources = g_new0(TslSourceEstimate, n),
        .r_hat = NAN,
        .effective_size = NAN,
        .log_evidence = NAN,
        .objective = NAN,
        .amari = NAN,
        .angle = NAN,
    };
    return estimate;
}

TslEstimate *tsl_estimate_new(const TslModel *model)
{
    const size_t n = model->n_sources;
    g_autofree double *source_noise = tsl_model_source_noise(model);
    TslEstimate *estimate = tsl_estimate_new_blank(model->whitening->channels->dataset->n_data, n);

    describe_channels(model, estimate);
    if (model->room)
        describe_room(model, estimate);
    share_out(estimate);
    estimate->photon_share = model->photon_share;
    if (model->mixture)
        describe_mixture(model, estimate);
    for (size_t j = 0; j < n; j++) {
        const TslSourceModel *source = &model->sources[j];
        TslSourceEstimate *described = &estimate->sources[j];
        described->n_classes = source->n_classes;
        described->alpha = source->alpha;
        described->smoothness = source->smoothness;
        described->isolation = source->isolation;
        described->is_walk = source->is_walk;
        described->power = source->power;
        described->gain = source->gain;
        described->is_mirrored = source->is_mirrored;
        described->location = source->location;
        described->shape = source->shape;
        described->order = source->order;
        memcpy(described->filter, source->filter, sizeof source->filter);
        described->noise = source_noise[j];
        for (size_t k = 0; k < source->n_classes; k++) {
            described->classes[k] = (TslClass){source->mean[k],
                                               source->variance[k],
                                               source->share[k],
                                               source->weight[k],
                                               {NAN, NAN},
                                               {NAN, NAN},
                                               .concentration = source->concentration[k]};
            memcpy(described->classes[k].correlations, source->correlations[k],
                   sizeof source->correlations[k]);
        }
    }
    return estimate;
}

void tsl_estimate_restore_laws(const TslEstimate *estimate, TslModel *model)
{
    model->photon_share = estimate->photon_share;
    for (size_t j = 0; j < model->n_sources; j++) {
        const TslSourceEstimate *described = &estimate->sources[j];
        TslSourceModel *source = &model->sources[j];
        *source = (TslSourceModel){
            .n_classes = described->n_classes,
            .alpha = described->alpha,
            .smoothness = described->smoothness,
            .isolation = described->isolation,
            .is_walk = described->is_walk,
            .power = described->power,
            .gain = described->gain,
            .location = described->location,
            .shape = described->shape,
            .is_mirrored = described->is_mirrored,
            .order = described->order,
        };
        memcpy(source->filter, described->filter, sizeof source->filter);
        for (size_t k = 0; k < source->n_classes; k++) {
            source->mean[k] = described->classes[k].mean;
            source->variance[k] = described->classes[k].variance;
            source->share[k] = described->classes[k].share;
            source->weight[k] = described->classes[k].weight;
            source->concentration[k] = described->classes[k].concentration;
            memcpy(source->correlations[k], described->classes[k].correlations,
                   sizeof source->correlations[k]);
        }
    }
}

TslEstimate *tsl_estimate_ref(TslEstimate *estimate)
{
    return g_atomic_rc_box_acquire(estimate);
}

static void estimate_clear(gpointer data)
{
    TslEstimate *estimate = data;

    g_free(estimate->mixing);
    g_free(estimate->unmixing);
    g_free(estimate->offset);
    g_free(estimate->noise);
    g_free(estimate->sources);
    g_free(estimate->mixture.weights);
    g_free(estimate->mixture.means);
    g_free(estimate->mixture.covariances);
    g_free(estimate->mixing_intervals);
    g_free(estimate->draws);
    g_clear_pointer(&estimate->room, tsl_room_unref);
}

void tsl_estimate_unref(TslEstimate *estimate)
{
    g_atomic_rc_box_release_full(estimate, estimate_clear);
}
