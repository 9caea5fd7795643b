/* A hidden Markov chain whose emission depends on whether the label has changed. The forward pass
 * keeps each class's filtered chance in `marginals`, and the share of it that stayed in `stays`;
 * the backward pass replaces both. */
#include <math.h>

#include "core/tsl-parallel.h"
#include "methods/tsl-walk-inference.h"

/* Below this a chance would leave the range of a float. */
#define LEAST_CHANCE 1e-30
#define LEAST_EXPONENT (-80.0)

typedef struct {
    const TslSourceModel *source;
    size_t n_classes;
    double coupling;
    TslDecision decision;
    const uint8_t *held;
    float *marginals[TSL_MAX_CLASSES], *stays[TSL_MAX_CLASSES];
    /* Of each class: -1 / (2 v), its weight times its Gaussian's peak, and one over the normaliser
     * of the transitions out of it. */
    double slopes[TSL_MAX_CLASSES], heights[TSL_MAX_CLASSES], exits[TSL_MAX_CLASSES];
} Chain;

/* Each class's chance at `site`, over the normaliser of the transitions out of it. */
static void find_leaving(const Chain *chain, size_t site, double *leaving)
{
    for (size_t k = 0; k < chain->n_classes; k++)
        leaving[k] = (double)chain->marginals[k][site] * chain->exits[k];
}

/* What reaches class k from the others. */
static double gather(const Chain *chain, const double *leaving, size_t k)
{
    double total = 0;

    for (size_t other = 0; other < chain->n_classes; other++)
        if (other != k)
            total = chain->decision == TSL_LABELS_BEST ? MAX(total, leaving[other])
                                                       : total + leaving[other];
    return total;
}

static double weigh(double exponent)
{
    return (double)expf((float)MAX(exponent, LEAST_EXPONENT));
}

static double filter(const Chain *chain, const TslWalk *walk, size_t j, size_t site)
{
    const TslSourceModel *source = chain->source;
    const double step = tsl_walk_step_square(walk, j, site);
    const size_t held =
        chain->held && chain->held[site] <= chain->n_classes ? chain->held[site] : 0;
    double leaving[TSL_MAX_CLASSES] = {0};
    double exponents[TSL_MAX_CLASSES][2];
    double chances[TSL_MAX_CLASSES];
    double peak = -HUGE_VAL;
    double total = 0;

    if (site > 0)
        find_leaving(chain, site - 1, leaving);
    for (size_t k = 0; k < chain->n_classes; k++) {
        exponents[k][0] = site > 0 ? step * chain->slopes[k] : -HUGE_VAL;
        exponents[k][1] = tsl_walk_gap_square(walk, j, site, source->mean[k]) * chain->slopes[k];
        if (held > 0 && held != k + 1)
            exponents[k][0] = exponents[k][1] = -HUGE_VAL;
        peak = MAX(peak, MAX(exponents[k][0], exponents[k][1]));
    }
    for (size_t k = 0; k < chain->n_classes; k++) {
        const double stay = leaving[k] * (1 + chain->coupling) * weigh(exponents[k][0] - peak);
        const double jump =
            (site > 0 ? gather(chain, leaving, k) : 1) * weigh(exponents[k][1] - peak);
        const bool picks = chain->decision == TSL_LABELS_BEST;

        chain->stays[k][site] = picks ? (float)(stay > jump) : (float)(stay / (stay + jump));
        total += chances[k] = (picks ? MAX(stay, jump) : stay + jump) * chain->heights[k];
    }
    for (size_t k = 0; k < chain->n_classes; k++)
        chain->marginals[k][site] = (float)MAX(chances[k] / total, LEAST_CHANCE);
    return log(total) + peak;
}

/* Gives all the weight to the most probable class, or to one that is drawn. */
static void decide(const Chain *chain, gsl_rng *random, double *chances)
{
    size_t chosen = 0;
    double total = 0;

    for (size_t k = 0; k < chain->n_classes; k++) {
        total += chances[k];
        if (random ? gsl_rng_uniform(random) * total < chances[k] : chances[k] > chances[chosen])
            chosen = k;
    }
    for (size_t k = 0; k < chain->n_classes; k++)
        chances[k] = k == chosen;
}

/* Stores the posterior `chances` of `site`, and replaces them by those of the sample before. */
static void smooth(const Chain *chain, size_t site, gsl_rng *random, double *chances)
{
    double leaving[TSL_MAX_CLASSES];
    double before[TSL_MAX_CLASSES] = {0};
    double stays[TSL_MAX_CLASSES] = {0};

    if (site > 0)
        find_leaving(chain, site - 1, leaving);
    for (size_t k = 0; site > 0 && k < chain->n_classes; k++) {
        before[k] += stays[k] = chances[k] * (double)chain->stays[k][site];
        if (!(chances[k] > stays[k]))
            continue;

        const double jumps = (chances[k] - stays[k]) / gather(chain, leaving, k);
        for (size_t other = 0; other < chain->n_classes; other++)
            before[other] += other != k ? jumps * leaving[other] : 0;
    }
    if (chain->decision != TSL_LABELS_WEIGHED)
        decide(chain, random, before);
    for (size_t k = 0; k < chain->n_classes; k++) {
        chain->marginals[k][site] = (float)chances[k];
        chain->stays[k][site] =
            (float)(chain->decision == TSL_LABELS_WEIGHED || site == 0 ? stays[k]
                                                                       : chances[k] * before[k]);
        chances[k] = before[k];
    }
}

double tsl_walk_label(const TslSourceModel *source, const TslWalk *walk, size_t j, size_t first,
                      const uint8_t *held, TslDecision decision, gsl_rng *random)
{
    const size_t length = walk->planes->grid.width;
    Chain chain = {source, source->n_classes, expm1(source->alpha), .decision = decision,
                   .held = held};
    double chances[TSL_MAX_CLASSES] = {0};
    double log_density = 0;

    for (size_t k = 0; k < chain.n_classes; k++) {
        chain.marginals[k] = tsl_plane(walk->marginals, first + k);
        chain.stays[k] = tsl_plane(walk->stays, first + k);
        chain.slopes[k] = -1 / (2 * source->variance[k]);
        chain.heights[k] = source->weight[k] / sqrt(2 * G_PI * source->variance[k]);
        chain.exits[k] = 1 / (1 + chain.coupling * source->weight[k]);
    }
    for (size_t site = 0; site < length && tsl_goes_on(site, walk->cancellable); site++)
        log_density += filter(&chain, walk, j, site);
    for (size_t k = 0; k < chain.n_classes; k++)
        chances[k] = (double)chain.marginals[k][length - 1];
    if (decision != TSL_LABELS_WEIGHED)
        decide(&chain, random, chances);
    for (size_t site = length; site-- > 0 && tsl_goes_on(site, walk->cancellable);)
        smooth(&chain, site, random, chances);
    return log_density;
}
