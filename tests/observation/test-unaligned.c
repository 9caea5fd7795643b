/* Pictures that are out of register, and the two sides of a leaf. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "data/tsl-line-filter.h"
#include "observation/tsl-observe.h"
#include "rebuild/tsl-ink.h"
#include "rebuild/tsl-rebuild.h"
#include "settings/tsl-presets.h"
#include "tsl-flaws.h"
#include "tsl-scratch.h"

#define GRID TSL_IMAGE(120, 150)

/* Its channels do not correlate. */
static const double mixing[2][2] = {{0.7, 0.7}, {-0.7, 0.7}};

static double complex place_of(TslGrid grid, size_t site)
{
    const size_t row = site / grid.width;

    return tsl_point((double)(site % grid.width), (double)row) - tsl_grid_centre(grid);
}

/* Patches with soft edges, known between the pixels too. */
static double shade(size_t source, double complex point)
{
    const double k = (double)source;
    double sum = 0;

    for (int i = 1; i <= 4; i++)
        sum += sin(creal(point * cexp(tsl_point(0, 2.4 * i + k))) * (0.04 + 0.031 * i + 0.013 * k) +
                   i * (i + k));
    return tanh(4 * sum);
}

/* The second channel shows at warp(p) what the first does at p. */
static TslDataset *mix_patches(TslWarp warp)
{
    const size_t n_sites = tsl_grid_sites(GRID);
    g_autoptr(gsl_rng) random = tsl_test_random(1);
    g_autofree float *values = g_new(float, 2 * n_sites);

    for (size_t i = 0; i < 2 * n_sites; i++) {
        const double *weights = mixing[i / n_sites];
        const double complex point = tsl_warp_point(
            i < n_sites ? (TslWarp){0} : tsl_warp_invert(warp), place_of(GRID, i % n_sites));

        values[i] = (float)(weights[0] * shade(0, point) + weights[1] * shade(1, point) +
                            gsl_ran_gaussian_ziggurat(random, 0.01));
    }
    return tsl_make_dataset(GRID, 2, values);
}

static TslObservation *observe(TslDataset *dataset)
{
    const TslSettings settings = tsl_settings_default();

    return tsl_observe(dataset, &settings, NULL, NULL);
}

static TslWarp make_warp(double right, double down, double degrees, double scale)
{
    return (TslWarp){tsl_point(right, down), scale * cexp(tsl_point(0, degrees * G_PI / 180)) - 1};
}

static void test_inverse(void)
{
    TslWarp warp = make_warp(3, -2, 20, 1.3);

    for (int i = 0; i < 2; i++, warp.is_mirrored = true) {
        const double complex there = tsl_warp_point(warp, tsl_point(5, 7));

        g_assert_cmpfloat(cabs(tsl_warp_point(tsl_warp_invert(warp), there) - tsl_point(5, 7)), <,
                          1e-12);
    }
}

static void test_warps_are_found(void)
{
    const TslWarp warps[] = {make_warp(0.4, 0, 0, 1), make_warp(-1, 1, 0, 1),
                             make_warp(2.3, -1.6, 0.7, 1), make_warp(-14.5, 9.2, -3, 1.02)};

    for (size_t i = 0; i < G_N_ELEMENTS(warps); i++) {
        g_autoptr(TslDataset) dataset = mix_patches(warps[i]);
        g_autoptr(TslObservation) found = observe(dataset);

        g_assert_cmpuint(found->n_shifted, ==, 1);
        g_assert_cmpfloat(tsl_warp_distance(tsl_observation_shift(found, 1), warps[i], GRID), <,
                          0.1);
    }
}

static void test_aligned_data_stay(void)
{
    static const char *const names[] = {"real/photos/astronaut.png", "real/photos/ihc.png"};
    g_autoptr(TslDataset) patches = mix_patches((TslWarp){0});
    g_autoptr(TslObservation) found = observe(patches);

    g_assert_true(found->corrected == patches);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(TslDataset) photograph = tsl_test_read_shared(names[i]);
        g_autoptr(TslObservation) seen = photograph ? observe(photograph) : NULL;

        g_assert_false(tsl_observation_has_warps(seen));
    }
}

