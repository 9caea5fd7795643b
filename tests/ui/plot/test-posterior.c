/* The landscape, the draws and the errors must be those of the engine's own model. */
#include <gsl/gsl_statistics_double.h>
#include <gsl/gsl_statistics_float.h>

#include "plot/bayes/tsl-model-text.h"
#include "plot/bayes/tsl-plot-model.h"
#include "plot/bayes/tsl-plot-posterior.h"
#include "plot/charts/tsl-plots.h"
#include "plot/scene/tsl-nodes.h"
#include "plot/scene/tsl-rows.h"
#include "priors/tsl-prior-sample.h"
#include "project/tsl-recipe-json.h"
#include "settings/tsl-given-mixing.h"
#include "solver/tsl-solver.h"

#define LEVELS                                                                           \
    "{'sources': ['levels', 'levels'], 'medium': 'signals', 'size': 600, 'noise': 0.2, " \
    "'seed': 5, 'mixing': [[0.8, 0.6], [-0.2, 0.9]]}"
#define TAILS                                                                                \
    "{'sources': ['laplace', 'laplace'], 'medium': 'signals', 'size': 2000, 'noise': 0.01, " \
    "'mixing': [[0.8, 0.6], [-0.2, 0.9], [50, -30]]}"

static const TslRect area = {0, 0, 700, 420};

static TslScene *run(const char *mixture, TslPrior prior, TslEstimator estimator)
{
    g_autofree char *json = g_strdelimit(g_strdup(mixture), "'", '"');
    TslRecipe recipe;

    g_assert_true(tsl_recipe_parse(&recipe, json, ".", NULL));

    g_autoptr(TslDataset) dataset = tsl_recipe_dataset(&recipe, NULL, NULL);
    TslSettings settings = tsl_recipe_settings(&recipe);
    settings.prior = prior;
    settings.estimator = estimator;
    tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, 3);

    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, &settings, NULL, NULL);
    g_autoptr(GPtrArray) history = tsl_estimates_new();
    for (; tsl_solver_status(solver) == TSL_STATUS_RUNNING; tsl_solver_iterate(solver))
        g_ptr_array_add(history, tsl_solver_estimate(solver));

    g_autoptr(TslSnapshot) snapshot = tsl_snapshot_new(
        TSL_RUN_FINISHED, tsl_solver_result(solver, TSL_DETAIL_UNCERTAINTY), history);
    return tsl_scene_new(snapshot);
}

static double distance(TslAngles angles, TslAngles centre)
{
    const TslAngles near = tsl_angles_near(angles, centre);

    return hypot(near.first - centre.first, near.second - centre.second);
}

static void assert_top_is_true(const char *mixture, TslPrior prior)
{
    g_autoptr(TslScene) scene = run(mixture, prior, TSL_ESTIMATOR_VB);
    g_autoptr(TslLandscape) landscape = tsl_scene_landscape(scene);
    const TslMode top = g_array_index(tsl_landscape_modes(landscape), TslMode, 0);

    g_assert_cmpfloat(top.height, ==, 0);
    g_assert_cmpfloat(
        distance(top.at, tsl_landscape_locate(landscape, tsl_scene_dataset(scene)->truth->mixing)),
        <, 4);
}

static void test_top(void)
{
    assert_top_is_true(LEVELS, TSL_PRIOR_IGM);
    assert_top_is_true(TAILS, TSL_PRIOR_IGM);
    assert_top_is_true(TAILS, TSL_PRIOR_STUDENT);
}

/* For Gaussians it is n ln |sin(first - second)|. */
static void test_ridge(void)
{
    g_autoptr(TslScene) scene = run(LEVELS, TSL_PRIOR_GAUSSIAN, TSL_ESTIMATOR_VB);
    g_autoptr(TslLandscape) landscape = tsl_scene_landscape(scene);

    g_assert_cmpuint(tsl_landscape_modes(landscape)->len, ==, 0);
    for (int angle = 0; angle < 180; angle += 14)
        g_assert_cmpfloat_with_epsilon(
            tsl_landscape_height_at(landscape, (TslAngles){angle, angle + 30}), 600 * log(0.5),
            1e-3);
}

static double spread_of_draws(const TslLandscape *landscape, TslEstimate *const *estimates,
                              size_t count, TslAngles centre)
{
    double sum = 0;
    double n_draws = 0;

    for (TslEstimate *const *at = estimates; at < estimates + count; at++) {
        for (size_t i = 0; i < (*at)->n_draws && (*at)->step.stage == TSL_STAGE_MAIN; i++) {
            sum += pow(distance(tsl_landscape_locate(landscape, (*at)->draws + 4 * i), centre), 2);
            n_draws++;
        }
    }
    g_assert_cmpfloat(n_draws, >=, 400);
    return sqrt(sum / n_draws);
}

