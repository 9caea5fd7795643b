#include "inference/tsl-trial.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "domains/tsl-domain.h"
#include "inference/tsl-class-start.h"

/* As a share of the weakest direction's power. Too much is hard to shed: it blurs the classes. */
#define FIRST_NOISE 0.02

/* Too little can sink to none, and then the noise passes for a source. */
#define FIRST_HEAVY_NOISE 0.4

/* Of the steps' power. A drawing is exactly flat at most sites, and the rounding at them all pulls
 * one way. */
#define LEAST_NOISE_IN_STEPS 1e-4

#define FIRST_POTTS_ALPHA 0.9
#define FIRST_CHAIN_ALPHA 3.0

TslPlanes *tsl_trial_sample(const TslTrialData *data, const TslPriorParts *prior, size_t max_sites)
{
    g_autoptr(TslPlanes) sample = tsl_planes_sample(data->values, max_sites);

    return tsl_domain_enter(prior, sample, NULL);
}

static bool have_same_law(const TslPriorParts *a, const TslPriorParts *b)
{
    return a->law == b->law && a->domain == b->domain && a->potential == b->potential &&
           a->has_equal_classes == b->has_equal_classes && a->shares_labels == b->shares_labels &&
           a->has_full_covariance == b->has_full_covariance;
}

static void add_noise(const TslPlanes *planes, double share, TslModel *model)
{
    const TslWhitening *whitening = model->whitening;
    const size_t d = model->n_dims;
    g_autofree double *moments = tsl_matrix_new(d, d);
    double weakest = 1;
    double power = 0;

    tsl_planes_moments(planes, d, moments);
    for (size_t a = 0; a < d; a++) {
        weakest = fmin(weakest, fmax(moments[a * d + a], 1e-6));
        power += moments[a * d + a] / (double)d;
    }
    model->least_noise = tsl_domain_type(model->prior.domain)->neighbours_overlap
                             ? fmax(LEAST_NOISE_IN_STEPS * power, TSL_LEAST_NOISE / 10)
                             : 0;

    for (size_t i = 0; i < whitening->n_channels; i++)
        if (model->noise[i] == 0)
            model->noise[i] = share * weakest * whitening->uniqueness_bound[i];
}

static void add_classes(const TslPlanes *planes, bool is_smoothed, const int *n_classes,
                        TslModel *model)
{
    const size_t n = model->n_sources;
    g_autofree double *unmixing = tsl_model_unmixing(model);
    g_autofree double *noise = tsl_model_source_noise(model);
    g_autoptr(TslPlanes) unmixed = tsl_planes_transform(planes, n, model->n_dims, unmixing);

#pragma omp parallel for schedule(dynamic)
    for (size_t j = 0; j < n; j++) {
        TslSourceModel *source = &model->sources[j];
        const size_t count =
            model->prior.n_classes > 0 ? model->prior.n_classes : (size_t)n_classes[j];
        if (source->n_classes != count) {
            const double power = tsl_start_classes(unmixed, j, count, &model->prior, source);
            const double change = (is_smoothed ? fmax(1 - power, 0) : 0) - noise[j];
            for (size_t k = 0; k < count; k++)
                source->variance[k] = fmax(source->variance[k] + change, source->variance[k] / 4);
        }
    }
}

void tsl_initialise_prior(const TslPlanes *planes, TslPlanesQuality quality,
                          const TslPriorParts *prior, const int *n_classes, TslModel *model)
{
    if (!have_same_law(&model->prior, prior) || model->mixture || model->sources[0].is_walk) {
        tsl_model_normalise(model, NULL);
        g_clear_pointer(&model->component_variances, g_free);
        g_clear_pointer(&model->mixture, tsl_class_sums_unref);
        memset(model->sources, 0, model->n_sources * sizeof *model->sources);
        memset(model->offset, 0, model->n_dims * sizeof *model->offset);
        memcpy(model->noise, model->whitening->noise,
               model->whitening->n_channels * sizeof *model->noise);
        model->holds_noise = model->whitening->noise_is_fixed;
    }
    model->prior = *prior;
    model->awaits_mixing = false;
    if ((prior->law != TSL_LAW_NONE || !prior->owns_domain) && !model->whitening->is_uncentred &&
        !prior->has_full_covariance)
        add_noise(planes, quality == TSL_PLANES_NOISY ? FIRST_HEAVY_NOISE : FIRST_NOISE, model);
    if (tsl_prior_has_classes(prior) && !prior->shares_labels)
        add_classes(planes, quality == TSL_PLANES_SMOOTHED, n_classes, model);
    for (size_t j = 0; j < model->n_sources && !tsl_prior_has_potential(prior); j++)
        if (model->sources[j].alpha == 0 && prior->ties_neighbours)
            model->sources[j].alpha =
                planes->grid.kind == TSL_KIND_IMAGE ? FIRST_POTTS_ALPHA : FIRST_CHAIN_ALPHA;
}

void tsl_even_out(TslModel *model)
{
    const size_t n = model->n_sources;

    for (size_t j = 0; j < n; j++)
        tsl_model_rescale(
            model, j, 0,
            sqrt((double)model->n_dims / (double)n) /
                (tsl_matrix_column_length(model->n_dims, n, model->mixing, j) + 1e-15));
}