/* The two share their grain in place, and a faint shade 40 rows apart, which coarse levels see. */
static void test_detail_outvotes_shade(void)
{
    const TslGrid grid = TSL_IMAGE(600, 600);
    const size_t n_sites = tsl_grid_sites(grid);
    const TslLineFilter blur = tsl_line_filter_blur(4);

    for (unsigned seed = 1; seed <= 4; seed++) {
        g_autoptr(gsl_rng) random = tsl_test_random(seed);
        g_autofree float *shades = g_new(float, n_sites);
        g_autofree float *values = g_new(float, 2 * n_sites);

        for (size_t site = 0; site < n_sites; site++)
            shades[site] = (float)gsl_ran_gaussian_ziggurat(random, 9);
        tsl_line_filter_run(&blur, grid, shades);
        for (size_t site = 0; site < n_sites; site++) {
            const double grain = gsl_ran_gaussian_ziggurat(random, 0.55);

            for (size_t row = 0; row < 2; row++)
                values[row * n_sites + site] =
                    shades[(site + row * 40 * grid.width) % n_sites] +
                    (float)(grain + gsl_ran_gaussian_ziggurat(random, 1));
        }

        g_autoptr(TslDataset) dataset = tsl_make_dataset(grid, 2, values);
        g_autoptr(TslObservation) found = observe(dataset);
        g_assert_false(tsl_observation_has_warps(found));
    }
}

static void test_cleaned_in_own_frame(void)
{
    const TslWarp warp = make_warp(4.4, -2.7, 1, 1);
    g_autoptr(TslDataset) dataset = mix_patches(warp);
    TslSettings settings = tsl_settings_default();

    settings.n_sources = 2;

    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    g_autoptr(TslDataset) cleaned = tsl_remove_sources(result, (bool[]){true, false}, NULL, NULL);
    const size_t kept = result->estimate->mixing[1] * result->estimate->mixing[3] > 0;
    const double mean = cleaned->data[1]->mean;
    double squares = 0, sum = 0, count = 0;

    g_assert_true(isnan(tsl_result_corrected(result)->data[1]->values[0]));
    g_assert_true(tsl_test_notes(result, "into register"));
    tsl_test_assert_finite(result);
    g_assert_cmpuint(cleaned->data[1]->n_missing, ==, 0);
    for (size_t site = 0; site < tsl_grid_sites(GRID); site++) {
        const double complex point = tsl_warp_point(tsl_warp_invert(warp), place_of(GRID, site));
        const double error =
            tsl_value_at(cleaned, 1, site) - mean - mixing[1][kept] * shade(kept, point);

        if (cabs(point) < 50) {
            squares += error * error;
            sum += error;
            count++;
        }
    }
    g_assert_cmpfloat(sqrt(squares / count - pow(sum / count, 2)), <, 0.05);
}

/* The fit's band leaves a third of such a speck. */
static void test_fine_detail_stays(void)
{
    const size_t site = GRID.height / 2 * GRID.width + GRID.width / 2;
    const float height = 1;
    g_autoptr(TslDataset) dataset = mix_patches(make_warp(2.4, -1.3, 0, 1));
    TslSettings settings = tsl_settings_default();

    dataset->data[0]->values[site] += height;
    settings.n_sources = 2;
    settings.finds_glitches = false;

    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    g_autoptr(TslDataset) residual = tsl_residual(result, NULL, NULL);
    g_assert_nonnull(result->observation->channels[0].detail);
    g_assert_cmpfloat(fabs(tsl_value_at(residual, 0, site)), <, 0.2 * (double)height);
}

static TslDataset *cut(const TslDataset *dataset, size_t row, TslGrid grid)
{
    g_autofree float *values = g_new(float, tsl_grid_sites(grid));

    for (size_t site = 0; site < tsl_grid_sites(grid); site++)
        values[site] = (float)tsl_value_at(
            dataset, row, site / grid.width * dataset->grid.width + site % grid.width);
    return tsl_make_dataset(grid, 1, values);
}

