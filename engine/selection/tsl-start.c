#include "selection/tsl-start.h"

#include <gsl/gsl_randist.h>
#include <string.h>

#include "domains/tsl-domain.h"
#include "model/tsl-arrangement.h"
#include "model/tsl-known-spectra.h"
#include "selection/tsl-endmembers.h"
#include "selection/tsl-multistart.h"
#include "selection/tsl-prior-selection.h"
#include "selection/tsl-underdetermined.h"

#define TRIAL_STEPS ((size_t)10)
#define REFINING_STEPS ((size_t)15)
#define REFINING_CLASSES 4
#define SITES_PER_ENTRY ((size_t)8) /* of the mixing matrix, for FastICA to find many sources */
#define NOISE_STEPS ((size_t)40)
#define MOST_SOURCES_MEASURED ((size_t)5)

typedef struct {
    /* Averaging takes noise out of regions and slopes, but the signal out of anything else. */
    size_t image_radius, signal_radius;
    bool turns_at_random;
} Recipe;

static const Recipe recipes[] = {
    {0, 0, false},
    {1, 3, false},
    {2, 10, true},
    {0, 0, true},
};

static void follow_ica(const TslTrialData *data, const TslSettings *settings, GPtrArray *path)
{
    const TslPriorParts prior = tsl_prior_parts(settings);
    const size_t n = (size_t)settings->n_sources;
    g_autoptr(TslPlanes) sample =
        tsl_trial_sample(data, &prior, MAX(TSL_TRIAL_SITES, SITES_PER_ENTRY * n * n));
    TslModel *model = tsl_model_new(data->whitening, (size_t)settings->n_sources);

    model->stage = TSL_STAGE_START;
    tsl_trial_ica(sample, model, path, data->cancellable);
    g_ptr_array_add(path, model);
}

GPtrArray *tsl_start_path(const TslTrialData *data, const TslSettings *settings)
{
    GPtrArray *path = g_ptr_array_new_with_free_func(tsl_model_destroy);

    if (settings->estimator == TSL_ESTIMATOR_GMM_PARAFAC)
        g_ptr_array_add(path, tsl_model_new(data->whitening, (size_t)settings->n_sources));
    else if (tsl_prior_parts(settings).law == TSL_LAW_NON_NEGATIVE)
        tsl_endmembers_path(data, settings, path);
    else if ((size_t)settings->n_sources > data->whitening->n_dims)
        tsl_underdetermined_path(data, settings, path);
    else
        follow_ica(data, settings, path);

    if (data->whitening->channels->dataset->spectra && !data->whitening->is_uncentred) {
        TslModel *last = path->pdata[path->len - 1];
        tsl_place_known_spectra(last);
        g_ptr_array_remove_range(path, 0, path->len - 1);
    }

    g_autofree TslPlacement *arrangement =
        tsl_arrangement_conventional(path->pdata[path->len - 1], false);
    for (size_t i = 0; i < path->len; i++)
        tsl_arrange_model(arrangement, path->pdata[i]);
    return path;
}

/* Improves the mixing matrix one source at a time, which is quick under any prior. */
static void refine(const TslMultistart *multistart, TslModel *model)
{
    g_autoptr(TslModel) trial = tsl_model_copy(model);
    TslSettings settings = multistart->settings;

    tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, REFINING_CLASSES);
    tsl_initialise_prior(multistart->sample, TSL_PLANES_PLAIN, &multistart->prior,
                         settings.n_classes, trial);

    g_autoptr(TslHidden) hidden = tsl_hidden_new(&tsl_noiseless_ica, multistart->sample, trial,
                                                 &settings, 0, multistart->data->cancellable);
    tsl_hidden_ascend(hidden, REFINING_STEPS);
    tsl_model_normalise(trial, NULL);
    memcpy(model->mixing, trial->mixing, model->n_dims * model->n_sources * sizeof(double));
}

