/* Deviations, the chains' agreement and the evidence, against the truth. */
#include <math.h>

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
    g_test_add_func("/uncertainty/evidence", test_evidence);
    return g_test_run();
}
