#include "selection/tsl-contest.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "core/tsl-brake.h"
#include "core/tsl-matrix.h"
#include "diagnostics/tsl-dependence.h"
#include "diagnostics/tsl-structure.h"
#include "domains/tsl-domain.h"
#include "inference/tsl-line-clustering.h"

/* A mean squared lead, past which the sources are not independent in any blend. */
#define GROSS_MISFIT 0.03

/* In nats a site. Photographs of textures reach 0.13. */
#define LEAST_FLATNESS 0.2

/* Edges then win only where classes hardly pass the check. */
#define UNLABELLED_BIAS 0.05

/* A turn by 45 degrees. */
#define SADDLE_BIAS 0.5

void tsl_contest_enter(TslContest *contest, const TslCandidate *candidate)
{
    const TslHalves *rough = &contest->referee->halves;
    const TslPriorParts prior = tsl_prior_parts(&candidate->settings);
    /* A random start needs FastICA, which has no hold on the Gaussian sources that filters suit. */
    const bool needs_start = tsl_prior_has_filter(&prior) || prior.law == TSL_LAW_NONE;

    contest->entrants[contest->count++] = (TslEntrant){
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
static void find_faults_by_dependence(TslContest *contest)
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
static double score_entrants(TslContest *contest)
{
    double best = -HUGE_VAL;

    for (TslEntrant *entrant = contest->entrants; entrant < contest->entrants + contest->count;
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

static void replicate_those_above(TslContest *contest, double score, size_t n_splits)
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
void tsl_contest_score_by_lines(TslContest *contest)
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

static bool has_clear_edges(const TslContest *contest)
{
    return contest->entrants->replication.settings.domain == TSL_DOMAIN_DIFFERENCES;
}

/* In nats a site, by which classes on the values predict a picture better than Laplace's law does
 * from the pixel before. That is above 0 for flat regions, and below for shades. */
static double measure_flatness(const TslContest *contest, const TslEntrant *classes)
{
    const size_t n = contest->n_components;
    const TslHalves *halves = &classes->replication.halves;
    g_autoptr(TslPlanes) sources =
        tsl_planes_transform(contest->sample.values, n, n, tsl_halves_centre(halves));
    g_autoptr(TslPlanes) steps = tsl_domain_differences.enter(sources, NULL, NULL);
    g_autofree double *gram = tsl_matrix_new(n, n);
    double log_determinant = 0;

    /* The objective is a density of the channels, and the steps are the sources'. */
    tsl_matrix_multiply(TSL_ABT, n, n, n, tsl_halves_centre(halves), tsl_halves_centre(halves),
                        gram);
    if (!tsl_matrix_cholesky(n, gram, &log_determinant))
        return -HUGE_VAL;

    double flatness = halves->objective - log_determinant / 2 / (double)n;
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
static bool is_texture(const TslContest *contest, const TslEntrant *filters)
{
    const size_t n = contest->n_components;
    double unexplained[TSL_MAX_SOURCES];

    tsl_compare_unmixings(n, tsl_halves_centre(&filters->replication.halves),
                          tsl_halves_centre(&filters[-1].replication.halves), unexplained, NULL);
    return gsl_stats_max(unexplained, 1, n) < filters->bias / 10;
}

/* Under heavy tails, a source with light ones is a saddle of the likelihood. Brief fits to the
 * halves stay on it, and a whole fit slides off. */
static bool stands_on_saddle(const TslContest *contest, const TslEntrant *entrant)
{
    const TslSettings *settings = &entrant->replication.settings;
    const size_t n = contest->n_components;

    if (settings->prior != TSL_PRIOR_STUDENT || contest->sample.values->grid.kind != TSL_KIND_IMAGE)
        return false;

    g_autoptr(TslPlanes) sources = tsl_planes_transform(
        contest->sample.values, n, n, tsl_halves_centre(&entrant->replication.halves));
    return tsl_has_light_tails(sources);
}

/* The biases are those on photographs. In a picture of flat regions the classes are real, and only
 * they give its labels, so there the edges bear the bias instead. */
static void revise_biases(TslContest *contest)
{
    if (stands_on_saddle(contest, contest->entrants))
        contest->entrants->bias = SADDLE_BIAS;
    for (TslEntrant *entrant = contest->entrants + 1; entrant < contest->entrants + contest->count;
         entrant++) {
        const TslPrior prior = entrant->replication.settings.prior;

        if (contest->drowns_edges && prior == TSL_PRIOR_AR && is_texture(contest, entrant))
            entrant->bias = 0;
        if (has_clear_edges(contest) && entrant->bias > 0 && prior == TSL_PRIOR_CGM &&
            measure_flatness(contest, entrant) > LEAST_FLATNESS) {
            contest->entrants->bias = UNLABELLED_BIAS;
            entrant->bias = 0;
        }
    }
}

/* FastICA often misses on a picture's values, so they start from what the edges give. Returns false
 * where the edges coincide, and so tell nothing. */
static bool lead_with_edges(TslContest *contest)
{
    TslEntrant *edges = contest->entrants;

    tsl_replicate(&contest->sample, (TslReplication *[]){&edges->replication}, 1, 1);
    if (tsl_edges_coincide(contest->sample.values, contest->n_components,
                           tsl_halves_centre(&edges->replication.halves))) {
        edges->bias = UNLABELLED_BIAS;
        return false;
    }
    for (size_t i = 1; i < contest->count; i++)
        if (contest->entrants[i].replication.settings.domain == TSL_DOMAIN_VALUES)
            contest->entrants[i].replication.rough = &edges->replication.halves;
    return true;
}

void tsl_contest_score_by_halves(TslContest *contest, size_t n_splits)
{
    const bool steps_tell = !has_clear_edges(contest) || lead_with_edges(contest);

    replicate_those_above(contest, -HUGE_VAL, 1);
    if (!contest->referee->unmixing && steps_tell) {
        find_faults_by_dependence(contest);
        revise_biases(contest);
    }
    replicate_those_above(contest, score_entrants(contest) - TSL_CONTENDING, n_splits);
    score_entrants(contest);
}

/* Where sources lead one another, as the sides of one heart do, any blend of them is as right as
 * another. Slow sources are correlated by chance, which the referee does not allow. In both cases
 * it has no say, though its halves still serve as starts. */
TslReferee tsl_contest_appoint_referee(TslContest *contest, size_t n_splits)
{
    TslReferee referee = tsl_referee_make(&contest->sample, contest->n_components, n_splits);

    if (tsl_must_stop(contest->sample.cancellable)) {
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
