#include <gdk-pixbuf/gdk-pixbuf.h>
#include <string.h>

#include "examples/tsl-example.h"
#include "plot/charts/tsl-history.h"
#include "plot/charts/tsl-plots.h"
#include "plot/figure/tsl-aligned-replay.h"
#include "plot/figure/tsl-animation.h"
#include "plot/figure/tsl-flow.h"
#include "plot/figure/tsl-gif.h"
#include "plot/figure/tsl-looks.h"
#include "plot/figure/tsl-row-export.h"
#include "plot/pictures/tsl-layout.h"
#include "plot/scene/tsl-picks.h"
#include "tsl-scratch.h"

static TslScene *last_scene(const TslExample *example)
{
    const TslSettings settings = tsl_example_settings(example);
    g_autoptr(TslDataset) dataset = tsl_example_dataset(example, NULL);
    g_autoptr(TslReplay) replay = tsl_replay_start(dataset, &settings, NULL, NULL);
    g_autoptr(TslSnapshot) snapshot = tsl_replay_seek(replay, SIZE_MAX);

    return tsl_scene_new(snapshot);
}

static TslScene *switching(void)
{
    return last_scene(tsl_example_find("switching", NULL));
}

static TslPanel *sheet_of(const TslScene *scene, const char *panels)
{
    const TslFigureChoices choices = {.paper = tsl_papers[TSL_TWO_COLUMNS].paper,
                                      .title = tsl_scene_dataset(scene)->name,
                                      .panels = panels};

    return tsl_figure_of_scene(&choices, scene).sheet;
}

static GBytes *load(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);

    return g_file_load_bytes(file, NULL, NULL, NULL);
}

static GBytes *written(TslPanel *sheet, const char *name, double width)
{
    const char *path = tsl_scratch_path(name);
    TslFigure figure = {sheet, tsl_theme_default(false), .width = width, .n_frames = 4};
    g_autoptr(GError) error = NULL;

    g_assert_true(tsl_figure_find_format(name, &figure.format));
    tsl_figure_write_files(&figure, &path, NULL, NULL, &error);
    g_assert_no_error(error);
    return load(path);
}

static size_t count_in(GBytes *bytes, const char *text)
{
    const char *data = g_bytes_get_data(bytes, NULL);
    size_t count = 0;

    for (size_t i = 0; i + strlen(text) <= g_bytes_get_size(bytes); i++)
        count += memcmp(data + i, text, strlen(text)) == 0;
    return count;
}

static void test_flow_overlaps_nothing(void)
{
    g_autoptr(TslScene) scene = switching();
    g_autoptr(GPtrArray) panels = tsl_figure_offer(scene);
    const double tops[32] = {0};
    TslRect places[32];

    for (size_t i = 0; i < (size_t)6 * panels->len; i++) {
        const size_t count = 1 + i / 6;
        const double width = (double[]){345, 750, 1200}[i % 3];
        const double height =
            tsl_flow((TslPanel **)panels->pdata, tops, count, width, i % 2 ? 420 : 0, places);

        for (const TslRect *a = places; a < places + count; a++) {
            g_assert_true(a->x + a->width <= width + 1 && a->y + a->height <= height + 1);
            for (const TslRect *b = places; b < a; b++)
                g_assert_true(a->x >= b->x + b->width || b->x >= a->x + a->width ||
                              a->y >= b->y + b->height || b->y >= a->y + a->height);
        }
    }
}

static GBytes *printed(const TslScene *scene, TslFigureChoices choices)
{
    choices.format = TSL_FIGURE_SVG;

    const TslFigure figure = tsl_figure_of_scene(&choices, scene);
    G_GNUC_UNUSED g_autoptr(TslPanel) sheet = figure.sheet;
    g_assert_true(tsl_figure_write(&figure, tsl_scratch_path("a.svg"), NULL, NULL));
    return load(tsl_scratch_path("a.svg"));
}

