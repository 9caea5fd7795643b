/* What a solver's present state comes to, in a user's terms. */
#include <math.h>
#include <string.h>

#include "core/tsl-parallel.h"
#include "domains/tsl-domain.h"
#include "estimators/tsl-draws.h"
#include "inference/tsl-posterior-output.h"
#include "scores/tsl-scores.h"
#include "solver/tsl-maps.h"
#include "solver/tsl-notes.h"
#include "solver/tsl-room-result.h"
#include "solver/tsl-solver-private.h"
#include "solver/tsl-verdict.h"

/* Four splits of data that follow the model seldom scatter this much more than the posterior. */
#define CHANCE_EXCESS 2.5

/* Of A, for an estimate to keep draws of it; and how many independent ones it keeps. */
#define MOST_DRAWN_ENTRIES 256
#define N_INDEPENDENT_DRAWS ((size_t)400)

static TslModel *copy_normalised(const TslFit *fit)
{
    TslModel *model = tsl_model_copy(fit->mean ? fit->mean : fit->model);

    if (!fit->mean)
        tsl_model_normalise(model, NULL);
    return model;
}

TslPlacement *tsl_solver_arrangement(const TslSolver *solver)
{

    if (tsl_solver_status(solver) == TSL_STATUS_RUNNING || solver->fit->model->room)
        return NULL;

    g_autoptr(TslModel) model = copy_normalised(solver->fit);
    /* Strokes name sources and classes by their places. */
    if (solver->fit->hidden->held)
        return tsl_arrangement_as_is(model);
    return tsl_arrangement_conventional(
        model, tsl_settings_tell_apart(&solver->resolved.requested, model->n_sources));
}

static void add_draws(const TslFit *fit, TslEstimate *estimate)
{
    const size_t n_entries = estimate->n_channels * estimate->n_sources;

    if (n_entries > MOST_DRAWN_ENTRIES)
        return;
    estimate->n_draws = fit->chains ? fit->n_chains : MIN(fit->draws->len, N_INDEPENDENT_DRAWS);
    estimate->draws = g_new(double, n_entries * estimate->n_draws);
    for (size_t i = 0; i < estimate->n_draws; i++) {
        g_autoptr(TslModel) model =
            tsl_model_copy(fit->chains ? fit->chains[i]->model : fit->draws->pdata[i]);

        tsl_model_normalise(model, NULL);

        g_autoptr(TslEstimate) drawn = tsl_estimate_new(model);
        memcpy(estimate->draws + i * n_entries, drawn->mixing, n_entries * sizeof(double));
    }
}

static TslEstimate *describe(const TslSolver *solver, const TslModel *normalised)
{
    const TslFrame *frame = tsl_solver_frame(solver);
    TslEstimate *estimate = tsl_estimate_new(normalised);

    estimate->iteration = solver->iteration;
    estimate->step = frame ? frame->step : solver->report.step;
    estimate->objective = frame ? frame->objective : solver->report.objective;
    estimate->objective_name = frame ? frame->objective_name : solver->report.objective_name;
    if (normalised->awaits_mixing)
        estimate->step.stage = TSL_STAGE_MIXTURE;
    if (!frame)
        add_draws(solver->fit, estimate);
    tsl_score_estimate(solver->dataset->truth, estimate);
    return estimate;
}

TslEstimate *tsl_solver_estimate(TslSolver *solver)
{
    const TslFrame *frame = tsl_solver_frame(solver);
    g_autoptr(TslModel) model = tsl_model_copy(frame ? frame->model : solver->fit->model);
    g_autofree TslPlacement *arrangement = tsl_solver_arrangement(solver);

    if (!frame)
        tsl_model_normalise(model, NULL);

    g_autoptr(TslEstimate) estimate = describe(solver, model);
    return arrangement ? tsl_arrange_estimate(arrangement, estimate) : g_steal_pointer(&estimate);
}

/* Returns the normalised model that goes with them. */
static TslModel *read_sources(TslSolver *solver, TslDetail detail, TslReturn *way,
                              TslSource *sources)
{
    const TslFrame *frame = tsl_solver_frame(solver);
    const TslModel *shown = frame ? frame->model : solver->fit->model;

    if (frame || shown->awaits_mixing) {
        g_autoptr(TslPlanes) planes =
            tsl_whitening_project(solver->resolved.whitening, solver->cancellable);

        tsl_read_linear(planes, shown, sources, solver->cancellable);
        return tsl_model_copy(shown);
    }

    TslModel *model = tsl_fit_read(solver->fit, detail, sources);
    way->model = model;
    tsl_domain_leave(way, sources);
    return model;
}

