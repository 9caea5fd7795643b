#include "selection/tsl-prior-selection.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "diagnostics/tsl-dependence.h"
#include "diagnostics/tsl-structure.h"
#include "domains/tsl-domain.h"
#include "inference/tsl-line-clustering.h"
#include "selection/tsl-checks.h"

/* In dB. One split cannot tell candidates apart that are nearer. */
#define CONTENDING 8.0

/* In nats a site. Two fits of the same law differ by about this much. */
#define LEAST_TIE_WORTH 0.005

/* A mean squared lead. Mixtures that follow the model have next to none. */
#define PLAIN_MISFIT 0.005

/* Sources times sites times splits, that take no time to speak of. */
#define CHEAP_VALUES ((size_t)130000)

typedef struct {
    TslPrior prior;
    TslDomain domain;
    bool is_usual;    /* tried even when the domain is left open */
    bool needs_order; /* of the sites */
    /* Where noise fills most of its domain, its halves agree, but lean toward the noise's axes.
     * That is so of drowned edges, and of the spectrum of a signal that wanders. */
    double bias;
} Candidate;

#define EDGES ((size_t)4)

/* From the simplest on, which is the order in which they win a tie. */
static const Candidate candidates[] = {
    {TSL_PRIOR_STUDENT, TSL_DOMAIN_VALUES, true, false, 0},
    {TSL_PRIOR_IGM, TSL_DOMAIN_VALUES, true, false, 0},
    {TSL_PRIOR_CGM, TSL_DOMAIN_VALUES, true, true, 0},
    {TSL_PRIOR_AR, TSL_DOMAIN_AUTO, true, true, 0.02},
    [EDGES] = {TSL_PRIOR_CGM, TSL_DOMAIN_DIFFERENCES, true, true, 0.01},
    {TSL_PRIOR_STUDENT, TSL_DOMAIN_TIME_FREQUENCY, true, true, 0},
    {TSL_PRIOR_CGM, TSL_DOMAIN_TIME_FREQUENCY, false, true, 0},
};

#define N_CANDIDATES G_N_ELEMENTS(candidates)

static bool is_open(const Candidate *candidate, const TslSettings *settings,
                    const TslSettings *trial, const TslChannels *channels)
{
    const TslPriorParts prior = tsl_prior_parts(trial);
    const TslDomainType *domain = tsl_domain_type(prior.domain);
    const TslGrid grid = channels->dataset->grid;
    const bool wants_classes = settings->n_classes[0] != TSL_AUTO || settings->is_textbook;
    const bool is_underdetermined = settings->n_sources > (int)channels->rank;

    /* An estimator without a prior asks only for a domain. */
    if (tsl_prior_parts(settings).law == TSL_LAW_NONE &&
        (prior.owns_domain || (tsl_prior_has_means(&prior) && prior.ties_neighbours)))
        return false;
    /* A potential's bound misjudges values that no linear estimate tells apart. */
    if (is_underdetermined && tsl_prior_has_potential(&prior) && tsl_prior_has_means(&prior))
        return false;
    if ((wants_classes && !tsl_prior_has_classes(&prior)) ||
        !tsl_check_request(channels, trial, NULL))
        return false;
    if (settings->domain != TSL_DOMAIN_AUTO)
        return candidate->domain == settings->domain;
    if (wants_classes)
        return tsl_prior_has_means(&prior);
    /* Lines among a signal's steps say nothing of its slow part, which holds the power. */
    if (is_underdetermined && domain->neighbours_overlap && grid.kind == TSL_KIND_SIGNAL)
        return false;
    return candidate->is_usual && (!domain->is_image || grid.width >= TSL_LEAST_SOUND_LENGTH);
}

typedef struct {
    TslReplication replication;
    /* Means over the sources of their squared correlations with the others. */
    double dependence, leads;
    double bias; /* an error that its halves cannot see */

    double score;
} Entrant;

typedef struct {
    const TslTrialData *data;
    TslTrialData sample;
    size_t n_components;
    size_t count;
    double misfit;
    bool is_noisy;

    Entrant entrants[N_CANDIDATES];
} Contest;

static void enter(Contest *contest, const TslSettings *settings, double bias)
{
    contest->entrants[contest->count++] = (Entrant){
        .replication = tsl_replication_make(settings, contest->n_components), .bias = bias};
}

static void enter_candidates(Contest *contest, const TslSettings *settings)
{
    const TslPlanes *sample = contest->sample.values;

    const bool order_matters = tsl_order_matters(sample);
    const bool is_image = sample->grid.kind == TSL_KIND_IMAGE;

    const bool drowns_edges = tsl_noise_drowns_edges(sample);
    const bool wanders = tsl_wanders(sample);
    const bool has_prior = tsl_prior_parts(settings).law != TSL_LAW_NONE;

    contest->is_noisy = drowns_edges;
    for (size_t i = 0; i < N_CANDIDATES; i++) {
        /* Both halves of a picture hold the same large areas, and so agree on the values better
         * than they should. Its edges therefore come first. */
        const size_t first = is_image && !drowns_edges ? EDGES : 0;
        const Candidate *candidate = &candidates[i == 0 ? first : i <= first ? i - 1 : i];
        TslSettings trial = *settings;

        trial.estimator = has_prior ? trial.estimator : TSL_ESTIMATOR_VB;
        trial.prior = candidate->prior;
        trial.domain = candidate->domain;
        const bool is_drowned = candidate == &candidates[EDGES] && drowns_edges;
        const bool is_hopeless =
            (candidate->needs_order && !order_matters) || (is_drowned && !is_image);

        if ((!is_hopeless || settings->domain > TSL_DOMAIN_VALUES) &&
            is_open(candidate, settings, &trial, contest->data->whitening->channels))
            enter(contest, &trial,
                  (is_image ? drowns_edges : wanders && candidate != &candidates[EDGES])
                      ? candidate->bias
                      : 0);
    }
}

