#include "selection/tsl-prior-selection.h"

#include <math.h>
#include <string.h>

#include "core/tsl-brake.h"
#include "diagnostics/tsl-dependence.h"
#include "diagnostics/tsl-structure.h"
#include "selection/tsl-contest.h"

/* In nats a site. Two fits of the same law differ by about this much. */
#define LEAST_TIE_WORTH 0.005

/* A mean squared lead. Mixtures that follow the model have next to none. */
#define PLAIN_MISFIT 0.005

/* Sources times sites times splits, that take no time to speak of. */
#define CHEAP_VALUES ((size_t)130000)

static void add_trial(GArray *trials, TslSettingId id, const TslEntrant *entrant, double score,
                      bool is_chosen)
{
    const TslSettings *settings = &entrant->replication.settings;
    const TslTrial trial = {id,
                            TSL_ALL_SOURCES,
                            id == TSL_SETTING_PRIOR                     ? settings->prior
                            : tsl_prior_parts(settings).ties_neighbours ? TSL_AUTO
                                                                        : 0,
                            settings->domain,
                            score,
                            is_chosen};

    g_array_append_val(trials, trial);
}

/* Classes on the values compete as one, and the likelihood says whether their labels are tied;
 * unless ties make the fit far less steady, as on a smooth picture. Noise does that too, but only
 * to the halves, which ignore it. */
static void merge_classes(TslContest *contest, GArray *trials)
{
    const TslEntrant *last = contest->entrants + contest->count - 1;
    TslEntrant *free = contest->entrants;

    while (free < last && free->replication.settings.prior != TSL_PRIOR_IGM)
        free++;

    TslEntrant *tied = free + 1;
    if (free == last || tied->replication.settings.prior != TSL_PRIOR_CGM ||
        tied->replication.settings.domain != TSL_DOMAIN_VALUES ||
        (tied->score < free->score - TSL_CONTENDING && !contest->drowns_edges))
        return;
    tsl_replicate(&contest->sample, (TslReplication *[]){&free->replication, &tied->replication}, 2,
                  1);

    const double worth =
        tied->replication.halves.objective - free->replication.halves.objective - LEAST_TIE_WORTH;
    const TslReplication chosen = (worth > 0 ? tied : free)->replication;

    add_trial(trials, TSL_SETTING_ALPHA, free, 0, !(worth > 0));
    add_trial(trials, TSL_SETTING_ALPHA, tied, worth, worth > 0);
    tsl_replication_clear(&(tied->score > free->score ? free : tied)->replication);
    *free = tied->score > free->score ? *tied : *free;
    free->replication.settings = chosen.settings;
    free->replication.halves.objective = chosen.halves.objective;

    memmove(tied, tied + 1, (size_t)(last - tied) * sizeof *tied);
    contest->count--;
}

static bool looks_gaussian(const TslContest *contest, const TslEntrant *entrant)
{
    const size_t n = contest->n_components;
    const TslHalves *halves = &entrant->replication.halves;

    if (halves->n_splits == 0)
        return false;

    g_autoptr(TslPlanes) sources =
        tsl_planes_transform(contest->sample.values, n, n, tsl_halves_centre(halves));
    for (size_t j = 0; j < n; j++)
        if (tsl_measure_non_gaussianity(sources, j, n) > 1)
            return false;
    return true;
}

/* A law for the values is simple only if it describes them. Heavy tails must do so better than
 * classes, which follow them in the order; but they are the safest where the model does not hold.
 */
static bool takes_ties(const TslContest *contest, size_t index)
{
    const TslEntrant *entrant = &contest->entrants[index];
    const TslPriorParts prior = tsl_prior_parts(&entrant->replication.settings);

    if (!tsl_prior_has_means(&prior))
        return true;
    if (looks_gaussian(contest, entrant))
        return false;
    return tsl_prior_has_classes(&prior) || contest->misfit > PLAIN_MISFIT ||
           (index + 1 < contest->count &&
            entrant->replication.halves.objective > entrant[1].replication.halves.objective);
}

static size_t pick_winner(TslContest *contest, GArray *trials)
{
    double best = -HUGE_VAL;
    size_t winner = 0;

    for (size_t i = 0; i < contest->count; i++)
        best = fmax(best, contest->entrants[i].score);
    merge_classes(contest, trials);

    for (size_t i = contest->count; i-- > 0;)
        if (contest->entrants[i].score >= best - (takes_ties(contest, i) ? TSL_TIE : 0))
            winner = i;

    for (size_t i = 0; i < contest->count; i++)
        add_trial(trials, TSL_SETTING_PRIOR, &contest->entrants[i], contest->entrants[i].score,
                  i == winner);
    return winner;
}

