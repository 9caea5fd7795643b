/* Analytic gradients against finite differences, and criteria that must never get worse. */
#include <math.h>

#include "core/tsl-matrix.h"

#include "methods/tsl-methods.h"
#include "tsl-problems.h"

static TslHidden *begin(TslPlanes *planes, TslModel *model, const TslSettings *settings)
{
    model->prior = tsl_prior_parts(settings);
    if (model->prior.law != TSL_LAW_CLASSES)
        memset(model->sources, 0, model->n_sources * sizeof *model->sources);
    for (size_t j = 0; model->prior.has_equal_classes && j < model->n_sources; j++)
        model->sources[j].variance[0] = model->sources[j].variance[1];

    TslHidden *hidden = tsl_hidden_new(tsl_method_for_model(model, settings, planes->grid.kind),
                                       planes, model, settings, 0, NULL);
    do
        tsl_hidden_step(hidden, (TslStep){0});
    while (hidden->n_settling > 0);
    return hidden;
}

static void check_gradient(TslProblem problem, TslPrior prior, TslDomain domain)
{
    const double nudge = 1e-6;
    TslSettings settings = tsl_test_settings(problem);
    g_auto(TslBench) bench = tsl_test_bench(problem);

    settings.prior = prior;
    settings.domain = domain;
    g_autoptr(TslHidden) hidden = begin(bench.planes, bench.model, &settings);
    const TslCriterion made = hidden->method->criterion(hidden);
    const TslCriterion *criterion = &made;
    const size_t n = criterion->n_parameters;
    g_autofree double *point = tsl_matrix_new(n, 1);
    g_autofree double *gradient = tsl_matrix_new(n, 1);
    g_autofree double *information = tsl_matrix_new(n, n);

    tsl_criterion_evaluate(criterion, bench.model, gradient, information);
    g_assert_true(tsl_matrix_cholesky(n, information, NULL));
    tsl_criterion_pack(criterion, bench.model, point);
    for (size_t p = 0; p < n; p++) {
        double difference = 0;
        for (int side = -1; side <= 1; side += 2) {
            point[p] += side * nudge;
            tsl_criterion_unpack(criterion, point, bench.model);
            difference += side * tsl_criterion_evaluate(criterion, bench.model, NULL, NULL);
            point[p] -= side * nudge;
        }
        g_assert_cmpfloat_with_epsilon(gradient[p], difference / (2 * nudge), 1e-4);
    }
}

static void test_gradient(void)
{
    const TslProblem square = {TSL_IMAGE(20, 20), 3, 3, 3, 1, 10, 1};
    const TslProblem tall = {TSL_SIGNAL(400), 4, 2, 2, 2, 10, 2};

    check_gradient(square, TSL_PRIOR_CGM, TSL_DOMAIN_VALUES);
    check_gradient(square, TSL_PRIOR_CGM, TSL_DOMAIN_DIFFERENCES);
    check_gradient(square, TSL_PRIOR_STUDENT, TSL_DOMAIN_VALUES);
    check_gradient(tall, TSL_PRIOR_CGM, TSL_DOMAIN_VALUES);
    check_gradient(tall, TSL_PRIOR_TWO_LEVEL, TSL_DOMAIN_AUTO);
    check_gradient(tall, TSL_PRIOR_AR, TSL_DOMAIN_AUTO);
    check_gradient((TslProblem){TSL_SIGNAL(400), 9, 2, 3, 2, 10, 3}, TSL_PRIOR_CGM,
                   TSL_DOMAIN_VALUES);
    check_gradient((TslProblem){TSL_SIGNAL(333), 5, 5, 2, 2, 10, 4}, TSL_PRIOR_ENERGY,
                   TSL_DOMAIN_VALUES);
}

/* The slope in alpha is taken with the neighbours' messages held. */
static void test_alpha_slope(void)
{
    const double nudge = 0.01;
    g_auto(TslBench) bench = tsl_test_bench((TslProblem){TSL_IMAGE(40, 40), 2, 2, 3, 1, 10, 4});
    g_autoptr(TslClassTable) table = tsl_class_table_new(bench.model, TSL_OUTPUT_MEANS);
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

static void check_monotone(TslGrid grid, TslPrior prior, TslDecision decision)
{
    const TslProblem problem = {grid, 3, 2, 3, grid.height > 1 ? 1.2 : 3, 8, 5};
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    g_auto(TslBench) bench = tsl_test_bench(problem);
    g_autoptr(TslChannels) channels = tsl_channels_new(dataset, NULL);
    g_autoptr(TslPlanes) planes =
        tsl_channels_project(channels, 3, bench.whitening->projection, NULL);
    TslSettings settings = tsl_test_settings(problem);
    double first = NAN;
    double last = -HUGE_VAL;

    settings.prior = prior;
    tsl_settings_set(&settings, TSL_SETTING_ALPHA, TSL_ALL_SOURCES,
                     prior == TSL_PRIOR_CGM ? problem.alpha : 0);
    g_autoptr(TslHidden) hidden = begin(planes, bench.model, &settings);
    for (int iteration = 0; iteration < 40; iteration++) {
        /* VB reports the likelihood before its step, but climbs that plus the log-prior. */
        const TslCriterion criterion = hidden->method->criterion(hidden);
        const double penalty = decision == TSL_LABELS_WEIGHED
                                   ? tsl_criterion_add_priors(&criterion, bench.model, NULL, NULL)
                                   : 0;
        const double objective =
            tsl_hidden_step(hidden, (TslStep){decision, true, true}).objective -
            penalty / hidden->n_sites;
        g_assert_cmpfloat(objective, >, last - 1e-5);
        last = objective;
        first = iteration == 0 ? objective : first;
    }
    g_assert_cmpfloat(last, >, first + 0.01);
}

static void test_monotone(void)
{
    check_monotone(TSL_IMAGE(60, 60), TSL_PRIOR_IGM, TSL_LABELS_WEIGHED);
    check_monotone(TSL_SIGNAL(4000), TSL_PRIOR_ENERGY, TSL_LABELS_WEIGHED);
    check_monotone(TSL_SIGNAL(4000), TSL_PRIOR_CGM, TSL_LABELS_WEIGHED);
    check_monotone(TSL_IMAGE(60, 60), TSL_PRIOR_IGM, TSL_LABELS_BEST);
    check_monotone(TSL_IMAGE(60, 60), TSL_PRIOR_CGM, TSL_LABELS_BEST);
    check_monotone(TSL_SIGNAL(128), TSL_PRIOR_CGM, TSL_LABELS_BEST);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/criterion/gradient", test_gradient);
    g_test_add_func("/criterion/alpha-slope", test_alpha_slope);
    g_test_add_func("/criterion/monotone", test_monotone);
    return g_test_run();
}
