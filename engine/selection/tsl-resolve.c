#include "selection/tsl-resolve.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "data/tsl-cube.h"
#include "domains/tsl-domain.h"
#include "methods/tsl-first-guess.h"
#include "methods/tsl-segment-start.h"
#include "selection/tsl-checks.h"
#include "selection/tsl-reduction.h"
#include "selection/tsl-resolve-room.h"
#include "selection/tsl-source-count.h"
#include "selection/tsl-start.h"
#include "selection/tsl-stroke-order.h"

/* More lines than this would not show apart. */
#define MOST_DIMS_WITH_LINES ((size_t)6)

#define SEGMENTED_COMPONENTS ((size_t)8)

typedef struct {
    TslSettings settings;
    TslResolution *made;
    size_t n_projected;
    TslTrialData data;
    TslReduction *reduction;
} Draft;

static size_t count_known(const TslChannels *channels)
{
    return channels->dataset->spectra ? channels->dataset->spectra->n_columns : 0;
}

static void project(Draft *draft, const TslChannels *channels, size_t n_sources,
                    GCancellable *cancellable)
{
    n_sources = MIN(n_sources, channels->rank);
    if (draft->made->whitening && (n_sources == draft->n_projected || tsl_must_stop(cancellable)))
        return;
    draft->n_projected = n_sources;
    g_clear_pointer(&draft->made->values, tsl_planes_unref);
    g_clear_pointer(&draft->made->whitening, tsl_whitening_free);
    draft->made->whitening = tsl_whitening_new(channels, n_sources);
    draft->made->values = tsl_whitening_project(draft->made->whitening, cancellable);
    draft->data =
        (TslTrialData){draft->made->whitening, draft->made->values, cancellable, .trace = NULL};
}

static size_t count_sources(Draft *draft, const TslChannels *channels, GCancellable *cancellable)
{
    const size_t n_dims = MIN(channels->rank, TSL_MAX_SOURCES);
    const TslGrid grid = channels->dataset->grid;
    TslSettings *settings = &draft->settings;
    size_t count = tsl_count_above_floor(channels, draft->made->trials);

    if (count == 0) {
        project(draft, channels, n_dims, cancellable);
        count = tsl_count_components(&draft->data, n_dims, draft->made->trials);
    }
    if (count == n_dims && n_dims > 1 && n_dims <= MOST_DIMS_WITH_LINES &&
        grid.kind == TSL_KIND_SIGNAL && grid.width >= TSL_LEAST_SOUND_LENGTH) {
        if (settings->hop == TSL_AUTO)
            settings->hop = tsl_choose_hop(draft->made->values);
        count = tsl_count_lines(&draft->data, (size_t)settings->hop, draft->made->trials);
    }
    return MAX(count, count_known(channels));
}

/* As many of them as the other settings can take. A warning tells if that is fewer. */
static int count_allowed(const TslChannels *channels, TslSettings settings, size_t count)
{
    for (settings.n_sources = (int)count; settings.n_sources > 0; settings.n_sources--)
        if (tsl_check_request(channels, &settings, NULL))
            return settings.n_sources;
    return (int)count;
}

static bool may_take_frames(const TslSettings *settings, TslGrid grid)
{
    const TslPriorParts prior = tsl_prior_parts(settings);

    return tsl_settings_applies(settings, TSL_SETTING_HOP) ||
           (grid.kind == TSL_KIND_SIGNAL && grid.width >= TSL_LEAST_SOUND_LENGTH &&
            settings->domain == TSL_DOMAIN_AUTO && !prior.owns_domain &&
            (settings->prior == TSL_PRIOR_AUTO || prior.law == TSL_LAW_NONE));
}

static bool has_classes_of_steps(const TslSettings *settings)
{
    const TslPriorParts prior = tsl_prior_parts(settings);

    return tsl_domain_type(prior.domain)->neighbours_overlap && tsl_prior_has_classes(&prior) &&
           !prior.shares_labels && !prior.is_textbook;
}

