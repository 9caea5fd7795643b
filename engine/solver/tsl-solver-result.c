/* What a solver's present state comes to, in a user's terms. */
#include <math.h>

#include "core/tsl-parallel.h"
#include "domains/tsl-domain.h"
#include "estimators/tsl-draws.h"
#include "inference/tsl-posterior-output.h"
#include "scores/tsl-scores.h"
#include "solver/tsl-maps.h"
#include "solver/tsl-solver-private.h"
#include "solver/tsl-warnings.h"

static TslEstimate *describe(const TslSolver *solver, const TslModel *normalised)
{
    TslEstimate *estimate = tsl_estimate_new(normalised);

    estimate->iteration = solver->iteration;
    estimate->objective = solver->report.objective;
    estimate->objective_name = solver->report.objective_name;
    tsl_score_estimate(solver->channels->dataset->truth, estimate);
    return estimate;
}

TslEstimate *tsl_solver_estimate(TslSolver *solver)
{
    const TslModel *replayed = tsl_solver_replayed_model(solver);
    g_autoptr(TslModel) model = tsl_model_copy(replayed ? replayed : solver->fit->model);

    tsl_model_normalise(model, NULL);
    return describe(solver, model);
}

static TslModel *read_sources(TslSolver *solver, TslDetail detail, TslSource *sources)
{
    const TslModel *replayed = tsl_solver_replayed_model(solver);

    if (!replayed)
        return solver->fit->method->read(solver->fit, detail, sources);

    g_autoptr(TslPlanes) planes =
        tsl_whitening_project(solver->plan.whitening, solver->cancellable);
    tsl_read_linear(planes, replayed, sources);
    return tsl_model_copy(replayed);
}

/* Whether the user has told sources apart by their place. */
static bool sources_differ(const TslSettings *settings, size_t n_sources)
{
    for (size_t j = 1; j < n_sources; j++)
        if (settings->n_classes[j] != settings->n_classes[0] ||
            settings->alpha[j] != settings->alpha[0])
            return true;
    return false;
}

static void add_intervals(const TslFit *fit, const TslPlacement *arrangement, TslResult *result)
{
    const TslDiagnosis diagnosis = tsl_draws_diagnose(fit->draws, fit->n_chains);
    const double redundancy =
        tsl_domain_redundancy(fit->model->prior.domain, result->dataset->grid.kind);

    tsl_draws_describe(fit->draws, arrangement, sqrt(redundancy), result->estimate);
    result->estimate->r_hat = diagnosis.r_hat;
    result->estimate->effective_size = diagnosis.effective_size;
    result->estimate->log_evidence = fit->log_evidence;
}

static void add_choices(const TslSolver *solver, const TslPlacement *arrangement, TslResult *result)
{
    const TslModel *model = solver->fit->model;
    TslSettings *settings = &result->settings;

    *settings = solver->plan.settings;
    settings->n_components = solver->fit->settings.n_components;
    settings->order = 1;
    for (size_t j = 0; j < model->n_sources; j++) {
        const TslSourceModel *source = &model->sources[arrangement ? arrangement[j].source : j];
        settings->alpha[j] = source->alpha;
        settings->n_classes[j] =
            source->n_classes > 0 ? (int)source->n_classes : settings->n_classes[j];
        settings->order = MAX(settings->order, (int)source->order);
    }
    g_array_append_vals(result->trials, solver->plan.trials->data, solver->plan.trials->len);
    for (size_t i = 0; arrangement && i < result->trials->len; i++) {
        TslTrial *trial = &g_array_index(result->trials, TslTrial, i);
        const size_t before = trial->source;
        for (size_t j = 0; j < model->n_sources; j++)
            trial->source = arrangement[j].source == before ? j : trial->source;
    }
}

TslResult *tsl_solver_result(TslSolver *solver, TslDetail detail)
{
    TslDataset *dataset = solver->channels->dataset;
    const size_t n = solver->fit->model->n_sources;
    TslSource *sources = g_new0(TslSource, n);
    g_autofree TslPlacement *arrangement = NULL;

    tsl_parallel_set_threads(solver->plan.settings.n_threads);
    g_autoptr(TslModel) model = read_sources(solver, detail, sources);
    TslReturn way = {model, solver->fit->grid, solver->cancellable, dataset->grid, 0};
    if (model->stage == TSL_STAGE_MAIN ||
        (!tsl_solver_replayed_model(solver) && model->stage == TSL_STAGE_DIRECTIONS))
        tsl_domain_leave(&way, sources);
    if (detail & TSL_DETAIL_SORTED) {
        arrangement = tsl_arrangement_conventional(model, sources_differ(&solver->requested, n));
        tsl_arrange_sources(arrangement, model, tsl_grid_sites(way.hidden_grid), sources);
        tsl_arrange_model(arrangement, model);
    }
#pragma omp parallel for
    for (size_t j = 0; j < n; j++)
        tsl_add_maps(way.hidden_grid, model->sources[j].n_classes, model->prior.follows_neighbours,
                     detail & TSL_DETAIL_UNCERTAINTY, &sources[j]);
    tsl_score_sources(dataset->truth, n, tsl_grid_sites(dataset->grid),
                      model->prior.domain == TSL_DOMAIN_VALUES, sources);

    TslResult *result = tsl_result_new(dataset, describe(solver, model), sources);
    result->hidden_grid = way.hidden_grid;
    result->hop = way.hop;
    result->domain_points = solver->domain_points ? g_array_ref(solver->domain_points) : NULL;
    result->status = tsl_solver_status(solver);
    result->rank = solver->channels->rank;
    add_intervals(solver->fit, arrangement, result);
    add_choices(solver, arrangement, result);
    result->warnings = tsl_list_warnings(solver->channels, &solver->plan, result);
    return result;
}

GStrv tsl_solver_warnings(TslSolver *solver)
{
    return tsl_list_warnings(solver->channels, &solver->plan, NULL);
}

size_t tsl_dataset_rank(const TslDataset *dataset)
{
    g_autoptr(TslChannels) channels = tsl_channels_new((TslDataset *)dataset, NULL);

    return channels->rank;
}
