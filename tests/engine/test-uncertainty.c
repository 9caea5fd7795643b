/* Deviations, the chains' agreement and the evidence, against the truth. */
#include <math.h>

#include "priors/tsl-prior-draw.h"
#include "tsl-problems.h"

/* The squared error of a source should be what its deviations say, and so for the labels. */
static void test_deviations(void)
{
    const TslProblem problem = {TSL_IMAGE(100, 100), 5, 2, 3, 1.1, 6, 1};
    const size_t n_sites = tsl_grid_sites(problem.grid);
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    TslSettings settings = tsl_test_settings(problem);

    for (settings.estimator = 0; settings.estimator <= TSL_ESTIMATOR_GIBBS;
         settings.estimator += TSL_ESTIMATOR_GIBBS) {
        g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
        const TslSource *source = &result->sources[0];
        const float *truth = dataset->truth->sources + source->truth_index * n_sites;
        double errors = 0;
        double variances = 0;
        double doubt = 0;
        for (size_t site = 0; site < n_sites; site++) {
            const double probability =
                source->probabilities[source->labels[site] * n_sites + site] / 255.0;
            errors +=
                pow(source->truth_sign * (double)source->values[site] - (double)truth[site], 2);
            variances += pow((double)source->deviations[site], 2);
            doubt += (1 - probability) / (double)n_sites;
            g_assert_cmpfloat((double)source->entropies[site], >=, -log2(probability) - 0.03);
        }
        g_assert_cmpfloat_with_epsilon(errors / variances, 1, 0.12);
        g_assert_cmpfloat_with_epsilon(doubt / source->label_error, 1, 0.2);
    }
}

static void test_chains(void)
{
    const TslProblem problem = {TSL_IMAGE(48, 48), 4, 2, 2, 1, 14, 1};
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    TslSettings settings = tsl_test_settings(problem);

    settings.estimator = TSL_ESTIMATOR_GIBBS;
    g_autoptr(TslResult) agreeing = tsl_test_solve(dataset, &settings);
    g_assert_cmpfloat(agreeing->estimate->r_hat, <, 1.05);
    g_assert_cmpfloat(agreeing->estimate->effective_size, >, 100);

    /* Under a Gaussian prior each chain drifts to a rotation of its own. */
    settings.prior = TSL_PRIOR_GAUSSIAN;
    settings.max_iterations = 100;
    g_autoptr(TslResult) drifting = tsl_test_solve(dataset, &settings);
    g_assert_true(tsl_test_warns(drifting, "chains disagree"));
}

/* A potential's variances are far from the sources' squares, which its expected curvature assumes.
 */
static void test_potentials(void)
{
    TslSettings settings = tsl_settings_default();
    double widths[2] = {0};

    settings.prior = TSL_PRIOR_STUDENT;
    settings.n_sources = 2;
    tsl_settings_set(&settings, TSL_SETTING_ALPHA, TSL_ALL_SOURCES, 0);

    const TslPriorParts prior = tsl_prior_parts(&settings);
    const TslSourceModel law = tsl_prior_typical(&settings, TSL_KIND_SIGNAL);
    g_autoptr(TslDataset) dataset = tsl_test_draw((TslProblem){TSL_SIGNAL(1500), 2, 2, 0, 0, 35, 1},
                                                  &prior, (TslSourceModel[]){law, law});
    for (size_t i = 0; i < 2; i++) {
        settings.estimator = i == 0 ? TSL_ESTIMATOR_GIBBS : TSL_ESTIMATOR_LAPLACE;
        g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
        const TslInterval *intervals = result->estimate->mixing_intervals;

        for (size_t entry = 0; entry < 4; entry++)
            widths[i] += intervals[entry].high - intervals[entry].low;
    }
    g_assert_cmpfloat_with_epsilon(log(widths[1] / widths[0]), 0, log(1.5));
}

/* As JPEG does, takes the finest pattern out of each block. */
static void test_compression(void)
{
    const TslProblem problem = {TSL_IMAGE(80, 80), 2, 2, 2, 1.1, 25, 1};
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    TslSettings settings = tsl_test_settings(problem);
    double pattern[64];

    settings.estimator = TSL_ESTIMATOR_LAPLACE;
    g_autoptr(TslResult) plain = tsl_test_solve(dataset, &settings);
    g_assert_nonnull(plain->estimate->mixing_intervals);

    for (size_t row = 0; row < 8; row++)
        for (size_t column = 0; column < 8; column++)
            pattern[8 * row + column] = cos(G_PI * 7 * (double)(2 * row + 1) / 16) *
                                        cos(G_PI * 7 * (double)(2 * column + 1) / 16) / 4;
    for (size_t block = 0; block < 81; block++) {
        float *corner = dataset->data[1]->values + (block / 9 * 8 + 3) * 80 + block % 9 * 8 + 5;
        double amount = 0;

        for (size_t i = 0; i < 64; i++)
            amount += pattern[i] * (double)corner[i / 8 * 80 + i % 8];
        for (size_t i = 0; i < 64; i++)
            corner[i / 8 * 80 + i % 8] -= (float)(amount * pattern[i]);
    }
    tsl_dataset_seal(dataset);

    g_autoptr(TslResult) compressed = tsl_test_solve(dataset, &settings);
    g_assert_null(compressed->estimate->mixing_intervals);
    g_assert_true(tsl_test_warns(compressed, "JPEG"));
}

static void test_evidence(void)
{
    const TslProblem problem = {TSL_SIGNAL(5000), 2, 2, 3, 3, 25, 2};
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    TslSettings settings = tsl_test_settings(problem);
    double evidences[3];

    settings.estimator = TSL_ESTIMATOR_LAPLACE;
    for (int k = 2; k <= 4; k++) {
        tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, k);
        g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
        evidences[k - 2] = result->estimate->log_evidence;
    }
    g_assert_cmpfloat(evidences[1], >, fmax(evidences[0], evidences[2]));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/uncertainty/deviations", test_deviations);
    g_test_add_func("/uncertainty/chains", test_chains);
    g_test_add_func("/uncertainty/potentials", test_potentials);
    g_test_add_func("/uncertainty/compression", test_compression);
    g_test_add_func("/uncertainty/evidence", test_evidence);
    return g_test_run();
}
