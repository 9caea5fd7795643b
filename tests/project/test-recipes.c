#include <glib/gstdio.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>

#include "formats/tsl-write.h"
#include "project/tsl-project.h"
#include "project/tsl-recipe-json.h"
#include "solver/tsl-solver.h"
#include "tsl-scratch.h"

/* In these tests ' stands for ". */
static bool try_parse(TslRecipe *recipe, const char *text, GError **error)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');

    return tsl_recipe_parse(recipe, json, ".", error);
}

static TslRecipe parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    TslRecipe recipe;

    try_parse(&recipe, text, &error);
    g_assert_no_error(error);
    return recipe;
}

static TslDataset *make(const TslRecipe *recipe)
{
    g_autoptr(GError) error = NULL;
    TslDataset *dataset = tsl_recipe_dataset(recipe, NULL, &error);

    g_assert_no_error(error);
    return dataset;
}

static TslResult *solve(const TslRecipe *recipe, TslPrior prior)
{
    TslSettings settings = tsl_recipe_settings(recipe);
    g_autoptr(TslDataset) dataset = make(recipe);

    settings.prior = prior;
    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, &settings, NULL, NULL);
    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING)
        tsl_solver_iterate(solver);
    return tsl_solver_result(solver, TSL_DETAIL_NONE);
}

static const float *source_of(const TslDataset *dataset, size_t source)
{
    return dataset->truth->sources + source * tsl_grid_sites(dataset->grid);
}

static void assert_same_values(const float *values, const float *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_assert_cmpfloat(values[i], ==, expected[i]);
}

static TslRecipe of_files(const char *first, const char *second)
{
    TslRecipe recipe = tsl_recipe_default(TSL_MEDIUM_PICTURES);

    recipe.sources[0] = (TslIngredient){.path = g_intern_string(first)};
    recipe.sources[1] = (TslIngredient){.path = g_intern_string(second)};
    return recipe;
}

static void test_follows_the_model(void)
{
    const TslRecipe recipe =
        parse("{'sources': ['star', 'laplace', 'regions'], 'size': 90, 'noise': 0.25,"
              " 'mixing': [[1, 0.5, -2], [0, 3, 0.1]]}");
    g_autoptr(TslDataset) dataset = make(&recipe);
    const size_t n_sites = tsl_grid_sites(dataset->grid);

    g_assert_cmpuint(n_sites, ==, 8100);
    g_assert_cmpuint(dataset->n_data, ==, 2);
    g_assert_cmpfloat(dataset->truth->mixing[4], ==, 3);
    g_assert_null(dataset->truth->labels);
    for (size_t row = 0; row < 2; row++) {
        double squares = 0;

        for (size_t site = 0; site < n_sites; site++) {
            double rest = (double)dataset->data[row]->values[site];
            for (size_t source = 0; source < 3; source++)
                rest -= recipe.mixing[row][source] * (double)source_of(dataset, source)[site];
            squares += rest * rest;
        }
        g_assert_cmpfloat_with_epsilon(sqrt(squares / (double)n_sites), 0.25, 0.01);
    }
}

static void test_built_ins_are_standard(void)
{
    for (size_t i = 0; i < tsl_built_in_count() * TSL_N_MEDIA; i++) {
        TslRecipe recipe = tsl_recipe_default((TslMedium)(i % TSL_N_MEDIA));

        recipe.sources[0].built_in = tsl_built_in_at(i / TSL_N_MEDIA);
        tsl_recipe_resize(&recipe, 1, 1);
        g_autoptr(TslDataset) dataset = make(&recipe);
        const size_t n_sites = tsl_grid_sites(dataset->grid);
        g_assert_cmpfloat_with_epsilon(gsl_stats_float_mean(source_of(dataset, 0), 1, n_sites), 0,
                                       1e-4);
        g_assert_cmpfloat_with_epsilon(gsl_stats_float_sd(source_of(dataset, 0), 1, n_sites), 1,
                                       1e-3);

        recipe.size = 1;
        g_autoptr(TslDataset) tiny = make(&recipe);
        g_assert_cmpuint(tiny->data[0]->n_missing, ==, 0);
    }
}

static void test_noises_have_their_laws(void)
{
    const TslRecipe recipe =
        parse("{'sources': ['gaussian', 'uniform', 'laplace', 'smooth', 'gaussian']}");
    g_autoptr(TslDataset) dataset = make(&recipe);
    const size_t n = tsl_grid_sites(dataset->grid);

    g_assert_cmpfloat_with_epsilon(gsl_stats_float_kurtosis(source_of(dataset, 0), 1, n), 0, 0.1);
    g_assert_cmpfloat_with_epsilon(gsl_stats_float_kurtosis(source_of(dataset, 1), 1, n), -1.2,
                                   0.1);
    g_assert_cmpfloat_with_epsilon(gsl_stats_float_kurtosis(source_of(dataset, 2), 1, n), 3, 0.5);
    g_assert_cmpfloat_with_epsilon(
        gsl_stats_float_lag1_autocorrelation(source_of(dataset, 3), 1, n), 0.9, 0.03);
    g_assert_cmpfloat_with_epsilon(
        gsl_stats_float_correlation(source_of(dataset, 0), 1, source_of(dataset, 4), 1, n), 0,
        0.02);
}

