#include "run/tsl-solver.h"

#include <math.h>

#include "core/tsl-parallel.h"
#include "estimators/tsl-reading.h"
#include "estimators/tsl-start.h"
#include "model/tsl-arrangement.h"
#include "run/tsl-checks.h"
#include "scores/tsl-scores.h"

/* Iterations without a new best objective after which a run has stalled. */
#define PATIENCE ((size_t)60)

struct TslSolver {
    GCancellable *cancellable;
    TslChannels *channels;
    TslSettings settings; /* with the number of sources resolved */
    TslSpace *space;
    TslFit *fit;

    GPtrArray *path; /* the start's steps */
    bool replays_path;
    size_t iteration; /* the replayed steps included */

    /* Since the settings last changed. */
    TslProgress progress;
    size_t n_iterations;
    size_t best_iteration;
    double best_objective;
};

static void forget_progress(TslSolver *solver)
{
    solver->progress.has_converged = false;
    solver->n_iterations = solver->best_iteration = 0;
    solver->best_objective = -INFINITY;
}

static void drop_fit(TslSolver *solver)
{
    g_clear_pointer(&solver->fit, tsl_fit_free);
    g_clear_pointer(&solver->path, g_ptr_array_unref);
    g_clear_pointer(&solver->space, tsl_space_free);
}

static void start_afresh(TslSolver *solver)
{
    drop_fit(solver);
    solver->space = tsl_space_new(solver->channels, (size_t)solver->settings.n_sources);

    g_autoptr(TslPlanes) planes = tsl_space_project(solver->space, solver->cancellable);
    g_auto(TslStart) start =
        tsl_start_find(solver->space, planes, &solver->settings, solver->cancellable);
    solver->fit = tsl_fit_new(planes, start.model, &solver->settings, solver->cancellable);
    solver->path = g_steal_pointer(&start.path);
    solver->iteration = 0;
    solver->progress = (TslProgress){.objective = NAN};
}

static void go_on(TslSolver *solver)
{
    if (tsl_fit_configure(solver->fit, &solver->settings))
        return;

    g_autoptr(TslPlanes) planes = tsl_space_project(solver->space, solver->cancellable);
    g_autoptr(TslModel) model =
        tsl_start_from(solver->fit->model, planes, &solver->settings, solver->cancellable);
    tsl_fit_free(solver->fit);
    solver->fit = tsl_fit_new(planes, model, &solver->settings, solver->cancellable);
}

bool tsl_solver_configure(TslSolver *solver, const TslSettings *settings, GError **error)
{
    TslSettings resolved = *settings;

    if (!tsl_check_request(solver->channels, &resolved, error))
        return false;
    resolved.n_threads = tsl_parallel_set_threads(settings->n_threads);

    const bool keeps_start = solver->fit && resolved.n_sources == solver->settings.n_sources &&
                             resolved.seed == solver->settings.seed;
    solver->settings = resolved;
    (keeps_start ? go_on : start_afresh)(solver);
    forget_progress(solver);
    return true;
}

TslSolver *tsl_solver_new(TslDataset *dataset, const TslSettings *settings,
                          GCancellable *cancellable, GError **error)
{
    g_autoptr(TslSolver) solver = g_new0(TslSolver, 1);

    tsl_parallel_set_threads(settings->n_threads);
    g_set_object(&solver->cancellable, cancellable);
    solver->channels = tsl_channels_new(dataset, cancellable);
    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !tsl_solver_configure(solver, settings, error) ||
        g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    return g_steal_pointer(&solver);
}

void tsl_solver_free(TslSolver *solver)
{
    drop_fit(solver);
    tsl_channels_free(solver->channels);
    g_clear_object(&solver->cancellable);
    g_free(solver);
}

void tsl_solver_replay_start(TslSolver *solver)
{
    solver->replays_path = true;
}

/* The step of the start that is being shown, or NULL. */
static const TslModel *replayed_model(const TslSolver *solver)
{
    return solver->replays_path && solver->iteration < solver->path->len
               ? solver->path->pdata[solver->iteration]
               : NULL;
}

