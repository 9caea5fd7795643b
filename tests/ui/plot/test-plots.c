#include <glib/gstdio.h>
#include <math.h>

#include "core/tsl-palette.h"
#include "examples/tsl-example.h"
#include "plot/charts/tsl-plots.h"
#include "plot/figure/tsl-row-export.h"
#include "plot/pictures/tsl-lane.h"
#include "plot/pictures/tsl-navigation.h"
#include "plot/pictures/tsl-pictures.h"
#include "plot/pictures/tsl-pin.h"
#include "plot/pictures/tsl-readout.h"
#include "plot/pictures/tsl-tile.h"
#include "plot/scene/tsl-axes.h"
#include "tsl-wait.h"

static const TslRect screen = {0, 0, 700, 600};

static TslCanvas *make_canvas(TslRect area)
{
    const TslTheme theme = tsl_theme_default(false);

    return tsl_canvas_new_image(area.width, area.height, 1, &theme);
}

static uint32_t pixel_at(const TslCanvas *canvas, size_t x, size_t y)
{
    cairo_surface_t *image = cairo_get_target(canvas->cr);

    cairo_surface_flush(image);
    return ((const uint32_t *)cairo_image_surface_get_data(
        image))[y * (size_t)cairo_image_surface_get_width(image) + x];
}

static size_t count_inked(const TslCanvas *canvas, TslRect area)
{
    size_t count = 0;

    for (size_t y = (size_t)area.y; y < (size_t)(area.y + area.height); y++)
        for (size_t x = (size_t)area.x; x < (size_t)(area.x + area.width); x++)
            count += pixel_at(canvas, x, y) >> 24 > 0x40 ? 1 : 0;
    return count;
}

static TslSnapshot *wait_for_state(TslRun *run, TslRunState state)
{
    WAIT_UNTIL(tsl_run_get_snapshot(run)->result && tsl_run_get_snapshot(run)->state == state);
    return tsl_run_get_snapshot(run);
}

static TslRun *start(const TslExample *example)
{
    const TslSettings settings = tsl_example_settings(example);
    g_autoptr(TslDataset) dataset = tsl_example_dataset(example, NULL);

    return tsl_run_new(dataset, &settings);
}

static TslScene *first_scene(const TslExample *example)
{
    g_autoptr(TslRun) run = start(example);

    return tsl_scene_new(wait_for_state(run, TSL_RUN_PAUSED));
}

static TslScene *last_scene(const TslExample *example)
{
    TslSettings brief = tsl_example_settings(example);
    g_autoptr(TslDataset) dataset = tsl_example_dataset(example, NULL);

    if (brief.estimator != TSL_ESTIMATOR_GIBBS)
        brief.max_iterations = 30;
    g_autoptr(TslRun) run = tsl_run_new(dataset, &brief);
    tsl_run_play(run);
    return tsl_scene_new(wait_for_state(run, TSL_RUN_FINISHED));
}

static void test_narrow_legend_has_every_class(void)
{
    const TslRect area = {0, 0, 90, TSL_LINE};
    g_autoptr(TslScene) scene = last_scene(tsl_example_find("regions", NULL));
    g_autoptr(TslCanvas) canvas = make_canvas(area);
    TslRect room = area;

    tsl_legend_add_classes(canvas, scene, &room);
    g_assert_cmpuint(tsl_scene_most_classes(scene), ==, 3);
    for (size_t k = 0; k < 3; k++) {
        g_autoptr(TslCanvas) swatch = make_canvas(area);
        size_t count = 0;

        tsl_canvas_fill(swatch, area, tsl_colour_of_class(k));
        for (size_t x = 0; x < (size_t)area.width; x++)
            count += pixel_at(canvas, x, (size_t)area.height / 2) == pixel_at(swatch, 0, 0);
        g_assert_cmpuint(count, >, 0);
    }
}

static const TslTile *find_tile(const TslLayout *layout, TslRowId row)
{
    for (size_t i = 0; i < layout->cells->len; i++)
        if (g_array_index(layout->cells, TslTile, i).id.row == row)
            return &g_array_index(layout->cells, TslTile, i);
    g_assert_not_reached();
}

