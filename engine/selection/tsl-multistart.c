#include "selection/tsl-multistart.h"

#include <math.h>

#include "core/tsl-brake.h"
#include "scores/tsl-scores.h"

#define FITTING_STEPS ((size_t)80)

/* In nats. Starts that end closer than this have found one optimum. */
#define LEAST_LEAD 1.0

TslMultistart tsl_multistart_make(const TslTrialData *data, const TslSettings *settings)
{
    TslMultistart multistart = {.data = data, .settings = *settings};

    /* The trials take the fastest road to the same classes. */
    multistart.settings.is_textbook = false;
    if (tsl_estimator_info(settings)->is_textbook)
        multistart.settings.estimator = TSL_ESTIMATOR_VB;
    if (tsl_prior_parts(settings).follows_neighbours) {
        multistart.settings.prior = TSL_PRIOR_CGM;
        multistart.settings.domain = TSL_DOMAIN_VALUES;
    }
    multistart.prior = tsl_prior_parts(&multistart.settings);
    multistart.sample = tsl_trial_sample(data, &multistart.prior, TSL_TRIAL_SITES);
    return multistart;
}

static void entry_clear(TslEntry *entry)
{
    g_clear_pointer(&entry->first, tsl_model_free);
    g_clear_pointer(&entry->fitted, tsl_model_free);
}

void tsl_multistart_clear(TslMultistart *multistart)
{
    tsl_planes_unref(multistart->sample);
    entry_clear(&multistart->best);
}

static TslHidden *begin(const TslMultistart *multistart, TslPlanes *planes, TslModel *model)
{
    return tsl_hidden_new(tsl_method_for_model(model, &multistart->settings, planes->grid.kind),
                          planes, model, &multistart->settings, 0, multistart->data->cancellable);
}

TslEntry tsl_multistart_try(const TslMultistart *multistart, const TslModel *first,
                            const char *name, size_t n_steps)
{
    TslEntry entry = {tsl_model_copy(first), .fitted = tsl_model_copy(first)};

    if (n_steps > 0) {
        g_autoptr(TslHidden) hidden = begin(multistart, multistart->sample, entry.fitted);

        entry.progress = tsl_hidden_ascend(hidden, n_steps);
        entry.step = tsl_hidden_record(hidden, TSL_STAGE_TRIAL, entry.progress);
        entry.step.detail = name;
    }
    return entry;
}

static double measure_turn(const TslEntry *entry)
{
    const TslModel *first = entry->first;

    return tsl_column_angle(first->n_dims, first->n_sources, first->mixing, entry->fitted->mixing);
}

/* Of two starts that lead to one optimum, the nearer is the better. */
static bool beats_best(const TslMultistart *multistart, const TslEntry *entry)
{
    const TslEntry *best = &multistart->best;
    const double lead = (entry->progress.objective - best->progress.objective) *
                        (double)multistart->sample->n_observed;

    if (!best->first || isnan(best->progress.objective))
        return true;
    return fabs(lead) < LEAST_LEAD ? measure_turn(entry) < measure_turn(best) : lead > 0;
}

void tsl_multistart_keep_best(TslMultistart *multistart, TslEntry entry)
{
    if (entry.step.method)
        tsl_trace_add(multistart->data->trace, entry.fitted, entry.step, &entry.progress);
    if (beats_best(multistart, &entry)) {
        const TslEntry loser = multistart->best;

        multistart->best = entry;
        entry = loser;
    }
    entry_clear(&entry);
}

void tsl_multistart_enter(TslMultistart *multistart, const TslModel *first, const char *name,
                          size_t n_steps)
{
    tsl_multistart_keep_best(multistart, tsl_multistart_try(multistart, first, name, n_steps));
}

void tsl_multistart_fit_winner(TslMultistart *multistart)
{
    const TslTrialData *data = multistart->data;
    g_autoptr(TslPlanes) sample = tsl_trial_sample(data, &multistart->prior, TSL_FITTING_SITES);
    g_autoptr(TslHidden) hidden = begin(multistart, sample, multistart->best.fitted);
    TslProgress progress = {.gain = HUGE_VAL};

    while (hidden->n_steps < FITTING_STEPS && !tsl_hidden_has_converged(hidden, progress) &&
           !tsl_must_stop(data->cancellable)) {
        progress = tsl_hidden_climb(hidden);
        tsl_trace_add(data->trace, hidden->model,
                      tsl_hidden_record(hidden, TSL_STAGE_SAMPLE, progress), &progress);
    }
}

TslModel *tsl_multistart_finish(TslMultistart *multistart, const TslSettings *settings)
{
    const TslGrid grid = multistart->data->values->grid;
    const TslProblemShape shape =
        tsl_problem_shape(settings, grid.kind, multistart->best.first->n_dims, 2);
    const bool is_small = tsl_grid_sites(grid) <= TSL_FITTING_SITES;
    const bool finds_own_way = !tsl_estimator_info(settings)->needs_fitted_start &&
                               !tsl_method_for(&shape)->needs_fitted_start;
    /* On small data an estimator does all its work itself, if it can leave a rough start; and the
     * textbook updates are there to be seen at work. Otherwise the bulk is done on a sample. */
    const bool begins_rough = shape.prior.is_textbook || (is_small && finds_own_way);

    if (!begins_rough)
        tsl_multistart_fit_winner(multistart);

    TslModel *winner =
        tsl_model_copy(begins_rough ? multistart->best.first : multistart->best.fitted);
    for (size_t j = 0; j < winner->n_sources && shape.prior.is_textbook; j++)
        winner->sources[j].alpha = multistart->best.fitted->sources[j].alpha;
    return winner;
}