void tsl_solver_iterate(TslSolver *solver)
{
    const char *last_name = solver->progress.objective_name;
    const bool is_replaying = replayed_model(solver) != NULL;

    solver->iteration++;
    if (is_replaying)
        return;
    tsl_parallel_set_threads(solver->settings.n_threads);
    solver->progress = tsl_fit_iterate(solver->fit);
    solver->n_iterations++;
    if (solver->progress.objective > solver->best_objective ||
        solver->progress.objective_name != last_name || solver->fit->method->is_random) {
        solver->best_objective = solver->progress.objective;
        solver->best_iteration = solver->n_iterations;
    }
}

TslStatus tsl_solver_status(const TslSolver *solver)
{
    if (solver->progress.has_converged)
        return TSL_STATUS_CONVERGED;
    if (solver->n_iterations >= solver->best_iteration + PATIENCE)
        return TSL_STATUS_STALLED;
    if (solver->n_iterations >= (size_t)solver->settings.max_iterations)
        return TSL_STATUS_LIMIT;
    return TSL_STATUS_RUNNING;
}

static TslEstimate *describe(const TslSolver *solver, const TslModel *normalised)
{
    TslEstimate *estimate = tsl_estimate_new(normalised);

    estimate->iteration = solver->iteration;
    estimate->objective = solver->progress.objective;
    estimate->objective_name = solver->progress.objective_name;
    tsl_score_estimate(solver->channels->dataset->truth, estimate);
    return estimate;
}

TslEstimate *tsl_solver_estimate(TslSolver *solver)
{
    const TslModel *replayed = replayed_model(solver);
    g_autoptr(TslModel) model = tsl_model_copy(replayed ? replayed : solver->fit->model);

    tsl_model_normalise(model);
    return describe(solver, model);
}

static TslModel *read_sources(TslSolver *solver, TslDetail detail, TslSource *sources)
{
    const TslModel *replayed = replayed_model(solver);

    if (!replayed)
        return solver->fit->method->read(solver->fit, detail, sources);

    g_autoptr(TslPlanes) planes = tsl_space_project(solver->space, solver->cancellable);
    tsl_read_linear(planes, replayed, sources);
    return tsl_model_copy(replayed);
}

/* Whether the user has told sources apart by their place. */
static bool sources_differ(const TslSettings *settings)
{
    for (int j = 1; j < settings->n_sources; j++)
        if (settings->n_classes[j] != settings->n_classes[0] ||
            settings->alpha[j] != settings->alpha[0])
            return true;
    return false;
}

TslResult *tsl_solver_result(TslSolver *solver, TslDetail detail)
{
    TslDataset *dataset = solver->channels->dataset;
    const size_t n_sites = tsl_grid_sites(dataset->grid);
    const size_t n = (size_t)solver->settings.n_sources;
    TslSource *sources = g_new0(TslSource, n);

    tsl_parallel_set_threads(solver->settings.n_threads);
    g_autoptr(TslModel) model = read_sources(solver, detail, sources);
    if (detail & TSL_DETAIL_SORTED) {
        g_autofree TslPlacement *arrangement =
            tsl_arrangement_conventional(model, sources_differ(&solver->settings));
        tsl_arrange_sources(arrangement, model, n_sites, sources);
        tsl_arrange_model(arrangement, model);
    }
    tsl_score_sources(dataset->truth, n, n_sites, sources);

    TslResult *result = tsl_result_new(dataset, describe(solver, model), sources);
    const TslModel *with_alphas = replayed_model(solver) ? solver->fit->model : model;
    result->settings = solver->settings;
    for (size_t j = 0; j < TSL_MAX_SOURCES; j++)
        result->settings.alpha[j] = j < n ? with_alphas->sources[j].alpha : 0;
    result->status = tsl_solver_status(solver);
    result->rank = solver->channels->rank;
    result->warnings = tsl_list_warnings(solver->channels, result);
    return result;
}

size_t tsl_dataset_rank(const TslDataset *dataset)
{
    g_autoptr(TslChannels) channels = tsl_channels_new((TslDataset *)dataset, NULL);

    return channels->rank;
}