/* All priors may pin a sound's unmixing down, but only one removes its noise. Returns that one, if
 * the domain is open and the data are sound; or NULL. */
static const TslCandidate *find_sound(const TslContest *contest, const TslCandidate *candidates,
                                      size_t count, GArray *trials)
{
    const TslCandidate *found = candidates;

    while (found < candidates + count && found->settings.domain != TSL_DOMAIN_TIME_FREQUENCY)
        found++;
    if (found == candidates || found == candidates + count)
        return NULL;

    const double margin = tsl_measure_sound(contest->sample.values, contest->n_components,
                                            tsl_prior_parts(&found->settings).hop);
    const TslTrial rivals[] = {
        {TSL_SETTING_DOMAIN, TSL_ALL_SOURCES, TSL_DOMAIN_VALUES, TSL_DOMAIN_AUTO, 0, false},
        {TSL_SETTING_DOMAIN, TSL_ALL_SOURCES, TSL_DOMAIN_TIME_FREQUENCY, TSL_DOMAIN_AUTO, margin,
         true}};

    if (!(margin > 0))
        return NULL;
    g_array_append_vals(trials, rivals, G_N_ELEMENTS(rivals));
    return found;
}

TslReplicas tsl_select_prior(const TslTrialData *data, size_t n_components, TslCandidateSet refuted,
                             TslSettings *settings, GArray *trials)
{
    const bool has_prior = !tsl_estimator_info(settings)->ignores_prior;
    const bool is_underdetermined = settings->n_sources > (int)n_components;
    g_autoptr(TslPlanes) sample = tsl_planes_sample(data->values, tsl_trial_sites(n_components));
    const size_t n_values = n_components * tsl_grid_sites(sample->grid);
    const size_t n_splits = CLAMP(CHEAP_VALUES / n_values, 1, TSL_MAX_SPLITS);
    TslReplicas replicas = {0};
    TslContest contest = {data,
                          {data->whitening, sample, data->cancellable, .trace = NULL},
                          n_components,
                          &replicas.referee,
                          .drowns_edges = tsl_noise_drowns_edges(sample)};
    TslCandidate candidates[TSL_MAX_CANDIDATES] = {{*settings}};
    const size_t n_candidates =
        tsl_list_candidates(&contest.sample, settings, refuted, contest.drowns_edges, candidates);
    const TslCandidate *for_sound = NULL;
    size_t winner = 0;

    /* A picture has no referee, since its large areas are correlated. */
    if (has_prior && !is_underdetermined && sample->grid.kind == TSL_KIND_SIGNAL) {
        replicas.referee = tsl_contest_appoint_referee(
            &contest, CLAMP(4 * CHEAP_VALUES / n_values, 1, TSL_MAX_SPLITS));
        if (replicas.referee.unmixing)
            for_sound = find_sound(&contest, candidates, n_candidates, trials);
    }
    if (tsl_must_stop(data->cancellable))
        return replicas;
    replicas.has_runner_up = for_sound != NULL;
    for (size_t i = 0; i < MAX(n_candidates, 1); i++)
        if (for_sound ? for_sound == &candidates[i]
                      : i == 0 || replicas.referee.unmixing ||
                            candidates[i].settings.prior != TSL_PRIOR_MOMENTS)
            tsl_contest_enter(&contest, &candidates[i]);
    if (contest.count > 1) {
        if (is_underdetermined)
            tsl_contest_score_by_lines(&contest);
        else
            tsl_contest_score_by_halves(&contest, n_splits);
        winner = pick_winner(&contest, trials);
    }

    TslReplication *won = &contest.entrants[winner].replication;
    if (n_candidates > 0) {
        settings->prior = has_prior ? won->settings.prior : settings->prior;
        settings->domain = won->settings.domain;
    }
    for (size_t i = 0; has_prior && i < contest.count; i++)
        replicas.has_runner_up |= i != winner && contest.entrants[i].score > TSL_LEAST_AGREEMENT;
    if (!is_underdetermined) {
        tsl_replicate(&contest.sample, &won, 1, n_splits);
        replicas.halves = won->halves;
        won->halves.unmixings = NULL;
    }
    for (size_t i = 0; i < contest.count; i++)
        tsl_replication_clear(&contest.entrants[i].replication);
    return replicas;
}

void tsl_replicas_clear(TslReplicas *replicas)
{
    g_clear_pointer(&replicas->halves.unmixings, g_free);
    tsl_referee_clear(&replicas->referee);
}