static void test_sizes(void)
{
    const TslWarp warp = make_warp(3, 1.5, 0, 1);
    const char *paths[] = {tsl_scratch_path("a.png"), tsl_scratch_path("b.png"), NULL};
    const TslGrid grids[] = {TSL_IMAGE(120, 146), TSL_IMAGE(117, 150)};
    g_autoptr(TslDataset) whole = mix_patches(warp);

    for (size_t row = 0; row < 2; row++) {
        g_autoptr(TslDataset) part = cut(whole, row, grids[row]);

        g_assert_true(tsl_export_dataset(part, TSL_FORMAT_PNG, paths[row], NULL, NULL));
    }

    g_autoptr(TslDataset) both = tsl_read(paths, NULL, NULL, NULL);
    g_autoptr(TslObservation) found = observe(both);
    tsl_assert_size(both, 2, 120, 150);
    g_assert_cmpuint(both->data[0]->n_missing, ==, (size_t)120 * 4);
    g_assert_cmpfloat(tsl_warp_distance(tsl_observation_shift(found, 1), warp, GRID), <, 0.1);
    g_assert_true(tsl_export_dataset(both, TSL_FORMAT_PNG, tsl_scratch_path("c.png"), NULL, NULL));
    for (size_t row = 0; row < 2; row++) {
        g_autoptr(TslDataset) back =
            tsl_must_read(tsl_scratch_path(row == 0 ? "c-1.png" : "c-2.png"), NULL);

        tsl_assert_size(back, 1, grids[row].height, grids[row].width);
    }
}

#define PAGE TSL_IMAGE(240, 400)

/* Each is darkened by the other, mirrored and blurred. */
static TslDataset *bind_leaf(TslDataset *const *sides, TslWarp warp)
{
    const size_t n_sites = tsl_grid_sites(PAGE);
    const TslLineFilter blur = {2, {TSL_LINE_MEAN, TSL_LINE_MEAN}, {1, 1}};
    g_autofree float *values = g_new(float, 2 * n_sites);

    for (size_t i = 0; i < 2; i++) {
        const TslChannel *other = sides[1 - i]->data[0];
        float *ghost = values + i * n_sites;

        tsl_warp_resample(i == 0 ? warp : tsl_warp_invert(warp), PAGE, (TslResampling){1, true},
                          other->values, ghost, NULL);
        tsl_line_filter_run(&blur, PAGE, ghost);
        for (size_t site = 0; site < n_sites; site++)
            ghost[site] = (float)(tsl_value_at(sides[i], 0, site) *
                                  (0.3 + 0.7 * ((double)ghost[site] + other->origin) / other->max));
    }
    return tsl_make_dataset(PAGE, 2, values);
}

static TslDataset *find_ink(TslDataset *scan, bool is_leaf)
{
    TslSettings settings = tsl_settings_default();

    tsl_preset_apply(TSL_PRESET_INK, &settings);

    g_autoptr(TslResult) result = tsl_test_solve(scan, &settings);
    g_assert_cmpint(tsl_observation_is_leaf(result->observation), ==, is_leaf);
    return tsl_ink_mask(result, (const bool[]){true, true}, NULL, NULL);
}

static double measure_f(const TslDataset *masks, size_t side, const TslDataset *truth)
{
    double both = 0, either = 0;

    for (size_t site = 0; site < tsl_grid_sites(PAGE); site++) {
        const bool is_found = tsl_value_at(masks, side, site) == 0;
        const bool is_ink = tsl_value_at(truth, 0, site) < truth->data[0]->mean;

        both += is_found && is_ink;
        either += is_found + is_ink;
    }
    g_test_message("F = %.1f", 200 * both / either);
    return 200 * both / either;
}

static TslDataset *read_page(const char *name, const char *suffix)
{
    g_autofree char *path = g_strdup_printf("real/pages/%s%s.png", name, suffix);
    g_autoptr(TslDataset) page = tsl_test_read_shared(path);

    return page ? cut(page, 0, PAGE) : NULL;
}

static TslDataset *fade(const TslDataset *page, double contrast)
{
    g_autofree float *values = g_new(float, tsl_grid_sites(PAGE));

    for (size_t site = 0; site < tsl_grid_sites(PAGE); site++)
        values[site] =
            (float)(contrast * tsl_value_at(page, 0, site) + (1 - contrast) * page->data[0]->max);
    return tsl_make_dataset(PAGE, 1, values);
}

