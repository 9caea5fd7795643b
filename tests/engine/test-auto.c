/* What Teasel chooses when nothing is named. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "priors/tsl-prior-draw.h"
#include "tsl-problems.h"

#define N_DRAWS ((size_t)40)

static TslResult *start_unaided(TslDataset *dataset)
{
    TslSettings settings = tsl_settings_default();

    settings.max_iterations = 1;
    return tsl_test_solve(dataset, &settings);
}

static void test_counts(void)
{
    size_t n_right_sources = 0;
    size_t n_right_classes = 0;

    for (size_t draw = 0; draw < N_DRAWS; draw++) {
        const bool is_image = draw % 2;
        const size_t n = 2 + draw / 2 % 3;
        const TslProblem problem = {is_image ? TSL_IMAGE(100, 100) : TSL_SIGNAL(10000),
                                    n + 1 + draw % 5 * 2,
                                    n,
                                    2 + draw / 6 % 3,
                                    is_image ? 1.3 : 4,
                                    20,
                                    (unsigned)draw};
        g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
        g_autoptr(TslResult) result = start_unaided(dataset);
        bool has_right_classes = true;
        for (size_t j = 0; j < result->estimate->n_sources; j++)
            has_right_classes &= result->estimate->sources[j].n_classes == problem.n_classes;
        n_right_sources += result->estimate->n_sources == n;
        n_right_classes += has_right_classes;
    }
    g_test_message("N right in %zu, and every K in %zu, of %zu", n_right_sources, n_right_classes,
                   N_DRAWS);
    g_assert_cmpuint(10 * n_right_sources, >=, 9 * N_DRAWS);
    g_assert_cmpuint(10 * n_right_classes, >=, 9 * N_DRAWS);
}

static void check_choice(TslGrid grid, TslPrior drawn, TslPrior expected, TslDomain domain)
{
    TslSettings settings = tsl_settings_default();
    size_t n_priors = 0;

    settings.prior = drawn;
    const TslPriorParts prior = tsl_prior_parts(&settings);
    TslSourceModel laws[] = {tsl_prior_typical(&settings, grid.kind),
                             tsl_prior_typical(&settings, grid.kind)};
    laws[1].filter[0][0] *= -1;
    if (drawn == TSL_PRIOR_MARKOV)
        laws[0].shape = laws[1].shape = 1;
    g_autoptr(TslDataset) dataset =
        tsl_test_draw((TslProblem){grid, 2, 2, 0, 0, 50, 1}, &prior, laws);
    g_autoptr(TslResult) result = start_unaided(dataset);

    g_assert_cmpint(result->settings.prior, ==, expected);
    g_assert_cmpint(tsl_prior_parts(&result->settings).domain, ==, domain);
    for (size_t i = 0; i < result->trials->len; i++) {
        const TslTrial *trial = &g_array_index(result->trials, TslTrial, i);
        n_priors += trial->setting == TSL_SETTING_PRIOR;
        if (trial->setting == TSL_SETTING_PRIOR && trial->is_chosen)
            g_assert_cmpfloat(trial->value, ==, expected);
    }
    g_assert_cmpuint(n_priors, >=, 2);
}

static void test_priors(void)
{
    for (int is_image = 0; is_image < 2; is_image++) {
        const TslGrid grid = is_image ? TSL_IMAGE(120, 120) : TSL_SIGNAL(14000);
        check_choice(grid, TSL_PRIOR_IGM, TSL_PRIOR_IGM, TSL_DOMAIN_VALUES);
        check_choice(grid, TSL_PRIOR_CGM, TSL_PRIOR_CGM, TSL_DOMAIN_VALUES);
        check_choice(grid, TSL_PRIOR_AR, TSL_PRIOR_AR, TSL_DOMAIN_FREQUENCY);
        check_choice(grid, TSL_PRIOR_STUDENT, TSL_PRIOR_STUDENT, TSL_DOMAIN_VALUES);
    }
    check_choice(TSL_SIGNAL(14000), TSL_PRIOR_MARKOV, TSL_PRIOR_CGM, TSL_DOMAIN_DIFFERENCES);
}

/* Their edges pin A down as well, but give no label maps. */
static void test_clear_regions(void)
{
    for (unsigned seed = 0; seed < 4; seed++) {
        g_autoptr(TslDataset) dataset =
            tsl_test_dataset((TslProblem){TSL_IMAGE(100, 100), 4, 4, 3, 1.1, 35, seed});
        g_autoptr(TslResult) result = start_unaided(dataset);

        g_assert_cmpint(result->settings.prior, ==, TSL_PRIOR_CGM);
        g_assert_cmpint(result->settings.domain, ==, TSL_DOMAIN_VALUES);
    }
}

