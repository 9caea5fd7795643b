#include "start/tsl-contest.h"

#include <math.h>

#include "model/tsl-arrangement.h"

#define FITTING_STEPS ((size_t)80)

TslContest tsl_contest_make(const TslTrialData *data, const TslSettings *settings)
{
    TslContest contest = {.data = data, .settings = *settings};

    /* The trials take the fastest road to the same classes. */
    contest.settings.is_textbook = false;
    if (settings->prior == TSL_PRIOR_GAUSS_MARKOV) {
        contest.settings.prior = TSL_PRIOR_CGM;
        contest.settings.domain = TSL_DOMAIN_VALUES;
    }
    contest.prior = tsl_prior_parts(&contest.settings);
    contest.sample = tsl_trial_sample(data, &contest.prior, TSL_TRIAL_SITES);
    return contest;
}

static void entry_clear(TslEntry *entry)
{
    g_clear_pointer(&entry->first, tsl_model_free);
    g_clear_pointer(&entry->fitted, tsl_model_free);
}

void tsl_contest_clear(TslContest *contest)
{
    tsl_planes_unref(contest->sample);
    entry_clear(&contest->best);
}

static double ascend(const TslContest *contest, TslPlanes *planes, TslModel *model, size_t n_steps)
{
    g_autoptr(TslHidden) hidden =
        tsl_hidden_new(tsl_family_for(model, &contest->settings), planes, model, &contest->settings,
                       0, contest->data->cancellable);

    return tsl_hidden_ascend(hidden, n_steps).objective;
}

TslEntry tsl_contest_try(const TslContest *contest, const TslModel *first, size_t n_steps)
{
    TslEntry entry = {tsl_model_copy(first), tsl_model_copy(first), 0};

    if (n_steps > 0)
        entry.objective = ascend(contest, contest->sample, entry.fitted, n_steps);
    return entry;
}

void tsl_contest_judge(TslContest *contest, TslEntry entry)
{
    if (!contest->best.first || entry.objective > contest->best.objective ||
        isnan(contest->best.objective)) {
        const TslEntry loser = contest->best;

        contest->best = entry;
        entry = loser;
    }
    entry_clear(&entry);
}

void tsl_contest_enter(TslContest *contest, const TslModel *first, size_t n_steps)
{
    tsl_contest_judge(contest, tsl_contest_try(contest, first, n_steps));
}

void tsl_contest_fit_winner(TslContest *contest)
{
    g_autoptr(TslPlanes) sample =
        tsl_trial_sample(contest->data, &contest->prior, TSL_FITTING_SITES);

    ascend(contest, sample, contest->best.fitted, FITTING_STEPS);
}

TslModel *tsl_contest_take_winner(TslContest *contest, const TslSettings *settings)
{
    const TslPriorParts prior = tsl_prior_parts(settings);
    const bool is_small = tsl_grid_sites(contest->data->values->grid) <= TSL_FITTING_SITES;
    const bool finds_own_way = settings->estimator != TSL_ESTIMATOR_JMAP &&
                               settings->estimator != TSL_ESTIMATOR_GIBBS &&
                               !prior.follows_neighbours;
    TslModel *winner = NULL;

    /* On small data an estimator does all its work in view, if it can leave a rough start; and the
     * textbook updates are there to be seen at work. Otherwise the bulk is done on a sample. */
    if ((prior.law == TSL_LAW_CLASSES && settings->is_textbook) || (is_small && finds_own_way)) {
        winner = g_steal_pointer(&contest->best.first);
        for (size_t j = 0; j < winner->n_sources && settings->is_textbook; j++)
            winner->sources[j].alpha = contest->best.fitted->sources[j].alpha;
    } else {
        tsl_contest_fit_winner(contest);
        winner = g_steal_pointer(&contest->best.fitted);
    }
    winner->prior = prior;
    tsl_arrange_like(winner, winner);
    return winner;
}
