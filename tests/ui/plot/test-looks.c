/* What helps to tell a source: scalp positions, hints, contrast, colours and the scale bar. */
#include "data/tsl-scale.h"
#include "diagnostics/tsl-traits.h"
#include "formats/tsl-electrodes.h"
#include "plot/pictures/tsl-lane.h"
#include "plot/pictures/tsl-overlays.h"
#include "plot/pictures/tsl-tile.h"
#include "plot/scene/tsl-fold.h"

#define RATE 250.0
#define LENGTH ((size_t)7500)

static double arc_between(const char *first, const char *second)
{
    const TslElectrode a = tsl_standard_electrode(first);
    const TslElectrode b = tsl_standard_electrode(second);

    return acos(a.right * b.right + a.front * b.front + a.up * b.up) * 180 / G_PI;
}

/* The system's own definition: Fpz and Oz are 80% of the way apart, and the ring has steps of 10%.
 */
static void test_standard_positions(void)
{
    g_assert_cmpfloat_with_epsilon(arc_between("Cz", "Fz"), 45, 1e-6);
    g_assert_cmpfloat_with_epsilon(arc_between("Cz", "C3"), 45, 1e-6);
    g_assert_cmpfloat_with_epsilon(arc_between("Fpz", "Fp1"), 18, 1e-6);
    g_assert_cmpfloat_with_epsilon(arc_between("F7", "T3"), 36, 1e-6);
    g_assert_cmpfloat_with_epsilon(arc_between("Fz", "F3"), arc_between("F3", "F7"), 1e-6);
    g_assert_cmpfloat(tsl_standard_electrode("EEG P4-REF").right, >, 0);
    g_assert_cmpfloat(tsl_standard_electrode("EEG P4-REF").front, <, 0);
    g_assert_false(tsl_electrode_is_known(tsl_standard_electrode("Fp1-F7")));
    g_assert_false(tsl_electrode_is_known(tsl_standard_electrode("ECG")));
}

static double pulse(double time, double period, double width)
{
    return exp(-pow((fmod(time, period) - period / 2) / width, 2));
}

static double make_value(TslHint hint, double time, double noise, double earlier_noise)
{
    switch (hint) {
    case TSL_HINT_EYE:
        return 20 * pulse(time + sin(time), 4.3, 0.12) + 0.3 * noise;
    case TSL_HINT_MUSCLE:
        return noise - earlier_noise;
    case TSL_HINT_MAINS:
        return 3 * sin(2 * G_PI * 60 * time) + noise;
    case TSL_HINT_HEART:
        return 15 * pulse(time, 60.0 / 140, 0.01) + noise;
    default:
        return 3 * sin(2 * G_PI * 10 * time) + noise;
    }
}

/* The source lies in one electrode. */
static TslTraits find_traits(TslHint hint, size_t electrode)
{
    static const char *const names[] = {"Fp1", "F4", "C3", "Cz", "P4", "O1"};
    g_autoptr(TslDataset) dataset = tsl_dataset_new("EEG", (TslGrid){TSL_KIND_SIGNAL, 1, LENGTH});
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree float *values = g_new(float, LENGTH);
    double column[G_N_ELEMENTS(names)] = {0};
    double noise = 0;

    for (size_t i = 0; i < LENGTH; i++) {
        const double earlier = noise;
        noise = g_rand_double_range(random, -1, 1);
        values[i] = (float)make_value(hint, (double)i / RATE, noise, earlier);
    }
    dataset->rate = RATE;
    for (size_t row = 0; row < G_N_ELEMENTS(names); row++)
        memcpy(tsl_dataset_add_channel(dataset, names[row], "uV", TSL_ROLE_DATA, NULL)->values,
               values, LENGTH * sizeof *values);
    g_assert_true(tsl_place_electrodes(dataset, NULL, NULL));
    tsl_dataset_seal(dataset);
    column[electrode] = 1;

    TslEstimate estimate = {.n_channels = G_N_ELEMENTS(names), .n_sources = 1, .mixing = column};
    TslResult result = {.dataset = dataset, .estimate = &estimate};
    result.sources = &(TslSource){.values = values};
    return tsl_find_traits(&result, 0);
}

static void test_hints(void)
{
    for (TslHint hint = TSL_HINT_NONE; hint <= TSL_HINT_HEART; hint++)
        g_assert_cmpint(find_traits(hint, 0).hint, ==, hint);
    g_assert_cmpint(find_traits(TSL_HINT_EYE, 5).hint, ==, TSL_HINT_NONE);
    g_assert_cmpfloat_with_epsilon(60 * find_traits(TSL_HINT_HEART, 0).rate, 140, 0.5);
    g_assert_cmpfloat_with_epsilon(find_traits(TSL_HINT_NONE, 5).rate, 10, 0.2);
}

