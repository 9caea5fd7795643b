#include "solver/tsl-solver-private.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-meter.h"
#include "core/tsl-parallel.h"
#include "domains/tsl-domain.h"
#include "observation/tsl-observe.h"
#include "selection/tsl-checks.h"
#include "solver/tsl-maps.h"

/* Iterations without a higher objective or a shorter step, after which a run has stalled. */
#define PATIENCE ((size_t)60)

/* A held-out objective that has sunk by this much for each source, for so many iterations and with
 * no shorter step, will not come back. */
#define DEEP_FALL 0.003
#define FALLING_PATIENCE ((size_t)20)

static void begin_fit(TslSolver *solver, const TslModel *model, bool may_adopt)
{
    TslResolution *resolved = &solver->resolved;
    g_autoptr(TslFit) earlier = g_steal_pointer(&solver->fit);
    g_autoptr(TslPlanes) planes =
        tsl_domain_enter(&model->prior, resolved->values, solver->cancellable);

    g_clear_pointer(&resolved->values, tsl_planes_unref);
    g_clear_pointer(&solver->domain_points, g_array_unref);
    if (!tsl_prior_has_means(&model->prior))
        solver->domain_points = tsl_pick_points(resolved->whitening, planes);
    solver->fit =
        tsl_fit_new(planes, model, resolved->plan, may_adopt ? earlier : NULL, solver->cancellable);
}

static TslMemoryEstimate estimate_need(const TslSolver *solver)
{
    const TslPlan *plan = solver->resolved.plan;

    return tsl_memory_estimate(solver->channels->dataset->grid, plan->n_dims, &plan->settings,
                               plan->method, solver->readout.detail);
}

/* The model on screen, which is what a change of the settings goes on from. */
typedef struct {
    TslModel *model;
    TslResolution resolved; /* with a plan and trials of its own, in that model's order */
    bool is_rearranged;
} Present;

static Present find_present(const TslSolver *solver)
{
    const TslFrame *frame = tsl_solver_frame(solver);
    g_autofree TslPlacement *arrangement = tsl_solver_arrangement(solver);
    Present present = {tsl_model_copy(frame ? frame->model : solver->fit->model),
                       .resolved = solver->resolved};
    const size_t n = present.model->n_sources;
    TslPlan plan = *solver->resolved.plan;

    present.resolved.trials = g_array_copy(solver->resolved.trials);
    present.is_rearranged = arrangement && !tsl_arrangement_changes_nothing(arrangement, n);
    if (present.is_rearranged) {
        tsl_arrange_model(arrangement, present.model);
        tsl_arrange_settings(arrangement, n, &plan.settings);
        tsl_arrange_trials(arrangement, n, present.resolved.trials);
    }
    present.resolved.plan = tsl_plan_new(&plan);
    return present;
}

