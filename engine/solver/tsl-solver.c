#include "solver/tsl-solver-private.h"

#include <math.h>
#include <string.h>

#include "core/tsl-parallel.h"
#include "domains/tsl-domain.h"
#include "selection/tsl-start.h"
#include "solver/tsl-checks.h"
#include "solver/tsl-maps.h"

/* Iterations without a higher objective or a shorter step, after which a run has stalled. */
#define PATIENCE ((size_t)60)

/* A held-out objective that has sunk by this much for each source, for so many iterations, will not
 * come back, however the steps shrink. */
#define DEEP_FALL 0.003
#define FALLING_PATIENCE ((size_t)20)

/* Whether the choices that were made for one request hold for the other too. */
static bool share_plan(const TslSettings *a, const TslSettings *b)
{
    static const TslSettingId inputs[] = {
        TSL_SETTING_SOURCES,      TSL_SETTING_PRIOR,         TSL_SETTING_POTENTIAL,
        TSL_SETTING_ORDER,        TSL_SETTING_DOMAIN,        TSL_SETTING_TEXTBOOK,
        TSL_SETTING_ESTIMATOR,    TSL_SETTING_SEED,          TSL_SETTING_COMPONENTS,
        TSL_SETTING_NON_NEGATIVE, TSL_SETTING_SHARED_LABELS, TSL_SETTING_LOCK_SPECTRA,
    };

    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        if (tsl_settings_get(a, inputs[i], 0) != tsl_settings_get(b, inputs[i], 0))
            return false;
    return memcmp(a->n_classes, b->n_classes, sizeof a->n_classes) == 0;
}

static void begin_fit(TslSolver *solver, const TslModel *model, TslFit *earlier)
{
    TslPlan *plan = &solver->plan;
    g_autoptr(TslPlanes) planes =
        tsl_domain_enter(&model->prior, plan->values, solver->channels->dataset->rate);

    g_clear_pointer(&plan->values, tsl_planes_unref);
    g_clear_pointer(&solver->domain_points, g_array_unref);
    if (model->prior.domain != TSL_DOMAIN_VALUES)
        solver->domain_points = tsl_pick_points(plan->whitening, planes);
    solver->fit = tsl_fit_new(planes, model, &plan->settings, earlier, solver->cancellable);
}

/* Only alpha, the hyperparameters or the limits have changed. */
static void go_on(TslSolver *solver, const TslSettings *settings)
{
    g_autoptr(TslFit) earlier = g_steal_pointer(&solver->fit);
    TslPlan *plan = &solver->plan;

    memcpy(plan->settings.alpha, settings->alpha, sizeof settings->alpha);
    plan->settings.hyper = settings->hyper;
    plan->settings.max_iterations = settings->max_iterations;
    plan->values = tsl_whitening_project(plan->whitening, solver->cancellable);
    begin_fit(solver, earlier->model, earlier);
}

/* Takes the plan. The sources stay where they are if there are as many as before. */
static void follow_plan(TslSolver *solver, TslPlan *plan)
{
    g_auto(TslPlan) earlier_plan = solver->plan;
    g_autoptr(TslFit) earlier = g_steal_pointer(&solver->fit);
    const bool keeps_sources =
        earlier && plan->settings.n_sources == earlier_plan.settings.n_sources &&
        plan->settings.seed == earlier_plan.settings.seed &&
        plan->whitening->is_uncentred == earlier_plan.whitening->is_uncentred;

    solver->plan = *plan;
    *plan = (TslPlan){0};
    if (keeps_sources) {
        /* The two spaces are equal, and the models point at the earlier one. */
        tsl_whitening_free(solver->plan.whitening);
        solver->plan.whitening = g_steal_pointer(&earlier_plan.whitening);
    }

    const TslTrialData data = {solver->plan.whitening, solver->plan.values, solver->cancellable};
    if (!keeps_sources) {
        g_clear_pointer(&earlier, tsl_fit_free);
        g_clear_pointer(&solver->path, g_ptr_array_unref);
        solver->path = tsl_start_path(&data, &solver->plan.settings);
        solver->iteration = 0;
        solver->report = (TslReport){.objective = NAN};
    }
    g_autoptr(TslModel) model =
        tsl_start_from(&data, earlier ? earlier->model : solver->path->pdata[solver->path->len - 1],
                       earlier ? TSL_START_FROM_RUN : TSL_START_FROM_PATH, &solver->plan.settings,
                       solver->plan.trials);
    begin_fit(solver, model, earlier);
}

