/* Intervals and deviations against what happens over many draws. */
#include <math.h>

#include "priors/tsl-prior-draw.h"
#include "tsl-problems.h"

#define N_DRAWS 200

typedef struct {
    double n_inside, n_all;
} Tally;

static void count(Tally *tally, TslInterval interval, double truth)
{
    tally->n_inside += interval.low <= truth && truth <= interval.high;
    tally->n_all++;
}

static void assert_covers(const char *what, Tally tally)
{
    g_test_message("%s: %.3f of %.0f", what, tally.n_inside / tally.n_all, tally.n_all);
    g_assert_cmpfloat_with_epsilon(tally.n_inside / tally.n_all, 0.9, 0.05);
}

/* The true classes, for a source of zero mean and unit variance with the labels that were drawn. */
static TslScaling standardise(const TslSourceModel *law, const uint8_t *labels, size_t n_sites)
{
    double mean = 0;
    double square = 0;

    for (size_t site = 0; site < n_sites; site++) {
        mean += law->mean[labels[site]] / (double)n_sites;
        square += (pow(law->mean[labels[site]], 2) + law->variance[labels[site]]) / (double)n_sites;
    }
    return (TslScaling){mean, sqrt(square - mean * mean)};
}

static void tally_draw(TslProblem problem, TslEstimator estimator, Tally *mixing, Tally *classes)
{
    const size_t n = problem.n_sources;
    const size_t n_sites = tsl_grid_sites(problem.grid);
    const TslSourceModel law = tsl_test_classes(problem);
    g_autoptr(gsl_rng) random = tsl_test_random(problem.seed);
    float *values = g_malloc_n(n * n_sites, sizeof(float));
    uint8_t *labels = g_malloc_n(n, n_sites);
    TslSettings settings = tsl_test_settings(problem);

    for (size_t j = 0; j < n; j++)
        tsl_prior_draw(&(TslPriorParts){.law = TSL_LAW_CLASSES}, &law, problem.grid, random,
                       values + j * n_sites, labels + j * n_sites);
    g_autoptr(TslDataset) dataset = tsl_test_mix(problem, values, labels);
    settings.estimator = estimator;

    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);

    for (size_t j = 0; j < n; j++) {
        const TslSource *source = &result->sources[j];
        const TslScaling scaling =
            standardise(&law, labels + source->truth_index * n_sites, n_sites);
        const double scale = source->truth_sign * scaling.scale;
        for (size_t i = 0; i < problem.n_channels; i++)
            count(mixing, result->estimate->mixing_intervals[i * n + j],
                  scale * dataset->truth->mixing[i * n + source->truth_index]);
        for (size_t k = 0; k < law.n_classes; k++) {
            const TslClass *class =
                &result->estimate->sources[j].classes[scale > 0 ? k : law.n_classes - 1 - k];
            count(classes, class->mean_interval, (law.mean[k] - scaling.shift) / scale);
            count(classes + 1, class->variance_interval, law.variance[k] / (scale * scale));
        }
    }
}

static void check_coverage(TslProblem problem, TslEstimator estimator)
{
    Tally mixing = {0, 0};
    Tally classes[2] = {{0, 0}, {0, 0}};

    for (problem.seed = 0; problem.seed < N_DRAWS; problem.seed++)
        tally_draw(problem, estimator, &mixing, classes);
    assert_covers("mixing", mixing);
    assert_covers("classes' variances", classes[1]);
    assert_covers("classes' means", classes[0]);
}

static void test_coverage(gconstpointer estimator)
{
    check_coverage((TslProblem){TSL_IMAGE(48, 48), 4, 2, 3, 1.1, 14, 0},
                   (TslEstimator)GPOINTER_TO_INT(estimator));
    check_coverage((TslProblem){TSL_SIGNAL(2048), 3, 2, 2, 3, 12, 0},
                   (TslEstimator)GPOINTER_TO_INT(estimator));
}

/* The squared error of a source should be what its deviations say, and so for the labels. */
static void test_deviations(void)
{
    const TslProblem problem = {TSL_IMAGE(100, 100), 5, 2, 3, 1.1, 6, 1};
    const size_t n_sites = tsl_grid_sites(problem.grid);
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    TslSettings settings = tsl_test_settings(problem);

    for (settings.estimator = 0; settings.estimator <= TSL_ESTIMATOR_GIBBS;
         settings.estimator += 2) {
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
    g_test_add_data_func("/uncertainty/coverage/gibbs", GINT_TO_POINTER(TSL_ESTIMATOR_GIBBS),
                         test_coverage);
    g_test_add_data_func("/uncertainty/coverage/laplace", GINT_TO_POINTER(TSL_ESTIMATOR_LAPLACE),
                         test_coverage);
    g_test_add_func("/uncertainty/deviations", test_deviations);
    g_test_add_func("/uncertainty/chains", test_chains);
    g_test_add_func("/uncertainty/evidence", test_evidence);
    return g_test_run();
}
