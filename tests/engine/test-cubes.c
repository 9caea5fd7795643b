/* Unmixing, stains, segments and strokes. */
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "examples/tsl-materials.h"
#include "rebuild/tsl-amounts.h"
#include "rebuild/tsl-classes.h"
#include "rebuild/tsl-ink.h"
#include "scores/tsl-scores.h"
#include "settings/tsl-painting.h"
#include "settings/tsl-presets.h"
#include "tsl-problems.h"

#define SIDE ((size_t)48)
#define N_SITES (SIDE * SIDE)

static const TslMaterials mixed = {24, 3, .purity = 4, .shading = 0.2, .noise = 0.02};

static TslDataset *draw_cube(TslMaterials materials, unsigned seed)
{
    g_autoptr(gsl_rng) random = tsl_test_random(seed);
    TslDataset *dataset = tsl_dataset_new("cube", TSL_IMAGE(SIDE, SIDE));

    g_assert_true(tsl_draw_materials(&materials, random, dataset, NULL));
    return dataset;
}

/* From words such as "classes=3 alpha=0", or NULL. */
static void change(TslSettings *settings, const char *words)
{
    g_auto(GStrv) parts = g_strsplit_set(words ? words : "", " =", -1);

    for (GStrv pair = parts; *pair; pair += 2) {
        TslSettingId id = 0;

        while (!g_str_equal(pair[0], tsl_setting_info(id)->name))
            id++;
        g_assert_true(tsl_settings_parse(settings, id, pair[1], NULL));
    }
}

static double mean_sdr(const TslResult *result)
{
    double sum = 0;

    for (size_t j = 0; j < result->estimate->n_sources; j++)
        sum += result->sources[j].sdr;
    return sum / (double)result->estimate->n_sources;
}

static TslSettings settings_of(TslPreset preset, const char *words)
{
    TslSettings settings = tsl_settings_default();

    tsl_preset_apply(preset, &settings);
    change(&settings, words);
    return settings;
}

static TslResult *solve(TslDataset *dataset, TslPreset preset, const char *words)
{
    const TslSettings settings = settings_of(preset, words);

    return tsl_test_solve(dataset, &settings);
}

static void assert_unmixed(const TslResult *result, double most_angle)
{
    const TslEstimate *estimate = result->estimate;

    g_assert_cmpstr(result->plan->method->name, ==, "dirichlet-unmixing");
    g_assert_cmpstr(result->warnings[0], ==, NULL);
    g_assert_cmpuint(estimate->n_sources, ==, result->dataset->truth->n_sources);
    g_assert_cmpfloat(estimate->angle, <, most_angle);
    for (size_t j = 0; j < estimate->n_sources; j++)
        g_assert_cmpfloat(gsl_stats_float_min(result->sources[j].values, 1, N_SITES), >=, 0);
}

static void test_no_pure_site(void)
{
    g_autoptr(TslDataset) cube = draw_cube((TslMaterials){30, 5, 3, 0.2, .noise = 0.01}, 1);
    g_autoptr(TslResult) result = solve(cube, TSL_PRESET_NONE, NULL);
    const TslEstimate *start = result->plan->start;

    g_assert_cmpfloat(tsl_column_angle(30, 5, cube->truth->mixing, start->mixing), >, 4);
    assert_unmixed(result, 0.7);
}

static void test_estimators_and_priors(void)
{
    static const char *const requests[] = {"estimator=jmap", "estimator=gibbs", "estimator=laplace",
                                           "classes=3",      "prior=igm",       "prior=cgm"};
    g_autoptr(TslDataset) cube = draw_cube(mixed, 2);

    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
        g_autoptr(TslResult) result = solve(cube, TSL_PRESET_NONE, requests[i]);

        g_test_message("%s: %.2f degrees", requests[i], result->estimate->angle);
        assert_unmixed(result, 1);
    }

    g_autoptr(TslResult) signed_result = solve(cube, TSL_PRESET_NONE, "prior=student iterations=2");
    g_assert_true(tsl_test_warns(signed_result, "no non-negative form"));
}

static void test_field_matters(void)
{
    g_autoptr(TslDataset) cube = draw_cube((TslMaterials){24, 3, 12, 0.2, .noise = 0.15}, 3);
    g_autoptr(TslResult) tied = solve(cube, TSL_PRESET_SPECTRA, "sources=3");
    g_autoptr(TslResult) loose = solve(cube, TSL_PRESET_SPECTRA, "sources=3 alpha=0");
    g_autoptr(TslResult) plain = solve(cube, TSL_PRESET_SPECTRA, "sources=3 shared-labels=off");

    g_assert_cmpfloat(tied->sources[0].label_error, <, loose->sources[0].label_error / 2);
    g_assert_cmpfloat(mean_sdr(tied), >, mean_sdr(loose) + 0.2);
    g_assert_cmpfloat(mean_sdr(tied), >, mean_sdr(plain) + 0.5);
}