static double mean_label_error(const TslRecipe *recipe, TslPrior prior)
{
    g_autoptr(TslResult) result = solve(recipe, prior);
    const double error = (result->sources[0].label_error + result->sources[1].label_error) / 2;

    g_test_message("%s, shuffled %d: %.4f of labels wrong", prior == TSL_PRIOR_IGM ? "IGM" : "CGM",
                   recipe->is_shuffled, error);
    return error;
}

static void test_shuffling_costs_only_cgm(void)
{
    const TslRecipe whole = parse("{'sources': ['star', 'rings'], 'size': 128, 'noise': 0.25}");
    TslRecipe shuffled = whole;

    shuffled.is_shuffled = true;
    const double igm = mean_label_error(&whole, TSL_PRIOR_IGM);
    g_assert_cmpfloat(igm, >, 0.05);
    g_assert_cmpfloat(mean_label_error(&whole, TSL_PRIOR_CGM), <, igm / 5);
    g_assert_cmpfloat_with_epsilon(mean_label_error(&shuffled, TSL_PRIOR_IGM), igm, igm / 20);
    g_assert_cmpfloat_with_epsilon(mean_label_error(&shuffled, TSL_PRIOR_CGM), igm, igm / 20);
}

static void test_usual_matrices_can_be_unmixed(void)
{
    for (size_t n = 2; n <= 5; n++) {
        TslRecipe recipe = parse("{'sources': ['uniform', 'uniform', 'uniform', 'uniform', "
                                 "'uniform'], 'size': 64, 'noise': 0.02}");

        tsl_recipe_resize(&recipe, n + n % 2, n);
        g_autoptr(TslResult) result = solve(&recipe, TSL_PRIOR_IGM);
        g_assert_cmpfloat(result->estimate->amari, <, 0.03);
    }
}

/* A bright disc in the middle, half as wide as the shorter side. */
static const char *write_disc(const char *name, size_t width, size_t height)
{
    g_autofree float *values = g_new(float, (width * height));

    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            values[y * width + x] =
                hypot((double)x + 0.5 - (double)width / 2, (double)y + 0.5 - (double)height / 2) <
                (double)MIN(width, height) / 4;
    g_assert_true(tsl_write_png_values(
        tsl_scratch_path(name), (TslGrid){TSL_KIND_IMAGE, height, width}, values, NULL, NULL));
    return tsl_scratch_path(name);
}

static void test_pictures_of_any_sizes(void)
{
    TslRecipe recipe = of_files(write_disc("wide.png", 300, 120), write_disc("tall.png", 120, 200));
    g_autoptr(TslDataset) cropped = make(&recipe);

    g_assert_cmpuint(cropped->grid.width, ==, 120);
    g_assert_cmpuint(cropped->grid.height, ==, 120);
    assert_same_values(source_of(cropped, 0), source_of(cropped, 1), 14400);

    recipe = of_files(tsl_scratch_path("wide.png"), write_disc("small.png", 50, 50));
    recipe.size = 1000;
    g_autoptr(TslDataset) shrunk = make(&recipe);
    g_assert_cmpuint(tsl_grid_sites(shrunk->grid), ==, 2500);
    g_assert_cmpfloat(
        gsl_stats_float_correlation(source_of(shrunk, 0), 1, source_of(shrunk, 1), 1, 2500), >,
        0.98);
}

static const char *write_tones(const char *name, double rate, double seconds, double overtone)
{
    const size_t length = (size_t)(rate * seconds);
    g_autofree float *values = g_new(float, length);

    for (size_t i = 0; i < length; i++)
        values[i] = (float)(sin(2 * G_PI * 440 * (double)i / rate) +
                            sin(2 * G_PI * overtone * (double)i / rate));
    g_assert_true(tsl_write_wav(tsl_scratch_path(name), values, length, rate, NULL, NULL));
    return tsl_scratch_path(name);
}

static void test_sounds_keep_their_pitch_without_aliases(void)
{
    const TslRecipe recipe =
        of_files(write_tones("fine.wav", 44100, 0.5, 7000), write_tones("coarse.wav", 8000, 2, 0));
    g_autoptr(TslDataset) dataset = make(&recipe);

    g_assert_true(dataset->is_sound);
    g_assert_cmpfloat(dataset->rate, ==, 8000);
    g_assert_cmpuint(dataset->grid.width, ==, 4000);
    g_assert_cmpfloat(
        gsl_stats_float_correlation(source_of(dataset, 0), 1, source_of(dataset, 1), 1, 4000), >,
        0.999);
}

