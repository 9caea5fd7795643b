/* Each prior draws samples of itself, and finds their mixing matrix and parameters again. */
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "core/tsl-error.h"
#include "methods/tsl-methods.h"
#include "priors/tsl-potential.h"
#include "priors/tsl-prior-draw.h"
#include "priors/tsl-site-law.h"
#include "tsl-problems.h"

typedef struct {
    TslPrior prior;
    TslPotential potential;
} PriorCase;

static const PriorCase cases[] = {
    {TSL_PRIOR_IGM, 0},
    {TSL_PRIOR_CGM, 0},
    {TSL_PRIOR_TWO_LEVEL, 0},
    {TSL_PRIOR_GAUSS_MARKOV, 0},
    {TSL_PRIOR_ENERGY, 0},
    {TSL_PRIOR_STUDENT, 0},
    {TSL_PRIOR_GAUSSIAN, 0},
    {TSL_PRIOR_MA, 0},
    {TSL_PRIOR_AR, 0},
    {TSL_PRIOR_SEPARABLE, TSL_POTENTIAL_QUADRATIC},
    {TSL_PRIOR_SEPARABLE, TSL_POTENTIAL_POWER},
    {TSL_PRIOR_SEPARABLE, TSL_POTENTIAL_ENTROPY},
    {TSL_PRIOR_SEPARABLE, TSL_POTENTIAL_TRUNCATED},
    {TSL_PRIOR_SEPARABLE, TSL_POTENTIAL_RATIONAL},
    {TSL_PRIOR_MARKOV, TSL_POTENTIAL_QUADRATIC},
    {TSL_PRIOR_MARKOV, TSL_POTENTIAL_POWER},
    {TSL_PRIOR_MARKOV, TSL_POTENTIAL_ENTROPY},
    {TSL_PRIOR_MARKOV, TSL_POTENTIAL_TRUNCATED},
    {TSL_PRIOR_MARKOV, TSL_POTENTIAL_RATIONAL},
};

static TslSettings settings_of(const PriorCase *test, TslProblem problem)
{
    TslSettings settings = tsl_test_settings(problem);

    settings.prior = test->prior;
    settings.potential = test->potential;
    settings.order = 2;
    if (tsl_settings_refusal(&settings, problem.grid.kind))
        settings.estimator = TSL_ESTIMATOR_JMAP;
    return settings;
}

/* The two sources differ in the sign of every other coefficient, or filters could not be separated.
 */
static void make_laws(const TslSettings *settings, TslKind kind, TslSourceModel *laws)
{
    laws[0] = laws[1] = tsl_prior_typical(settings, kind);
    laws[1].filter[0][0] *= -1;
    laws[1].filter[1][0] *= -1;
    if (tsl_prior_parts(settings).law == TSL_LAW_POTENTIAL)
        laws[0].alpha = laws[1].alpha = fmin(laws[0].alpha, 0.7);
}

static void check_classes(const TslSourceModel *law, const TslSourceEstimate *found, int sign)
{
    const size_t last = law->n_classes - 1;
    /* Sources come standardised, so variances compare in units of the span of the means. */
    const double scale =
        (law->mean[last] - law->mean[0]) / (found->classes[last].mean - found->classes[0].mean);

    g_assert_cmpuint(found->n_classes, ==, law->n_classes);
    for (size_t k = 0; k <= last; k++) {
        const TslClass *class = &found->classes[sign > 0 ? k : last - k];
        g_assert_cmpfloat_with_epsilon(log(class->variance * fmax(found->isolation, 1) * scale *
                                           scale / (law->variance[k] * law->isolation)),
                                       0, 0.3);
    }
    g_assert_cmpfloat_with_epsilon(found->alpha, law->alpha, 0.1 + 0.08 * law->alpha);
    g_assert_cmpfloat_with_epsilon(found->smoothness, law->smoothness,
                                   0.4 * law->smoothness + 1e-9);
}

static void check_law(const TslPriorParts *prior, const TslSourceModel *law,
                      const TslSourceEstimate *found, TslKind kind)
{
    /* An image's edges are not free of each other, so theirs is not the potential's own law. */
    if (prior->domain == TSL_DOMAIN_DIFFERENCES && kind == TSL_KIND_IMAGE)
        return;
    g_assert_cmpuint(found->order, ==, law->order);
    for (size_t i = 0; i < 2 * law->order; i++)
        g_assert_cmpfloat_with_epsilon(found->filter[i % 2][i / 2], law->filter[i % 2][i / 2],
                                       0.06);
    g_assert_cmpfloat_with_epsilon(found->alpha, law->alpha, 0.25);
    g_assert_cmpfloat_with_epsilon(found->shape, law->shape, 0.3 * law->shape + 1e-9);
    if (prior->law == TSL_LAW_POTENTIAL)
        g_assert_cmpfloat_with_epsilon(log(found->gain / law->gain), 0, 0.35);
}