static void test_kinds_of_noise(void)
{
    g_autoptr(TslDataset) counted = draw_cube((TslMaterials){24, 3, 4, 0.5, .photons = 1000}, 4);
    g_autoptr(TslDataset) clean = draw_cube((TslMaterials){24, 4, .purity = 4}, 5);
    g_autoptr(TslDataset) uneven = draw_cube(mixed, 6);
    g_autoptr(gsl_rng) random = tsl_test_random(6);

    for (size_t site = 0; site < N_SITES; site++)
        uneven->data[5]->values[site] += (float)gsl_ran_gaussian_ziggurat(random, 0.2);
    tsl_dataset_seal(uneven);

    g_autoptr(TslResult) of_counts = solve(counted, TSL_PRESET_NONE, NULL);
    g_autoptr(TslResult) of_clean = solve(clean, TSL_PRESET_NONE, NULL);
    g_autoptr(TslResult) of_uneven = solve(uneven, TSL_PRESET_NONE, NULL);

    assert_unmixed(of_counts, 1);
    assert_unmixed(of_clean, 1);
    assert_unmixed(of_uneven, 1);
    g_assert_cmpfloat(of_counts->estimate->photon_share, >, 0.8);
    g_assert_cmpfloat(of_uneven->estimate->photon_share, <, 0.1);
    g_assert_cmpfloat_with_epsilon(sqrt(of_uneven->estimate->noise[5]), 0.2, 0.02);
    g_assert_cmpfloat_with_epsilon(sqrt(of_uneven->estimate->noise[6]), 0.02, 0.002);
}

/* A ripple over the bands that has 0.4 of the noise's power is above the floor, but is no material.
 */
static void test_faint_variation(void)
{
    g_autoptr(gsl_rng) random = tsl_test_random(12);
    g_autoptr(TslDataset) cube = tsl_dataset_new("cube", TSL_IMAGE(2 * SIDE, 2 * SIDE));

    g_assert_true(
        tsl_draw_materials(&(TslMaterials){24, 3, 30, 0.2, .noise = 0.02}, random, cube, NULL));
    for (size_t site = 0; site < 4 * N_SITES; site++) {
        const double ripple = gsl_ran_gaussian_ziggurat(random, 0.02 * sqrt(0.4 / 24));

        for (size_t band = 0; band < cube->n_data; band++)
            cube->data[band]->values[site] += (float)(band % 2 ? ripple : -ripple);
    }
    tsl_dataset_seal(cube);

    g_autoptr(TslResult) result = solve(cube, TSL_PRESET_NONE, "iterations=2");
    g_assert_cmpuint(result->estimate->n_sources, ==, 3);
    g_assert_true(result->plan->prior.spectra_vary);
}

/* Of the spectra's intervals, and of 1.64 deviations about each amount. */
static void test_coverage(void)
{
    const unsigned n_draws = g_test_slow() ? 300 : 30;
    double spectra = 0;
    double amounts = 0;

    for (unsigned draw = 0; draw < n_draws; draw++) {
        const size_t n = 3 + draw % 2;
        const TslMaterials materials = {24, n, 4 + 3 * (draw % 3), 0.2, .noise = 0.03};
        g_autoptr(TslDataset) cube = draw_cube(materials, 100 + draw);
        g_autoptr(TslResult) result = solve(cube, TSL_PRESET_NONE, NULL);

        g_assert_cmpuint(result->estimate->n_sources, ==, n);
        for (size_t j = 0; j < n; j++) {
            const TslSource *source = &result->sources[j];
            const float *truth = cube->truth->sources + source->truth_index * N_SITES;

            for (size_t band = 0; band < cube->n_data; band++) {
                const TslInterval interval = result->estimate->mixing_intervals[band * n + j];
                const double entry = cube->truth->mixing[band * n + source->truth_index];

                spectra += (entry >= interval.low && entry <= interval.high) /
                           (double)(n_draws * n * cube->n_data);
            }
            for (size_t site = 0; site < N_SITES; site++)
                amounts += (fabsf(source->values[site] - truth[site]) <
                            1.645F * source->deviations[site]) /
                           (double)(n_draws * n * N_SITES);
        }
    }
    g_test_message("The intervals cover %.3f of the spectra and %.3f of the amounts", spectra,
                   amounts);
    g_assert_cmpfloat_with_epsilon(spectra, 0.9, 0.05);
    g_assert_cmpfloat_with_epsilon(amounts, 0.9, 0.05);
}

