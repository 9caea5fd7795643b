#include "methods/tsl-explanation.h"

#include <math.h>

#include "core/tsl-matrix.h"
#include "data/tsl-planes.h"
#include "methods/tsl-methods.h"

#define MESSAGE_ROUNDS 12

typedef struct {
    double of[TSL_MAX_CLASSES];
} Shares;

static void normalise(double *shares, size_t count)
{
    double sum = 0;

    for (size_t k = 0; k < count; k++)
        sum += shares[k];
    for (size_t k = 0; k < count; k++)
        shares[k] = sum > 0 ? shares[k] / sum : 1 / (double)count;
}

static Shares belief_at(const TslResult *result, size_t source, size_t site)
{
    const size_t n_sites = tsl_grid_sites(result->hidden_grid);
    Shares belief = {{0}};

    for (size_t k = 0; k < result->estimate->sources[source].n_classes; k++)
        belief.of[k] =
            (double)result->sources[source].probabilities[k * n_sites + site] / UINT8_MAX;
    return belief;
}

/* A belief without the part that a message gave it. */
static Shares leave_out(Shares belief, Shares message, double coupling, size_t n_classes)
{
    for (size_t k = 0; k < n_classes; k++)
        belief.of[k] /= 1 + coupling * message.of[k];
    normalise(belief.of, n_classes);
    return belief;
}

static Shares count_votes(const TslResult *result, size_t source, size_t site)
{
    const TslSourceEstimate *law = &result->estimate->sources[source];
    const TslGrid grid = result->hidden_grid;
    const TslPriorParts prior = tsl_prior_parts(&result->settings);
    const bool is_by_slice = prior.follows_neighbours || prior.domain != TSL_DOMAIN_VALUES ||
                             result->settings.is_textbook;
    const TslTies ties = tsl_grid_ties(is_by_slice ? tsl_grid_slice(grid) : grid);
    double coupling = expm1(law->alpha);
    const Shares own = belief_at(result, source, site);
    const bool has_next = grid.kind == TSL_KIND_SIGNAL && site + 1 < grid.width;
    size_t neighbours[TSL_MAX_NEIGHBOURS + 2];
    const size_t n_within = tsl_grid_neighbours(grid, site, neighbours);
    const size_t n_neighbours =
        n_within + tsl_grid_neighbours_across(grid, site, neighbours + n_within);
    Shares vote = {{0}};

    /* In a chain, the transitions out of a class are normalised. */
    for (size_t k = 0; k < law->n_classes; k++)
        vote.of[k] =
            law->classes[k].weight / (has_next ? 1 + coupling * law->classes[k].weight : 1);
    for (size_t d = 0; d < n_neighbours; d++) {
        /* Only beliefs are kept, and each holds the other's message. */
        const Shares other = belief_at(result, source, neighbours[d]);
        Shares message = other;
        coupling = expm1(law->alpha * (d < n_within ? ties.within : ties.across));
        for (int round = 0; round < MESSAGE_ROUNDS; round++)
            message = leave_out(other, leave_out(own, message, coupling, law->n_classes), coupling,
                                law->n_classes);
        for (size_t k = 0; k < law->n_classes; k++)
            vote.of[k] *= 1 + coupling * message.of[k];
    }
    normalise(vote.of, law->n_classes);
    return vote;
}

/* What the channels at a site say of the sources: J = A' R^-1 A and h = A' R^-1 (g - b). */
typedef struct {
    size_t n;
    double precision[TSL_MAX_JOINT_SOURCES * TSL_MAX_JOINT_SOURCES];
    double pull[TSL_MAX_JOINT_SOURCES];
} Evidence;

