#include "selection/tsl-resolve.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "data/tsl-cube.h"
#include "data/tsl-delays.h"
#include "methods/tsl-first-guess.h"
#include "selection/tsl-checks.h"
#include "selection/tsl-start.h"

/* Up to this many channels, every direction is judged. */
#define FEW_CHANNELS ((size_t)12)
#define MOST_FOUND_SOURCES ((size_t)32)

/* The most that the sampler and its like take on unasked: three classes each still fit. */
#define MOST_FOUND_JOINT_SOURCES ((size_t)5)

/* Judging only for the sake of a warning is not worth it past this many sources. */
#define MOST_CHECKED_SOURCES ((size_t)8)

typedef struct {
    TslSettings settings;
    TslResolution *made;
} Draft;

/* The directions that stand clear of the noise, when each channel is measured against the part of
 * it that the others do not explain. Pure noise would stay under Marchenko and Pastur's edge. */
static size_t count_strong_directions(const TslChannels *channels)
{
    const size_t m = channels->n_used;
    const double edge = pow(1 + sqrt((double)m / (double)channels->n_observed), 2);
    g_autoptr(TslWhitening) whitening = tsl_whitening_new(channels, channels->rank);
    g_autofree double *scaled = tsl_matrix_copy(m, m, channels->covariance);
    g_autofree double *powers = tsl_matrix_new(m, 1);
    g_autofree double *axes = tsl_matrix_new(m, m);
    size_t count = 0;

    for (size_t i = 0; i < m * m; i++)
        scaled[i] /= sqrt(whitening->uniqueness_bound[i / m] * whitening->uniqueness_bound[i % m]);
    tsl_matrix_eigen(m, scaled, powers, axes);
    while (count < channels->rank && powers[count] > edge * edge)
        count++;
    return count;
}

static size_t count_known(const TslChannels *channels)
{
    return channels->dataset->spectra ? channels->dataset->spectra->n_columns : 0;
}

static size_t count_components(const TslChannels *channels, const TslSettings *settings)
{
    TslSettings one_source = *settings;
    size_t count = channels->rank;

    if (settings->n_sources != TSL_AUTO)
        return MIN((size_t)settings->n_sources, count);
    if (count > FEW_CHANNELS)
        count = MIN(count, MAX(MIN(count_strong_directions(channels) + 1, MOST_FOUND_SOURCES),
                               count_known(channels)));
    one_source.n_sources = 1;
    return tsl_must_join_sources(&one_source, channels->dataset->grid.kind, 1)
               ? MIN(count, MAX(MOST_FOUND_JOINT_SOURCES, count_known(channels)))
               : count;
}

static void choose_sources(Draft *draft, size_t least)
{
    const TslPriorScore *score = &draft->made->score;
    const size_t chosen = MAX(score->n_apparent > 0 ? score->n_apparent : score->n_sources, least);
    double saved = 0;

    draft->settings.n_sources = (int)chosen;
    for (size_t n = 1; n <= score->n_sources; n++) {
        saved += score->savings[n - 1] / (double)score->n_sources;
        const TslTrial trial = {TSL_SETTING_SOURCES, TSL_ALL_SOURCES, (double)n,
                                score->domain,       saved,           n == chosen};
        g_array_append_val(draft->made->trials, trial);
    }
}

static void project(Draft *draft, const TslChannels *channels, size_t n_sources,
                    GCancellable *cancellable)
{
    g_clear_pointer(&draft->made->values, tsl_planes_unref);
    g_clear_pointer(&draft->made->whitening, tsl_whitening_free);
    draft->made->whitening = tsl_whitening_new(channels, n_sources);
    draft->made->values = tsl_whitening_project(draft->made->whitening, cancellable);
}

