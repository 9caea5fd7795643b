#include "priors/tsl-label-prior.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* Far past the critical value an image's labels are as good as frozen. */
#define MAX_LEARNT_POTTS_ALPHA 3.0
#define LONGEST_STEP 0.3
#define CHAIN_ROUNDS 30

/* Sites that each class is credited with beforehand, so that none dies for good. */
#define PRIOR_COUNT 1.0

TslFieldKind tsl_field_kind(const TslPriorParts *prior, TslGrid grid)
{
    if (!prior->ties_neighbours)
        return TSL_FIELD_INDEPENDENT;
    return grid.kind == TSL_KIND_IMAGE ? TSL_FIELD_POTTS : TSL_FIELD_CHAIN;
}

double tsl_label_prior_log_density(const TslSourceModel *source, TslFieldKind kind,
                                   double agreements, double n_sites)
{
    const double coupling = kind == TSL_FIELD_CHAIN ? expm1(source->alpha) : 0;
    double sum = source->alpha * agreements;

    for (size_t k = 0; k < source->n_classes; k++)
        sum += (n_sites * source->share[k] + PRIOR_COUNT) *
               log(source->weight[k] / (1 + coupling * source->weight[k]));
    return sum;
}

static double logit(double probability)
{
    const double inside = CLAMP(probability, 1e-9, 1 - 1e-9);

    return log(inside / (1 - inside));
}

/* Maximum likelihood for a chain, or for independent labels at alpha 0: it must rest in each class,
 * and keep its label, as often as the posterior does. */
static void learn_chain(TslSourceModel *source, bool learns_alpha, double stays, double n_sites)
{
    const double total = n_sites + PRIOR_COUNT * (double)source->n_classes;
    const double max_alpha = tsl_setting_info(TSL_SETTING_ALPHA)->max;

    for (int round = 0; round < CHAIN_ROUNDS; round++) {
        const double coupling = expm1(source->alpha);
        double staying = 0;
        for (size_t k = 0; k < source->n_classes; k++) {
            const double share = (n_sites * source->share[k] + PRIOR_COUNT) / total;
            const double weight = source->weight[k];
            staying += share * weight * (1 + coupling) / (1 + coupling * weight);
            source->weight[k] = sqrt(weight * share / (1 + coupling * weight));
        }
        tsl_normalise_weights(source);
        if (learns_alpha) {
            const double alpha = source->alpha + logit(stays / total) - logit(staying);
            source->alpha = CLAMP(alpha, 0, max_alpha);
        }
    }
}

/* An image's likelihood has no normaliser in closed form, so this climbs the likelihood of each
 * site's values given its neighbours' messages. Those leave the site itself out, which keeps alpha
 * from feeding on the smoothness that it caused. */
static double learn_potts(TslSourceModel *source, const TslLabelCounts *counts, bool learns_alpha)
{
    const TslSweepTotals *totals = counts->totals;
    const double n_classes = (double)source->n_classes;
    double gain = 0;

    for (size_t k = 0, m = counts->first_marginal; k < source->n_classes; k++, m++) {
        const double slope = counts->n_sites * source->share[k] - totals->predicted[m] +
                             PRIOR_COUNT * (1 - n_classes * source->weight[k]);
        /* Half of Newton's step, since a class also gains from the others' losses. */
        const double step = slope / (totals->weight_information[m] + fabs(slope) + PRIOR_COUNT) / 2;
        source->weight[k] *= exp(CLAMP(step, -LONGEST_STEP, LONGEST_STEP));
        gain += step * slope / 2;
    }
    tsl_normalise_weights(source);
    if (learns_alpha) {
        const double slope = totals->alpha_slope[counts->source];
        const double step = slope / (totals->alpha_information[counts->source] + 1);
        const double alpha = source->alpha + CLAMP(step, -LONGEST_STEP, LONGEST_STEP);
        const double allowed =
            CLAMP(alpha, 0, totals->alpha_limit > 0 ? totals->alpha_limit : MAX_LEARNT_POTTS_ALPHA);
        gain += fabs((allowed - source->alpha) * slope) / 2;
        source->alpha = allowed;
    }
    return gain;
}

double tsl_label_prior_learn(TslSourceModel *source, const TslLabelCounts *counts,
                             bool learns_alpha)
{
    const TslFieldKind kind = counts->kind;
    const double stays = counts->totals->agreements[counts->source];
    const double before = tsl_label_prior_log_density(source, kind, stays, counts->n_sites);

    learns_alpha &= kind != TSL_FIELD_INDEPENDENT && source->n_classes > 1;
    if (kind == TSL_FIELD_POTTS)
        return learn_potts(source, counts, learns_alpha);
    learn_chain(source, learns_alpha, stays, counts->n_sites);
    return fabs(tsl_label_prior_log_density(source, kind, stays, counts->n_sites) - before);
}

void tsl_label_prior_draw(TslSourceModel *source, double n_sites, gsl_rng *random)
{
    double counts[TSL_MAX_CLASSES];

    for (size_t k = 0; k < source->n_classes; k++)
        counts[k] = n_sites * source->share[k] + PRIOR_COUNT;
    gsl_ran_dirichlet(random, source->n_classes, counts, source->weight);
}
