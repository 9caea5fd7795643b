#include "solver/tsl-room-result.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-error.h"
#include "core/tsl-parallel.h"
#include "rooms/tsl-heard.h"
#include "rooms/tsl-margins.h"
#include "scores/tsl-scores.h"
#include "solver/tsl-notes.h"
#include "solver/tsl-solver-private.h"

/* Voices that came out by 10 dB or more seldom had more, and those under 6 dB seldom less. */
#define MOST_OVERLAP 0.45

/* The same holds of a smaller margin, and of a larger one. */
#define LEAST_MARGIN 0.5

/* Takes the estimate. */
static TslResult *make_result(TslDataset *dataset, TslObservation *observation, TslPlan *plan,
                              TslEstimate *estimate, GCancellable *cancellable)
{
    const size_t n = estimate->n_sources;
    TslResult *result = tsl_result_new(dataset, plan, estimate, g_new0(TslSource, n));

    result->observation = tsl_observation_ref(observation);
    result->hidden_grid = tsl_heard_grid(dataset);
    result->hop = result->hidden_grid.height - 1;
    tsl_hear_sources(estimate->room, observation->corrected, result->sources, cancellable);
    tsl_score_sources(dataset->truth, n, dataset->grid.width, false, result->sources, cancellable);
    return result;
}

/* Halves of a recording are too short for its longest frames, so there is no agreement. */
static void rate_sources(TslResult *result, GCancellable *cancellable)
{
    TslEstimate *estimate = result->estimate;
    double overlaps[TSL_MAX_MICROPHONES];

    tsl_heard_overlaps(result->dataset, estimate->n_sources, result->sources, overlaps,
                       cancellable);
    for (size_t j = 0; j < estimate->n_sources; j++)
        estimate->sources[j].reliability =
            (TslReliability){estimate->n_sources > 1, NAN, overlaps[j]};
}

/* It takes two to swap frequencies. One small margin is a tune's, whose notes come in turn. */
static void find_swapped(const TslResult *result, bool *is_swapped, GCancellable *cancellable)
{
    const size_t n = result->estimate->n_sources;
    double margins[TSL_MAX_MICROPHONES];
    size_t count = 0;

    tsl_heard_margins(result->dataset, n, result->sources, margins, cancellable);
    for (size_t j = 0; j < n; j++)
        count += margins[j] < LEAST_MARGIN;
    for (size_t j = 0; j < n; j++)
        is_swapped[j] = count > 1 && margins[j] < LEAST_MARGIN;
}

static void judge(const TslResolution *resolved, TslResult *result, GStrvBuilder *warnings,
                  GCancellable *cancellable)
{
    TslEstimate *estimate = result->estimate;
    g_autoptr(GString) list = g_string_new(NULL);
    size_t count = 0;
    bool is_swapped[TSL_MAX_MICROPHONES] = {false};

    if (estimate->n_sources > 1)
        find_swapped(result, is_swapped, cancellable);
    for (size_t j = 0; j < estimate->n_sources; j++) {
        if (estimate->sources[j].reliability.dependence > MOST_OVERLAP || is_swapped[j])
            g_string_append_printf(list, "%s%zu", count++ > 0 ? ", " : "", j + 1);
    }
    if (count > 0) {
        g_autofree char *text = g_strdup_printf(
            g_dngettext(
                GETTEXT_PACKAGE,
                "Source %s seems still mixed with others. The room may hold more sources than "
                "microphones, or too much noise or echo, or the sources may have moved.",
                "Sources %s seem still mixed with others. The room may hold more sources than "
                "microphones, or too much noise or echo, or the sources may have moved.",
                count),
            list->str);

        g_strv_builder_add(warnings, text);
        if (resolved->requested.n_sources != TSL_AUTO && estimate->n_sources < resolved->plan->rank)
            result->remedy = TSL_REMEDY_AUTO_SOURCES;
    }
    if (result->status != TSL_STATUS_CONVERGED) {
        const bool is_cut_short = result->status == TSL_STATUS_LIMIT;

        g_strv_builder_add(
            warnings, is_cut_short
                          ? _("The iteration limit came before convergence. Allow more iterations.")
                          : _("The run stalled before it converged. Try another seed or prior."));
        result->remedy = is_cut_short ? TSL_REMEDY_MORE_ITERATIONS : TSL_REMEDY_OTHER_SEED;
    }
    result->verdict = count == estimate->n_sources ? TSL_VERDICT_UNSEPARATED
                      : count > 0 || result->status != TSL_STATUS_CONVERGED ? TSL_VERDICT_DOUBTFUL
                                                                            : TSL_VERDICT_SOUND;
}

TslResult *tsl_solver_room_result(TslSolver *solver)
{
    const TslResolution *resolved = &solver->resolved;
    g_autoptr(GStrvBuilder) warnings = g_strv_builder_new();

    tsl_parallel_set_threads(resolved->plan->settings.n_threads);

    TslResult *result = make_result(solver->dataset, solver->observation, resolved->plan,
                                    tsl_solver_estimate(solver), solver->cancellable);
    result->status = tsl_solver_status(solver);
    for (size_t j = 0; j < result->estimate->n_sources; j++)
        result->settings.alpha[j] = result->estimate->sources[j].alpha;
    if (result->status != TSL_STATUS_RUNNING) {
        rate_sources(result, solver->cancellable);
        judge(resolved, result, warnings, solver->cancellable);
    }
    result->warnings = g_strv_builder_end(warnings);
    result->notes = tsl_list_notes(solver->channels, result, true);
    return result;
}

static bool check(const TslRoom *room, const TslResult *fitted, const TslDataset *dataset,
                  GError **error)
{
    const double rate = fitted->dataset->rate;

    if (rate > 0 && dataset->rate > 0 && fabs(dataset->rate / rate - 1) > 1e-4) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                    _("The room’s filters are for %g Hz, but %s is sampled at %g Hz."), rate,
                    dataset->name, dataset->rate);
        return false;
    }
    for (size_t row = 0; row < dataset->n_data; row++) {
        if (!(dataset->data[row]->deviation > 0) && tsl_room_power(room, row, 0) > 0) {
            g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                        _("The room’s filters need every microphone, but “%s” is silent."),
                        dataset->data[row]->name);
            return false;
        }
    }
    return tsl_memory_check(2 * TSL_PLANE_BYTES * (double)(room->n_sources * dataset->grid.width),
                            TSL_MEMORY_FOR_RUN, error);
}

TslResult *tsl_apply_room(TslEstimate *estimate, const TslResult *fitted, TslDataset *dataset,
                          TslObservation *observation, GCancellable *cancellable, GError **error)
{
    if (!check(estimate->room, fitted, dataset, error))
        return NULL;

    g_autoptr(TslChannels) channels = tsl_channels_new(observation->corrected, cancellable);
    g_autoptr(TslResult) result =
        make_result(dataset, observation, fitted->plan, tsl_estimate_ref(estimate), cancellable);

    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    result->settings = fitted->settings;
    result->status = TSL_STATUS_CONVERGED;
    result->warnings = g_new0(char *, 1);
    result->notes = tsl_list_notes(channels, result, false);
    return g_steal_pointer(&result);
}