/* The close-up, Laplace and Gibbs find the width of one peak in three different ways. */
static void test_widths_agree(void)
{
    const size_t n = TSL_CLOSE_UP_NODES;
    g_autoptr(TslScene) laplace = run(LEVELS, TSL_PRIOR_IGM, TSL_ESTIMATOR_LAPLACE);
    g_autoptr(TslScene) gibbs = run(LEVELS, TSL_PRIOR_IGM, TSL_ESTIMATOR_GIBBS);
    g_autoptr(TslLandscape) landscape = tsl_scene_landscape(laplace);
    const TslCloseUp near = tsl_landscape_close_up(landscape, tsl_scene_estimate(laplace));
    const GPtrArray *history = gibbs->snapshot->history;
    double mass = 0, squares = 0;

    g_assert_cmpfloat(near.heights[n * n / 2], ==, 0);
    for (size_t row = 0; row < n; row++) {
        for (size_t column = 0; column < n; column++) {
            const double middle = (double)(n - 1) / 2;
            const double weight = exp(near.heights[row * n + column]);

            mass += weight;
            squares +=
                weight *
                pow(hypot((double)row - middle, (double)column - middle) * near.reach / middle, 2);
        }
    }

    const double width = sqrt(squares / mass);
    g_assert_cmpfloat_with_epsilon(
        spread_of_draws(landscape, &tsl_scene_result(laplace)->estimate, 1, near.centre), width,
        0.2 * width);
    g_assert_cmpfloat_with_epsilon(
        spread_of_draws(landscape, (TslEstimate **)history->pdata, history->len, near.centre),
        width, 0.2 * width);
    g_assert_cmpfloat(tsl_plot_height(&tsl_plot_chains, laplace), ==, 0);
    g_assert_cmpfloat(tsl_plot_height(&tsl_plot_chains, gibbs), >, 0);
}

static void test_click(void)
{
    g_autoptr(TslScene) scene = run(TAILS, TSL_PRIOR_IGM, TSL_ESTIMATOR_VB);
    g_autoptr(TslLandscape) landscape = tsl_scene_landscape(scene);
    const TslRect frame = tsl_posterior_frame(area);
    TslSettings settings = tsl_settings_default();
    size_t n_rows = 0, n_columns = 0;

    g_assert_false(tsl_posterior_start_at(scene, area, (TslPoint){1, 1}, &settings));
    g_assert_false(tsl_posterior_start_at(scene, area, tsl_rect_centre(frame), &settings));
    g_assert_true(tsl_posterior_start_at(
        scene, area, (TslPoint){frame.x + frame.width / 6, frame.y + frame.height / 3}, &settings));

    g_autofree double *mixing = tsl_given_mixing_parse(settings.given_mixing, &n_rows, &n_columns);
    g_assert_cmpuint(n_rows, ==, 3);
    g_assert_cmpfloat_with_epsilon(tsl_landscape_locate(landscape, mixing).first, 30, 1e-3);
    g_assert_cmpfloat_with_epsilon(tsl_landscape_locate(landscape, mixing).second, 120, 1e-3);
}

static void test_errors_match_the_score(void)
{
    g_autoptr(TslScene) scene = run(LEVELS, TSL_PRIOR_IGM, TSL_ESTIMATOR_VB);

    for (size_t source = 0; source < 2; source++) {
        const TslPlane plane = tsl_row(TSL_ROW_ERRORS)->plane(scene, source);

        g_assert_cmpfloat_with_epsilon(-10 * log10(gsl_stats_float_variance(plane.values, 1, 600)),
                                       tsl_scene_result(scene)->sources[source].sdr, 0.5);
    }
}

static void test_model(void)
{
    g_autoptr(TslScene) classes = run(LEVELS, TSL_PRIOR_CGM, TSL_ESTIMATOR_VB);
    g_autoptr(TslScene) plain = run(LEVELS, TSL_PRIOR_GAUSSIAN, TSL_ESTIMATOR_VB);
    g_auto(TslBayesRule) rule = tsl_bayes_rule(classes);
    const TslPoint hidden = tsl_model_place(area, TSL_NODE_HIDDEN);

    g_assert_cmpstr(rule.posterior, ==, "p(f, z, A, R, b, θ | g)");
    g_assert_true(tsl_node_text(classes, TSL_NODE_HIDDEN).is_tied);
    g_assert_cmpint(tsl_model_node_at(classes, area, hidden), ==, TSL_NODE_HIDDEN);
    g_assert_cmpint(tsl_model_node_at(plain, area, hidden), ==, TSL_NODE_NONE);

    g_assert_false(tsl_row_is_lit(classes, TSL_ROW_LABELS));
    classes->snapshot->part = TSL_PART_HIDDEN;
    g_assert_true(tsl_row_is_lit(classes, TSL_ROW_LABELS));
    classes->view.node = TSL_NODE_MIXING;
    g_assert_false(tsl_row_is_lit(classes, TSL_ROW_LABELS));
    g_assert_true(tsl_plot_is_lit(classes, tsl_plot_matrix.name));
}

/* Over the root of its hidden variance, a value of the Priors page is a standard Gaussian. */
static void test_hidden_variances(void)
{
    TslSettings settings = tsl_settings_default();

    settings.prior = TSL_PRIOR_ENERGY;
    tsl_settings_set(&settings, TSL_SETTING_ALPHA, TSL_ALL_SOURCES, 0);

    const TslLawSetup setup = tsl_law_setup_from(&settings);
    g_autoptr(TslPriorSample) sample = tsl_prior_sample_draw(&setup, NULL);
    const size_t count = tsl_grid_sites(sample->image->grid);
    g_autofree double *scaled = g_new(double, count);

    for (size_t site = 0; site < count; site++)
        scaled[site] =
            (double)(sample->image->values[site] / sqrtf(sample->image->variances[site]));
    g_assert_cmpfloat_with_epsilon(gsl_stats_variance(scaled, 1, count), 1, 0.05);
    g_assert_cmpfloat_with_epsilon(gsl_stats_kurtosis(scaled, 1, count), 0, 0.2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/posterior/top", test_top);
    g_test_add_func("/posterior/ridge", test_ridge);
    g_test_add_func("/posterior/widths-agree", test_widths_agree);
    g_test_add_func("/posterior/click", test_click);
    g_test_add_func("/posterior/errors", test_errors_match_the_score);
    g_test_add_func("/posterior/model", test_model);
    g_test_add_func("/posterior/hidden-variances", test_hidden_variances);
    return g_test_run();
}
