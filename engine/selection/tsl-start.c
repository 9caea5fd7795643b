#include "selection/tsl-start.h"

#include <glib/gi18n-lib.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>

#include "core/tsl-brake.h"
#include "core/tsl-matrix.h"
#include "domains/tsl-domain.h"
#include "methods/tsl-first-guess.h"
#include "model/tsl-arrangement.h"
#include "model/tsl-known-spectra.h"
#include "selection/tsl-multistart.h"
#include "selection/tsl-prior-selection.h"
#include "selection/tsl-underdetermined.h"

#define TRIAL_STEPS ((size_t)10)
#define REFINING_STEPS ((size_t)15)
#define REFINING_CLASSES 4
#define ALPHA_STEPS ((size_t)25)
#define NOISE_STEPS ((size_t)40)
#define FAIR_NOISE 0.1

/* A share of the power that mere scatter seldom leaves unexplained. */
#define OTHER_SOURCE 0.05

typedef struct {
    const char *name;
    /* Averaging takes noise out of regions and slopes, but the signal out of anything else. */
    size_t image_radius, signal_radius;
    bool turns_at_random;
} Recipe;

static const Recipe recipes[] = {
    {N_("the first guess"), 0, 0, false},
    {N_("from a smoothed copy"), 1, 3, false},
    {N_("from a smoother copy, and a random rotation"), 2, 10, true},
    {N_("from a random rotation"), 0, 0, true},
};

/* Improves the mixing matrix one source at a time, which is quick under any prior. Returns the
 * objective. */
static double refine(const TslMultistart *multistart, GArray *trace, TslModel *model)
{
    g_autoptr(TslModel) trial = tsl_model_copy(model);
    TslSettings settings = multistart->settings;

    tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, REFINING_CLASSES);
    tsl_initialise_prior(multistart->sample, TSL_PLANES_PLAIN, &multistart->prior,
                         settings.n_classes, trial);

    g_autoptr(TslHidden) hidden = tsl_hidden_new(&tsl_noiseless_ica, multistart->sample, trial,
                                                 &settings, 0, multistart->data->cancellable);
    const TslProgress progress = tsl_hidden_ascend(hidden, REFINING_STEPS);

    tsl_trace_add(trace, trial, tsl_hidden_record(hidden, TSL_STAGE_GUESS, progress), &progress);
    tsl_model_normalise(trial, NULL);
    memcpy(model->mixing, trial->mixing, model->n_dims * model->n_sources * sizeof(double));
    return progress.objective;
}

/* The halves had other starts. Where they found other sources, the likelier are taken. */
static void consult_halves(const TslMultistart *multistart, TslModel *reference)
{
    const TslTrialData *data = multistart->data;
    const size_t n = reference->n_sources;
    g_autofree double *unmixing = tsl_matrix_new(n, n);
    g_autoptr(TslModel) own = tsl_model_copy(reference);
    g_autoptr(TslModel) rival = tsl_model_copy(reference);
    double unexplained[TSL_MAX_SOURCES];

    tsl_unit_unmixing(reference, unmixing);
    tsl_compare_unmixings(n, unmixing, data->rival, unexplained, NULL);
    if (gsl_stats_max(unexplained, 1, n) < OTHER_SOURCE)
        return;
    tsl_matrix_pseudo_inverse(n, n, data->rival, rival->mixing);
    if (!(refine(multistart, NULL, rival) > refine(multistart, NULL, own)))
        return;
    tsl_arrange_like(rival, reference);
    tsl_model_assign(reference, rival);
    tsl_trace_add(
        data->trace, reference,
        (TslStepRecord){TSL_STAGE_GUESS, .detail = N_("a likelier fit to half of the data")}, NULL);
}

/* A potential's bound is the tighter the less there is to be unsure of. Left to itself it explains
 * the noise away, and merges sources that outnumber the channels. Classes have no such bias, so a
 * fit with them lends the noise, and in that case the mixing matrix too. */