/* In points, as an SVG file has them. */
static TslRange measure_type(GBytes *svg)
{
    g_autofree char *text = g_strndup(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));
    TslRange sizes = TSL_RANGE_EMPTY;

    for (char *at = text; (at = strstr(at, "<text transform=\"matrix("));) {
        const double across = g_ascii_strtod(strchr(at, '(') + 1, &at);
        const double scale = hypot(across, g_ascii_strtod(at, &at));

        tsl_range_include(&sizes, scale * g_ascii_strtod(strstr(at, "font-size=\"") + 11, NULL));
    }
    return sizes;
}

static void test_type_at_print_size(void)
{
    g_autoptr(TslScene) scene = switching();
    TslFigureChoices choices = {.paper = tsl_papers[TSL_ONE_COLUMN].paper, .panels = "all"};

    scene->choices[0].name = "The mother’s own heartbeat";

    g_autoptr(GBytes) column = printed(scene, choices);
    g_assert_cmpuint(count_in(column, "width=\"240.944"), >=, 1);
    g_assert_cmpfloat(measure_type(column).low, >=, 6);
    g_assert_cmpfloat(measure_type(column).low, <, 8);

    choices.panels = NULL;
    choices.paper.type = 12;

    g_autoptr(GBytes) larger = printed(scene, choices);
    g_assert_cmpuint(count_in(larger, "width=\"240.944"), >=, 1);
    g_assert_cmpfloat(measure_type(larger).low, >=, 9);
    g_assert_cmpuint(count_in(larger, "Objective"), ==, 0);

    choices.paper = tsl_papers[TSL_SLIDE].paper;
    choices.panels = "pictures,matrix,objective";

    const TslFigure slide = tsl_figure_of_scene(&choices, scene);
    G_GNUC_UNUSED g_autoptr(TslPanel) sheet = slide.sheet;
    g_assert_cmpfloat(tsl_figure_measure(&slide).width, ==, 1920);
    g_assert_cmpfloat(tsl_figure_measure(&slide).height, ==, 1080);
}

static void test_picks(void)
{
    g_autoptr(TslScene) scene = switching();
    const TslFigureChoices choices = {.paper = tsl_papers[TSL_ONE_COLUMN].paper,
                                      .picks = {"2-3", "the mother’s own heartbeat"}};

    scene->choices[1].name = "The mother’s own heartbeat";
    tsl_view_show_row(&scene->view, TSL_ROW_TRUTH, false);

    g_autoptr(GBytes) svg = printed(scene, choices);
    g_assert_cmpuint(count_in(svg, ">Channel "), ==, 2);
    g_assert_cmpuint(count_in(svg, ">Channel 3<"), ==, 1);
    g_assert_cmpuint(count_in(svg, ">Source ") + count_in(svg, "…"), ==, 0);
    g_assert_cmpuint(count_in(svg, "heartbeat<"), ==, 1);
    g_assert_true(tsl_picks_check(scene, choices.picks, NULL));
    g_assert_false(tsl_picks_check(scene, (TslPicks){.leads = "1, 5"}, NULL));
    g_assert_false(tsl_picks_check(scene, (TslPicks){.sources = "2-1"}, NULL));
}

static void test_looks_come_back(void)
{
    g_autoptr(TslScene) scene = switching();
    g_autoptr(TslScene) later = tsl_scene_copy(scene);
    const TslFigurePlan plan = {true,
                                .choices = {.paper = {85, 7}, .title = "A", .picks.leads = "1,4"}};
    TslFigurePlan found = {0};

    scene->view.zoom = 4;
    scene->view.centre.x = 0.3;
    scene->view.display.sources[2].white = 0.25;
    tsl_view_show_row(&scene->view, TSL_ROW_LABELS, false);

    g_autofree char *text = tsl_looks_write(&scene->view, &plan);
    g_autoptr(GString) faulty = g_string_new(text);
    g_string_replace(faulty, "85", "-85", 0);
    tsl_looks_read(faulty->str, later, &found);
    tsl_looks_read("[]", later, &found);
    g_assert_cmpfloat(later->view.zoom, ==, 1);
    tsl_looks_read(text, later, &found);
    g_assert_cmpfloat(later->view.display.sources[2].white, ==, 0.25);

    g_autoptr(GBytes) first = printed(scene, plan.choices);
    g_autoptr(GBytes) second = printed(later, found.choices);
    g_assert_cmpuint(g_bytes_get_size(first), ==, g_bytes_get_size(second));
}