static void test_narrow_composite_has_every_key(void)
{
    const TslRect area = {0, 0, 490, 560};
    g_autoptr(TslScene) scene = last_scene(tsl_example_find("minerals", NULL));
    g_autoptr(TslCanvas) canvas = make_canvas(area);
    g_auto(TslLayout) layout = tsl_layout_make(scene, area);
    const TslRect tile = find_tile(&layout, TSL_ROW_COMPOSITE)->rect;
    const TslRect caption = {tile.x, tile.y + tile.height + 2, tile.width, TSL_LINE};

    g_assert_cmpfloat(tile.width, <, 2 * tsl_canvas_text_width(canvas, "Source 1") + 8);
    tsl_pictures_draw(canvas, scene, area);
    for (size_t source = tsl_scene_estimate(scene)->n_sources - 1; source > 0; source--) {
        const size_t n_inked = count_inked(canvas, caption);

        /* Without the source there is less in the key, so it was there. */
        scene->view.display.sources[source].is_left_out = true;
        tsl_canvas_free(canvas);
        canvas = make_canvas(area);
        tsl_pictures_draw(canvas, scene, area);
        g_assert_cmpuint(count_inked(canvas, caption), !=, n_inked);
    }
}

/* Going up from any tile, one meets its heading before a tile of another row. */
static void test_tiles_lie_under_their_heading(void)
{
    g_autoptr(TslScene) scene = last_scene(tsl_example_find("minerals", NULL));

    for (int width = 400; width < 1400; width += 30) {
        g_auto(TslLayout) layout = tsl_layout_make(scene, (TslRect){0, 0, width, 560});

        for (size_t i = 0; i < layout.cells->len; i++) {
            const TslTile *cell = &g_array_index(layout.cells, TslTile, i);
            bool is_headed = false;

            for (TslPoint at = tsl_rect_centre(cell->rect); !is_headed; at.y -= 5) {
                const TslTile *met = tsl_layout_cell_at(&layout, at);

                g_assert_cmpfloat(at.y, >, 0);
                g_assert_true(!met || met->id.row == cell->id.row);
                for (size_t h = 0; h < layout.n_headings; h++)
                    is_headed |= layout.headings[h].row == cell->id.row &&
                                 tsl_rect_contains(layout.headings[h].rect, at);
            }
        }
    }
}

static void test_classes_of_materials_are_named(void)
{
    g_autoptr(TslScene) scene = last_scene(tsl_example_find("minerals", NULL));
    g_auto(TslLayout) layout = tsl_layout_make(scene, screen);
    g_autofree char *first = tsl_class_label(scene, 0);
    g_autofree char *last = tsl_class_label(scene, tsl_scene_most_classes(scene) - 1);
    g_autofree char *readout = tsl_readout_describe(
        scene, &layout, tsl_rect_centre(find_tile(&layout, TSL_ROW_LABELS)->rect));

    g_assert_cmpstr(first, ==, "Source 1");
    g_assert_cmpstr(last, ==, "Mixed");
    g_assert_nonnull(strstr(readout, "\nLabels:  "));
}

static void test_ticks_are_round(void)
{
    const TslTicks ticks = tsl_axis_ticks(&(TslAxis){.range = {-0.43, 0.61}}, 6);
    const TslTicks whole = tsl_axis_ticks(&(TslAxis){{0, 2}, .whole = true}, 10);
    g_autofree char *first = tsl_ticks_label(ticks, 0);
    g_autofree char *zero = tsl_ticks_label(ticks, 2);

    g_assert_cmpuint(ticks.count, ==, 6);
    g_assert_cmpstr(first, ==, "−0.4");
    g_assert_cmpstr(zero, ==, "0.0");
    g_assert_cmpuint(whole.count, ==, 3);
}