static bool leaves_mixing_open(const Draft *draft)
{
    const TslSettings *settings = &draft->settings;

    return settings->start == TSL_START_AUTO && settings->n_held == 0 &&
           count_known(draft->made->whitening->channels) == 0 &&
           !tsl_estimator_info(settings)->ignores_prior && settings->n_sources > 1 &&
           (size_t)settings->n_sources == draft->n_projected;
}

/* A smooth picture in noise may also pass for a texture, or for classes, so those must hold on the
 * reduction too. Where that is kept, its halves check the result. `asked` has the prior as it was
 * requested, whose trials begin at `first_trial`. */
static void consider_reduction(Draft *draft, const TslSettings *asked, guint first_trial)
{
    TslResolution *made = draft->made;
    const bool is_settled = has_classes_of_steps(&draft->settings);
    const bool is_open = asked->prior == TSL_PRIOR_AUTO && asked->domain == TSL_DOMAIN_AUTO &&
                         asked->n_classes[0] == TSL_AUTO;

    if (!(is_settled || is_open) || !leaves_mixing_open(draft))
        return;
    *draft->reduction = tsl_reduce(&draft->data, draft->n_projected);
    if (!draft->reduction->values)
        return;

    const TslTrialData reduced = {made->whitening, draft->reduction->values,
                                  draft->data.cancellable};
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(TslTrial));
    TslSettings settings = is_settled ? draft->settings : *asked;
    TslReplicas replicas =
        tsl_select_prior(&reduced, draft->n_projected, made->refuted, &settings, trials);

    if (tsl_must_stop(reduced.cancellable) || !has_classes_of_steps(&settings) ||
        !(is_settled || draft->settings.prior == TSL_PRIOR_AR ||
          tsl_reduction_refutes(draft->reduction, &replicas.halves, &made->replicas.halves))) {
        tsl_replicas_clear(&replicas);
        tsl_reduction_clear(draft->reduction);
        return;
    }
    tsl_replicas_clear(&made->replicas);
    made->replicas = replicas;
    draft->settings = settings;
    if (!is_settled)
        g_array_append_vals(g_array_set_size(made->trials, first_trial), trials->data, trials->len);
}

static void plan_prior(Draft *draft, const TslChannels *channels, GCancellable *cancellable)
{
    TslSettings *settings = &draft->settings;

    /* Where it does not apply, it must not reach the priors that stand in during the start. */
    settings->shares_labels = tsl_prior_parts(settings).shares_labels;
    if (settings->prior == TSL_PRIOR_AUTO && settings->shares_labels)
        settings->prior = TSL_PRIOR_CGM;

    if (settings->n_sources == TSL_AUTO) {
        draft->made->n_counted = count_sources(draft, channels, cancellable);
        settings->n_sources = count_allowed(channels, *settings, draft->made->n_counted);
    }
    project(draft, channels, (size_t)settings->n_sources, cancellable);
    if (may_take_frames(settings, channels->dataset->grid) && settings->hop == TSL_AUTO)
        settings->hop = tsl_choose_hop(draft->made->values);

    const TslSettings asked = *settings;
    const guint first_trial = draft->made->trials->len;

    draft->made->replicas = tsl_select_prior(&draft->data, draft->n_projected, draft->made->refuted,
                                             settings, draft->made->trials);
    consider_reduction(draft, &asked, first_trial);
    if (tsl_settings_applies(settings, TSL_SETTING_DOMAIN))
        settings->domain = tsl_prior_parts(settings).domain;
    if (settings->shares_labels)
        tsl_settings_set(settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES,
                         settings->n_classes[0] == TSL_AUTO
                             ? MIN(settings->n_sources + 2, TSL_MAX_CLASSES)
                             : settings->n_classes[0]);
}

/* Whether the other settings have a non-negative form. */
static bool allows_non_negative(const TslChannels *channels, const TslSettings *settings)
{
    TslSettings amounts = *settings;

    amounts.is_non_negative = true;
    return settings->prior <= TSL_PRIOR_CGM && settings->domain <= TSL_DOMAIN_VALUES &&
           !settings->is_textbook && !settings->has_full_covariance &&
           tsl_prior_parts(&amounts).law == TSL_LAW_NON_NEGATIVE &&
           settings->n_sources <= (int)tsl_cube_rank(channels) &&
           !tsl_settings_refusal(&amounts, TSL_KIND_IMAGE);
}