/* The fit has not seen the silence, so the sources there are only unmixed. */
static void unmix_silence(const TslChannels *channels, const TslEstimate *estimate,
                          TslSource *sources)
{
    for (size_t i = 0; channels->silence && i < channels->silence->len; i++) {
        const TslStretch stretch = g_array_index(channels->silence, TslStretch, i);

#pragma omp parallel for
        for (size_t j = 0; j < estimate->n_sources; j++) {
            float *values = sources[j].values;

            memset(values + stretch.first, 0, (stretch.end - stretch.first) * sizeof *values);
            for (const size_t *row = channels->used; row < channels->used + channels->n_used;
                 row++) {
                const TslChannel *channel = channels->dataset->data[*row];
                const double weight = estimate->unmixing[j * estimate->n_channels + *row];
                const double shift = channel->origin - estimate->offset[*row];

                for (size_t site = stretch.first; site < stretch.end; site++)
                    values[site] += (float)(weight * ((double)channel->values[site] + shift));
            }
            for (size_t site = stretch.first; sources[j].deviations && site < stretch.end; site++)
                sources[j].deviations[site] = (float)sqrt(estimate->sources[j].noise);
        }
    }
}

static void add_intervals(const TslSolver *solver, TslResult *result)
{
    const TslFit *fit = solver->fit;
    const TslDiagnosis diagnosis = tsl_draws_diagnose(fit->draws, fit->n_chains);
    const double redundancy =
        tsl_domain_type(fit->model->prior.domain)->redundancy[result->dataset->grid.kind];
    const double excess = solver->assessment ? solver->assessment->excess_variance / redundancy : 0;

    result->estimate->widening = excess > CHANCE_EXCESS ? sqrt(excess) : 0;
    tsl_draws_describe(fit->draws, sqrt(redundancy) * fmax(result->estimate->widening, 1),
                       result->estimate);
    result->estimate->r_hat = diagnosis.r_hat;
    result->estimate->effective_size = diagnosis.effective_size;
    result->estimate->log_evidence = fit->log_evidence;
}

static void add_what_was_learnt(const TslFit *fit, TslSettings *settings)
{
    settings->n_components = fit->hidden->settings.n_components;
    settings->order = 1;
    for (size_t j = 0; j < fit->model->n_sources; j++) {
        const TslSourceModel *source = &fit->model->sources[j];

        settings->alpha[j] = source->alpha;
        settings->n_classes[j] =
            source->n_classes > 0 ? (int)source->n_classes : settings->n_classes[j];
        settings->order = MAX(settings->order, (int)source->order);
    }
}

static void assess(TslSolver *solver, const TslPlacement *arrangement)
{
    g_autoptr(TslModel) model = copy_normalised(solver->fit);
    TslSettings settings = solver->resolved.plan->settings;

    add_what_was_learnt(solver->fit, &settings);
    tsl_arrange_model(arrangement, model);
    tsl_arrange_settings(arrangement, model->n_sources, &settings);
    solver->assessment =
        tsl_assess(&solver->resolved, model, &settings, solver->fit->draws, solver->cancellable);
}

TslResult *tsl_solver_result(TslSolver *solver, TslDetail detail)
{
    if (solver->fit->model->room && !tsl_solver_frame(solver))
        return tsl_solver_room_result(solver);

    const TslResolution *resolved = &solver->resolved;
    TslDataset *dataset = solver->dataset;
    const size_t n = solver->fit->model->n_sources;
    TslSource *sources = g_new0(TslSource, n);
    g_autofree TslPlacement *arrangement = tsl_solver_arrangement(solver);
    TslReturn way = {NULL, solver->fit->grid, solver->cancellable, dataset->grid, 0};

    tsl_parallel_set_threads(resolved->plan->settings.n_threads);
    if (arrangement && !solver->assessment)
        assess(solver, arrangement);

    g_autoptr(TslModel) model = read_sources(solver, detail, &way, sources);
    TslEstimate *estimate = describe(solver, model);

    unmix_silence(solver->channels, estimate, sources);

    TslResult *result = tsl_result_new(dataset, resolved->plan, estimate, sources);
    way.model = model;
    tsl_finish_result(result, solver->observation, &way, detail);
    result->domain_points = solver->domain_points ? g_array_ref(solver->domain_points) : NULL;
    result->status = tsl_solver_status(solver);
    g_array_append_vals(result->trials, resolved->trials->data, resolved->trials->len);
    add_what_was_learnt(solver->fit, &result->settings);

    add_intervals(solver, result);
    if (arrangement && !tsl_must_stop(solver->cancellable))
        tsl_arrange_result(arrangement, result);
    tsl_judge(resolved, solver->assessment, result);
    result->notes = tsl_list_notes(solver->channels, result, true);
    return result;
}

GStrv tsl_solver_warnings(TslSolver *solver)
{
    return tsl_early_warnings(&solver->resolved);
}

size_t tsl_dataset_rank(const TslDataset *dataset)
{
    g_autoptr(TslChannels) channels = tsl_channels_new((TslDataset *)dataset, NULL);

    return channels->rank;
}
