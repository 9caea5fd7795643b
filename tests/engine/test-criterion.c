/* Analytic gradients against finite differences, and criteria that must never get worse. */
#include <math.h>

#include "core/tsl-matrix.h"
#include "estimators/tsl-fit.h"
#include "tsl-problems.h"

static void check_gradient(TslProblem problem)
{
    const double nudge = 1e-6;
    const TslSettings settings = tsl_test_settings(problem);
    g_auto(TslBench) bench = tsl_test_bench(problem);
    g_autoptr(TslFit) fit = tsl_fit_new(bench.planes, bench.model, &settings, NULL);
    g_auto(TslFindings) findings = tsl_fit_sweep(fit, fit->model, (TslPass){0});
    const TslCriterion *criterion = &findings.criterion;
    const size_t n = criterion->n_parameters;
    g_autofree double *point = tsl_matrix_new(n, 1);
    g_autofree double *gradient = tsl_matrix_new(n, 1);
    g_autofree double *information = tsl_matrix_new(n, n);

    tsl_criterion_evaluate(criterion, fit->model, gradient, information);
    g_assert_true(tsl_matrix_cholesky(n, information, NULL));
    tsl_criterion_pack(criterion, fit->model, point);
    for (size_t p = 0; p < n; p++) {
        double difference = 0;
        for (int side = -1; side <= 1; side += 2) {
            point[p] += side * nudge;
            tsl_criterion_unpack(criterion, point, fit->model);
            difference += side * tsl_criterion_evaluate(criterion, fit->model, NULL, NULL);
            point[p] -= side * nudge;
        }
        g_assert_cmpfloat_with_epsilon(gradient[p], difference / (2 * nudge), 1e-4);
    }
}

static void test_gradient(void)
{
    check_gradient((TslProblem){TSL_IMAGE(20, 20), 3, 3, 3, 1, 10, 1});
    check_gradient((TslProblem){TSL_SIGNAL(400), 4, 2, 2, 2, 10, 2});
    check_gradient((TslProblem){TSL_SIGNAL(400), 9, 2, 3, 2, 10, 3});
}

/* The slope in alpha is taken with the neighbours' messages held. */
static void test_alpha_slope(void)
{
    const double nudge = 0.01;
    g_auto(TslBench) bench = tsl_test_bench((TslProblem){TSL_IMAGE(40, 40), 2, 2, 3, 1, 10, 4});
    g_autoptr(TslClassTable) table = tsl_class_table_new(bench.model);
    const size_t n_slots = TSL_PADDING;
    g_autofree uint32_t *heard = g_malloc_n(table->n_marginals * n_slots, sizeof(uint32_t));
    g_autofree uint32_t *sent = g_malloc_n(table->n_marginals * n_slots, sizeof(uint32_t));
    g_autofree float *values = g_memdup2(bench.planes->values, 2 * n_slots * sizeof(float));
    g_autofree int32_t *sites = g_new0(int32_t, n_slots);
    void *scratch = g_aligned_alloc(1, tsl_sweep_scratch_size(table, false), 64);
    const TslSpan span = {.length = n_slots,
                          .stride = n_slots,
                          .values = values,
                          .sites = sites,
                          .sent = sent,
                          .received = {heard, heard, heard, heard}};
    double likelihoods[3];
    double slope = 0;

    for (size_t i = 0; i < table->n_marginals * n_slots; i++)
        heard[i] = (uint32_t)i * 2654435761U;
    for (int side = -1; side <= 1; side++) {
        g_autofree TslSweepTotals *totals =
            g_malloc0(sizeof *totals + table->n_joint * table->n_features * sizeof(double));
        table->coupling[0] = (float)expm1(1 + side * nudge);
        tsl_kernels()->sweep_grid(&(TslSweep){.table = table}, &span, scratch, totals);
        likelihoods[side + 1] = totals->log_likelihood;
        slope = side == 0 ? totals->alpha_slope[0] : slope;
    }
    g_aligned_free(scratch);
    g_assert_cmpfloat(fabs(slope), >, 0.5);
    g_assert_cmpfloat_with_epsilon(slope, (likelihoods[2] - likelihoods[0]) / (2 * nudge), 0.01);
}

static void check_monotone(TslGrid grid, TslPrior prior, TslEstimator estimator)
{
    const TslProblem problem = {grid, 3, 2, 3, grid.height > 1 ? 1.2 : 3, 8, 5};
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    g_auto(TslBench) bench = tsl_test_bench(problem);
    g_autoptr(TslChannels) channels = tsl_channels_new(dataset, NULL);
    g_autoptr(TslPlanes) planes = tsl_channels_project(channels, 3, bench.space->projection, NULL);
    TslSettings settings = tsl_test_settings(problem);
    double first = NAN;
    double last = -INFINITY;

    settings.prior = prior;
    settings.estimator = estimator;
    tsl_settings_set(&settings, TSL_SETTING_ALPHA, TSL_ALL_SOURCES, problem.alpha);
    g_autoptr(TslFit) fit = tsl_fit_new(planes, bench.model, &settings, NULL);
    while (fit->n_settling > 0)
        tsl_fit_iterate(fit);
    for (int iteration = 0; iteration < 40; iteration++) {
        /* VB reports the likelihood before its step, but climbs that plus the log-prior. */
        const TslClassSums no_sites = {0};
        const TslCriterion priors = tsl_criterion_make(fit->model, &no_sites, &fit->hyper);
        const double penalty = estimator == TSL_ESTIMATOR_VB
                                   ? tsl_criterion_evaluate(&priors, fit->model, NULL, NULL)
                                   : 0;
        const double objective =
            tsl_fit_iterate(fit).objective - penalty / (double)tsl_grid_sites(grid);
        g_assert_cmpfloat(objective, >, last - 1e-5);
        last = objective;
        first = iteration == 0 ? objective : first;
    }
    g_assert_cmpfloat(last, >, first + 0.01);
}

static void test_monotone(void)
{
    check_monotone(TSL_IMAGE(60, 60), TSL_PRIOR_IGM, TSL_ESTIMATOR_VB);
    check_monotone(TSL_SIGNAL(4000), TSL_PRIOR_CGM, TSL_ESTIMATOR_VB);
    check_monotone(TSL_IMAGE(60, 60), TSL_PRIOR_IGM, TSL_ESTIMATOR_JMAP);
    check_monotone(TSL_IMAGE(60, 60), TSL_PRIOR_CGM, TSL_ESTIMATOR_JMAP);
    check_monotone(TSL_SIGNAL(128), TSL_PRIOR_CGM, TSL_ESTIMATOR_JMAP);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/criterion/gradient", test_gradient);
    g_test_add_func("/criterion/alpha-slope", test_alpha_slope);
    g_test_add_func("/criterion/monotone", test_monotone);
    return g_test_run();
}