static void test_amounts(void)
{
    g_autoptr(TslDataset) cube = draw_cube(mixed, 7);
    g_autoptr(TslResult) result = solve(cube, TSL_PRESET_NONE, "amounts=fractions");
    g_autoptr(TslResult) fractions = tsl_result_in_amounts(result);

    result->settings.amounts = TSL_AMOUNTS_INPUT;

    g_autoptr(TslResult) in_units = tsl_result_in_amounts(result);
    for (size_t site = 0; site < N_SITES; site++) {
        double sum = 0;
        double light = 0;

        for (size_t j = 0; j < 3; j++) {
            sum += (double)fractions->sources[j].values[site];
            light += in_units->estimate->mixing[j] * (double)in_units->sources[j].values[site];
        }
        g_assert_cmpfloat_with_epsilon(sum, 1, 1e-5);
        g_assert_cmpfloat_with_epsilon(light, (double)cube->data[0]->values[site], 5 * mixed.noise);
    }
}

/* Two stains on glass whose white is 240, 230 and 220. */
static void test_stains(void)
{
    static const double colours[] = {0.65, 0.27, 0.70, 0.57, 0.29, 0.78};
    g_autoptr(gsl_rng) random = tsl_test_random(8);
    g_autoptr(TslDataset) slide = tsl_dataset_new("slide", TSL_IMAGE(SIDE, SIDE));

    for (size_t row = 0; row < 3; row++) {
        float *values = tsl_dataset_add_channel(slide, "c", NULL, TSL_ROLE_DATA, NULL)->values;

        for (size_t site = 0; site < N_SITES; site++) {
            const size_t y = site / SIDE;
            const double density = colours[2 * row] * fmax(sin((double)(site % SIDE) / 4), 0) +
                                   colours[2 * row + 1] * fmax(sin((double)y / 3), 0);

            values[site] = (float)round((240 - 10 * (double)row) * pow(10, -0.7 * density) +
                                        gsl_ran_gaussian_ziggurat(random, 1));
        }
    }
    tsl_dataset_seal(slide);

    g_autoptr(TslResult) result = solve(slide, TSL_PRESET_STAINS, NULL);
    g_autoptr(TslDataset) glass = tsl_clean(result, (const bool[]){true, true}, NULL, NULL, NULL);

    g_assert_cmpfloat(tsl_column_angle(3, 2, colours, result->estimate->mixing), <, 0.5);
    for (size_t row = 0; row < 3; row++) {
        g_assert_cmpfloat_with_epsilon(result->observation->white[row], 240 - 10 * (double)row, 1);
        g_assert_cmpfloat_with_epsilon(glass->data[row]->mean, 240 - 10 * (double)row, 2);
    }
}

/* Three upright strips. The first two differ only in the sign of their correlation. */
static TslDataset *make_strips(uint8_t *labels)
{
    g_autoptr(gsl_rng) random = tsl_test_random(9);
    TslDataset *dataset = tsl_dataset_new("strips", TSL_IMAGE(SIDE, SIDE));
    float *first = tsl_dataset_add_channel(dataset, "a", NULL, TSL_ROLE_DATA, NULL)->values;
    float *second = tsl_dataset_add_channel(dataset, "b", NULL, TSL_ROLE_DATA, NULL)->values;

    for (size_t site = 0; site < N_SITES; site++) {
        const size_t k = labels[site] = (uint8_t)(site % SIDE * 3 / SIDE);
        double pair[2];

        gsl_ran_bivariate_gaussian(random, 1, 1,
                                   k == 0   ? 0.95
                                   : k == 1 ? -0.95
                                            : 0,
                                   pair, pair + 1);
        first[site] = (float)(pair[0] + (k == 2 ? 5 : 0));
        second[site] = (float)pair[1];
    }
    dataset->pixel_size = (TslPixelSize){TSL_PIXEL_METRES, 2, 3};
    tsl_dataset_seal(dataset);
    return dataset;
}