static void check_recovery(const PriorCase *test, TslGrid grid)
{
    const TslProblem problem = {grid, 2, 2, 3, 0, 60, 3};
    const TslSettings settings = settings_of(test, problem);
    const TslPriorParts prior = tsl_prior_parts(&settings);
    const bool is_gaussian =
        prior.law == TSL_LAW_POTENTIAL && prior.potential == TSL_POTENTIAL_QUADRATIC;
    TslSourceModel laws[2];

    make_laws(&settings, grid.kind, laws);
    g_autoptr(TslDataset) dataset = tsl_test_draw(problem, &prior, laws);
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);

    g_assert_cmpint(tsl_test_warns(result, "not identifiable"), ==, is_gaussian);
    g_assert_cmpint(result->sources[0].contours != NULL, ==, prior.follows_neighbours);
    g_assert_cmpint(result->sources[0].variances != NULL, ==, prior.law == TSL_LAW_POTENTIAL);
    for (size_t j = 0; j < 2; j++) {
        const TslSource *source = &result->sources[j];
        if (!is_gaussian)
            g_assert_cmpfloat(source->sdr, >, 20);
        if (prior.law == TSL_LAW_CLASSES)
            check_classes(&laws[source->truth_index], &result->estimate->sources[j],
                          source->truth_sign);
        else
            check_law(&prior, &laws[source->truth_index], &result->estimate->sources[j], grid.kind);
    }
}

static void test_signal(gconstpointer data)
{
    check_recovery(data, TSL_SIGNAL(30000));
}

static void test_image(gconstpointer data)
{
    check_recovery(data, TSL_IMAGE(150, 170));
}

static void check_pair(TslDataset *dataset, const TslSettings *settings)
{
    const char *refusal = tsl_settings_refusal(settings, dataset->grid.kind);
    g_autoptr(GError) error = NULL;

    if (refusal) {
        g_assert_null(tsl_solver_new(dataset, settings, NULL, &error));
        g_assert_error(error, TSL_ERROR, TSL_ERROR_SETTINGS);
        g_assert_cmpstr(error->message, ==, refusal);
        return;
    }
    g_autoptr(TslResult) result = tsl_test_solve(dataset, settings);
    const TslPriorParts prior = tsl_prior_parts(settings);
    const bool has_prior = prior.law != TSL_LAW_NONE;
    tsl_test_assert_finite(result);
    g_assert_cmpint(result->estimate->mixing_intervals != NULL, ==,
                    settings->estimator == TSL_ESTIMATOR_GIBBS ||
                        settings->estimator == TSL_ESTIMATOR_LAPLACE);
    if (has_prior && !tsl_test_warns(result, "not identifiable"))
        g_assert_cmpfloat(result->estimate->amari, <, 0.15);
}

/* Every estimator works with the prior, or is refused with a reason. */
static void test_estimators(gconstpointer data)
{
    const TslProblem problem = {TSL_SIGNAL(8000), 2, 2, 3, 0, 60, 5};
    TslSettings settings = settings_of(data, problem);
    const TslPriorParts prior = tsl_prior_parts(&settings);
    const bool has_density =
        prior.law != TSL_LAW_POTENTIAL || !tsl_potential_info(prior.potential)->is_bounded;
    TslSourceModel laws[2];

    make_laws(&settings, TSL_KIND_SIGNAL, laws);
    g_autoptr(TslDataset) dataset = tsl_test_draw(problem, &prior, laws);
    settings.max_iterations = 80;
    for (settings.estimator = 0; settings.estimator < TSL_N_ESTIMATORS; settings.estimator++) {
        if (settings.estimator == TSL_ESTIMATOR_JMAP ||
            (settings.estimator == TSL_ESTIMATOR_VB && has_density))
            g_assert_null(tsl_settings_refusal(&settings, TSL_KIND_SIGNAL));
        check_pair(dataset, &settings);
    }
}

/* Joint MAP stays near its start, so one draw would say little. */
static void check_textbook_in_noise(TslEstimator estimator)
{
    double errors[15], label_errors[G_N_ELEMENTS(errors)];

    for (unsigned i = 0; i < G_N_ELEMENTS(errors); i++) {
        const TslProblem noisy = {TSL_IMAGE(64, 64), 3, 2, 2, 1, 10, 7 + i};
        TslSettings settings = tsl_test_settings(noisy);
        g_autoptr(TslDataset) dataset = tsl_test_dataset(noisy);
        settings.is_textbook = true;
        settings.estimator = estimator;
        settings.max_iterations = 100;
        g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
        errors[i] = result->estimate->amari;
        label_errors[i] = result->sources[0].label_error;
    }
    g_assert_cmpfloat(gsl_stats_median(errors, 1, G_N_ELEMENTS(errors)), <,
                      estimator == TSL_ESTIMATOR_JMAP ? 0.04 : 0.01);
    g_assert_cmpfloat(gsl_stats_median(label_errors, 1, G_N_ELEMENTS(errors)), <, 0.05);
}