static void test_band_of_other_data(void)
{
    g_autoptr(TslScene) scene = switching();
    TslFigurePlan plan = {0};

    scene->view.display.band = 200;

    g_autofree char *text = tsl_looks_write(&scene->view, &plan);
    tsl_looks_read(text, scene, &plan);
    g_assert_cmpuint(scene->view.display.band, ==, tsl_scene_dataset(scene)->n_data);
}

static void test_picture_as_shown(void)
{
    TslExample example = *tsl_example_find("regions", NULL);

    example.grid.width = 40;
    example.grid.height = 24;

    g_autoptr(TslScene) scene = last_scene(&example);
    const float value = tsl_scene_result(scene)->sources[1].values[7 * 40 + 9];

    g_assert_false(tsl_has_picture_to_export(scene));
    scene->view.has_solo = true;
    scene->view.solo = (TslPlaneId){TSL_ROW_SOURCES, 1};
    scene->view.display.sources[1].map = TSL_MAP_INVERTED;
    g_assert_true(tsl_export_picture(scene, tsl_scratch_path("a.png"), NULL, NULL));

    g_autoptr(TslDataset) picture = tsl_must_read(tsl_scratch_path("a.png"), NULL);
    g_assert_true(tsl_grid_equal(picture->grid, example.grid));
    g_assert_cmpfloat_with_epsilon(
        picture->data[0]->origin + (double)picture->data[0]->values[7 * 40 + 9],
        255 * (1 - tsl_range_part(scene->view.source_ranges[1], (double)value)), 1.5);
}

static void test_palette_keeps_flat_colours(void)
{
    const int count = 6000;
    const char *path = tsl_scratch_path("colours.gif");
    g_autoptr(cairo_surface_t) image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, count, 1);
    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(image);

    for (uint32_t i = 0; i < (uint32_t)count; i++)
        pixels[i] = i % 3 == 0 ? 0xe69f01 : i % 3 == 1 ? i % 256 * 0x010101 : i * 2654435761U >> 8;

    g_autoptr(TslGif) gif = tsl_gif_new(path, &image, 1, NULL, NULL);
    g_assert_true(tsl_gif_add(gif, image, 1) && tsl_gif_finish(gif, "Colours", NULL));

    g_autoptr(GBytes) file = load(path);
    g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new_with_type("gif", NULL);
    g_assert_true(gdk_pixbuf_loader_write_bytes(loader, file, NULL) &&
                  gdk_pixbuf_loader_close(loader, NULL));

    const GdkPixbuf *read = gdk_pixbuf_loader_get_pixbuf(loader);
    const uint8_t *bytes = gdk_pixbuf_read_pixels(read);
    g_assert_cmpint(memcmp(bytes, "\xe6\x9f\x01", 3), ==, 0);
    for (ptrdiff_t i = 1; i < count; i += 3)
        g_assert_cmpint(abs(bytes[i * gdk_pixbuf_get_n_channels(read)] - (int)(pixels[i] & 0xff)),
                        <=, 12);
}

static void test_every_format_carries_the_settings(void)
{
    g_autoptr(TslScene) scene = switching();
    g_autoptr(TslPanel) sheet = sheet_of(scene, "matrix");
    g_autoptr(GBytes) png = written(sheet, "a.PNG", 777);
    g_autoptr(GBytes) svg = written(sheet, "a.svg", 96 * 4);
    g_autoptr(GBytes) gif = written(sheet, "a.gif", 0);
    g_autoptr(GBytes) pdf = written(sheet, "a.pdf", 96 * 4);
    g_autoptr(TslDataset) picture = tsl_must_read(tsl_scratch_path("a.PNG"), NULL);
    const TslTheme theme = tsl_theme_default(false);

    g_assert_cmpuint(picture->grid.width, ==, 777);
    g_assert_cmpuint(count_in(png, "\nprior=cgm\n"), ==, 1);
    g_assert_cmpuint(count_in(svg, "\nprior=cgm\n"), ==, 1);
    g_assert_cmpuint(count_in(gif, "\nprior=cgm\n"), ==, 1);
    /* "prior=cgm" in UTF-16, as Cairo writes a subject of several lines. */
    g_assert_cmpuint(count_in(pdf, "007000720069006F0072003D00630067006D"), ==, 1);
    g_assert_cmpuint(count_in(svg, "width=\"288pt\""), ==, 1);
    g_assert_cmpuint(count_in(pdf, "/MediaBox [ 0 0 288 "), ==, 1);
    g_assert_cmpuint(count_in(pdf, "/FontFile"), >, 0);
    g_assert_cmpuint(count_in(svg, "<image"), ==, 0);

    g_assert_true(tsl_export_write(tsl_export_find("source"), scene, &theme, 0,
                                   tsl_scratch_path("b.png"), NULL, NULL));
    g_autoptr(GBytes) source = load(tsl_scratch_path("b.png"));
    g_assert_cmpuint(count_in(source, "\nprior=cgm\n"), ==, 1);
}