static void test_ticks_differ_at_any_scale(void)
{
    const TslRange ranges[] = {{1e-9, 4e-9}, {10000.001, 10000.004}, {-3e12, 8e12}, {5, 5}, {0, 0}};

    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        const TslTicks ticks = tsl_axis_ticks(&(TslAxis){.range = tsl_range_pad(ranges[i], 0)}, 6);
        g_autofree char *first = tsl_ticks_label(ticks, 0);
        g_autofree char *second = tsl_ticks_label(ticks, 1);

        g_assert_cmpuint(ticks.count, >=, 2);
        g_assert_cmpuint(ticks.count, <=, 7);
        g_assert_cmpstr(first, !=, second);
    }
}

static void test_enlarged_tile_has_square_pixels(void)
{
    const TslRect area = {0, 0, 30, 10};
    const TslPlane plane = {{TSL_KIND_IMAGE, 1, 3}, (const float[]){0, 1, NAN}, .range = {0, 1}};
    g_autoptr(TslCanvas) canvas = make_canvas(area);

    tsl_tile_draw(canvas, &plane, (TslRect){0, 0, 3, 1}, area, 1);
    g_assert_cmphex(pixel_at(canvas, 9, 5), ==, 0xff000000);
    g_assert_cmphex(pixel_at(canvas, 10, 5), ==, 0xffffffff);
    /* A missing value is no grey. */
    g_assert_cmphex(pixel_at(canvas, 25, 5) & 0xff, !=, pixel_at(canvas, 25, 5) >> 8 & 0xff);
}

static void test_reduced_tile_is_averaged(void)
{
    const size_t side = 400;
    const TslRect area = {0, 0, 23, 23};
    g_autofree float *stripes = g_malloc_n(side * side, sizeof(float));
    const TslPlane plane = {{TSL_KIND_IMAGE, side, side}, stripes, .range = {0, 1}};
    g_autoptr(TslCanvas) canvas = make_canvas(area);

    for (size_t site = 0; site < side * side; site++)
        stripes[site] = (float)(site % 2);
    tsl_tile_draw(canvas, &plane, (TslRect){0, 0, (double)side, (double)side}, area, 1);
    for (size_t x = 0; x < (size_t)area.width; x++)
        g_assert_cmpfloat_with_epsilon((double)(pixel_at(canvas, x, 11) & 0xff), 127.5, 16);
}

static void test_labels_have_the_palette_of_the_files(void)
{
    const TslRect area = {0, 0, 2, 1};
    const TslPlane plane = {{TSL_KIND_IMAGE, 1, 2}, .labels = (const uint8_t[]){0, 2}};
    const TslRgb colour = tsl_class_colour(2);
    g_autoptr(TslCanvas) canvas = make_canvas(area);

    tsl_tile_draw(canvas, &plane, area, area, 1);
    g_assert_cmphex(pixel_at(canvas, 1, 0) & 0xffffff, ==,
                    (uint32_t)(colour.red << 16 | colour.green << 8 | colour.blue));
}

static void test_fine_screen_shows_every_site(void)
{
    const TslTheme theme = tsl_theme_default(false);
    const TslPlane plane = {{TSL_KIND_IMAGE, 1, 4}, (const float[]){0, 1, 0, 1}, .range = {0, 1}};
    g_autoptr(TslCanvas) canvas = tsl_canvas_new_image(2, 1, 2, &theme);

    tsl_tile_draw(canvas, &plane, (TslRect){0, 0, 4, 1}, (TslRect){0, 0, 2, 1}, 1);
    g_assert_cmphex(pixel_at(canvas, 0, 0), ==, 0xff000000);
    g_assert_cmphex(pixel_at(canvas, 1, 0), ==, 0xffffffff);
}

