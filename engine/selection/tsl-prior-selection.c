#include "selection/tsl-prior-selection.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "diagnostics/tsl-dependence.h"
#include "diagnostics/tsl-structure.h"
#include "domains/tsl-domain.h"
#include "inference/tsl-line-clustering.h"

/* In dB. One split cannot tell candidates apart that are nearer. */
#define CONTENDING 8.0

/* In nats a site. Two fits of the same law differ by about this much. */
#define LEAST_TIE_WORTH 0.005

/* A mean squared lead. Mixtures that follow the model have next to none. */
#define PLAIN_MISFIT 0.005
#define GROSS_MISFIT 0.03

/* In nats a site. Photographs of textures reach 0.13. */
#define LEAST_FLATNESS 0.2

/* Sources times sites times splits, that take no time to speak of. */
#define CHEAP_VALUES ((size_t)130000)

typedef struct {
    TslReplication replication;
    double fault; /* what speaks against it, though its halves agree */
    double bias;
    double score;
} Entrant;

typedef struct {
    const TslTrialData *data;
    TslTrialData sample;
    size_t n_components;
    const TslReferee *referee;
    bool drowns_edges;
    double misfit; /* the least mean squared lead that the sources are left with */
    size_t count;
    Entrant entrants[TSL_MAX_CANDIDATES];
} Contest;

static void enter(Contest *contest, const TslCandidate *candidate)
{
    const TslHalves *rough = &contest->referee->halves;
    const TslPriorParts prior = tsl_prior_parts(&candidate->settings);
    /* A random start needs FastICA, which has no hold on the Gaussian sources that filters suit. */
    const bool needs_start = tsl_prior_has_filter(&prior) || prior.law == TSL_LAW_NONE;

    contest->entrants[contest->count++] = (Entrant){
        .replication = tsl_replication_make(&candidate->settings, contest->n_components,
                                            needs_start && rough->n_splits > 0 ? rough : NULL),
        .bias = candidate->bias};
}

/* Means over the sources of their squared correlations with the others. */
typedef struct {
    double leads, leaks;
} Ties;

static void add_ties(const TslPlanes *steps, size_t n, const double *unmixing, double weight,
                     Ties *ties)
{
    g_autofree double *dependence = tsl_measure_dependence(steps, n, unmixing);

    for (size_t entry = 0; entry < TSL_N_DEPENDENCES * n * n; entry++)
        *(entry / (n * n) <= TSL_DEPENDENCE_SHIFT ? &ties->leads : &ties->leaks) +=
            weight * pow(dependence[entry], 2) / (double)n;
}

/* Where there is no referee, a biased prior shows by leaving the sources dependent, beyond the
 * least that any leaves: that much belongs to the sources themselves. */
static void find_faults_by_dependence(Contest *contest)
{
    const size_t n = contest->n_components;
    g_autoptr(TslPlanes) steps = tsl_dependence_sample(contest->sample.values);
    Ties ties[TSL_MAX_CANDIDATES] = {0};
    double least = HUGE_VAL;

#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < contest->count; i++)
        for (size_t half = 0; half < 2; half++)
            add_ties(steps, n, contest->entrants[i].replication.halves.unmixings + half * n * n,
                     0.5, &ties[i]);
    contest->misfit = HUGE_VAL;
    for (size_t i = 0; i < contest->count; i++) {
        least = fmin(least, ties[i].leaks);
        contest->misfit = fmin(contest->misfit, ties[i].leads);
    }
    for (size_t i = 0; i < contest->count; i++)
        contest->entrants[i].fault = ties[i].leaks - least;
}

/* Two halves differ by four times the error of a fit to both. Where the sources lead one another
 * the model does not hold, and a fit that is steadier than that is no truer for it. Returns the
 * best score. */