static void test_svg_keeps_odd_names_as_text(void)
{
    TslExample example = *tsl_example_find("switching", NULL);

    example.title = "<b>R&D\a";
    g_autoptr(TslScene) scene = last_scene(&example);
    scene->choices[0].name = "<i>&\"";

    g_autoptr(TslPanel) sheet = sheet_of(scene, "all");
    g_autoptr(GBytes) svg = written(sheet, "a.svg", 0);
    g_autoptr(GMarkupParseContext) xml =
        g_markup_parse_context_new(&(const GMarkupParser){0}, 0, NULL, NULL);

    g_assert_true(g_markup_parse_context_parse(xml, g_bytes_get_data(svg, NULL),
                                               (gssize)g_bytes_get_size(svg), NULL));
    g_assert_cmpuint(count_in(svg, ">&lt;b&gt;R&amp;D </text>"), ==, 1);
    g_assert_cmpuint(count_in(svg, ">&lt;i&gt;&amp;&quot;</text>"), >, 0);
    g_assert_cmpuint(count_in(svg, ">Time (s)</text>"), ==, 1);
    g_assert_cmpuint(count_in(svg, "\a") + count_in(svg, "&#x7;") + count_in(svg, "…"), ==, 0);
}

static void test_many_bands_leave_room_for_the_sources(void)
{
    TslExample example = *tsl_example_find("regions", NULL);
    double mixing[90 * 3];

    for (size_t i = 0; i < G_N_ELEMENTS(mixing); i++)
        mixing[i] = sin((double)(i * i));
    example.grid.width = example.grid.height = 32;
    example.n_channels = 90;
    example.mixing = mixing;

    g_autoptr(TslScene) scene = last_scene(&example);
    scene->view.display.is_unfolded = true;

    g_autoptr(TslPanel) sheet = sheet_of(scene, "pictures");
    g_autoptr(GBytes) svg = written(sheet, "a.svg", 0);

    g_assert_cmpuint(count_in(svg, ">3 of 90 channels<"), ==, 1);
    g_assert_cmpuint(count_in(svg, ">Channel 46<"), ==, 1);
    g_assert_cmpuint(count_in(svg, ">Source 3<"), ==, 3);
    g_assert_cmpfloat(sheet->height, <, 1000);
}

static void test_oversized_picture_is_refused(void)
{
    g_autoptr(TslScene) scene = switching();
    g_autoptr(TslPanel) sheet = sheet_of(scene, "all");
    const TslFigure figure = {sheet, tsl_theme_default(false), .width = 1e5};
    g_autoptr(GError) error = NULL;

    g_assert_false(tsl_figure_write(&figure, tsl_scratch_path("a.png"), NULL, &error));
    tsl_assert_failure(&error, "at most");
}

static bool always(const TslEstimate *earlier G_GNUC_UNUSED,
                   const TslEstimate *present G_GNUC_UNUSED)
{
    return true;
}