static void test_lane_keeps_a_lone_peak(void)
{
    const size_t length = 1000000;
    const TslRect area = {0, 0, 100, 40};
    g_autofree float *values = g_new0(float, length);
    const TslPlane plane = {{TSL_KIND_SIGNAL, 1, length}, values, .range = {0, 1}};
    g_autoptr(TslCanvas) canvas = make_canvas(area);

    values[634567] = 1;
    values[634568] = NAN;
    tsl_lane_draw(canvas, &plane, (TslRect){0, 0, (double)length, 1}, area, canvas->theme.ink);
    g_assert_cmpuint(count_inked(canvas, (TslRect){0, 3, 100, 1}), ==, 1);
    g_assert_cmpuint(count_inked(canvas, (TslRect){63, 3, 1, 1}), ==, 1);
}

static void assert_everything_draws(const TslScene *scene)
{
    g_autoptr(TslCanvas) pictures = make_canvas(screen);

    tsl_pictures_draw(pictures, scene, screen);
    g_assert_cmpint(cairo_status(pictures->cr), ==, CAIRO_STATUS_SUCCESS);
    g_assert_cmpuint(count_inked(pictures, screen), >, 10000);
    for (size_t i = 0; i < tsl_plot_count(); i++) {
        const TslRect area = {0, 0, 260, tsl_plot_height(tsl_plot_at(i), scene)};

        if (area.height == 0)
            continue;

        g_autoptr(TslCanvas) canvas = make_canvas(area);
        tsl_plot_draw(tsl_plot_at(i), canvas, scene, area);
        g_assert_cmpint(cairo_status(canvas->cr), ==, CAIRO_STATUS_SUCCESS);
        g_assert_cmpuint(count_inked(canvas, area), >, 300);
    }
}

static void test_run_draws_in_a_still_layout(gconstpointer id)
{
    g_autoptr(TslRun) run = start(tsl_example_find(id, NULL));
    g_autoptr(TslScene) scene = tsl_scene_new(wait_for_state(run, TSL_RUN_PAUSED));
    g_auto(TslLayout) before = tsl_layout_make(scene, screen);

    assert_everything_draws(scene);
    tsl_run_play(run);
    tsl_scene_advance(scene, wait_for_state(run, TSL_RUN_FINISHED));
    assert_everything_draws(scene);

    g_auto(TslLayout) after = tsl_layout_make(scene, screen);
    g_assert_cmpfloat(after.overflow, ==, 0);
    g_assert_cmpuint(after.cells->len, ==, before.cells->len);
    for (size_t i = 0; i < after.cells->len; i++) {
        const TslRect rect = g_array_index(before.cells, TslTile, i).rect;
        const TslTile *cell = tsl_layout_cell_at(&after, tsl_rect_centre(rect));

        g_assert_true(cell == &g_array_index(after.cells, TslTile, i));
        g_assert_cmpfloat(cell->rect.y, ==, rect.y);
        g_assert_cmpfloat(cell->rect.width, ==, rect.width);
    }
}

static void test_many_channels_scroll(gconstpointer id)
{
    TslExample example = *tsl_example_find(id, NULL);
    double mixing[200 * 3];

    for (size_t i = 0; i < G_N_ELEMENTS(mixing); i++)
        mixing[i] = sin((double)(i * i));
    example.n_channels = 200;
    example.mixing = mixing;

    g_autoptr(TslScene) scene = first_scene(&example);
    g_auto(TslLayout) folded = tsl_layout_make(scene, screen);
    g_assert_cmpfloat(folded.overflow, ==, 0);
    g_assert_cmpuint(g_array_index(folded.cells, TslTile, 0).id.row, ==, TSL_ROW_OBSERVED);
    g_assert_cmpuint(g_array_index(folded.cells, TslTile, 1).id.row, ==, TSL_ROW_SOURCES);
    assert_everything_draws(scene);

    scene->view.display.is_unfolded = true;
    g_auto(TslLayout) top = tsl_layout_make(scene, screen);
    g_assert_cmpfloat(top.overflow, >, screen.height);
    g_assert_cmpuint(g_array_index(top.cells, TslTile, 0).id.row, ==, TSL_ROW_SOURCES);
    assert_everything_draws(scene);

    scene->view.scroll = top.overflow;
    g_auto(TslLayout) bottom = tsl_layout_make(scene, screen);
    const TslTile *last = &g_array_index(bottom.cells, TslTile, bottom.cells->len - 1);
    g_assert_cmpuint(last->id.index, ==, 199);
    g_assert_true(tsl_layout_cell_at(&bottom, tsl_rect_centre(last->rect)) == last);
}

