#include "model/tsl-model.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"

TslModel *tsl_model_new(const TslWhitening *whitening, size_t n_sources)
{
    TslModel *model = g_new(TslModel, 1);

    *model = (TslModel){
        .whitening = whitening,
        .n_dims = whitening->n_dims,
        .n_sources = n_sources,
        .mixing = tsl_matrix_new(whitening->n_dims, n_sources),
        .offset = tsl_matrix_new(whitening->n_dims, 1),
        .noise = tsl_matrix_copy(whitening->n_channels, 1, whitening->noise),
        .holds_noise = whitening->noise_is_fixed,
        .sources = g_new0(TslSourceModel, n_sources),
    };
    tsl_matrix_identity(model->n_dims, n_sources, model->mixing);
    for (size_t a = 0; n_sources > model->n_dims && a < model->n_dims; a++)
        for (size_t j = 0; j < n_sources; j++)
            model->mixing[a * n_sources + j] =
                cos(G_PI * ((double)((a | 1) * j) / (double)n_sources + (double)(a % 2) / 2)) *
                sqrt(2 / (double)n_sources);
    return model;
}

void tsl_model_assign(TslModel *model, const TslModel *other)
{
    g_clear_pointer(&model->mixture, tsl_class_sums_unref);
    g_clear_pointer(&model->component_variances, g_free);
    if (other->mixture) {
        model->mixture = tsl_class_sums_ref(other->mixture);
        model->component_variances =
            tsl_matrix_copy(other->mixture->n_joint, other->n_sources, other->component_variances);
    }
    g_clear_pointer(&model->room, tsl_room_unref);
    model->room = tsl_room_ref(other->room);
    model->awaits_mixing = other->awaits_mixing;
    model->n_locked = other->n_locked;
    model->prior = other->prior;
    model->holds_noise = other->holds_noise;
    model->least_noise = other->least_noise;
    model->photon_share = other->photon_share;

    memcpy(model->mixing, other->mixing, model->n_dims * model->n_sources * sizeof(double));
    memcpy(model->offset, other->offset, model->n_dims * sizeof(double));
    memcpy(model->noise, other->noise, model->whitening->n_channels * sizeof(double));
    memcpy(model->sources, other->sources, model->n_sources * sizeof(TslSourceModel));
}

TslModel *tsl_model_copy(const TslModel *model)
{
    TslModel *copy = tsl_model_new(model->whitening, model->n_sources);

    tsl_model_assign(copy, model);
    return copy;
}

void tsl_model_free(TslModel *model)
{
    g_free(model->mixing);
    g_free(model->offset);
    g_free(model->noise);
    g_free(model->sources);
    g_free(model->component_variances);
    g_clear_pointer(&model->mixture, tsl_class_sums_unref);
    g_clear_pointer(&model->room, tsl_room_unref);
    g_free(model);
}

static void blend(size_t count, double *values, const double *others, double share)
{
    for (size_t i = 0; i < count; i++)
        values[i] += share * (others[i] - values[i]);
}

void tsl_model_blend(TslModel *model, const TslModel *other, double share)
{
    blend(model->n_dims * model->n_sources, model->mixing, other->mixing, share);
    blend(model->n_dims, model->offset, other->offset, share);
    blend(model->whitening->n_channels, model->noise, other->noise, share);
    for (size_t j = 0; j < model->n_sources; j++) {
        TslSourceModel *source = &model->sources[j];
        blend(source->n_classes, source->mean, other->sources[j].mean, share);
        blend(source->n_classes, source->variance, other->sources[j].variance, share);
        blend(source->n_classes, source->weight, other->sources[j].weight, share);
        blend(source->n_classes, source->share, other->sources[j].share, share);
        blend(source->n_classes, source->concentration, other->sources[j].concentration, share);
        blend(1, &source->column_variance, &other->sources[j].column_variance, share);
        blend(1, &source->alpha, &other->sources[j].alpha, share);
        blend(1, &source->power, &other->sources[j].power, share);
        source->is_walk = other->sources[j].is_walk;
    }
}

static void extrapolate_ratios(size_t count, double *values, const double *earlier, double share)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] > 0 && earlier[i] > 0)
            values[i] *= pow(CLAMP(values[i] / earlier[i], 0.7, 1.4), share);
}

void tsl_model_extrapolate(TslModel *model, const TslModel *earlier, double share)
{
    blend(model->n_dims * model->n_sources, model->mixing, earlier->mixing, -share);
    blend(model->n_dims, model->offset, earlier->offset, -share);
    extrapolate_ratios(model->whitening->n_channels, model->noise, earlier->noise, share);
    for (size_t j = 0; j < model->n_sources; j++) {
        TslSourceModel *source = &model->sources[j];
        blend(source->n_classes, source->mean, earlier->sources[j].mean, -share);
        extrapolate_ratios(source->n_classes, source->variance, earlier->sources[j].variance,
                           share);
        extrapolate_ratios(source->n_classes, source->weight, earlier->sources[j].weight, share);
        tsl_normalise_weights(source);
    }
}