static double score_entrants(Contest *contest)
{
    double best = -HUGE_VAL;

    for (Entrant *entrant = contest->entrants; entrant < contest->entrants + contest->count;
         entrant++) {
        const TslHalves *halves = &entrant->replication.halves;

        if (contest->referee->unmixing)
            entrant->fault = tsl_referee_object_to_halves(contest->referee, halves);
        entrant->score = -10 * log10(tsl_halves_disagreement(halves) / 4 + entrant->fault +
                                     contest->misfit + entrant->bias);
        best = fmax(best, entrant->score);
    }
    return best;
}

static void replicate_those_above(Contest *contest, double score, size_t n_splits)
{
    TslReplication *replications[TSL_MAX_CANDIDATES];
    size_t count = 0;

    for (size_t i = 0; i < contest->count; i++)
        if (contest->entrants[i].score >= score)
            replications[count++] = &contest->entrants[i].replication;
    tsl_replicate(&contest->sample, replications, count, n_splits);
}

/* Sources that outnumber the dimensions have no unmixing. Their columns are pinned down where the
 * points lie along them. */
static void score_by_lines(Contest *contest)
{
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < contest->count; i++) {
        const TslSettings *settings = &contest->entrants[i].replication.settings;
        const TslPriorParts prior = tsl_prior_parts(settings);
        g_autoptr(TslPlanes) sample = tsl_trial_sample(contest->data, &prior, TSL_LINE_SITES);
        g_autoptr(gsl_rng) random = tsl_random_new((unsigned long)settings->seed, 1);

        contest->entrants[i].score = tsl_line_contrast(sample, (size_t)settings->n_sources, random);
    }
}