static void test_zoom_keeps_the_site_under_the_pointer(void)
{
    g_autoptr(TslScene) scene = first_scene(tsl_example_find("switching", NULL));
    g_auto(TslLayout) whole = tsl_layout_make(scene, screen);
    const TslRect lane = g_array_index(whole.cells, TslTile, 0).rect;
    const TslPoint pointer = {lane.x + lane.width * 500.5 / 2000, lane.y + 5};
    g_autofree char *before = tsl_readout_describe(scene, &whole, pointer);

    tsl_layout_zoom(&whole, &scene->view, 8, pointer);
    g_auto(TslLayout) close = tsl_layout_make(scene, screen);
    g_autofree char *after = tsl_readout_describe(scene, &close, pointer);

    g_assert_cmpfloat(close.window.width, ==, 250);
    g_assert_true(g_pattern_match_simple("Sample 500, at 5 s\nObserved:*\nSources:*", before));
    g_assert_cmpstr(after, ==, before);
    g_assert_null(tsl_readout_describe(scene, &close, (TslPoint){1, 1}));
}

static void test_lane_puts_low_frequencies_at_the_bottom(void)
{
    const TslRect area = {0, 0, 20, 40};
    const TslPlane plane = {{TSL_KIND_IMAGE, 3, 1},
                            (const float[]){100, 10, 1},
                            {1, 100},
                            .shading = TSL_SHADING_LOG_GREY,
                            .hop = 2};
    g_autoptr(TslCanvas) canvas = make_canvas(area);

    tsl_lane_draw(canvas, &plane, (TslRect){0, 0, 1, 1}, area, canvas->theme.ink);
    g_assert_cmphex(pixel_at(canvas, 10, 38), ==, 0xffffffff);
    g_assert_cmpfloat_with_epsilon((double)(pixel_at(canvas, 10, 20) & 0xff), 127.5, 1);
    g_assert_cmphex(pixel_at(canvas, 10, 1), ==, 0xff000000);
}

static bool has_row(const TslScene *scene, TslRowId row)
{
    return tsl_row(row)->count(scene) > 0 && tsl_row_is_shown(scene, row);
}

/* The contents of the file that an export writes. */
static GBytes *exported(const TslExport *export, const TslScene *scene)
{
    const TslTheme theme = tsl_theme_default(false);
    g_autofree char *folder = g_dir_make_tmp("teasel-XXXXXX", NULL);
    g_autofree char *name = tsl_export_file_name(export, scene, 0);
    g_autoptr(GFile) file = g_file_new_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;

    tsl_export_write(export, scene, &theme, 0, g_file_peek_path(file), NULL, &error);
    g_assert_no_error(error);

    GBytes *bytes = g_file_load_bytes(file, NULL, NULL, NULL);
    g_file_delete(file, NULL, NULL);
    g_rmdir(folder);
    return bytes;
}

static void test_every_prior_shows_its_rows(gconstpointer id)
{
    TslExample example = *tsl_example_find(id, NULL);

    if (example.grid.kind == TSL_KIND_IMAGE)
        example.grid.width = example.grid.height = 48;
    for (example.prior = 0; example.prior < TSL_N_PRIOR_LAWS; example.prior++) {
        g_autoptr(TslScene) scene = last_scene(&example);
        const TslSource *source = &tsl_scene_result(scene)->sources[0];

        g_assert_cmpint(has_row(scene, TSL_ROW_LABELS), ==, source->labels != NULL);
        g_assert_cmpint(has_row(scene, TSL_ROW_CONTOURS), ==, source->contours != NULL);
        g_assert_cmpint(has_row(scene, TSL_ROW_VARIANCES), ==,
                        source->variances && !source->labels &&
                            example.prior != TSL_PRIOR_GAUSSIAN);
        g_assert_false(has_row(scene, TSL_ROW_ENTROPIES));
        for (TslRowId row = 0; row < TSL_N_ROWS; row++)
            tsl_view_show_row(&scene->view, row, true);
        assert_everything_draws(scene);
        for (size_t i = 0; i < tsl_export_count(); i++) {
            const TslExport *export = tsl_export_at(i);

            if (!tsl_export_applies(export, scene))
                continue;
            g_autoptr(GBytes) png = exported(export, scene);
            g_assert_true(g_str_has_prefix(g_bytes_get_data(png, NULL), "\x89PNG"));
        }
    }
}