/* A potential's bound is the tighter the less there is to be unsure of. Left to itself it explains
 * the noise away, and merges sources that outnumber the channels. Classes have no such bias, so a
 * fit with them lends the noise, and in that case the mixing matrix too. */
static void borrow_from_classes(const TslMultistart *multistart, TslStartOrigin origin,
                                TslModel *model)
{
    TslSettings settings = multistart->settings;
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(TslTrial));
    const bool needs_mixing = model->n_sources > model->n_dims;

    settings.prior = needs_mixing && multistart->prior.domain != TSL_DOMAIN_VALUES ? TSL_PRIOR_CGM
                                                                                   : TSL_PRIOR_IGM;
    settings.domain = multistart->prior.domain;
    settings.estimator = TSL_ESTIMATOR_VB;
    tsl_settings_set(&settings, TSL_SETTING_ALPHA, TSL_ALL_SOURCES, TSL_AUTO);
    tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES,
                     model->n_sources <= MOST_SOURCES_MEASURED ? 3 : 2);

    g_auto(TslMultistart) lender = tsl_multistart_make(multistart->data, &settings);
    g_autoptr(TslModel) classes = tsl_model_copy(model);
    if (needs_mixing) {
        tsl_underdetermined_starts(&lender, model, origin, &settings, trials);
        tsl_multistart_fit_winner(&lender);
        tsl_model_assign(model, lender.best.fitted);
    } else {
        tsl_initialise_prior(lender.sample, TSL_PLANES_PLAIN, &lender.prior, settings.n_classes,
                             classes);
        tsl_multistart_enter(&lender, classes, NOISE_STEPS);
    }
    tsl_initialise_prior(multistart->sample, TSL_PLANES_PLAIN, &multistart->prior, NULL, model);
    if (needs_mixing)
        tsl_even_out(model);
    memcpy(model->noise, lender.best.fitted->noise, model->whitening->n_channels * sizeof(double));
    model->holds_noise = true;
}

bool tsl_leaves_classes_open(const TslSettings *settings)
{
    for (int j = 0; j < settings->n_sources; j++)
        if (settings->n_classes[j] == TSL_AUTO &&
            tsl_settings_applies(settings, TSL_SETTING_CLASSES))
            return true;
    return false;
}

/* How a recipe that averages would take the sample; plain where averaging does not help. */
static TslPlanesQuality averaged_quality(const TslMultistart *multistart)
{
    const TslPriorParts *prior = &multistart->prior;

    if (prior->law != TSL_LAW_CLASSES)
        return TSL_PLANES_PLAIN;
    if (prior->domain == TSL_DOMAIN_DIFFERENCES && tsl_differences_look_noisy(multistart->sample))
        return TSL_PLANES_NOISY;
    return prior->ties_neighbours && tsl_prior_has_means(prior) ? TSL_PLANES_SMOOTHED
                                                                : TSL_PLANES_PLAIN;
}

/* An entry without models where the recipe does not apply. */
static TslEntry try_recipe(const TslMultistart *multistart, const Recipe *recipe,
                           TslPlanesQuality quality, const TslModel *reference,
                           TslStartOrigin origin)
{
    const TslPriorParts *prior = &multistart->prior;
    const size_t n = reference->n_sources;
    const size_t radius = multistart->sample->grid.kind == TSL_KIND_IMAGE ? recipe->image_radius
                                                                          : recipe->signal_radius;

    if ((radius > 0 && quality == TSL_PLANES_PLAIN) ||
        (recipe->turns_at_random && origin == TSL_START_FROM_RUN))
        return (TslEntry){0};

    g_autoptr(TslPlanes) planes = radius > 0 ? tsl_planes_smooth(multistart->sample, radius)
                                             : tsl_planes_ref(multistart->sample);
    g_autoptr(TslModel) model = tsl_model_copy(reference);
    g_autoptr(gsl_rng) random =
        tsl_random_new((unsigned long)multistart->settings.seed, (size_t)(recipe - recipes));
    if (origin == TSL_START_FROM_PATH && (radius > 0 || recipe->turns_at_random)) {
        for (size_t i = 0; recipe->turns_at_random && i < n * n; i++)
            model->mixing[i] = gsl_ran_gaussian_ziggurat(random, 1);
        tsl_trial_ica(planes, model, NULL, multistart->data->cancellable);
        if (prior->law != TSL_LAW_CLASSES)
            refine(multistart, model);
        tsl_arrange_like(model, reference);
    }
    if (radius == 0 && quality == TSL_PLANES_SMOOTHED)
        quality = TSL_PLANES_PLAIN;
    tsl_initialise_prior(quality == TSL_PLANES_SMOOTHED ? planes : multistart->sample, quality,
                         prior, multistart->settings.n_classes, model);
    return tsl_multistart_try(multistart, model, TRIAL_STEPS);
}