/* With the classes of `model`, which may be NULL. */
static TslMemoryEstimate estimate_need(const TslSolver *solver, const TslPlan *plan,
                                       const TslModel *model)
{
    TslSettings settings = plan->settings;

    for (size_t j = 0; model && j < model->n_sources; j++)
        settings.n_classes[j] = (int)model->sources[j].n_classes;
    return tsl_memory_estimate(solver->channels->dataset->grid, plan->whitening->n_dims, &settings,
                               solver->readout.detail);
}

static bool check_room(const TslSolver *solver, const TslPlan *plan, GError **error)
{
    const TslMemoryEstimate earlier = solver->fit
                                          ? estimate_need(solver, &solver->plan, solver->fit->model)
                                          : (TslMemoryEstimate){0};

    return tsl_check_room_to_begin(estimate_need(solver, plan, NULL), earlier, solver->readout,
                                   plan->values, error);
}

bool tsl_solver_configure(TslSolver *solver, const TslSettings *settings, GError **error)
{
    if (!tsl_check_request(solver->channels, settings, error))
        return false;

    const int n_threads = tsl_parallel_set_threads(settings->n_threads);
    if (solver->fit && share_plan(settings, &solver->requested)) {
        TslSettings with_plan = solver->plan.settings;
        memcpy(with_plan.alpha, settings->alpha, sizeof settings->alpha);
        if (!tsl_check_request(solver->channels, &with_plan, error) ||
            (tsl_need_begins_anew(&with_plan) && !check_room(solver, &solver->plan, error)))
            return false;
        go_on(solver, settings);
    } else {
        if (!tsl_check_room_to_plan(solver->channels, settings, error))
            return false;
        g_auto(TslPlan) plan = tsl_plan_make(solver->channels, settings, solver->cancellable);
        if (!tsl_check_request(solver->channels, &plan.settings, error) ||
            !check_room(solver, &plan, error))
            return false;
        follow_plan(solver, &plan);
    }
    solver->requested = *settings;
    solver->plan.settings.n_threads = n_threads;
    solver->report.status = TSL_STATUS_RUNNING;
    solver->n_iterations = solver->best_iteration = solver->n_falls = 0;
    solver->best_objective = -HUGE_VAL;
    solver->least_step = HUGE_VAL;
    return true;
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
    solver->channels = tsl_channels_new(dataset, cancellable);
    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !tsl_solver_configure(solver, settings, error) ||
        g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !tsl_check_room_to_go_on(estimate_need(solver, &solver->plan, solver->fit->model), readout,
                                 error))
        return NULL;
    return g_steal_pointer(&solver);
}

void tsl_solver_free(TslSolver *solver)
{
    g_clear_pointer(&solver->fit, tsl_fit_free);
    g_clear_pointer(&solver->path, g_ptr_array_unref);
    g_clear_pointer(&solver->domain_points, g_array_unref);
    tsl_plan_clear(&solver->plan);
    tsl_channels_free(solver->channels);
    g_clear_object(&solver->cancellable);
    g_free(solver);
}

void tsl_solver_replay_start(TslSolver *solver)
{
    solver->replays_path = true;
}

void tsl_solver_iterate(TslSolver *solver)
{
    const TslReport last = solver->report;
    const bool is_replaying = tsl_solver_replayed_model(solver) != NULL;

    solver->iteration++;
    if (is_replaying)
        return;
    tsl_parallel_set_threads(solver->plan.settings.n_threads);
    solver->report = solver->fit->method->iterate(solver->fit);
    solver->n_iterations++;
    solver->n_falls = isless(solver->report.objective, last.objective) ? solver->n_falls + 1 : 0;
    if (solver->report.objective > solver->best_objective ||
        solver->report.objective_name != last.objective_name || !solver->fit->method->can_stall) {
        solver->best_objective = solver->report.objective;
        solver->best_iteration = solver->n_iterations;
    }
    if (solver->report.step < 0.9 * solver->least_step) {
        solver->least_step = solver->report.step;
        solver->best_iteration = solver->n_iterations;
    }
}

size_t tsl_solver_iteration(const TslSolver *solver)
{
    return solver->iteration;
}

static bool is_sinking(const TslSolver *solver)
{
    const TslPriorParts *prior = &solver->fit->model->prior;
    /* Neighbouring differences share a pixel, so their labels settle a little below the peak. */
    const bool may_sag = solver->plan.settings.is_textbook ||
                         (prior->law == TSL_LAW_CLASSES && prior->domain == TSL_DOMAIN_DIFFERENCES);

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
    if (solver->n_iterations >= (size_t)solver->plan.settings.max_iterations)
        return TSL_STATUS_LIMIT;
    return TSL_STATUS_RUNNING;
}