/* The halves of a biased prior agree too, but leave the sources dependent. */
static void measure_dependence(Contest *contest, const TslPlanes *sample)
{
    const size_t n = contest->n_components;

#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < contest->count; i++) {
        for (size_t half = 0; half < 2; half++) {
            Entrant *entrant = &contest->entrants[i];
            g_autofree double *dependence = tsl_measure_dependence(
                sample, n, entrant->replication.halves.unmixings + half * n * n);

            for (size_t entry = 0; entry < TSL_N_DEPENDENCES * n * n; entry++) {
                const size_t kind = entry / (n * n);
                const double chance =
                    kind == TSL_DEPENDENCE_CORRELATION ? TSL_CHANCE_CORRELATION : 0;

                *(kind <= TSL_DEPENDENCE_SHIFT ? &entrant->leads : &entrant->dependence) +=
                    pow(fmax(dependence[entry] - chance, 0), 2) / (double)(2 * n);
            }
        }
    }
}

/* Two halves differ by four times the error of a fit to both. Dependence that no candidate removes
 *  belongs to the sources themselves. But where they lead one another the model does not hold, and
 * a fit that is steadier than that is no truer for it. Returns the best score. */
static double score_entrants(Contest *contest)
{
    double least = HUGE_VAL;

    double best = -HUGE_VAL;

    contest->misfit = HUGE_VAL;
    for (size_t i = 0; i < contest->count; i++) {
        least = fmin(least, contest->entrants[i].dependence);
        contest->misfit = fmin(contest->misfit, contest->entrants[i].leads);
    }
    for (Entrant *entrant = contest->entrants; entrant < contest->entrants + contest->count;
         entrant++) {
        entrant->score = -10 * log10(tsl_halves_disagreement(&entrant->replication.halves) / 4 +
                                     entrant->dependence - least + contest->misfit + entrant->bias);
        best = fmax(best, entrant->score);
    }
    return best;
}

static void replicate_those_above(Contest *contest, double score, size_t n_splits)
{
    TslReplication *replications[N_CANDIDATES];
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
    if (free == last || tsl_prior_parts(&tied->replication.settings).domain != TSL_DOMAIN_VALUES ||
        (tied->score < free->score - CONTENDING && !contest->is_noisy))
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

/* Gaussian textures are rough by nature, and not by noise. Their filters then find what the prior
 * before them finds on the values. */
static void clear_textures(Contest *contest)
{
    const size_t n = contest->n_components;
    double unexplained[TSL_MAX_SOURCES];

    for (Entrant *entrant = contest->entrants + 1; entrant < contest->entrants + contest->count;
         entrant++) {
        if (entrant->bias == 0 || entrant->replication.settings.prior != TSL_PRIOR_AR)
            continue;
        tsl_compare_unmixings(n, tsl_halves_centre(&entrant->replication.halves),
                              tsl_halves_centre(&entrant[-1].replication.halves), unexplained,
                              NULL);
        if (gsl_stats_max(unexplained, 1, n) < entrant->bias / 10)
            entrant->bias = 0;
    }
}

static void score_by_halves(Contest *contest, size_t n_splits)
{
    g_autoptr(TslPlanes) steps = tsl_dependence_sample(contest->sample.values);

    replicate_those_above(contest, -HUGE_VAL, 1);
    measure_dependence(contest, steps);
    clear_textures(contest);
    replicate_those_above(contest, score_entrants(contest) - CONTENDING, n_splits);
    score_entrants(contest);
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

TslHalves tsl_select_prior(const TslTrialData *data, size_t n_components, TslSettings *settings,
                           GArray *trials)
{
    const TslPriorParts asked = tsl_prior_parts(settings);
    const bool has_prior = asked.law != TSL_LAW_NONE;
    g_autoptr(TslPlanes) sample = tsl_planes_sample(data->values, tsl_trial_sites(n_components));
    const size_t n_values = n_components * tsl_grid_sites(sample->grid);
    const size_t n_splits = CLAMP(CHEAP_VALUES / n_values, 1, TSL_MAX_SPLITS);
    const bool is_underdetermined = settings->n_sources > (int)n_components;
    Contest contest = {data,
                       {data->whitening, sample, data->cancellable, .trace = NULL},
                       n_components,
                       .count = 0};
    size_t winner = 0;

    if (has_prior ? settings->prior == TSL_PRIOR_AUTO
                  : settings->domain == TSL_DOMAIN_AUTO && !asked.owns_domain)
        enter_candidates(&contest, settings);

    const bool chooses = contest.count > 0;
    if (!chooses)
        enter(&contest, settings, 0);
    if (contest.count > 1) {
        if (is_underdetermined)
            score_by_lines(&contest);
        else
            score_by_halves(&contest, n_splits);
        winner = pick_winner(&contest, trials);
    }
    TslReplication *won = &contest.entrants[winner].replication;
    if (chooses) {
        settings->prior = has_prior ? won->settings.prior : settings->prior;
        settings->domain = won->settings.domain;
    }

    TslHalves halves = {0};
    if (!is_underdetermined) {
        tsl_replicate(&contest.sample, &won, 1, n_splits);
        halves = won->halves;
        won->halves.unmixings = NULL;
    }

    for (size_t i = 0; i < contest.count; i++)
        tsl_replication_clear(&contest.entrants[i].replication);
    return halves;
}