static void test_dark_pictures(void)
{
    const TslGrid grid = {TSL_KIND_IMAGE, 100, 100};
    g_autofree float *stars = g_new(float, tsl_grid_sites(grid));
    g_autofree float *ramp = g_new(float, tsl_grid_sites(grid));

    for (size_t site = 0; site < tsl_grid_sites(grid); site++) {
        stars[site] = site == 7 ? 1e6F : site % 97 == 0 ? 500 : (float)(site % 5);
        ramp[site] = (float)site;
    }
    g_assert_true(tsl_measure_contrast(grid, stars, 10000).is_dark);
    g_assert_cmpfloat(tsl_measure_contrast(grid, stars, 10000).range.high, ==, 500);
    g_assert_false(tsl_measure_contrast(grid, ramp, 10000).is_dark);
}

static void test_lights_add_up(void)
{
    const TslTheme theme = tsl_theme_default(false);
    const TslPlane plane = {
        {TSL_KIND_IMAGE, 1, 3},
        .layers = {{(const float[]){1, 0, 1}, {0, 1}, TSL_CURVE_LINEAR, {1, 0, 0, 1}},
                   {(const float[]){0, 1, 1}, {0, 1}, TSL_CURVE_LINEAR, {1, 1, 0, 1}}},
        .n_layers = 2};
    g_autoptr(TslCanvas) canvas = tsl_canvas_new_image(3, 1, 1, &theme);
    const TslRect all = {0, 0, 3, 1};

    tsl_tile_draw(canvas, &plane, all, all, 1);
    cairo_surface_flush(cairo_get_target(canvas->cr));

    const uint32_t *pixels = (void *)cairo_image_surface_get_data(cairo_get_target(canvas->cr));
    g_assert_cmphex(pixels[0] & 0xffffff, ==, 0xff0000);
    g_assert_cmphex(pixels[1] & 0xffffff, ==, 0xffff00);
    g_assert_cmphex(pixels[2] & 0xffffff, ==, 0xffff00);
}

static void test_scale_bar(void)
{
    g_autofree char *cell = NULL;
    g_autofree char *sky = NULL;

    g_assert_cmpfloat_with_epsilon(tsl_scale_bar_length(TSL_PIXEL_METRES, 13e-6, &cell), 1e-5,
                                   1e-12);
    g_assert_cmpstr(cell, ==, "10 µm");
    g_assert_cmpfloat_with_epsilon(tsl_scale_bar_length(TSL_PIXEL_DEGREES, 0.1, &sky), 5.0 / 60,
                                   1e-9);
    g_assert_cmpstr(sky, ==, "5′");
    g_assert_true(tsl_has_scale(
        &(TslDataset){.pixel_size = tsl_pixel_size(TSL_PIXEL_METRES, 0.0254 / 300, 0.0254 / 300)}));
    g_assert_false(tsl_has_scale(
        &(TslDataset){.pixel_size = tsl_pixel_size(TSL_PIXEL_METRES, 1 / 2835.0, 1 / 2835.0)}));
}

static void test_lane_fit(void)
{
    const float after[] = {0, 1, 2, 1, 0, 50, 90, 50};
    const float before[] = {0, 1, 5, 1, 0, 50, 90, 50};
    const TslRect start = {0, 0, 4, 1};
    TslPlane plane = {{TSL_KIND_SIGNAL, 1, G_N_ELEMENTS(after)}, after, .range = {0, 90}};

    g_assert_cmpfloat(tsl_lane_fit(plane, start).range.high, ==, 2);
    plane.before = before;
    g_assert_cmpfloat(tsl_lane_fit(plane, start).range.high, ==, 5);
    plane.is_source = true;
    g_assert_cmpfloat(tsl_lane_fit(plane, start).range.high, ==, 90);
}

static void test_false_colour_avoids_a_notch(void)
{
    TslChannel bright = {.deviation = 1};
    TslChannel notch = {.deviation = 0.01};
    const TslChannel *bands[28];
    const TslDataset cube = {.data = bands, .n_data = G_N_ELEMENTS(bands)};

    for (size_t i = 0; i < cube.n_data; i++)
        bands[i] = i == 14 ? &notch : &bright;
    g_assert_true(bands[tsl_false_colour_band(&cube, TSL_PRIMARY_GREEN)] == &bright);
    g_assert_cmpuint(tsl_false_colour_band(&cube, TSL_PRIMARY_RED), ==, 23);
    g_assert_cmpuint(tsl_false_colour_band(&cube, TSL_PRIMARY_BLUE), ==, 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/looks/standard-positions", test_standard_positions);
    g_test_add_func("/looks/hints", test_hints);
    g_test_add_func("/looks/dark-pictures", test_dark_pictures);
    g_test_add_func("/looks/composite", test_lights_add_up);
    g_test_add_func("/looks/scale-bar", test_scale_bar);
    g_test_add_func("/looks/lane-fit", test_lane_fit);
    g_test_add_func("/looks/false-colour", test_false_colour_avoids_a_notch);
    return g_test_run();
}