static void plan_non_negative(Draft *draft, const TslChannels *channels, GCancellable *cancellable)
{
    TslSettings *settings = &draft->settings;
    g_auto(TslNoiseFloor) floor = tsl_noise_floor_measure(channels);

    if (settings->n_sources == TSL_AUTO)
        settings->n_sources = (int)MAX(tsl_count_materials(&floor), count_known(channels));
    if (settings->spectra_vary == TSL_AUTO)
        settings->spectra_vary = tsl_spectra_vary(&floor, (size_t)settings->n_sources);
    if (settings->shares_labels == TSL_AUTO)
        settings->shares_labels = (size_t)settings->n_sources <= TSL_MAX_MATERIALS;
    settings->prior = settings->prior == TSL_PRIOR_IGM ? TSL_PRIOR_IGM : TSL_PRIOR_CGM;
    /* A class for each material, and one for their mixtures. */
    tsl_settings_set(settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES,
                     settings->n_classes[0] == TSL_AUTO
                         ? MIN(settings->n_sources + 1, TSL_MAX_CLASSES)
                         : settings->n_classes[0]);
    draft->made->whitening =
        tsl_cube_whitening_new(&floor, (size_t)settings->n_sources, settings->spectra_vary);
    draft->made->values = tsl_whitening_project(draft->made->whitening, cancellable);
}

/* Its sources are only the principal components in which the classes are told apart. */
static void plan_segments(Draft *draft, const TslChannels *channels, GCancellable *cancellable)
{
    TslSettings *settings = &draft->settings;

    if (settings->n_sources == TSL_AUTO)
        settings->n_sources = (int)CLAMP(channels->rank, 1, SEGMENTED_COMPONENTS);
    settings->prior = settings->prior == TSL_PRIOR_AUTO ? TSL_PRIOR_CGM : settings->prior;
    settings->domain = TSL_DOMAIN_VALUES;
    project(draft, channels, (size_t)settings->n_sources, cancellable);
    tsl_settings_set(settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES,
                     settings->n_classes[0] == TSL_AUTO
                         ? (int)tsl_count_segments(&draft->data, settings, draft->made->trials)
                         : settings->n_classes[0]);
}