/* A sample is too small to keep the cores busy, so each takes whole recipes. */
static void try_recipes(TslMultistart *multistart, const TslModel *reference, TslStartOrigin origin)
{
    const TslPlanesQuality quality = averaged_quality(multistart);
    TslEntry entries[G_N_ELEMENTS(recipes)];

#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
        entries[i] = try_recipe(multistart, &recipes[i], quality, reference, origin);
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
        if (entries[i].first)
            tsl_multistart_keep_best(multistart, entries[i]);
}

TslModel *tsl_start_from(const TslTrialData *data, const TslModel *model, TslStartOrigin origin,
                         TslSettings *settings, GArray *trials)
{
    const TslSpectra *spectra = data->whitening->channels->dataset->spectra;
    g_auto(TslMultistart) multistart = tsl_multistart_make(data, settings);
    g_autoptr(TslModel) reference = tsl_model_copy(model);
    if (spectra) {
        origin = TSL_START_FROM_RUN;
        reference->n_locked =
            settings->locks_spectra ? MIN(spectra->n_columns, model->n_sources) : 0;
    }
    if (reference->n_locked > model->n_locked)
        tsl_place_known_spectra(reference);
    /* These need no multistart: the estimator or the family finds its own way from here. */
    if (multistart.prior.law == TSL_LAW_NONE || multistart.prior.law == TSL_LAW_NON_NEGATIVE ||
        multistart.prior.shares_labels) {
        tsl_initialise_prior(multistart.sample, TSL_PLANES_PLAIN, &multistart.prior, NULL,
                             reference);
        return g_steal_pointer(&reference);
    }
    if (model->n_sources > model->n_dims && multistart.prior.law == TSL_LAW_POTENTIAL) {
        borrow_from_classes(&multistart, origin, reference);
        return g_steal_pointer(&reference);
    }
    if (model->n_sources > model->n_dims) {
        tsl_underdetermined_starts(&multistart, reference, origin, settings, trials);
        return tsl_multistart_take_winner(&multistart, settings);
    }
    if (origin == TSL_START_FROM_PATH &&
        (multistart.prior.law != TSL_LAW_CLASSES || tsl_leaves_classes_open(settings)))
        refine(&multistart, reference);
    if (tsl_leaves_classes_open(settings)) {
        tsl_choose_classes(data, reference, settings, trials);
        memcpy(multistart.settings.n_classes, settings->n_classes, sizeof settings->n_classes);
    }

    if (multistart.prior.law == TSL_LAW_POTENTIAL && model->n_sources <= MOST_SOURCES_MEASURED &&
        !model->whitening->noise_is_fixed)
        borrow_from_classes(&multistart, origin, reference);

    g_autoptr(TslModel) plain = tsl_model_copy(reference);
    tsl_initialise_prior(multistart.sample, TSL_PLANES_PLAIN, &multistart.prior,
                         settings->n_classes, plain);
    /* With many sources, one start is as good as another, and costs as much as the run. */
    if (tsl_family_for(plain, settings) == &tsl_noiseless_ica)
        tsl_multistart_enter(&multistart, plain, 0);
    else
        try_recipes(&multistart, reference, origin);
    return tsl_multistart_take_winner(&multistart, settings);
}