static Evidence gather_evidence(const TslResult *result, size_t site)
{
    const TslEstimate *estimate = result->estimate;
    const size_t n = estimate->n_sources;
    Evidence evidence = {.n = n};

    for (size_t i = 0; i < estimate->n_channels; i++) {
        const TslChannel *channel = tsl_result_corrected(result)->data[i];
        const double value = channel->origin + (double)channel->values[site] - estimate->offset[i];
        const double *row = estimate->mixing + i * n;

        if (isnan(value))
            return (Evidence){.n = n};
        for (size_t a = 0; a < n && estimate->noise[i] > 0; a++) {
            evidence.pull[a] += row[a] * value / estimate->noise[i];
            for (size_t b = 0; b < n; b++)
                evidence.precision[a * n + b] += row[a] * row[b] / estimate->noise[i];
        }
    }
    return evidence;
}

/* ln N(g; A m + b, A V A' + R), but for a term that all joint classes share. */
static double log_likelihood(Evidence evidence, const TslEstimate *estimate, const size_t *labels)
{
    const size_t n = evidence.n;
    double mean[TSL_MAX_JOINT_SOURCES];
    double log_determinant = 0;
    double sum = 0;

    for (size_t j = 0; j < n; j++) {
        const TslClass *class = &estimate->sources[j].classes[labels[j]];

        evidence.precision[j * n + j] += 1 / class->variance;
        mean[j] = evidence.pull[j] += class->mean / class->variance;
        sum -= log(class->variance) + class->mean * class->mean / class->variance;
    }
    if (!tsl_matrix_cholesky(n, evidence.precision, &log_determinant))
        return -HUGE_VAL;
    tsl_matrix_cholesky_solve(n, evidence.precision, mean);
    for (size_t j = 0; j < n; j++)
        sum += mean[j] * evidence.pull[j];
    return (sum - log_determinant) / 2;
}

static bool next_joint_class(const TslEstimate *estimate, size_t *labels)
{
    for (size_t j = 0; j < estimate->n_sources; j++) {
        if (++labels[j] < estimate->sources[j].n_classes)
            return true;
        labels[j] = 0;
    }
    return false;
}

/* The other sources' labels are summed out, each under its own neighbours' vote. */
static void weigh_data(const TslResult *result, size_t source, size_t site, double *data)
{
    const TslEstimate *estimate = result->estimate;
    const Evidence evidence = gather_evidence(result, site);
    Shares votes[TSL_MAX_JOINT_SOURCES];
    size_t labels[TSL_MAX_JOINT_SOURCES] = {0};
    double peak = -HUGE_VAL;

    for (size_t j = 0; j < estimate->n_sources; j++)
        votes[j] = count_votes(result, j, site);
    do
        peak = fmax(peak, log_likelihood(evidence, estimate, labels));
    while (next_joint_class(estimate, labels));
    do {
        double weight = exp(log_likelihood(evidence, estimate, labels) - peak);

        for (size_t j = 0; j < estimate->n_sources; j++)
            weight *= j == source ? 1 : votes[j].of[labels[j]];
        data[labels[source]] += weight;
    } while (next_joint_class(estimate, labels));
}

TslExplanation tsl_explain_label(const TslResult *result, size_t source, size_t site)
{
    TslExplanation why = {.n_classes = result->estimate->sources[source].n_classes};
    const Shares vote = count_votes(result, source, site);
    const Shares belief = belief_at(result, source, site);
    const bool sees_values =
        result->plan->method == &tsl_joint_labels && tsl_prior_has_means(&result->plan->prior);

    if (sees_values)
        weigh_data(result, source, site, why.data);
    for (size_t k = 0; k < why.n_classes; k++) {
        why.vote[k] = vote.of[k];
        /* Elsewhere the data's part is what the vote leaves of the posterior. */
        if (!sees_values)
            why.data[k] = vote.of[k] > 0 ? belief.of[k] / vote.of[k] : 0;
        why.posterior[k] = why.data[k] * why.vote[k];
    }
    normalise(why.data, why.n_classes);
    normalise(why.posterior, why.n_classes);
    return why;
}