static void choose_prior_and_sources(Draft *draft, const TslChannels *channels,
                                     GCancellable *cancellable)
{
    TslSettings *settings = &draft->settings;

    if (settings->n_sources == TSL_AUTO && tsl_count_given_sources(settings) > 0)
        settings->n_sources = (int)tsl_count_given_sources(settings);
    if (settings->is_non_negative == TSL_AUTO) {
        draft->made->is_cube = tsl_looks_like_cube(channels);
        settings->is_non_negative = draft->made->is_cube && allows_non_negative(channels, settings);
    }
    if (tsl_prior_parts(settings).law == TSL_LAW_NON_NEGATIVE)
        plan_non_negative(draft, channels, cancellable);
    else if (tsl_prior_parts(settings).has_full_covariance)
        plan_segments(draft, channels, cancellable);
    else
        plan_prior(draft, channels, cancellable);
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

    made->is_anew = !present || present->prior.is_convolutive ||
                    present->n_sources != shape.n_sources ||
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

static TslStartingPoint find_start(const TslResolver *resolver, Draft *draft,
                                   const TslTrialData *data)
{
    TslResolution *made = draft->made;
    g_autoptr(TslModel) origin = find_origin(resolver, draft, data);
    const bool is_reduced = draft->reduction->values != NULL;
    const bool was_reduced = !made->is_anew && resolver->earlier->plan->block_side > 0;
    g_autoptr(TslModel) held =
        is_reduced && !was_reduced
            ? tsl_fit_reduction(data, draft->reduction, &draft->settings, origin)
            : NULL;

    if (was_reduced && !is_reduced)
        origin->n_locked = 0;

    const TslStartingPoint point = tsl_start_from(
        data, held ? held : origin, made->is_anew && !held, &draft->settings, made->trials);

    /* Intervals need A free. */
    if (is_reduced && tsl_estimator_info(&draft->settings)->gives_intervals)
        point.model->n_locked = 0;
    return point;
}

/* Halves that mostly disagree have no better optimum to offer. */
static const double *find_rival(const TslHalves *halves)
{
    return halves->n_splits > 0 && tsl_halves_disagreement(halves) < 1.0 / 3
               ? tsl_halves_centre(halves)
               : NULL;
}

bool tsl_resolve(const TslResolver *resolver, const TslSettings *request, TslResolution *resolution,
                 GError **error)
{
    const TslChannels *channels = resolver->channels;
    const TslGrid grid = channels->dataset->grid;
    g_auto(TslReduction) reduction = {0};
    Draft draft = {*request, .made = resolution, .reduction = &reduction};

    *resolution = (TslResolution){*request, .refuted = resolver->refuted, .trace = tsl_trace_new(),
                                  .trials = g_array_new(FALSE, FALSE, sizeof(TslTrial))};
    if (!tsl_check_room_to_plan(channels, request, error))
        return false;
    if (tsl_calls_for_room(channels, request))
        return tsl_resolve_room(resolver, resolution, error);
    draft.settings.n_threads = tsl_parallel_set_threads(request->n_threads);
    choose_prior_and_sources(&draft, channels, resolver->cancellable);

    const size_t n_dims = resolution->whitening->n_dims;
    if (g_cancellable_set_error_if_cancelled(resolver->cancellable, error) ||
        !tsl_check_request(channels, &draft.settings, error) ||
        !tsl_check_room_to_begin(
            tsl_memory_estimate(grid, n_dims, &draft.settings, NULL, resolver->readout.detail),
            resolver->need, resolver->readout, resolution->values, error))
        return false;

    resolution->sample =
        tsl_planes_sample(resolution->values, tsl_trial_sites((size_t)draft.settings.n_sources));

    const TslTrialData data = {resolution->whitening, resolution->values, resolver->cancellable,
                               resolution->trace, find_rival(&resolution->replicas.halves)};
    const TslStartingPoint point = find_start(resolver, &draft, &data);
    g_autoptr(TslModel) unfitted = point.unfitted;
    const TslProblemShape shape = tsl_problem_shape(&draft.settings, grid.kind, n_dims, 2);

    tsl_model_normalise(unfitted, NULL);
    if (request->painting && tsl_has_site_labels(&shape.prior) &&
        (resolution->is_anew ||
         !tsl_settings_agree(&draft.settings, &resolver->earlier->plan->settings,
                             TSL_SETTING_CLASSES)))
        tsl_order_for_strokes(&data, tsl_method_for(&shape),
                              !resolution->is_anew ||
                                  tsl_settings_tell_apart(request, shape.n_sources),
                              point.model, &draft.settings, resolution->trials);

    g_autoptr(TslEstimate) start = resolution->is_anew
                                       ? tsl_estimate_new(unfitted)
                                       : tsl_estimate_ref(resolver->earlier->plan->start);
    resolution->model = point.model;
    resolution->plan = tsl_plan_new(
        &(TslPlan){draft.settings, tsl_method_for(&shape), shape.prior, channels->rank, n_dims,
                   start, resolver->refuted != 0,
                   reduction.values && point.model->n_locked > 0 ? reduction.side : 0});
    return !g_cancellable_set_error_if_cancelled(resolver->cancellable, error);
}

void tsl_resolution_clear(TslResolution *resolution)
{
    g_clear_pointer(&resolution->plan, tsl_plan_unref);
    g_clear_pointer(&resolution->model, tsl_model_free);
    tsl_replicas_clear(&resolution->replicas);
    g_clear_pointer(&resolution->sample, tsl_planes_unref);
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
    going_on->painting = request->painting;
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