static void test_frames_follow_flips_on_still_axes(void)
{
    const TslSourceChoice choices[TSL_MAX_SOURCES] = {[1] = {.is_flipped = true}};
    g_autoptr(TslScene) plain = switching();
    g_autoptr(TslSnapshot) flipped = tsl_snapshot_flip(plain->snapshot, choices);
    g_autoptr(TslScene) scene = tsl_scene_new(flipped);
    g_autoptr(TslReplay) replay = tsl_replay_new(flipped, NULL);
    g_autoptr(TslSnapshot) as_solved = tsl_replay_seek(replay, 3);
    g_autoptr(TslSnapshot) as_seen =
        tsl_aligned_replay_seek(replay, 3, flipped->history, NULL, NULL);

    g_assert_cmpfloat(as_seen->result->sources[0].values[7], ==,
                      as_solved->result->sources[0].values[7]);
    g_assert_cmpfloat(as_seen->result->sources[1].values[7], ==,
                      -as_solved->result->sources[1].values[7]);

    g_autoptr(TslPanel) last = tsl_scene_panel_new(scene, &tsl_plot_entries);
    g_autoptr(TslPanel) early = tsl_scene_panel_rewind(last, as_seen);
    const TslHistory whole = tsl_history_latest(scene, always);
    const TslHistory part = tsl_history_latest(tsl_scene_panel_get_scene(early), always);

    g_assert_cmpuint(part.count, ==, 4);
    g_assert_cmpuint(part.n_known, ==, whole.count);
    g_assert_cmpfloat(part.iterations.high, ==, whole.iterations.high);
}

static void test_frames_are_the_run(void)
{
    const char *const paths[] = {tsl_scratch_path("1.png"), tsl_scratch_path("2.png"),
                                 tsl_scratch_path("3.png")};
    g_autoptr(TslScene) scene = switching();
    g_autoptr(TslPanel) sheet = sheet_of(scene, "pictures");
    const TslFigure figure = {sheet, tsl_theme_default(false), TSL_FIGURE_FRAMES, 500, 3};
    g_autoptr(GBytes) still = written(sheet, "still.png", 500);

    g_assert_cmpuint(tsl_figure_count_files(&figure), ==, 3);
    g_assert_true(tsl_figure_write_files(&figure, paths, NULL, NULL, NULL));

    g_autoptr(GBytes) first = load(paths[0]);
    g_autoptr(GBytes) last = load(paths[2]);
    g_assert_cmpuint(count_in(first, "\niteration=0\n"), ==, 1);
    g_assert_true(g_bytes_equal(last, still));
}

static void test_cancelled_gif_leaves_the_earlier_file(void)
{
    const char *path = tsl_scratch_write("a.gif", "mine", -1);
    g_autoptr(TslScene) scene = switching();
    g_autoptr(TslPanel) sheet = sheet_of(scene, "all");
    const TslFigure figure = {sheet, tsl_theme_default(false), .format = TSL_FIGURE_GIF};
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;

    g_cancellable_cancel(cancellable);
    g_assert_false(tsl_figure_write_files(&figure, &path, NULL, cancellable, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

    g_autofree char *text = tsl_scratch_load(path);
    g_assert_cmpstr(text, ==, "mine");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/figures/flow", test_flow_overlaps_nothing);
    g_test_add_func("/figures/type", test_type_at_print_size);
    g_test_add_func("/figures/picks", test_picks);
    g_test_add_func("/figures/looks", test_looks_come_back);
    g_test_add_func("/figures/picture", test_picture_as_shown);
    g_test_add_func("/figures/palette", test_palette_keeps_flat_colours);
    g_test_add_func("/figures/settings", test_every_format_carries_the_settings);
    g_test_add_func("/figures/odd-names", test_svg_keeps_odd_names_as_text);
    g_test_add_func("/figures/many-bands", test_many_bands_leave_room_for_the_sources);
    g_test_add_func("/figures/oversized", test_oversized_picture_is_refused);
    g_test_add_func("/figures/animation/flips", test_frames_follow_flips_on_still_axes);
    g_test_add_func("/figures/animation/frames", test_frames_are_the_run);
    g_test_add_func("/figures/animation/cancelled", test_cancelled_gif_leaves_the_earlier_file);
    g_test_add_func("/figures/band-of-other-data", test_band_of_other_data);
    return g_test_run();
}
