/* A label's explanation agrees with the posterior that the estimator reached. */
#include <math.h>

#include "methods/tsl-explanation.h"
#include "tsl-problems.h"

typedef struct {
    double mean_gap;    /* between the explained and the estimated probability of class 0 */
    double share_other; /* of the sites whose label is not the most probable in the explanation */
    double share_outvoted; /* and of those where the data alone favour another */
} Agreement;

static size_t find_best(const double *shares, size_t count)
{
    size_t best = 0;

    for (size_t k = 1; k < count; k++)
        best = shares[k] > shares[best] ? k : best;
    return best;
}

static Agreement compare(TslProblem problem, TslPrior prior, TslEstimator estimator)
{
    TslSettings settings = tsl_test_settings(problem);
    const size_t n_sites = tsl_grid_sites(problem.grid);
    const double unit = 1 / (double)n_sites;
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    Agreement agreement = {0};

    settings.prior = prior;
    settings.estimator = estimator;
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    const TslSource *source = &result->sources[1];
    for (size_t site = 0; site < n_sites; site++) {
        const TslExplanation why = tsl_explain_label(result, 1, site);

        agreement.mean_gap += unit * fabs(why.posterior[0] - source->probabilities[site] / 255.0);
        agreement.share_other +=
            unit * (find_best(why.posterior, why.n_classes) != source->labels[site]);
        agreement.share_outvoted +=
            unit * (find_best(why.data, why.n_classes) != source->labels[site]);
    }

    return agreement;
}

static const TslProblem image = {{TSL_KIND_IMAGE, 64, 64}, 3, 2, 3, 1.1, 5, 2};

static void test_image(void)
{
    const Agreement agreement = compare(image, TSL_PRIOR_CGM, TSL_ESTIMATOR_VB);

    g_assert_cmpfloat(agreement.mean_gap, <, 0.003);
    g_assert_cmpfloat(agreement.share_other, <, 0.005);
    g_assert_cmpfloat(agreement.share_outvoted, >, 0.03);
}

static void test_independent(void)
{
    g_assert_cmpfloat(compare(image, TSL_PRIOR_IGM, TSL_ESTIMATOR_VB).mean_gap, <, 0.002);
}

static void test_best_labels(void)
{
    g_assert_cmpfloat(compare(image, TSL_PRIOR_CGM, TSL_ESTIMATOR_JMAP).share_other, <, 0.005);
}

static void test_signal(void)
{
    const Agreement agreement =
        compare((TslProblem){TSL_SIGNAL(4000), 2, 2, 2, 3, 5, 2}, TSL_PRIOR_CGM, TSL_ESTIMATOR_VB);

    g_assert_cmpfloat(agreement.mean_gap, <, 0.01);
    g_assert_cmpfloat(agreement.share_other, <, 0.01);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/explanation/image", test_image);
    g_test_add_func("/explanation/independent", test_independent);
    g_test_add_func("/explanation/best-labels", test_best_labels);
    g_test_add_func("/explanation/signal", test_signal);
    return g_test_run();
}