static void plan_prior(Draft *draft, const TslChannels *channels, GCancellable *cancellable)
{
    TslSettings *settings = &draft->settings;

    /* Where it does not apply, it must not reach the priors that stand in during the start. */
    settings->shares_labels = tsl_prior_parts(settings).shares_labels;
    if (settings->prior == TSL_PRIOR_AUTO && settings->shares_labels)
        settings->prior = TSL_PRIOR_CGM;

    const bool chooses_prior =
        settings->prior == TSL_PRIOR_AUTO && tsl_settings_applies(settings, TSL_SETTING_PRIOR);
    const size_t n_components = count_components(channels, settings);
    project(draft, channels, n_components, cancellable);
    if (chooses_prior || settings->n_sources == TSL_AUTO || n_components <= MOST_CHECKED_SOURCES)
        draft->made->score = tsl_select_prior(
            &(TslTrialData){draft->made->whitening, draft->made->values, cancellable, NULL},
            n_components, settings, draft->made->trials);
    if (chooses_prior) {
        settings->prior = draft->made->score.prior;
        settings->domain = draft->made->score.domain;
    }
    if (settings->estimator == TSL_ESTIMATOR_GMM_PARAFAC && settings->domain == TSL_DOMAIN_AUTO &&
        channels->dataset->is_sound)
        settings->domain = TSL_DOMAIN_TIME_FREQUENCY;
    if (tsl_settings_applies(settings, TSL_SETTING_DOMAIN))
        settings->domain = tsl_prior_parts(settings).domain;
    if (settings->n_sources == TSL_AUTO)
        choose_sources(draft, count_known(channels));
    if ((size_t)settings->n_sources < n_components)
        project(draft, channels, (size_t)settings->n_sources, cancellable);
    if (settings->shares_labels)
        tsl_settings_set(settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES,
                         settings->n_classes[0] == TSL_AUTO
                             ? MIN(settings->n_sources + 2, TSL_MAX_CLASSES)
                             : settings->n_classes[0]);
}

static bool suits_non_negative(const TslChannels *channels, const TslSettings *settings)
{
    TslSettings amounts = *settings;

    amounts.is_non_negative = true;
    return settings->prior == TSL_PRIOR_AUTO && settings->domain == TSL_DOMAIN_AUTO &&
           settings->n_classes[0] == TSL_AUTO && !settings->is_textbook &&
           tsl_prior_parts(&amounts).law == TSL_LAW_NON_NEGATIVE &&
           settings->n_sources <= (int)channels->rank &&
           !tsl_settings_refusal(&amounts, TSL_KIND_IMAGE) && tsl_looks_like_cube(channels);
}

static void plan_non_negative(Draft *draft, const TslChannels *channels, GCancellable *cancellable)
{
    TslSettings *settings = &draft->settings;

    if (settings->n_sources == TSL_AUTO)
        settings->n_sources =
            (int)MAX(tsl_cube_count_materials(channels, TSL_MAX_CLASSES), count_known(channels));
    if (settings->shares_labels == TSL_AUTO)
        settings->shares_labels = settings->n_sources <= TSL_MAX_CLASSES;
    draft->made->whitening = tsl_cube_whitening_new(channels, (size_t)settings->n_sources);
    draft->made->values = tsl_whitening_project(draft->made->whitening, cancellable);
}

static void choose_prior_and_sources(Draft *draft, const TslChannels *channels,
                                     GCancellable *cancellable)
{
    TslSettings *settings = &draft->settings;

    if (settings->n_sources == TSL_AUTO && tsl_count_given_sources(settings) > 0)
        settings->n_sources = (int)tsl_count_given_sources(settings);
    if (settings->is_non_negative == TSL_AUTO)
        settings->is_non_negative = suits_non_negative(channels, settings);
    if (tsl_prior_parts(settings).law == TSL_LAW_NON_NEGATIVE)
        plan_non_negative(draft, channels, cancellable);
    else
        plan_prior(draft, channels, cancellable);
    draft->made->has_delays = channels->dataset->is_sound && tsl_shows_delays(draft->made->values);
}

/* A change that leaves the prior as it was is no reason to choose K again. */
static void keep_classes(Draft *draft, const TslResolution *earlier, TslKind kind)
{
    const TslSettings *before = &earlier->plan->settings;
    TslSettings kept = draft->settings;

    tsl_settings_take(&kept, before, TSL_SETTING_CLASSES);

    const TslProblemShape shape = tsl_problem_shape(&kept, kind, earlier->plan->n_dims, 2);
    if (!tsl_leaves_classes_open(&draft->settings) || kept.prior != before->prior ||
        kept.domain != before->domain || earlier->plan->prior.shares_labels ||
        !tsl_prior_has_classes(&earlier->plan->prior) ||
        !tsl_settings_agree(&draft->settings, &earlier->requested, TSL_SETTING_CLASSES) ||
        (tsl_method_for(&shape)->joins_labels && shape.n_joint > TSL_CHEAP_JOINT_CLASSES))
        return;
    draft->settings = kept;
    for (size_t i = 0; i < earlier->trials->len; i++)
        if (g_array_index(earlier->trials, TslTrial, i).setting == TSL_SETTING_CLASSES)
            g_array_append_val(draft->made->trials, g_array_index(earlier->trials, TslTrial, i));
}

