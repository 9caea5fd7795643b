#include "estimators/tsl-label-prior.h"

#include <math.h>

/* Far past the critical value an image's labels are as good as frozen. */
#define MAX_LEARNT_POTTS_ALPHA 3.0
#define LONGEST_ALPHA_STEP 0.3
#define CHAIN_ROUNDS 30

/* Sites that each class is credited with beforehand, so that none dies for good. */
#define PRIOR_COUNT 1.0

double tsl_label_prior_count(TslModel *model, const TslClassSums *sums)
{
    double n_sites = 1e-9;

    for (size_t c = 0; c < sums->n_joint; c++)
        n_sites += sums->counts[c];
    for (size_t j = 0; j < model->n_sources; j++)
        for (size_t k = 0; k < TSL_MAX_CLASSES; k++)
            model->sources[j].share[k] = 0;
    for (size_t c = 0; c < sums->n_joint; c++) {
        size_t labels[TSL_MAX_JOINT_SOURCES];
        tsl_model_split_class(model, c, labels);
        for (size_t j = 0; j < model->n_sources; j++)
            model->sources[j].share[labels[j]] += sums->counts[c] / n_sites;
    }
    return n_sites;
}

static void normalise_weights(TslSourceModel *source)
{
    double total = 0;

    for (size_t k = 0; k < source->n_classes; k++)
        total += source->weight[k];
    for (size_t k = 0; k < source->n_classes; k++)
        source->weight[k] /= total;
}

static double log_density(const TslSourceModel *source, TslFieldKind kind, double agreements,
                          double n_sites)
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
        normalise_weights(source);
        if (learns_alpha) {
            const double alpha = source->alpha + logit(stays / total) - logit(staying);
            source->alpha = CLAMP(alpha, 0, max_alpha);
        }
    }
}

/* An image's likelihood has no normaliser in closed form, so this climbs the likelihood of each
 * site's values given its neighbours' messages. Those leave the site itself out, which keeps alpha
 * from feeding on the smoothness that it caused. */
static double learn_potts(TslSourceModel *source, bool learns_alpha, double slope,
                          double information, const double *predicted, double n_sites)
{
    double gain = 0;

    for (size_t k = 0; k < source->n_classes; k++) {
        const double found = n_sites * source->share[k] + PRIOR_COUNT;
        const double expected =
            predicted[k] + PRIOR_COUNT * (double)source->n_classes * source->weight[k];
        source->weight[k] *= found / expected;
        gain += pow(found - expected, 2) / (found + expected);
    }
    normalise_weights(source);
    if (learns_alpha) {
        const double step = slope / (information + 1);
        const double alpha = source->alpha + CLAMP(step, -LONGEST_ALPHA_STEP, LONGEST_ALPHA_STEP);
        const double allowed = CLAMP(alpha, 0, MAX_LEARNT_POTTS_ALPHA);
        gain += fabs((allowed - source->alpha) * slope) / 2;
        source->alpha = allowed;
    }
    return gain;
}

double tsl_label_prior_learn(TslModel *model, const TslSettings *settings, TslFieldKind kind,
                             const TslSweepTotals *totals, double n_sites)
{
    const double *predicted = totals->predicted;
    double gain = 0;

    for (size_t j = 0; j < model->n_sources; predicted += model->sources[j++].n_classes) {
        TslSourceModel *source = &model->sources[j];
        const bool learns_alpha = kind != TSL_FIELD_INDEPENDENT && source->n_classes > 1 &&
                                  settings->alpha[j] == TSL_AUTO;
        if (kind == TSL_FIELD_POTTS) {
            gain += learn_potts(source, learns_alpha, totals->alpha_slope[j],
                                totals->alpha_information[j], predicted, n_sites);
        } else {
            gain -= log_density(source, kind, totals->agreements[j], n_sites);
            learn_chain(source, learns_alpha, totals->agreements[j], n_sites);
            gain += log_density(source, kind, totals->agreements[j], n_sites);
        }
    }
    return fabs(gain);
}

double tsl_label_prior_log_density(const TslModel *model, TslFieldKind kind,
                                   const TslSweepTotals *totals, double n_sites)
{
    double sum = 0;

    for (size_t j = 0; j < model->n_sources; j++)
        sum += log_density(&model->sources[j], kind, totals->agreements[j], n_sites);
    return sum;
}