static void borrow_from_classes(const TslMultistart *multistart, bool tries_lines, TslModel *model)
{
    TslSettings settings = tsl_lending_settings(&multistart->settings);
    const bool needs_mixing = model->n_sources > model->n_dims;

    settings.prior = needs_mixing ? settings.prior : TSL_PRIOR_IGM;

    TslTrialData data = *multistart->data;
    data.trace = needs_mixing ? data.trace : NULL;

    g_auto(TslMultistart) lender = tsl_multistart_make(&data, &settings);
    g_autoptr(TslModel) classes = tsl_model_copy(model);
    if (needs_mixing) {
        tsl_underdetermined_starts(&lender, model, tries_lines, &settings, NULL);
        tsl_multistart_fit_winner(&lender);
        tsl_model_assign(model, lender.best.fitted);
    } else {
        tsl_initialise_prior(lender.sample, TSL_PLANES_PLAIN, &lender.prior, settings.n_classes,
                             classes);
        tsl_multistart_enter(&lender, classes, NULL, NOISE_STEPS);
        tsl_trace_add_choice(multistart->data->trace, model,
                             N_("the noise, by a fit with classes"));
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

    if (!tsl_prior_has_classes(prior))
        return TSL_PLANES_PLAIN;
    if (tsl_domain_type(prior->domain)->neighbours_overlap &&
        tsl_differences_look_noisy(multistart->sample, FAIR_NOISE))
        return TSL_PLANES_NOISY;
    return prior->ties_neighbours && tsl_prior_has_means(prior) ? TSL_PLANES_SMOOTHED
                                                                : TSL_PLANES_PLAIN;
}

/* An entry without models where the recipe does not apply. */
static TslEntry try_recipe(const TslMultistart *multistart, const Recipe *recipe,
                           TslPlanesQuality quality, const TslModel *reference, bool is_guess)
{
    const TslPriorParts *prior = &multistart->prior;
    const size_t n = reference->n_sources;
    const size_t radius = multistart->sample->grid.kind == TSL_KIND_IMAGE ? recipe->image_radius
                                                                          : recipe->signal_radius;

    if ((radius > 0 && quality == TSL_PLANES_PLAIN) || (recipe->turns_at_random && !is_guess) ||
        (recipe != recipes && tsl_must_stop(multistart->data->cancellable)))
        return (TslEntry){0};

    g_autoptr(TslPlanes) planes = radius > 0 ? tsl_planes_smooth(multistart->sample, radius)
                                             : tsl_planes_ref(multistart->sample);
    g_autoptr(TslModel) model = tsl_model_copy(reference);
    g_autoptr(gsl_rng) random =
        tsl_random_new((unsigned long)multistart->settings.seed, (size_t)(recipe - recipes));
    if (is_guess && (radius > 0 || recipe->turns_at_random)) {
        for (size_t i = 0; recipe->turns_at_random && i < n * n; i++)
            model->mixing[i] = gsl_ran_gaussian_ziggurat(random, 1);
        tsl_trial_ica(planes, model, NULL, multistart->data->cancellable);
        if (!tsl_prior_has_classes(prior))
            refine(multistart, NULL, model);
        tsl_arrange_like(model, reference);
    }
    if (radius == 0 && quality == TSL_PLANES_SMOOTHED)
        quality = TSL_PLANES_PLAIN;
    tsl_initialise_prior(quality == TSL_PLANES_SMOOTHED ? planes : multistart->sample, quality,
                         prior, multistart->settings.n_classes, model);
    return tsl_multistart_try(multistart, model, recipe->name, TRIAL_STEPS);
}

/* A sample is too small to keep the cores busy, so each takes whole recipes. */
static void try_recipes(TslMultistart *multistart, const TslModel *reference, bool is_guess)
{
    const TslPlanesQuality quality = averaged_quality(multistart);
    TslEntry entries[G_N_ELEMENTS(recipes)];

#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
        entries[i] = try_recipe(multistart, &recipes[i], quality, reference, is_guess);
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
        if (entries[i].first)
            tsl_multistart_keep_best(multistart, entries[i]);
}

/* A new model with the sources that ICA finds, which a start of the user's own may be far from. */
static TslModel *find_sources(const TslMultistart *multistart, const TslModel *reference,
                              bool is_guess)
{
    TslModel *unmixed = tsl_model_copy(reference);

    if (is_guess && multistart->settings.start != TSL_START_AUTO) {
        tsl_trial_ica(multistart->sample, unmixed, NULL, multistart->data->cancellable);
        refine(multistart, NULL, unmixed);
        tsl_arrange_like(unmixed, reference);
    }
    return unmixed;
}

static void choose_classes(TslMultistart *multistart, const TslModel *reference, bool is_guess,
                           TslSettings *settings, GArray *trials)
{
    g_autoptr(TslModel) unmixed = find_sources(multistart, reference, is_guess);

    tsl_choose_classes(multistart->data, unmixed, is_guess && settings->start == TSL_START_RANDOM,
                       settings, trials);
    tsl_settings_take(&multistart->settings, settings, TSL_SETTING_CLASSES);
    tsl_trace_add_choice(multistart->data->trace, reference, N_("the number of classes"));
}

/* Hard labels and mean field would inflate alpha, so they hold it. With no start to learn it in, a
 * fit on the side does, and lends nothing else. */
static void choose_alpha(const TslMultistart *multistart, bool is_guess, TslModel *model)
{
    g_autoptr(TslModel) unmixed = find_sources(multistart, model, is_guess);

    memset(unmixed->sources, 0, model->n_sources * sizeof *model->sources);
    tsl_initialise_prior(multistart->sample, TSL_PLANES_PLAIN, &multistart->prior,
                         multistart->settings.n_classes, unmixed);

    const TslEntry entry = tsl_multistart_try(multistart, unmixed, NULL, ALPHA_STEPS);
    for (size_t j = 0; j < model->n_sources; j++)
        model->sources[j].alpha = entry.fitted->sources[j].alpha;
    tsl_model_free(entry.first);
    tsl_model_free(entry.fitted);
    tsl_trace_add_choice(multistart->data->trace, model, N_("alpha"));
}

static bool holds_open_alpha(const TslProblemShape *shape)
{
    bool is_open = false;

    for (size_t j = 0; j < shape->n_sources; j++)
        is_open |= shape->settings->alpha[j] == TSL_AUTO;
    return is_open && tsl_prior_has_classes(&shape->prior) && shape->prior.ties_neighbours &&
           (tsl_estimator_info(shape->settings)->decision == TSL_LABELS_BEST ||
            tsl_method_for(shape)->holds_alpha);
}

static void enter_determined(TslMultistart *multistart, TslModel *reference, bool is_guess,
                             TslSettings *settings, GArray *trials)
{
    const TslPriorParts *prior = &multistart->prior;
    const bool is_auto = settings->start == TSL_START_AUTO;

    if (is_auto && is_guess && (!tsl_prior_has_classes(prior) || tsl_leaves_classes_open(settings)))
        refine(multistart, multistart->data->trace, reference);
    if (is_auto && is_guess && multistart->data->rival &&
        !tsl_must_stop(multistart->data->cancellable))
        consult_halves(multistart, reference);
    if (tsl_leaves_classes_open(settings))
        choose_classes(multistart, reference, is_guess, settings, trials);
    if (tsl_prior_has_potential(prior) && reference->n_sources <= TSL_MOST_SOURCES_MEASURED &&
        !reference->whitening->noise_is_fixed)
        borrow_from_classes(multistart, false, reference);

    const TslProblemShape shape =
        tsl_problem_shape(settings, multistart->data->values->grid.kind, reference->n_dims, 2);
    if (is_auto && tsl_method_for(&shape)->starts == TSL_TRIES_SEVERAL_STARTS) {
        try_recipes(multistart, reference, is_guess);
    } else {
        tsl_initialise_prior(multistart->sample, TSL_PLANES_PLAIN, prior, settings->n_classes,
                             reference);
        if (!is_auto && holds_open_alpha(&shape))
            choose_alpha(multistart, is_guess, reference);
        tsl_multistart_enter(multistart, reference, NULL, 0);
    }
}

/* No linear estimate has a histogram to take the first classes from, so brief fits choose them. */
static void enter_underdetermined(TslMultistart *multistart, TslModel *reference, bool is_guess,
                                  TslSettings *settings, GArray *trials)
{
    const TslTrialData *data = multistart->data;
    TslTrialData unseen = *data;

    if (settings->start == TSL_START_AUTO) {
        tsl_underdetermined_starts(multistart, reference, is_guess, settings, trials);
        return;
    }
    unseen.trace = NULL;
    multistart->data = &unseen;
    tsl_underdetermined_starts(multistart, reference, false, settings, trials);
    multistart->data = data;
    tsl_trace_add_choice(data->trace, reference, N_("the first classes"));
    tsl_even_out(reference);
    memcpy(multistart->best.first->mixing, reference->mixing,
           reference->n_dims * reference->n_sources * sizeof(double));
}

TslStartingPoint tsl_start_from(const TslTrialData *data, const TslModel *model, bool is_guess,
                                TslSettings *settings, GArray *trials)
{
    const TslSpectra *spectra = data->whitening->channels->dataset->spectra;
    const TslProblemShape shape =
        tsl_problem_shape(settings, data->values->grid.kind, model->n_dims, 2);
    const bool is_underdetermined = model->n_sources > model->n_dims;
    g_auto(TslMultistart) multistart = tsl_multistart_make(data, settings);
    g_autoptr(TslModel) reference = tsl_model_copy(model);

    if (spectra) {
        is_guess = false;
        reference->n_locked =
            settings->locks_spectra ? MIN(spectra->n_columns, model->n_sources) : 0;
    }
    if (reference->n_locked > model->n_locked)
        tsl_place_known_spectra(reference);
    if (tsl_settings_applies(settings, TSL_SETTING_HOLD) && settings->n_held > 0) {
        is_guess = false;
        reference->n_locked =
            CLAMP((size_t)settings->n_held, reference->n_locked, model->n_sources);
    }

    if (tsl_method_for(&shape)->starts == TSL_TRIES_NO_START)
        tsl_initialise_prior(multistart.sample, TSL_PLANES_PLAIN, &multistart.prior, NULL,
                             reference);
    else if (is_underdetermined && tsl_prior_has_potential(&shape.prior))
        borrow_from_classes(&multistart, is_guess && settings->start == TSL_START_AUTO, reference);
    else
        (is_underdetermined ? enter_underdetermined : enter_determined)(&multistart, reference,
                                                                        is_guess, settings, trials);
    if (!multistart.best.first)
        return (TslStartingPoint){tsl_model_copy(reference), tsl_model_copy(reference)};

    TslModel *first = settings->start == TSL_START_AUTO
                          ? tsl_multistart_finish(&multistart, settings)
                          : tsl_model_copy(multistart.best.first);
    first->prior = shape.prior;
    tsl_arrange_like(first, first);
    return (TslStartingPoint){first, tsl_model_copy(multistart.best.first)};
}