/* At low noise the textbook's steps are tiny; at high noise they get there. */
static void test_textbook(void)
{
    for (TslEstimator estimator = 0; estimator <= TSL_ESTIMATOR_GIBBS; estimator++)
        check_textbook_in_noise(estimator);

    const TslProblem clean = {TSL_IMAGE(64, 64), 3, 2, 3, 1.3, 50, 2};
    TslSettings settings = tsl_test_settings(clean);
    g_autoptr(TslDataset) dataset = tsl_test_dataset(clean);
    settings.max_iterations = 30;
    g_autoptr(TslResult) fast = tsl_test_solve(dataset, &settings);
    settings.is_textbook = true;
    g_autoptr(TslResult) slow = tsl_test_solve(dataset, &settings);
    g_assert_cmpint(slow->status, !=, TSL_STATUS_CONVERGED);
    g_assert_cmpfloat(slow->estimate->amari, >, 2 * fast->estimate->amari);
}

/* Under equations 16 to 19 a sample tells of its neighbours, so more of the noise goes. */
static void test_noisy_walks(void)
{
    const TslProblem problem = {TSL_SIGNAL(8000), 2, 2, 3, 0, 12, 4};
    TslSettings settings = settings_of(&(PriorCase){TSL_PRIOR_GAUSS_MARKOV, 0}, problem);
    const TslPriorParts prior = tsl_prior_parts(&settings);
    TslSourceModel laws[2];

    make_laws(&settings, TSL_KIND_SIGNAL, laws);
    g_autoptr(TslDataset) dataset = tsl_test_draw(problem, &prior, laws);
    g_autoptr(TslResult) walks = tsl_test_solve(dataset, &settings);
    settings.prior = TSL_PRIOR_CGM;
    g_autoptr(TslResult) regions = tsl_test_solve(dataset, &settings);

    g_assert_cmpint(walks->status, ==, TSL_STATUS_CONVERGED);
    g_assert_cmpfloat(walks->sources[0].sdr + walks->sources[1].sdr, >,
                      regions->sources[0].sdr + regions->sources[1].sdr + 2);
}

/* Slow waves, as in an EEG, have light tails given their neighbours. Alpha must still settle. */
static void test_slow_waves(void)
{
    const TslGrid grid = TSL_SIGNAL(20000);
    g_autoptr(gsl_rng) random = tsl_test_random(1);
    g_autoptr(TslPlanes) planes = tsl_planes_new(grid, 2);
    TslSettings settings = tsl_settings_default();

    settings.prior = TSL_PRIOR_STUDENT;
    settings.domain = TSL_DOMAIN_VALUES;
    const TslPriorParts prior = tsl_prior_parts(&settings);
    const TslLawStep step = {.prior = &prior, .learns = true, .learns_alpha = true};
    const TslSourceMoments moments = {planes, planes->values, NULL};
    for (int slowness = 2; slowness < 12; slowness++) {
        TslSourceModel source = {0};
        double before = 0;
        for (size_t site = 1; site < grid.width; site++)
            planes->values[site] = (1 - exp2f((float)-slowness)) * planes->values[site - 1] +
                                   (float)gsl_ran_gaussian(random, 1);
        for (int update = 0; update < 40; update++) {
            before = source.alpha;
            tsl_variance_law_update(&step, &moments, &source, tsl_plane(planes, 1));
        }
        g_assert_cmpfloat_with_epsilon(source.alpha, before, 0.01);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        GTestDataFunc run;
    } tests[] = {{"signal", test_signal}, {"image", test_image}, {"estimators", test_estimators}};

    g_test_init(&argc, &argv, NULL);
    for (const PriorCase *test = cases; test < cases + G_N_ELEMENTS(cases); test++) {
        for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
            const bool takes_potential = test->prior >= TSL_PRIOR_SEPARABLE;
            g_autofree char *path = g_strdup_printf(
                "/priors/%s%s%s/%s", tsl_setting_info(TSL_SETTING_PRIOR)->choices[test->prior].name,
                takes_potential ? "-" : "",
                takes_potential
                    ? tsl_setting_info(TSL_SETTING_POTENTIAL)->choices[test->potential].name
                    : "",
                tests[i].name);
            g_test_add_data_func(path, test, tests[i].run);
        }
    }
    g_test_add_func("/priors/textbook", test_textbook);
    g_test_add_func("/priors/slow-waves", test_slow_waves);
    g_test_add_func("/priors/noisy-walks", test_noisy_walks);
    return g_test_run();
}
