/* The presets, and the ink of whole pages. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "data/tsl-line-filter.h"
#include "prepare/tsl-suggest.h"
#include "rebuild/tsl-ink.h"
#include "tsl-flaws.h"

static const bool inked[] = {true};

static TslResult *fit_page(TslDataset *page)
{
    TslSettings settings = tsl_settings_default();

    tsl_preset_apply(TSL_PRESET_INK, &settings);
    return tsl_test_solve(page, &settings);
}

static double measure_f(const TslResult *result, const uint8_t *is_ink)
{
    g_autoptr(TslDataset) mask = tsl_ink_mask(result, inked, NULL, NULL);
    double both = 0;
    double either = 0;

    for (size_t site = 0; site < tsl_grid_sites(mask->grid); site++) {
        const bool is_found = mask->data[0]->values[site] == 0;

        both += is_found && is_ink[site];
        either += is_found + is_ink[site];
    }
    g_test_message("F = %.1f", 200 * both / either);
    return 200 * both / either;
}

static void test_page(gconstpointer n_channels)
{
    const TslGrid grid = TSL_IMAGE(320, 400);
    g_autofree uint8_t *is_ink = g_malloc0(tsl_grid_sites(grid));
    g_autoptr(TslDataset) page = tsl_test_page(grid, GPOINTER_TO_SIZE(n_channels), is_ink);
    g_autoptr(TslResult) result = fit_page(page);
    g_autoptr(TslDataset) cleaned = tsl_clean(result, NULL, inked, NULL, NULL);

    g_assert_true(tsl_result_shows_ink(result));
    g_assert_cmpfloat(measure_f(result, is_ink), >, 90);
    for (size_t site = 0; site < tsl_grid_sites(grid); site++) {
        const float value = cleaned->data[0]->values[site];

        g_assert_true(value == 255 || value == page->data[0]->values[site]);
    }
}

static void test_blank_page(void)
{
    g_autoptr(TslDataset) page = tsl_test_page(TSL_IMAGE(200, 300), 1, NULL);
    g_autoptr(gsl_rng) random = tsl_test_random(1);

    for (size_t site = 0; site < tsl_grid_sites(page->grid); site++)
        tsl_test_values(page, 0)[site] = (float)round(220 + gsl_ran_gaussian(random, 3));
    tsl_dataset_seal(page);

    g_autoptr(TslResult) result = fit_page(page);
    g_autoptr(TslDataset) mask = tsl_ink_mask(result, inked, NULL, NULL);
    g_assert_cmpfloat(mask->data[0]->min, ==, 255);
}

static void test_real_page(gconstpointer name)
{
    g_autofree char *path = g_strdup_printf("real/%s.png", (const char *)name);
    g_autofree char *truth_path = g_strdup_printf("real/%s_gt.png", (const char *)name);
    g_autoptr(TslDataset) page = tsl_test_read_shared(path);

    if (!page)
        return;

    g_autoptr(TslDataset) truth = tsl_test_read_shared(truth_path);
    g_autoptr(TslResult) result = fit_page(page);
    g_autofree uint8_t *is_ink = g_malloc0(tsl_grid_sites(page->grid));
    for (size_t site = 0; site < tsl_grid_sites(page->grid); site++)
        is_ink[site] =
            truth->data[0]->origin + (double)truth->data[0]->values[site] < truth->data[0]->mean;
    g_assert_cmpfloat(measure_f(result, is_ink), >, 90);
}

static void test_presets(void)
{
    const TslSettings defaults = tsl_settings_default();
    TslSettings settings = defaults;
    TslPreset preset;

    settings.seed = 9;
    for (TslPreset each = TSL_N_PRESETS; each-- > 0;) {
        g_assert_true(tsl_preset_parse(tsl_preset_info(each)->choice.name, &preset, NULL));
        tsl_preset_apply(preset, &settings);
        g_assert_cmpint(tsl_preset_of(&settings), ==, each);
    }
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        g_assert_cmpint(tsl_settings_agree(&settings, &defaults, id), ==, id != TSL_SETTING_SEED);
    g_assert_false(tsl_preset_parse("tea", &preset, NULL));
}

static void test_suggestions(void)
{
    static const char *const names[] = {"Fp1", "Cz", "PO3", "EEG O2-Ref", "Pulse"};
    g_autoptr(TslDataset) page = tsl_test_page(TSL_IMAGE(320, 400), 3, NULL);
    g_autoptr(TslDataset) regions =
        tsl_test_dataset((TslProblem){TSL_IMAGE(128, 128), 3, 3, 3, 1.3, 30, 1});
    g_autoptr(TslDataset) signals =
        tsl_test_dataset((TslProblem){TSL_SIGNAL(500), 5, 3, 3, 1, 30, 1});

    tsl_dataset_channel(regions, 0)->white = 255;
    signals->rate = 250;
    g_assert_cmpint(tsl_suggest_preset(page), ==, TSL_PRESET_INK);
    g_assert_cmpint(tsl_suggest_preset(regions), ==, TSL_PRESET_NONE);
    g_assert_cmpint(tsl_suggest_preset(signals), ==, TSL_PRESET_NONE);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_free(tsl_dataset_channel(signals, i)->name);
        tsl_dataset_channel(signals, i)->name = g_strdup(names[i]);
    }
    g_assert_cmpint(tsl_suggest_preset(signals), ==, TSL_PRESET_EEG);
}

static void test_window_maximum(void)
{
    const TslGrid grid = TSL_IMAGE(23, 37);
    g_autoptr(TslDataset) page = tsl_test_page(grid, 1, NULL);
    const float *values = page->data[0]->values;

    for (size_t radius = 0; radius < 30; radius += 1 + radius / 2) {
        const TslLineFilter filter = tsl_line_filter_extreme(TSL_LINE_MAX, radius);
        g_autofree float *filtered = g_memdup2(values, tsl_grid_sites(grid) * sizeof *values);

        tsl_line_filter_run(&filter, grid, filtered);
        for (size_t site = 0; site < tsl_grid_sites(grid); site++) {
            float most = 0;

            for (size_t other = 0; other < tsl_grid_sites(grid); other++)
                if (labs((long)(other % 37) - (long)(site % 37)) <= (long)radius &&
                    labs((long)(other / 37) - (long)(site / 37)) <= (long)radius)
                    most = fmaxf(most, values[other]);
            g_assert_cmpfloat(filtered[site], ==, most);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/pages/grey", GSIZE_TO_POINTER(1), test_page);
    g_test_add_data_func("/pages/colour", GSIZE_TO_POINTER(3), test_page);
    g_test_add_data_func("/pages/bands", GSIZE_TO_POINTER(6), test_page);
    g_test_add_data_func("/pages/printed", "bleedthrough_dibco/PR3", test_real_page);
    g_test_add_data_func("/pages/written", "bleedthrough_dibco/HW7", test_real_page);
    g_test_add_func("/pages/blank", test_blank_page);
    g_test_add_func("/pages/presets", test_presets);
    g_test_add_func("/pages/suggestions", test_suggestions);
    g_test_add_func("/pages/window-maximum", test_window_maximum);
    return g_test_run();
}