static void test_segments(void)
{
    uint8_t labels[N_SITES];
    g_autoptr(TslDataset) strips = make_strips(labels);
    g_autoptr(TslResult) result = solve(strips, TSL_PRESET_SEGMENT, NULL);
    const size_t bright = result->sources[0].labels[SIDE - 1];
    TslClassChoice choices[TSL_MAX_CLASSES] = {{0}};
    size_t counts[TSL_MAX_CLASSES];
    double means[TSL_MAX_CLASSES];
    const char *unit = NULL;

    g_assert_cmpuint(tsl_count_label_maps(result), ==, 1);
    g_assert_cmpuint(result->estimate->sources[0].n_classes, ==, 3);
    g_assert_cmpfloat(tsl_label_error(N_SITES, labels, result->sources[0].labels), <, 0.02);
    g_assert_cmpfloat(tsl_site_size(strips, &unit), ==, 6);
    strips->pixel_size.width = strips->pixel_size.height = 0.0254 / 72;
    g_assert_cmpfloat(tsl_site_size(strips, &unit), ==, 0);

    choices[(bright + 1) % 3].merged_into = (uint8_t)((bright + 2) % 3 + 1);
    tsl_merge_classes(choices, 0, result);
    tsl_count_classes(result, 0, counts);
    tsl_average_classes(result, 0, 0, means);
    g_assert_cmpuint(counts[(bright + 1) % 3], ==, 0);
    g_assert_cmpfloat_with_epsilon((double)counts[(bright + 2) % 3], 2.0 * N_SITES / 3, 10);
    g_assert_cmpfloat_with_epsilon(means[bright], 5, 0.15);
}

static void paint(TslSettings *settings, TslGrid grid, TslBrushStroke stroke, TslSitePlace from,
                  TslSitePlace to)
{
    stroke.n_points = 2;
    stroke.points = (const TslSitePlace[]){from, to};
    settings->painting = tsl_painting_add(settings->painting, grid, &stroke, 1);
}

/* The right half is one region with a gentle slope, whose far end has the level of the left one. */
static void test_strokes_grow(void)
{
    g_autoptr(gsl_rng) random = tsl_test_random(10);
    g_autoptr(TslDataset) dataset = tsl_dataset_new("slope", TSL_IMAGE(SIDE, SIDE));
    TslSettings settings = settings_of(TSL_PRESET_SEGMENT, "classes=2");
    size_t n_wrong = 0;

    for (size_t row = 0; row < 2; row++) {
        float *values = tsl_dataset_add_channel(dataset, "c", NULL, TSL_ROLE_DATA, NULL)->values;

        for (size_t site = 0; site < N_SITES; site++)
            values[site] = (float)(gsl_ran_gaussian_ziggurat(random, 0.1) +
                                   (site % SIDE < SIDE / 2 ? 0
                                    : row == 0             ? 1.5
                                                           : 10 - 10 * (double)site / N_SITES));
    }
    tsl_dataset_seal(dataset);
    paint(&settings, dataset->grid, (TslBrushStroke){0, 2, .radius = 1}, (TslSitePlace){4, 4},
          (TslSitePlace){12, 4});
    paint(&settings, dataset->grid, (TslBrushStroke){0, 1, .radius = 1}, (TslSitePlace){30, 2},
          (TslSitePlace){40, 2});

    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    for (size_t site = 0; site < N_SITES; site++)
        n_wrong += result->sources[0].labels[site] != (site % SIDE < SIDE / 2);
    g_assert_cmpuint(n_wrong, <, 5);
}

static TslResult *finish(TslSolver *solver)
{
    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING)
        tsl_solver_iterate(solver);
    return tsl_solver_result(solver, TSL_DETAIL_NONE);
}

/* A correction holds its sites and leaves the rest, both in a run that goes on and in a new one. */
static void check_stroke(TslDataset *dataset, TslSettings settings, bool contradicts)
{
    const size_t n_sites = tsl_grid_sites(dataset->grid);
    const size_t row = dataset->grid.height - 1;
    const size_t site = row * dataset->grid.width + 10;
    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, &settings, NULL, NULL);
    g_autoptr(TslResult) before = finish(solver);
    const size_t map = tsl_count_label_maps(before) - 1;
    const size_t found = before->sources[map].labels[site];
    const size_t label = contradicts ? found == 0 : found;

    paint(&settings, dataset->grid, (TslBrushStroke){map, .label = label + 1},
          (TslSitePlace){10, row}, (TslSitePlace){12, row});
    g_assert_true(tsl_solver_configure(solver, &settings, NULL));

    g_autoptr(TslResult) went_on = finish(solver);
    g_autoptr(TslResult) anew = tsl_test_solve(dataset, &settings);
    for (const TslResult *result = went_on; result; result = result == anew ? NULL : anew) {
        size_t n_changed = 0;

        for (size_t i = 0; i < n_sites; i++)
            n_changed += result->sources[map].labels[i] != before->sources[map].labels[i];
        g_test_message("%s: %zu labels changed", result->plan->method->name, n_changed);
        /* Classes that swapped numbers would change half or more. A walk that is contradicted
         * from its start comes to rest elsewhere. */
        const bool may_stray =
            contradicts && result == anew && result->estimate->sources[map].is_walk;
        g_assert_cmpuint(n_changed, <, n_sites / (may_stray ? 5 : 10));
        for (size_t i = site; i < site + 3; i++)
            g_assert_cmpuint(result->sources[map].labels[i], ==, label);
    }
}