static void add_trial(GArray *trials, TslSettingId id, const Entrant *entrant, double score,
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
static void merge_classes(Contest *contest, GArray *trials)
{
    const Entrant *last = contest->entrants + contest->count - 1;
    Entrant *free = contest->entrants;

    while (free < last && free->replication.settings.prior != TSL_PRIOR_IGM)
        free++;

    Entrant *tied = free + 1;
    if (free == last || tied->replication.settings.prior != TSL_PRIOR_CGM ||
        tied->replication.settings.domain != TSL_DOMAIN_VALUES ||
        (tied->score < free->score - CONTENDING && !contest->drowns_edges))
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

static bool looks_gaussian(const Contest *contest, const Entrant *entrant)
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

static bool has_clear_edges(const Contest *contest)
{
    return contest->entrants->replication.settings.domain == TSL_DOMAIN_DIFFERENCES;
}

/* In nats a site, by which classes on the values predict a picture better than Laplace's law does
 * from the pixel before. That is above 0 for flat regions, and below for shades. */
static double measure_flatness(const Contest *contest, const Entrant *classes)
{
    const size_t n = contest->n_components;
    const TslHalves *halves = &classes->replication.halves;
    g_autoptr(TslPlanes) sources =
        tsl_planes_transform(contest->sample.values, n, n, tsl_halves_centre(halves));
    g_autoptr(TslPlanes) steps = tsl_domain_differences.enter(sources, NULL);
    double flatness = halves->objective;

    for (size_t j = 0; j < n; j++)
        flatness +=
            log(2 * G_E *
                (double)cblas_sasum((int)tsl_grid_sites(steps->grid), tsl_plane(steps, j), 1) /
                (double)MAX(steps->n_observed, 1)) /
            (double)n;
    return flatness;
}

/* Gaussian textures are rough by nature, and not by noise, if their filters find what the prior
 * before them finds on the values. */
static bool is_texture(const Contest *contest, const Entrant *filters)
{
    const size_t n = contest->n_components;
    double unexplained[TSL_MAX_SOURCES];

    tsl_compare_unmixings(n, tsl_halves_centre(&filters->replication.halves),
                          tsl_halves_centre(&filters[-1].replication.halves), unexplained, NULL);
    return gsl_stats_max(unexplained, 1, n) < filters->bias / 10;
}

/* The biases are those on photographs. In a picture of flat regions the classes are real, and only
 * they give its labels, so there the edges bear the bias instead. */
static void revise_biases(Contest *contest)
{
    for (Entrant *entrant = contest->entrants + 1; entrant < contest->entrants + contest->count;
         entrant++) {
        const TslPrior prior = entrant->replication.settings.prior;

        if (contest->drowns_edges && prior == TSL_PRIOR_AR && is_texture(contest, entrant))
            entrant->bias = 0;
        if (has_clear_edges(contest) && entrant->bias > 0 && prior == TSL_PRIOR_CGM &&
            measure_flatness(contest, entrant) > LEAST_FLATNESS) {
            contest->entrants->bias = 2 * entrant->bias;
            entrant->bias = 0;
        }
    }
}

static void score_by_halves(Contest *contest, size_t n_splits)
{
    /* FastICA often misses on a picture's values, so they start from what the edges give. */
    if (has_clear_edges(contest)) {
        tsl_replicate(&contest->sample, (TslReplication *[]){&contest->entrants->replication}, 1,
                      1);
        for (size_t i = 1; i < contest->count; i++)
            if (contest->entrants[i].replication.settings.domain == TSL_DOMAIN_VALUES)
                contest->entrants[i].replication.rough = &contest->entrants->replication.halves;
    }
    replicate_those_above(contest, -HUGE_VAL, 1);
    if (!contest->referee->unmixing) {
        find_faults_by_dependence(contest);
        revise_biases(contest);
    }
    replicate_those_above(contest, score_entrants(contest) - CONTENDING, n_splits);
    score_entrants(contest);
}

/* Where sources lead one another, as the sides of one heart do, any blend of them is as right as
 * another. Slow sources are correlated by chance, which the referee does not allow. In both cases
 * it has no say, though its halves still serve as starts. */
static TslReferee appoint_referee(Contest *contest, size_t n_splits)
{
    TslReferee referee = tsl_referee_make(&contest->sample, contest->n_components, n_splits);

    if (g_cancellable_is_cancelled(contest->sample.cancellable)) {
        tsl_referee_clear(&referee);
        return referee;
    }

    g_autoptr(TslPlanes) steps = tsl_dependence_sample(contest->sample.values);
    Ties ties = {0};

    add_ties(steps, contest->n_components, referee.unmixing, 1, &ties);
    contest->misfit = ties.leads;
    if (contest->misfit > GROSS_MISFIT ||
        tsl_has_two_slow_sources(contest->sample.values, contest->n_components))
        g_clear_pointer(&referee.unmixing, g_free);
    return referee;
}

/* A law for the values is simple only if it describes them. Heavy tails must do so better than
 * classes, which follow them in the order; but they are the safest where the model does not hold.
 */
static bool takes_ties(const Contest *contest, size_t index)
{
    const Entrant *entrant = &contest->entrants[index];
    const TslPriorParts prior = tsl_prior_parts(&entrant->replication.settings);

    if (!tsl_prior_has_means(&prior))
        return true;
    if (looks_gaussian(contest, entrant))
        return false;
    return tsl_prior_has_classes(&prior) || contest->misfit > PLAIN_MISFIT ||
           (index + 1 < contest->count &&
            entrant->replication.halves.objective > entrant[1].replication.halves.objective);
}

static size_t pick_winner(Contest *contest, GArray *trials)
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
static const TslCandidate *find_sound(const Contest *contest, const TslCandidate *candidates,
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
    Contest contest = {data,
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
        replicas.referee =
            appoint_referee(&contest, CLAMP(4 * CHEAP_VALUES / n_values, 1, TSL_MAX_SPLITS));
        if (replicas.referee.unmixing)
            for_sound = find_sound(&contest, candidates, n_candidates, trials);
    }
    if (g_cancellable_is_cancelled(data->cancellable))
        return replicas;
    replicas.has_runner_up = for_sound != NULL;
    for (size_t i = 0; i < MAX(n_candidates, 1); i++)
        if (for_sound ? for_sound == &candidates[i]
                      : i == 0 || replicas.referee.unmixing ||
                            candidates[i].settings.prior != TSL_PRIOR_MOMENTS)
            enter(&contest, &candidates[i]);
    if (contest.count > 1) {
        if (is_underdetermined)
            score_by_lines(&contest);
        else
            score_by_halves(&contest, n_splits);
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