static void test_intervals_are_shown(void)
{
    TslExample example = *tsl_example_find("switching", NULL);
    g_autoptr(TslScene) plain = last_scene(&example);

    example.estimator = TSL_ESTIMATOR_GIBBS;
    g_autoptr(TslScene) sampled = last_scene(&example);
    g_autofree char *text = tsl_format_interval((TslInterval){0.5, 0.507});

    g_assert_cmpstr(text, ==, "±0.0035");
    g_assert_cmpfloat(tsl_plot_height(&tsl_plot_checks, plain), ==, 0);
    g_assert_cmpfloat(tsl_plot_height(&tsl_plot_checks, sampled), >, 0);
    g_assert_cmpfloat(tsl_plot_height(&tsl_plot_laws, sampled), >,
                      tsl_plot_height(&tsl_plot_laws, plain));
    assert_everything_draws(sampled);
}

static void test_sources_come_after_the_mixture(void)
{
    g_autoptr(TslRun) run = start(tsl_example_find("bursts", NULL));
    g_autoptr(TslScene) scene = tsl_scene_new(wait_for_state(run, TSL_RUN_PAUSED));

    tsl_run_step(run);
    WAIT_UNTIL(tsl_run_get_snapshot(run)->result->estimate->iteration == 1);
    tsl_scene_advance(scene, tsl_run_get_snapshot(run));
    g_assert_cmpint(tsl_scene_estimate(scene)->step.stage, ==, TSL_STAGE_MIXTURE);
    g_assert_null(tsl_row(TSL_ROW_SOURCES)->plane(scene, 3).values);
    assert_everything_draws(scene);
    tsl_run_play(run);
    tsl_scene_advance(scene, wait_for_state(run, TSL_RUN_FINISHED));
    g_assert_nonnull(tsl_row(TSL_ROW_SOURCES)->plane(scene, 3).values);
    assert_everything_draws(scene);
}

static void test_pin_takes_the_site_and_source(void)
{
    g_autoptr(TslScene) scene = last_scene(tsl_example_find("regions", NULL));
    g_auto(TslLayout) layout = tsl_layout_make(scene, screen);
    const TslTile *second_source = &g_array_index(layout.cells, TslTile, 4);

    g_assert_cmpfloat(tsl_plot_height(&tsl_plot_why, scene), ==, 0);
    g_assert_false(tsl_pin_at(scene, &layout, (TslPoint){1, 1}).is_set);
    scene->view.pin = tsl_pin_at(
        scene, &layout, tsl_layout_from_grid(&layout, second_source, (TslPoint){0.5, 7.5}));
    g_assert_cmpuint(scene->view.pin.source, ==, 1);
    g_assert_cmpuint(scene->view.pin.site, ==, 7 * layout.grid.width);
    g_assert_cmpuint(tsl_pin_move(scene, -1, 1).site, ==, 8 * layout.grid.width);
    g_assert_cmpfloat(tsl_plot_height(&tsl_plot_why, scene), >, 0);
    assert_everything_draws(scene);
}

static void test_room_has_paths_for_a_matrix(void)
{
    g_autoptr(TslRun) run = start(tsl_example_find("room", NULL));

    tsl_run_play(run);

    g_autoptr(TslScene) scene = tsl_scene_new(wait_for_state(run, TSL_RUN_FINISHED));
    g_assert_cmpfloat(tsl_plot_height(&tsl_plot_paths, scene), >, 0);
    g_assert_cmpfloat(tsl_plot_height(&tsl_plot_matrix, scene), ==, 0);
    assert_everything_draws(scene);
}