/* All their edges lie on one grid, so only the values tell these sources apart. */
static void test_mosaics(void)
{
    const size_t side = 128;

    for (unsigned seed = 0; seed < 6; seed++) {
        const size_t n = 2 + seed % 3;
        const size_t cell = seed % 2 ? 4 : 8;
        g_autoptr(gsl_rng) random = tsl_test_random(seed);
        float *sources = g_new(float, n *side *side);

        for (size_t i = 0; i < n * side * side; i++) {
            const size_t corner = i - i / side % cell * side - i % cell;

            sources[i] = i == corner ? sqrtf(1.5F) * ((float)gsl_rng_uniform_int(random, 3) - 1)
                                     : sources[corner];
        }

        g_autoptr(TslDataset) dataset = tsl_test_mix(
            (TslProblem){TSL_IMAGE(side, side), n + 1, n, .snr = 25, .seed = seed}, sources, NULL);
        const TslSettings settings = tsl_settings_default();
        g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
        g_assert_cmpfloat(result->estimate->amari, <, 0.02);
    }
}

static void test_white_gaussians(void)
{
    TslSettings settings = tsl_settings_default();

    settings.prior = TSL_PRIOR_GAUSSIAN;
    const TslPriorParts prior = tsl_prior_parts(&settings);
    const TslSourceModel law = tsl_prior_typical(&settings, TSL_KIND_SIGNAL);
    g_autoptr(TslDataset) dataset = tsl_test_draw((TslProblem){TSL_SIGNAL(8000), 3, 3, 0, 0, 30, 1},
                                                  &prior, (TslSourceModel[]){law, law, law});
    g_autoptr(TslResult) result = start_unaided(dataset);

    g_assert_true(tsl_test_warns(result, "not identifiable"));
}

static void test_empty_class(void)
{
    const TslProblem problem = {TSL_IMAGE(40, 40), 1, 1, 2, 1, 200, 1};
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    TslSettings settings = tsl_test_settings(problem);

    for (size_t site = 0; site < tsl_grid_sites(problem.grid); site++)
        dataset->data[0]->values[site] = dataset->truth->labels[site];
    tsl_dataset_seal(dataset);
    settings.n_classes[0] = 3;
    settings.estimator = TSL_ESTIMATOR_JMAP;
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    g_assert_true(tsl_test_notes(result, "is empty"));
}

static void test_one_source_left_open(void)
{
    const TslProblem problem = {TSL_IMAGE(100, 100), 3, 2, 2, 1.3, 20, 1};
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    TslSettings settings = tsl_test_settings(problem);

    settings.n_classes[0] = 4;
    settings.n_classes[1] = TSL_AUTO;
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    const int *found = result->settings.n_classes;
    g_assert_cmpint(MAX(found[0], found[1]), ==, 4);
    g_assert_cmpint(MIN(found[0], found[1]), ==, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/auto/counts", test_counts);
    g_test_add_func("/auto/priors", test_priors);
    g_test_add_func("/auto/clear-regions", test_clear_regions);
    g_test_add_func("/auto/mosaics", test_mosaics);
    g_test_add_func("/auto/white-gaussians", test_white_gaussians);
    g_test_add_func("/auto/empty-class", test_empty_class);
    g_test_add_func("/auto/one-source-left-open", test_one_source_left_open);
    return g_test_run();
}
