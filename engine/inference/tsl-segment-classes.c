#include "inference/tsl-segment-classes.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "inference/tsl-class-table.h"

#define SQUARE (TSL_MAX_CORRELATED * TSL_MAX_CORRELATED)

/* The prior counts for this share of a class of the usual size, so that no class closes in on a few
 * sites, and a stroke is enough to begin one. */
#define POOLING 0.05
#define LEAST_VARIANCE 1e-4

/* Painted sites count for this share of their class, but none for more than so many sites. */
#define STRESS 0.25
#define MOST_STRESS 100.0

TslClassSums *tsl_segment_sum_labelled(const TslPlanes *sources, const uint8_t *labels,
                                       size_t n_classes)
{
    const size_t n = sources->n_planes;
    const size_t n_features = tsl_count_features(n);
    g_autofree double *sums = tsl_matrix_new(n_classes, n_features);

    for (size_t site = 0; site < tsl_grid_sites(sources->grid); site++) {
        if (labels[site] == 0 || labels[site] > n_classes || !tsl_planes_observes(sources, site))
            continue;

        double *sum = sums + (size_t)(labels[site] - 1) * n_features;
        double *product = sum + 1 + n;

        sum[0]++;
        for (size_t a = 0; a < n; a++) {
            const double value = (double)tsl_plane(sources, a)[site];

            sum[1 + a] += value;
            for (size_t b = 0; b <= a; b++)
                *product++ += value * (double)tsl_plane(sources, b)[site];
        }
    }
    return tsl_class_sums_from_features(n, n_classes, NULL, sums);
}

void tsl_segment_stress(TslClassSums *sums, const TslClassSums *painted)
{
    const size_t n = sums->n_dims;

    for (size_t k = 0; k < sums->n_joint; k++) {
        const double added = CLAMP(STRESS * sums->counts[k] - painted->counts[k], 0,
                                   MOST_STRESS * painted->counts[k]);
        const double share = added / (added + sums->counts[k] + 1e-9);
        double gap[TSL_MAX_CORRELATED];

        for (size_t a = 0; a < n; a++) {
            gap[a] = painted->means[k * n + a] - sums->means[k * n + a];
            sums->means[k * n + a] += share * gap[a];
        }
        for (size_t i = 0, at = k * n * n; i < n * n; i++, at++)
            sums->covariances[at] += share * (painted->covariances[at] - sums->covariances[at] +
                                              (1 - share) * gap[i / n] * gap[i % n]);
    }
}

static void get_covariance(const TslModel *model, size_t k, double *covariance)
{
    const size_t n = model->n_sources;

    for (size_t a = 0; a < n; a++)
        for (size_t b = 0; b < n; b++)
            covariance[a * n + b] =
                (a == b ? 1 : (double)model->sources[a].correlations[k][b]) *
                sqrt(model->sources[a].variance[k] * model->sources[b].variance[k]);
}

/* Kullback and Leibler's divergence of the class's present law from the new one. */
static double diverge(const TslModel *model, size_t k, const double *mean, const double *covariance)
{
    const size_t n = model->n_sources;
    g_autofree double *factor = tsl_matrix_copy(n, n, covariance);
    double precision[SQUARE];
    double logarithms[2];
    double sum = 0;

    get_covariance(model, k, precision);
    if (!tsl_matrix_invert_symmetric(n, precision, &logarithms[0]) ||
        !tsl_matrix_cholesky(n, factor, &logarithms[1]))
        return 0;
    for (size_t i = 0; i < n * n; i++)
        sum += precision[i] * (covariance[i] + (mean[i / n] - model->sources[i / n].mean[k]) *
                                                   (mean[i % n] - model->sources[i % n].mean[k]));
    return (sum - (double)n + logarithms[0] - logarithms[1]) / 2;
}

double tsl_segment_fit(const TslClassSums *sums, TslModel *model)
{
    const size_t n = model->n_sources;
    const double total = tsl_class_sums_total(sums);
    const double freedom = POOLING * total / (double)sums->n_joint + (double)n + 2;
    double pooled[SQUARE];
    double gain = 0;

    g_assert(n > 0);
    tsl_matrix_multiply(TSL_AB, 1, sums->n_joint, n * n, sums->counts, sums->covariances, pooled);
    for (size_t k = 0; k < sums->n_joint; k++) {
        const double count = sums->counts[k];
        double covariance[SQUARE] = {0};

        for (size_t i = 0; i < n * n; i++)
            covariance[i] =
                (count * sums->covariances[k * n * n + i] + freedom * pooled[i] / total) /
                    (count + freedom) +
                (i / n == i % n ? LEAST_VARIANCE : 0);
        gain += count * diverge(model, k, sums->means + k * n, covariance);
        for (size_t a = 0; a < n; a++) {
            TslSourceModel *source = &model->sources[a];

            source->n_classes = sums->n_joint;
            source->share[k] = count / total;
            source->mean[k] = count > 1e-3 ? sums->means[k * n + a] : source->mean[k];
            source->variance[k] = covariance[a * n + a];
            for (size_t b = 0; b < n; b++)
                source->correlations[k][b] =
                    (float)(covariance[a * n + b] /
                            sqrt(covariance[a * n + a] * covariance[b * n + b]));
        }
    }
    return gain;
}

double tsl_segment_agreement(const TslModel *model, const TslPlanes *sources, const uint8_t *labels)
{
    const size_t n = model->n_sources;
    const size_t n_classes = model->sources[0].n_classes;
    g_autofree double *precisions = tsl_matrix_new(n_classes, n * n);
    double logarithms[TSL_MAX_CLASSES] = {0};
    size_t n_agreed = 0;

    for (size_t k = 0; k < n_classes; k++) {
        get_covariance(model, k, precisions + k * n * n);
        tsl_matrix_invert_symmetric(n, precisions + k * n * n, &logarithms[k]);
    }
#pragma omp parallel for reduction(+ : n_agreed)
    for (size_t site = 0; site < tsl_grid_sites(sources->grid); site++) {
        double costs[TSL_MAX_CLASSES];

        for (size_t k = 0; k < n_classes; k++) {
            double gaps[TSL_MAX_CORRELATED];

            costs[k] = logarithms[k];
            for (size_t a = 0; a < n; a++) {
                const double *row = precisions + (k * n + a) * n;

                gaps[a] = (double)tsl_plane(sources, a)[site] - model->sources[a].mean[k];
                costs[k] += gaps[a] * row[a] * gaps[a];
                for (size_t b = 0; b < a; b++)
                    costs[k] += 2 * gaps[a] * row[b] * gaps[b];
            }
        }
        n_agreed += tsl_planes_observes(sources, site) &&
                    gsl_stats_min_index(costs, 1, n_classes) + 1 == labels[site];
    }
    return (double)n_agreed / (double)MAX(sources->n_observed, 1);
}

TslClassTable *tsl_segment_table_new(const TslModel *model)
{
    const size_t n = model->n_sources;
    const TslSourceModel *labels = &model->sources[0];
    g_autoptr(TslClassSums) laws = tsl_class_sums_new(n, labels->n_classes);

    for (size_t k = 0; k < labels->n_classes; k++) {
        /* So many that the table adds no ridge of its own. */
        laws->counts[k] = 1e12 * labels->weight[k];
        for (size_t a = 0; a < n; a++)
            laws->means[k * n + a] = model->sources[a].mean[k];
        get_covariance(model, k, laws->covariances + k * n * n);
    }

    TslClassTable *table = tsl_class_table_new_free(laws);
    table->coupling[0] = (float)expm1(labels->alpha);
    return table;
}