static void present_clear(Present *present)
{
    g_clear_pointer(&present->model, tsl_model_free);
    g_clear_pointer(&present->resolved.plan, tsl_plan_unref);
    g_clear_pointer(&present->resolved.trials, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Present, present_clear)

static bool go_on(TslSolver *solver, Present *present, const TslSettings *request,
                  const TslSettings *settings, GError **error)
{
    TslResolution *resolved = &solver->resolved;
    TslPlan plan = *present->resolved.plan;
    const TslMemoryEstimate need = estimate_need(solver);

    if (!tsl_check_request(solver->channels, settings, error) ||
        ((present->is_rearranged || tsl_begins_anew(&plan)) &&
         !tsl_check_room_to_begin(need, need, solver->readout, NULL, error)))
        return false;

    plan.settings = *settings;
    plan.settings.n_threads = tsl_parallel_set_threads(request->n_threads);
    tsl_plan_unref(resolved->plan);
    g_array_unref(resolved->trials);
    resolved->requested = *request;
    resolved->plan = tsl_plan_new(&plan);
    resolved->trials = g_array_ref(present->resolved.trials);
    resolved->values = tsl_whitening_project(resolved->whitening, solver->cancellable);
    begin_fit(solver, present->model, !present->is_rearranged);
    return true;
}

/* Puts a step for each kind of flaw before those of the start, and notes a drift in the plan, which
 * then expects one of other data too. */
static void record_observation(const TslObservation *observation, TslResolution *resolved)
{
    const bool has_warps = tsl_observation_has_warps(observation);
    const char *const details[] = {
        has_warps ? tsl_warp_step_details[TSL_WARP_GIVEN] : NULL,
        has_warps ? tsl_warp_step_details[TSL_WARP_GUESSED] : NULL,
        has_warps ? tsl_warp_step_details[TSL_WARP_FOUND] : NULL,
        observation->n_glitches > 0 ? N_("glitches are flagged") : NULL,
        tsl_observation_has_offset(observation) ? N_("the varying offset is taken out") : NULL,
        observation->n_clipped > 0 ? N_("clipped values are drawn beyond their limit") : NULL,
    };
    GArray *trace = resolved->trace;

    if (observation->drift_span > 0)
        resolved->plan->settings.finds_drift = true;
    for (size_t i = G_N_ELEMENTS(details); resolved->is_anew && i-- > 0;) {
        if (!details[i])
            continue;
        tsl_trace_add(trace,
                      trace->len > 0 ? g_array_index(trace, TslFrame, 0).model : resolved->model,
                      (TslStepRecord){TSL_STAGE_INSTRUMENT, .detail = details[i]}, NULL);

        TslFrame *frames = &g_array_index(trace, TslFrame, 0);
        const TslFrame added = frames[trace->len - 1];
        memmove(frames + 1, frames, (trace->len - 1) * sizeof *frames);
        frames[0] = added;
    }
}

static bool replan(TslSolver *solver, const Present *present, const TslSettings *request,
                   TslCandidateSet refuted, GError **error)
{
    const TslResolver resolver = {solver->channels,
                                  solver->readout,
                                  solver->cancellable,
                                  &present->resolved,
                                  present->model,
                                  solver->fit ? estimate_need(solver) : (TslMemoryEstimate){0},
                                  refuted};
    g_auto(TslResolution) resolved = {0};

    TslSettings asked = *request;

    /* The one source of a page is one on each side of a leaf. */
    if (asked.n_sources == 1 && tsl_observation_is_leaf(solver->observation))
        asked.n_sources = 2;
    if (!tsl_resolve(&resolver, &asked, &resolved, error))
        return false;
    resolved.requested = *request;

    record_observation(solver->observation, &resolved);

    /* The earlier one lives on until the fit that points into it has gone. */
    const TslResolution earlier = solver->resolved;
    const size_t count = resolved.is_anew ? 0 : solver->report.step.count;

    solver->resolved = resolved;
    resolved = earlier;
    if (solver->resolved.is_anew) {
        g_clear_pointer(&solver->fit, tsl_fit_free);
        solver->iteration = 0;
    }
    begin_fit(solver, solver->resolved.model, !present->is_rearranged);
    solver->n_frames_shown = 0;
    solver->report = (TslReport){.objective = NAN, .step = {TSL_STAGE_READY, .count = count}};
    return true;
}

static void watch_anew(TslSolver *solver)
{
    g_clear_pointer(&solver->assessment, tsl_assessment_free);
    solver->report.status = TSL_STATUS_RUNNING;
    solver->n_iterations = solver->best_iteration = solver->n_falls = 0;
    solver->best_objective = -HUGE_VAL;
    solver->least_length = HUGE_VAL;
}

/* A prior can do well on the halves, and still lead the whole fit astray. Where all was left to
 * Auto, the run then goes on with the next best. */
static void reconsider_prior(TslSolver *solver)
{
    const TslResolution *resolved = &solver->resolved;
    const TslSettings request = resolved->requested;
    const size_t iteration = solver->iteration;

    if (!resolved->is_anew || !resolved->replicas.has_runner_up ||
        request.start != TSL_START_AUTO || solver->dataset->spectra ||
        tsl_estimator_info(&request)->gives_intervals || resolved->plan->prior.is_textbook)
        return;

    g_autoptr(TslModel) model = tsl_model_copy(solver->fit->model);
    tsl_model_normalise(model, NULL);
    if (tsl_is_contradicted(resolved, model) &&
        replan(solver, &(Present){0}, &request,
               resolved->refuted | tsl_candidate_of(&resolved->plan->settings), NULL)) {
        solver->iteration = iteration;
        watch_anew(solver);
    }
}

static bool follow(TslSolver *solver, const TslSettings *settings, bool has_new_values,
                   GError **error)
{
    TslChangeEffect effect = TSL_CHANGE_RESTARTS;
    g_auto(Present) present = {0};
    TslSettings going_on;

    if (!tsl_check_request(solver->channels, settings, error))
        return false;
    if (solver->fit && !has_new_values) {
        present = find_present(solver);
        effect = tsl_effect_of_change(&present.resolved, settings, &going_on);
    }
    /* The steps that are yet to be shown were made under the old settings. */
    if (solver->fit && tsl_solver_frame(solver))
        effect = solver->resolved.is_anew || effect == TSL_CHANGE_RESTARTS ? TSL_CHANGE_RESTARTS
                                                                           : TSL_CHANGE_REPLANS;
    if (effect == TSL_CHANGE_RESTARTS)
        g_clear_pointer(&present.model, tsl_model_free);
    if (effect == TSL_CHANGE_GOES_ON ? !go_on(solver, &present, settings, &going_on, error)
                                     : !replan(solver, &present, settings,
                                               present.model ? solver->resolved.refuted : 0, error))
        return false;

    watch_anew(solver);
    return true;
}

bool tsl_solver_configure(TslSolver *solver, const TslSettings *settings, GError **error)
{
    if (solver->fit && tsl_settings_observe_alike(settings, &solver->resolved.requested))
        return follow(solver, settings, false, error);

    TslObservation *observation =
        tsl_observe(solver->dataset, settings, solver->cancellable, error);
    if (!observation)
        return false;

    /* The earlier ones live on until the fit that points into them has gone. */
    TslObservation *earlier = solver->observation;
    TslChannels *earlier_channels = solver->channels;
    TslChannels *channels = tsl_channels_new_sounding(observation->corrected, solver->cancellable);

    solver->observation = observation;
    solver->channels = channels;

    const bool good = !g_cancellable_set_error_if_cancelled(solver->cancellable, error) &&
                      follow(solver, settings, true, error);
    G_GNUC_UNUSED g_autoptr(TslObservation) spare = good ? earlier : observation;
    G_GNUC_UNUSED g_autoptr(TslChannels) spare_channels = good ? earlier_channels : channels;
    if (!good) {
        solver->observation = earlier;
        solver->channels = earlier_channels;
    }
    return good;
}

TslSolver *tsl_solver_new(TslDataset *dataset, const TslSettings *settings,
                          GCancellable *cancellable, GError **error)
{
    return tsl_solver_new_for(dataset, settings, (TslReadout){.n_results = 1}, cancellable, error);
}

TslSolver *tsl_solver_new_for(TslDataset *dataset, const TslSettings *settings, TslReadout readout,
                              GCancellable *cancellable, GError **error)
{
    g_autoptr(TslSolver) solver = g_new0(TslSolver, 1);

    solver->readout = readout;

    tsl_parallel_set_threads(settings->n_threads);
    g_set_object(&solver->cancellable, cancellable);
    solver->dataset = tsl_dataset_ref(dataset);
    if (!tsl_solver_configure(solver, settings, error) ||
        g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !tsl_check_room_to_go_on(estimate_need(solver), readout, error))
        return NULL;
    return g_steal_pointer(&solver);
}

void tsl_solver_free(TslSolver *solver)
{
    g_clear_pointer(&solver->fit, tsl_fit_free);

    g_clear_pointer(&solver->domain_points, g_array_unref);
    g_clear_pointer(&solver->assessment, tsl_assessment_free);
    tsl_resolution_clear(&solver->resolved);
    g_clear_pointer(&solver->channels, tsl_channels_free);
    g_clear_pointer(&solver->observation, tsl_observation_unref);
    tsl_dataset_unref(solver->dataset);
    g_clear_object(&solver->cancellable);
    g_free(solver);
}

void tsl_solver_skip_start(TslSolver *solver)
{
    while (tsl_solver_frame(solver))
        tsl_solver_iterate(solver);
}

void tsl_solver_iterate(TslSolver *solver)
{
    const TslReport last = solver->report;

    solver->iteration++;
    g_clear_pointer(&solver->assessment, tsl_assessment_free);

    if (tsl_solver_frame(solver)) {
        solver->n_frames_shown++;
        return;
    }

    tsl_parallel_set_threads(solver->resolved.plan->settings.n_threads);
    tsl_meter_begin(solver->cancellable, last.step.count + 1);
    solver->report = solver->fit->scheme->iterate(solver->fit);
    tsl_meter_begin(solver->cancellable, 0);
    solver->report.step.count = last.step.count + 1;
    solver->n_iterations++;
    solver->n_falls = isless(solver->report.objective, last.objective) ? solver->n_falls + 1 : 0;
    if (solver->report.objective > solver->best_objective ||
        solver->report.objective_name != last.objective_name || !solver->fit->scheme->can_stall) {
        solver->best_objective = solver->report.objective;
        solver->best_iteration = solver->n_iterations;
    }
    if (solver->report.length < 0.9 * solver->least_length) {
        solver->least_length = solver->report.length;
        solver->n_falls = 0;
        solver->best_iteration = solver->n_iterations;
    }
    if (tsl_solver_status(solver) == TSL_STATUS_CONVERGED ||
        tsl_solver_status(solver) == TSL_STATUS_STALLED)
        reconsider_prior(solver);
}

size_t tsl_solver_iteration(const TslSolver *solver)
{
    return solver->iteration;
}

size_t tsl_solver_count_iterations(const TslSolver *solver)
{
    return solver->report.step.count;
}

static bool is_sinking(const TslSolver *solver)
{
    const TslPriorParts *prior = &solver->fit->model->prior;
    /* Neighbouring differences share a pixel, so their labels settle a little below the peak. So do
     * those of blank paper, which part a grain that is coarser than a pixel. */
    const bool shares_noise =
        tsl_domain_type(prior->domain)->neighbours_overlap || solver->observation->paper_span > 0;
    /* The centres of clouds are not where the likelihood peaks. */
    const bool may_sag =
        prior->is_textbook || prior->spectra_vary || (tsl_prior_has_classes(prior) && shares_noise);

    return solver->n_falls >= FALLING_PATIENCE && !may_sag &&
           solver->report.objective <
               solver->best_objective - DEEP_FALL * (double)solver->fit->model->n_sources;
}

TslStatus tsl_solver_status(const TslSolver *solver)
{
    if (solver->report.status != TSL_STATUS_RUNNING)
        return solver->report.status;
    if (solver->n_iterations >= solver->best_iteration + PATIENCE || is_sinking(solver))
        return TSL_STATUS_STALLED;
    if (solver->n_iterations >= (size_t)solver->resolved.plan->settings.max_iterations)
        return TSL_STATUS_LIMIT;
    return TSL_STATUS_RUNNING;
}