void tsl_normalise_weights(TslSourceModel *source)
{
    double total = 0;

    for (size_t k = 0; k < source->n_classes; k++)
        total += source->weight[k];
    for (size_t k = 0; k < source->n_classes; k++)
        source->weight[k] /= total;
}

void tsl_model_destroy(gpointer model)
{
    tsl_model_free(model);
}

size_t tsl_model_count_joint(const TslModel *model)
{
    size_t count = 1;

    for (size_t j = 0; j < model->n_sources; j++)
        count *= model->sources[j].n_classes;
    return count;
}

void tsl_model_split_class(const TslModel *model, size_t joint_class, size_t *labels)
{
    for (size_t j = model->n_sources; j-- > 0;) {
        labels[j] = joint_class % model->sources[j].n_classes;
        joint_class /= model->sources[j].n_classes;
    }
}

double tsl_source_power(const TslSourceModel *source)
{
    double power = source->n_classes > 0 ? 0 : source->power;

    for (size_t k = 0; k < source->n_classes; k++)
        power += source->share[k] * (source->variance[k] + pow(source->mean[k], 2));
    return power;
}

double *tsl_model_noise_covariance(const TslModel *model)
{
    const size_t d = model->n_dims;
    const size_t m = model->whitening->n_channels;
    g_autofree double *weighted = tsl_matrix_copy(d, m, model->whitening->projection);
    const double least = model->least_noise > 0 ? model->least_noise : TSL_LEAST_NOISE;
    double *covariance = tsl_matrix_new(d, d);

    for (size_t i = 0; i < d * m; i++)
        weighted[i] *= model->noise[i % m];
    tsl_matrix_multiply(TSL_ABT, d, m, d, weighted, model->whitening->projection, covariance);
    for (size_t a = 0; a < d; a++)
        covariance[a * d + a] += least;
    return covariance;
}

void tsl_model_weigh_data(const TslModel *model, const double *covariance, double *gains,
                          double *precision)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autofree double *inverse = tsl_matrix_new(d, d);

    tsl_matrix_power(d, covariance, -1, inverse);
    tsl_matrix_multiply(TSL_ATB, n, d, d, model->mixing, inverse, gains);
    tsl_matrix_multiply(TSL_AB, n, d, n, gains, model->mixing, precision);
}

double *tsl_model_unmixing(const TslModel *model)
{
    double *unmixing = tsl_matrix_new(model->n_sources, model->n_dims);

    /* As x is white, this already weighs each channel by its noise. */
    tsl_matrix_pseudo_inverse(model->n_dims, model->n_sources, model->mixing, unmixing);
    return unmixing;
}

void tsl_model_set_unmixing(TslModel *model, const double *unmixing)
{
    tsl_matrix_identity(model->n_dims, model->n_sources, model->mixing);
    tsl_matrix_pseudo_inverse(model->n_sources, model->n_sources, unmixing, model->mixing);
}

double *tsl_model_source_noise(const TslModel *model)
{
    const size_t m = model->whitening->n_channels;
    g_autofree double *unmixing = tsl_model_unmixing(model);
    g_autofree double *gains = tsl_matrix_new(model->n_sources, m);
    double *noise = tsl_matrix_new(model->n_sources, 1);

    tsl_matrix_multiply(TSL_AB, model->n_sources, model->n_dims, m, unmixing,
                        model->whitening->projection, gains);
    for (size_t i = 0; i < model->n_sources * m; i++)
        noise[i / m] += gains[i] * gains[i] * model->noise[i % m];
    return noise;
}

/* The shortest source means that come as near as can be to a free component's mean. */
static void fit_source_means(const TslModel *model, const double *mean, TslClassLaw *law)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    double pulled[TSL_MAX_JOINT_SOURCES * TSL_MAX_DIMS];
    double gram[TSL_MAX_JOINT_SOURCES * TSL_MAX_JOINT_SOURCES];

    tsl_matrix_multiply(TSL_ATB, n, d, d, model->mixing, law->precision, pulled);
    tsl_matrix_multiply(TSL_AB, n, d, n, pulled, model->mixing, gram);
    tsl_matrix_multiply(TSL_AB, n, d, 1, pulled, mean, law->source_means);
    for (size_t j = 0; j < n; j++)
        gram[j * n + j] += 1e-7;
    if (tsl_matrix_cholesky(n, gram, NULL))
        tsl_matrix_cholesky_solve(n, gram, law->source_means);
}