/* In the right half of the plot, pixels that are much more blue than red. */
static size_t count_stray_edges(const TslScene *scene)
{
    const TslRect area = {0, 0, 250, tsl_plot_height(&tsl_plot_shifts, scene)};
    g_autoptr(TslCanvas) canvas = make_canvas(area);
    size_t count = 0;

    tsl_plot_draw(&tsl_plot_shifts, canvas, scene, area);
    for (size_t y = 20; y < 130; y++)
        for (size_t x = 130; x < 245; x++)
            count += (pixel_at(canvas, x, y) & 0xff) > (pixel_at(canvas, x, y) >> 16 & 0xff) + 160;
    return count;
}

static void test_edges_come_into_register(void)
{
    TslRecipe recipe = {.size = 128, .noise = 0.02, .misalignment = 4};

    tsl_recipe_resize(&recipe, 2, 2);

    const TslSettings settings = tsl_recipe_settings(&recipe);
    g_autoptr(TslDataset) dataset = tsl_recipe_dataset(&recipe, NULL, NULL);
    g_autoptr(TslRun) run = tsl_run_new(dataset, &settings);
    g_autoptr(TslScene) first = tsl_scene_new(wait_for_state(run, TSL_RUN_PAUSED));

    tsl_run_play(run);

    g_autoptr(TslScene) last = tsl_scene_new(wait_for_state(run, TSL_RUN_FINISHED));
    g_assert_cmpuint(count_stray_edges(first), >, 10 * count_stray_edges(last));
    assert_everything_draws(last);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/plots/ticks/round", test_ticks_are_round);
    g_test_add_func("/plots/ticks/any-scale", test_ticks_differ_at_any_scale);
    g_test_add_func("/plots/legend/narrow", test_narrow_legend_has_every_class);
    g_test_add_func("/plots/legend/composite", test_narrow_composite_has_every_key);
    g_test_add_func("/plots/legend/materials", test_classes_of_materials_are_named);
    g_test_add_func("/plots/headings", test_tiles_lie_under_their_heading);
    g_test_add_func("/plots/tile/enlarged", test_enlarged_tile_has_square_pixels);
    g_test_add_func("/plots/tile/reduced", test_reduced_tile_is_averaged);
    g_test_add_func("/plots/tile/fine-screen", test_fine_screen_shows_every_site);
    g_test_add_func("/plots/tile/labels", test_labels_have_the_palette_of_the_files);
    g_test_add_func("/plots/lane/peak", test_lane_keeps_a_lone_peak);
    g_test_add_data_func("/plots/run/image", "regions", test_run_draws_in_a_still_layout);
    g_test_add_data_func("/plots/run/signal", "switching", test_run_draws_in_a_still_layout);
    g_test_add_data_func("/plots/many-channels/image", "regions", test_many_channels_scroll);
    g_test_add_data_func("/plots/many-channels/signal", "switching", test_many_channels_scroll);
    g_test_add_func("/plots/zoom", test_zoom_keeps_the_site_under_the_pointer);
    g_test_add_func("/plots/lane/frequency", test_lane_puts_low_frequencies_at_the_bottom);
    g_test_add_data_func("/plots/priors/image", "regions", test_every_prior_shows_its_rows);
    g_test_add_data_func("/plots/priors/signal", "switching", test_every_prior_shows_its_rows);
    g_test_add_func("/plots/intervals", test_intervals_are_shown);
    g_test_add_func("/plots/stages", test_sources_come_after_the_mixture);
    g_test_add_func("/plots/room", test_room_has_paths_for_a_matrix);
    g_test_add_func("/plots/registration", test_edges_come_into_register);
    g_test_add_func("/plots/pin", test_pin_takes_the_site_and_source);
    return g_test_run();
}