static void test_strokes_hold(void)
{
    const TslGrid volume = tsl_grid_stack(TSL_IMAGE(16, 24), 4, 1);
    const struct {
        TslProblem problem;
        const char *words;
    } cases[] = {
        {{TSL_IMAGE(40, 40), 3, 3, 2, 1, 20, 1}, NULL},
        {{TSL_IMAGE(40, 40), 2, 2, 2, 1, 20, 2}, "estimator=jmap"},
        {{TSL_IMAGE(24, 24), 2, 2, 2, 1, 20, 2}, "estimator=gibbs"},
        {{TSL_IMAGE(40, 40), 2, 2, 2, 1, 20, 2}, "estimator=mean-field iterations=20"},
        {{TSL_IMAGE(40, 40), 2, 2, 2, 1, 20, 2}, "prior=gauss-markov iterations=20"},
        {{TSL_IMAGE(48, 48), 7, 7, 2, 1, 30, 3}, NULL},
        {{volume, 2, 2, 2, 0.8, 20, 4}, NULL},
        {{TSL_SIGNAL(1000), 2, 2, 2, 3, 20, 5}, NULL},
        {{TSL_SIGNAL(1000), 2, 2, 2, 3, 20, 5}, "prior=gauss-markov"},
    };
    uint8_t labels[N_SITES];
    g_autoptr(TslDataset) strips = make_strips(labels);
    g_autoptr(TslDataset) cube = draw_cube((TslMaterials){24, 3, 12, 0.2, .noise = 0.02}, 11);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TslDataset) dataset = tsl_test_dataset(cases[i].problem);
        TslSettings settings = tsl_test_settings(cases[i].problem);

        change(&settings, cases[i].words);
        check_stroke(dataset, settings, true);
        if (settings.prior == TSL_PRIOR_GAUSS_MARKOV)
            check_stroke(dataset, settings, false);
    }
    check_stroke(strips, settings_of(TSL_PRESET_SEGMENT, "classes=3"), true);
    check_stroke(cube, tsl_settings_default(), true);
}

static void test_idle_strokes(void)
{
    const TslProblem problem = {TSL_IMAGE(24, 24), 2, 2, 2, 1, 20, 1};
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    TslSettings settings = tsl_test_settings(problem);

    settings.painting = "24 24;0 5 1 3 3;junk;9 1 1 3 3;0 1 99999999999999999999999";
    g_autoptr(TslResult) beyond = tsl_test_solve(dataset, &settings);
    settings.painting = "25 24;0 1 1 3 3";
    g_autoptr(TslResult) elsewhere = tsl_test_solve(dataset, &settings);

    g_assert_true(tsl_test_warns(beyond, "beyond K"));
    g_assert_true(tsl_test_warns(elsewhere, "another size"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/unmixing/no-pure-site", test_no_pure_site);
    g_test_add_func("/unmixing/estimators-and-priors", test_estimators_and_priors);
    g_test_add_func("/unmixing/field-matters", test_field_matters);
    g_test_add_func("/unmixing/kinds-of-noise", test_kinds_of_noise);
    g_test_add_func("/unmixing/faint-variation", test_faint_variation);
    g_test_add_func("/unmixing/coverage", test_coverage);
    g_test_add_func("/unmixing/amounts", test_amounts);
    g_test_add_func("/stains/slide", test_stains);
    g_test_add_func("/segments/full-covariances", test_segments);
    g_test_add_func("/strokes/grow", test_strokes_grow);
    g_test_add_func("/strokes/hold", test_strokes_hold);
    g_test_add_func("/strokes/idle", test_idle_strokes);
    return g_test_run();
}