bool tsl_model_class_law(const TslModel *model, const double *noise_covariance, size_t joint_class,
                         TslClassLaw *law)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;

    if (model->mixture) {
        memcpy(law->source_variances, model->component_variances + joint_class * n,
               n * sizeof(double));
    } else {
        tsl_model_split_class(model, joint_class, law->labels);
        for (size_t j = 0; j < n; j++) {
            law->source_means[j] = model->sources[j].mean[law->labels[j]];
            law->source_variances[j] = model->sources[j].variance[law->labels[j]];
        }
    }
    memcpy(law->precision, noise_covariance, d * d * sizeof(double));
    for (size_t j = 0; j < n; j++)
        for (size_t a = 0; a < d; a++)
            for (size_t b = 0; b < d; b++)
                law->precision[a * d + b] +=
                    model->mixing[a * n + j] * law->source_variances[j] * model->mixing[b * n + j];
    if (!tsl_matrix_invert_symmetric(d, law->precision, &law->log_determinant))
        return false;

    if (model->mixture)
        fit_source_means(model, model->mixture->means + joint_class * d, law);
    memcpy(law->mean, model->offset, d * sizeof(double));
    for (size_t a = 0; a < d; a++)
        for (size_t j = 0; j < n; j++)
            law->mean[a] += model->mixing[a * n + j] * law->source_means[j];
    return true;
}

void tsl_model_rescale(TslModel *model, size_t j, double shift, double scale)
{
    TslSourceModel *source = &model->sources[j];

    for (size_t d = 0; d < model->n_dims; d++) {
        model->offset[d] += model->mixing[d * model->n_sources + j] * shift;
        model->mixing[d * model->n_sources + j] *= scale;
    }
    for (size_t k = 0; k < source->n_classes; k++) {
        source->mean[k] = (source->mean[k] - shift) / scale;
        source->variance[k] /= scale * scale;
    }
    for (size_t c = 0; model->component_variances && c < model->mixture->n_joint; c++)
        model->component_variances[c * model->n_sources + j] /= scale * scale;
    source->location = (source->location - shift) / scale;
    source->power /= scale * scale;
    source->column_variance *= scale * scale;
    for (size_t i = 0;
         scale < 0 && model->prior.has_full_covariance && i < model->n_sources * source->n_classes;
         i++) {
        source->correlations[i / model->n_sources][i % model->n_sources] *= -1;
        model->sources[i % model->n_sources].correlations[i / model->n_sources][j] *= -1;
    }
    source->is_mirrored ^= scale < 0;
}

static TslScaling scaling_in_domain(const TslSourceModel *source)
{
    double mean = 0;
    double variance = source->power;

    for (size_t k = 0; k < source->n_classes; k++)
        mean += source->share[k] * source->mean[k];
    for (size_t k = 0; k < source->n_classes; k++)
        variance += source->share[k] * (source->variance[k] + pow(source->mean[k] - mean, 2));
    return (TslScaling){mean, variance > 0 ? sqrt(variance) : 1};
}

/* The values of x are white and centred, whatever the prior's domain holds. */
static void find_scalings_from_data(const TslModel *model, TslScaling *scalings)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autofree double *unmixing = tsl_model_unmixing(model);
    g_autofree double *noise = tsl_model_source_noise(model);
    double found = 0;
    double implied = 0;

    for (size_t j = 0; j < n; j++) {
        double square = 0;
        scalings[j].shift = 0;
        for (size_t a = 0; a < d; a++) {
            square += pow(unmixing[j * d + a], 2);
            scalings[j].shift -= unmixing[j * d + a] * model->offset[a];
            implied += pow(model->mixing[a * n + j] * scalings[j].scale, 2);
        }
        found += square > 0 ? 1 - noise[j] / square : 0;
        if (n <= d && square > 0)
            scalings[j].scale = sqrt(fmax(square - noise[j], 0.05 * square));
    }
    /* More sources than dimensions keep their ratios, and together explain all but the noise. */
    for (size_t j = 0; n > d && implied > 0 && j < n; j++)
        scalings[j].scale *= sqrt(fmax(found / (double)n, 0.05) * (double)d / implied);
}

void tsl_model_normalise(TslModel *model, TslScaling *scalings)
{
    TslScaling found[TSL_MAX_SOURCES] = {{0, 0}};

    for (size_t j = 0; j < model->n_sources; j++)
        found[j] =
            model->prior.law == TSL_LAW_NON_NEGATIVE
                ? (TslScaling){0, model->sources[j].power > 0 ? sqrt(model->sources[j].power) : 1}
                : scaling_in_domain(&model->sources[j]);
    if (tsl_prior_has_potential(&model->prior) || !tsl_prior_has_means(&model->prior) ||
        model->sources[0].is_walk)
        find_scalings_from_data(model, found);
    for (size_t j = 0; j < model->n_sources; j++)
        tsl_model_rescale(model, j, found[j].shift, found[j].scale);
    if (scalings)
        memcpy(scalings, found, model->n_sources * sizeof *found);
}