/* The front's ghost is darker than a faded back's own ink, and must not be taken for its cause. */
static void test_leaf(const void *contrast)
{
    static const char *const names[] = {"DIBCO2010_H04", "DIBCO2010_H07"};
    g_autoptr(TslDataset) front = read_page(names[0], "");
    g_autoptr(TslDataset) fresh = read_page(names[1], "");

    if (!front || !fresh)
        return;

    g_autoptr(TslDataset) back = fade(fresh, *(const double *)contrast);
    TslWarp warp = make_warp(6.5, -4.2, 0.8, 1);
    warp.is_mirrored = true;

    g_autoptr(TslDataset) leaf = bind_leaf((TslDataset *[]){front, back}, warp);
    g_autoptr(TslDataset) masks = find_ink(leaf, true);
    for (size_t side = 0; side < 2; side++) {
        g_autoptr(TslDataset) truth = read_page(names[side], "_gt");
        g_autoptr(TslDataset) alone = cut(leaf, side, PAGE);
        g_autoptr(TslDataset) mask = find_ink(alone, false);

        g_assert_nonnull(truth);
        g_assert_cmpfloat(measure_f(masks, side, truth), >, measure_f(mask, 0, truth));
    }
}

/* Its grain is coarser than a pixel, as in any scan. */
static TslDataset *make_blank_page(void)
{
    const TslLineFilter blur = {2, {TSL_LINE_MEAN, TSL_LINE_MEAN}, {2, 2}};
    g_autoptr(gsl_rng) random = tsl_test_random(1);
    g_autofree float *values = g_new(float, tsl_grid_sites(PAGE));

    for (size_t site = 0; site < tsl_grid_sites(PAGE); site++)
        values[site] = (float)(210 + gsl_ran_gaussian_ziggurat(random, 6));
    tsl_line_filter_run(&blur, PAGE, values);
    for (size_t site = 0; site < tsl_grid_sites(PAGE); site++)
        values[site] += (float)gsl_ran_gaussian_ziggurat(random, 1);
    return tsl_make_dataset(PAGE, 1, values);
}

static void test_blank_back(void)
{
    g_autoptr(TslDataset) front = read_page("DIBCO2012_H04", "");
    g_autoptr(TslDataset) back = make_blank_page();
    TslSettings settings = tsl_settings_default();

    if (!front)
        return;
    tsl_preset_apply(TSL_PRESET_INK, &settings);

    g_autoptr(TslDataset) leaf = bind_leaf((TslDataset *[]){front, back},
                                           (TslWarp){tsl_point(3.3, -2.6), .is_mirrored = true});
    g_autoptr(TslResult) result = tsl_test_solve(leaf, &settings);
    g_autoptr(TslDataset) masks = tsl_ink_mask(result, (const bool[]){true, true}, NULL, NULL);
    g_assert_true(tsl_observation_is_leaf(result->observation));
    g_assert_cmpint(result->status, ==, TSL_STATUS_CONVERGED);
    g_assert_null(result->warnings[0]);
    g_assert_cmpfloat(masks->data[1]->mean, >, 0.995 * 255);
}

static void test_two_bands_are_no_leaf(void)
{
    g_autoptr(TslDataset) page = tsl_test_page(PAGE, 2, NULL);

    tsl_dataset_unref(find_ink(page, false));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/unaligned/inverse", test_inverse);
    g_test_add_func("/unaligned/warps", test_warps_are_found);
    g_test_add_func("/unaligned/aligned", test_aligned_data_stay);
    g_test_add_func("/unaligned/detail-outvotes-shade", test_detail_outvotes_shade);
    g_test_add_func("/unaligned/own-frame", test_cleaned_in_own_frame);
    g_test_add_func("/unaligned/sizes", test_sizes);
    g_test_add_data_func("/unaligned/leaf", &(double){1}, test_leaf);
    g_test_add_data_func("/unaligned/faint-leaf", &(double){0.4}, test_leaf);
    g_test_add_func("/unaligned/blank-back", test_blank_back);
    g_test_add_func("/unaligned/detail", test_fine_detail_stays);
    g_test_add_func("/unaligned/two-bands", test_two_bands_are_no_leaf);
    return g_test_run();
}
