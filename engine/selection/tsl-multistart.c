#include "selection/tsl-multistart.h"

#include <math.h>

#include "model/tsl-arrangement.h"

#define FITTING_STEPS ((size_t)80)

TslMultistart tsl_multistart_make(const TslTrialData *data, const TslSettings *settings)
{
    TslMultistart multistart = {.data = data, .settings = *settings};

    /* The trials take the fastest road to the same classes. */
    multistart.settings.is_textbook = false;
    if (settings->prior == TSL_PRIOR_GAUSS_MARKOV) {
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

static double ascend(const TslMultistart *multistart, TslPlanes *planes, TslModel *model,
                     size_t n_steps)
{
    g_autoptr(TslHidden) hidden =
        tsl_hidden_new(tsl_family_for(model, &multistart->settings), planes, model,
                       &multistart->settings, 0, multistart->data->cancellable);

    return tsl_hidden_ascend(hidden, n_steps).objective;
}

TslEntry tsl_multistart_try(const TslMultistart *multistart, const TslModel *first, size_t n_steps)
{
    TslEntry entry = {tsl_model_copy(first), tsl_model_copy(first), 0};

    if (n_steps > 0)
        entry.objective = ascend(multistart, multistart->sample, entry.fitted, n_steps);
    return entry;
}

void tsl_multistart_keep_best(TslMultistart *multistart, TslEntry entry)
{
    if (!multistart->best.first || entry.objective > multistart->best.objective ||
        isnan(multistart->best.objective)) {
        const TslEntry loser = multistart->best;

        multistart->best = entry;
        entry = loser;
    }
    entry_clear(&entry);
}

void tsl_multistart_enter(TslMultistart *multistart, const TslModel *first, size_t n_steps)
{
    tsl_multistart_keep_best(multistart, tsl_multistart_try(multistart, first, n_steps));
}

void tsl_multistart_fit_winner(TslMultistart *multistart)
{
    g_autoptr(TslPlanes) sample =
        tsl_trial_sample(multistart->data, &multistart->prior, TSL_FITTING_SITES);

    ascend(multistart, sample, multistart->best.fitted, FITTING_STEPS);
}

TslModel *tsl_multistart_take_winner(TslMultistart *multistart, const TslSettings *settings)
{
    const TslPriorParts prior = tsl_prior_parts(settings);
    const bool is_small = tsl_grid_sites(multistart->data->values->grid) <= TSL_FITTING_SITES;
    const bool finds_own_way = settings->estimator != TSL_ESTIMATOR_JMAP &&
                               settings->estimator != TSL_ESTIMATOR_GIBBS &&
                               !prior.follows_neighbours;
    TslModel *winner = NULL;

    /* On small data an estimator does all its work in view, if it can leave a rough start; and the
     * textbook updates are there to be seen at work. Otherwise the bulk is done on a sample. */
    if ((prior.law == TSL_LAW_CLASSES && settings->is_textbook) || (is_small && finds_own_way)) {
        winner = g_steal_pointer(&multistart->best.first);
        for (size_t j = 0; j < winner->n_sources && settings->is_textbook; j++)
            winner->sources[j].alpha = multistart->best.fitted->sources[j].alpha;
    } else {
        tsl_multistart_fit_winner(multistart);
        winner = g_steal_pointer(&multistart->best.fitted);
    }
    winner->prior = prior;
    tsl_arrange_like(winner, winner);
    return winner;
}
