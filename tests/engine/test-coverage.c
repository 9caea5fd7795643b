/* How often the 90% intervals hold the truth, over many draws. */
#include <math.h>

#include "prepare/tsl-prepare.h"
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
    settings.n_threads = 1;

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

static double measure_width(size_t side, TslEstimator estimator)
{
    const TslProblem problem = {TSL_IMAGE(400, 400), 3, 2, 2, 0.7, 20, 1};
    const TslPreparation corner = {{.width = side, .height = side}};
    g_autoptr(TslDataset) whole = tsl_test_dataset(problem);
    g_autoptr(TslDataset) dataset = tsl_prepare(whole, &corner, NULL, NULL);
    TslSettings settings = tsl_test_settings(problem);
    double sum = 0;

    settings.estimator = estimator;

    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    g_assert_cmpint(result->status, ==, TSL_STATUS_CONVERGED);
    for (size_t i = 0; i < problem.n_channels * problem.n_sources; i++) {
        const TslInterval interval = result->estimate->mixing_intervals[i];

        g_assert_true(interval.low < result->estimate->mixing[i] &&
                      result->estimate->mixing[i] < interval.high);
        sum += interval.high - interval.low;
    }
    g_test_message("Width %g", sum);
    return sum;
}

/* The larger one's intervals come from a sample of its sites. */
static void test_many_sites(gconstpointer data)
{
    const TslEstimator estimator = (TslEstimator)GPOINTER_TO_INT(data);

    g_assert_cmpfloat_with_epsilon(measure_width(100, estimator) / measure_width(400, estimator), 4,
                                   0.6);
}

/* The sampler of equations 16 to 19. The sources are standardised, and so is the truth. */
static void test_walks(void)
{
    TslProblem problem = {TSL_SIGNAL(1000), 3, 2, 2, 0, 20, 0};
    TslSettings settings = tsl_test_settings(problem);
    Tally mixing = {0, 0};

    settings.prior = TSL_PRIOR_GAUSS_MARKOV;
    settings.estimator = TSL_ESTIMATOR_GIBBS;
    settings.n_threads = 1;

    const TslPriorParts prior = tsl_prior_parts(&settings);
    const TslSourceModel law = tsl_prior_typical(&settings, TSL_KIND_SIGNAL);
    for (; problem.seed < N_DRAWS / 4; problem.seed++) {
        g_autoptr(TslDataset) dataset =
            tsl_test_draw(problem, &prior, (TslSourceModel[]){law, law});
        g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);

        g_assert_cmpstr(result->plan->method->name, ==, "switching-walk");
        g_assert_true(result->estimate->sources[0].is_walk);

        for (size_t i = 0; i < 2 * problem.n_channels; i++) {
            const TslSource *source = &result->sources[i % 2];

            count(&mixing, result->estimate->mixing_intervals[i],
                  source->truth_sign * dataset->truth->mixing[i / 2 * 2 + source->truth_index]);
        }
    }
    assert_covers("mixing", mixing);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/coverage/gibbs", GINT_TO_POINTER(TSL_ESTIMATOR_GIBBS), test_coverage);
    g_test_add_data_func("/coverage/laplace", GINT_TO_POINTER(TSL_ESTIMATOR_LAPLACE),
                         test_coverage);
    g_test_add_func("/coverage/walks", test_walks);
    g_test_add_data_func("/coverage/gibbs-many", GINT_TO_POINTER(TSL_ESTIMATOR_GIBBS),
                         test_many_sites);
    g_test_add_data_func("/coverage/laplace-many", GINT_TO_POINTER(TSL_ESTIMATOR_LAPLACE),
                         test_many_sites);
    return g_test_run();
}