static void assert_not_made(TslRecipe recipe, const char *part)
{
    g_autoptr(GError) error = NULL;

    g_assert_null(tsl_recipe_dataset(&recipe, NULL, &error));
    tsl_assert_contains(error->message, part);
}

static void test_sources_that_cannot_serve(void)
{
    const char *disc = write_disc("disc.png", 20, 20);

    assert_not_made(parse("{'sources': ['star', 'flute']}"), "“Flute” does not go with");
    assert_not_made(parse("{'sources': ['star'], 'size': 1000000}"), "limit");
    assert_not_made(of_files(disc, write_tones("tone.wav", 8000, 1, 0)), "“tone.wav” does not");
    assert_not_made(of_files(disc, tsl_scratch_path("gone.png")), "gone.png");
    assert_not_made(of_files(write_disc("flat.png", 2, 2), disc), "same value everywhere");
}

static void test_wrong_text_is_refused(void)
{
    static const char *const cases[][2] = {
        {"", "not a recipe"},
        {"[1]", "missing or wrong"},
        {"{'sources': []}", "“sources”"},
        {"{'sources': [3]}", "“sources”"},
        {"{'sources': ['teapot']}", "star, rings"},
        {"{'sources': ['star'], 'nois': 1}", "“nois”"},
        {"{'sources': ['star'], 'noise': -1}", "“noise”"},
        {"{'sources': ['star'], 'mixing': [[1, 2]]}", "“mixing”"},
        {"{'sources': ['star'], 'mixing': [[null]]}", "“mixing”"},
        {"{'sources': ['star'], 'mixing': [[1]], 'channels': 2}", "“mixing”"},
        {"{'sources': ['star'], 'channels': 17}", "“channels”"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        TslRecipe recipe = {.seed = 5};

        g_assert_false(try_parse(&recipe, cases[i][0], &error));
        tsl_assert_contains(error->message, cases[i][1]);
        g_assert_cmpuint(recipe.seed, ==, 5);
    }
}

static void test_project_keeps_its_recipe(void)
{
    TslRecipe recipe = parse("{'sources': ['rings', 'star'], 'channels': 3, 'noise': 0.05, "
                             "'seed': 9, 'shuffled': true, 'size': 40}");
    g_autoptr(GError) error = NULL;

    recipe.sources[1] = (TslIngredient){.path = g_intern_string(write_disc("disc.png", 60, 60))};
    g_autoptr(TslProject) project = tsl_project_new_for_recipe(&recipe);
    project->result = solve(&recipe, TSL_PRIOR_IGM);
    g_assert_false(tsl_project_save(project, tsl_scratch_path("disc.png"), NULL, NULL));
    g_assert_true(tsl_project_save(project, tsl_scratch_path("work.teasel"), NULL, NULL));
    g_assert_cmpint(g_rename(tsl_scratch_path("disc.png"), tsl_scratch_path("moved.png")), ==, 0);

    g_autoptr(TslProject) loaded = tsl_project_load(tsl_scratch_path("work.teasel"), NULL, NULL);
    g_assert_null(tsl_project_read_inputs(loaded, NULL, &error));
    g_assert_error(error, TSL_PROJECT_ERROR, TSL_PROJECT_ERROR_MISSING);
    g_assert_true(tsl_project_relocate(loaded, tsl_scratch_path("moved.png"), NULL, NULL));

    g_autoptr(TslDataset) dataset = tsl_project_read_inputs(loaded, NULL, NULL);
    g_assert_true(tsl_project_restore(loaded, dataset, NULL, NULL));
    assert_same_values(dataset->data[2]->values, project->result->dataset->data[2]->values, 1600);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/recipes/model", test_follows_the_model);
    g_test_add_func("/recipes/built-ins", test_built_ins_are_standard);
    g_test_add_func("/recipes/noises", test_noises_have_their_laws);
    g_test_add_func("/recipes/shuffling", test_shuffling_costs_only_cgm);
    g_test_add_func("/recipes/usual-matrices", test_usual_matrices_can_be_unmixed);
    g_test_add_func("/recipes/pictures", test_pictures_of_any_sizes);
    g_test_add_func("/recipes/sounds", test_sounds_keep_their_pitch_without_aliases);
    g_test_add_func("/recipes/bad-sources", test_sources_that_cannot_serve);
    g_test_add_func("/recipes/bad-text", test_wrong_text_is_refused);
    g_test_add_func("/recipes/project", test_project_keeps_its_recipe);
    return g_test_run();
}