/* The guess of a new run, or the present model of one that can go on. */
static TslModel *find_origin(const TslResolver *resolver, Draft *draft, const TslTrialData *data)
{
    TslResolution *made = draft->made;
    const TslModel *present = resolver->present;
    const TslProblemShape shape =
        tsl_problem_shape(&draft->settings, data->values->grid.kind, made->whitening->n_dims, 2);

    made->is_anew = !present || present->n_sources != shape.n_sources ||
                    present->whitening->is_uncentred != made->whitening->is_uncentred;
    if (made->is_anew) {
        g_autoptr(TslModel) axes = tsl_guess_axes(data, &draft->settings);

        if (made->trials->len > 0)
            tsl_trace_add_choice(made->trace, axes,
                                 made->requested.prior == TSL_PRIOR_AUTO
                                     ? N_("the prior")
                                     : N_("the number of sources"));
        else if (draft->settings.start <= TSL_START_FASTICA)
            tsl_trace_add(made->trace, axes,
                          (TslStepRecord){TSL_STAGE_GUESS, .detail = N_("the principal axes")},
                          NULL);
        return tsl_start_guess(data, tsl_method_for(&shape), &draft->settings);
    }

    TslModel *model = tsl_model_copy(present);
    model->whitening = made->whitening; /* which is equal to its own */
    keep_classes(draft, resolver->earlier, data->values->grid.kind);
    return model;
}

bool tsl_resolve(const TslResolver *resolver, const TslSettings *request, TslResolution *resolution,
                 GError **error)
{
    const TslChannels *channels = resolver->channels;
    const TslGrid grid = channels->dataset->grid;
    Draft draft = {*request, resolution};

    *resolution = (TslResolution){*request, .trace = tsl_trace_new(),
                                  .trials = g_array_new(FALSE, FALSE, sizeof(TslTrial))};
    if (!tsl_check_room_to_plan(channels, request, error))
        return false;
    draft.settings.n_threads = tsl_parallel_set_threads(request->n_threads);
    choose_prior_and_sources(&draft, channels, resolver->cancellable);

    const size_t n_dims = resolution->whitening->n_dims;
    if (!tsl_check_request(channels, &draft.settings, error) ||
        !tsl_check_room_to_begin(
            tsl_memory_estimate(grid, n_dims, &draft.settings, NULL, resolver->readout.detail),
            resolver->need, resolver->readout, resolution->values, error))
        return false;

    const TslTrialData data = {resolution->whitening, resolution->values, resolver->cancellable,
                               resolution->trace};
    g_autoptr(TslModel) origin = find_origin(resolver, &draft, &data);
    const TslStartingPoint point =
        tsl_start_from(&data, origin, resolution->is_anew, &draft.settings, resolution->trials);
    g_autoptr(TslModel) unfitted = point.unfitted;
    const TslProblemShape shape = tsl_problem_shape(&draft.settings, grid.kind, n_dims, 2);

    tsl_model_normalise(unfitted, NULL);

    g_autoptr(TslEstimate) start = resolution->is_anew
                                       ? tsl_estimate_new(unfitted)
                                       : tsl_estimate_ref(resolver->earlier->plan->start);
    resolution->model = point.model;
    resolution->plan = tsl_plan_new(&(TslPlan){draft.settings, tsl_method_for(&shape), shape.prior,
                                               channels->rank, n_dims, start});
    return true;
}

void tsl_resolution_clear(TslResolution *resolution)
{
    g_clear_pointer(&resolution->plan, tsl_plan_unref);
    g_clear_pointer(&resolution->model, tsl_model_free);
    g_clear_pointer(&resolution->trace, g_array_unref);
    g_clear_pointer(&resolution->trials, g_array_unref);
    g_clear_pointer(&resolution->values, tsl_planes_unref);
    g_clear_pointer(&resolution->whitening, tsl_whitening_free);
}

TslChangeEffect tsl_effect_of_change(const TslResolution *resolution, const TslSettings *request,
                                     TslSettings *going_on)
{
    TslChangeEffect effect = TSL_CHANGE_GOES_ON;

    *going_on = resolution->plan->settings;
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++) {
        const TslChangeEffect own = tsl_setting_info(id)->on_change;

        if (tsl_settings_agree(request, &resolution->requested, id))
            continue;
        if (own == TSL_CHANGE_GOES_ON)
            tsl_settings_take(going_on, request, id);
        else if (effect != TSL_CHANGE_RESTARTS &&
                 !tsl_settings_agree(request, &resolution->plan->settings, id))
            effect = own;
    }
    return effect;
}
