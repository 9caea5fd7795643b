/* Matching, titles and layout, without a window. */
#include <gsl/gsl_statistics_float.h>

#include "compare/tsl-line-up.h"
#include "examples/tsl-example.h"
#include "lessons/tsl-lesson.h"
#include "plot/compare/tsl-compare-panels.h"
#include "plot/compare/tsl-run-title.h"
#include "plot/pictures/tsl-navigation.h"
#include "solver/tsl-solver.h"

#define AREA ((TslRect){0, 0, 960, 560})
#define ROWS (1U << TSL_ROW_SOURCES | 1U << TSL_ROW_LABELS | 1U << TSL_ROW_TRUTH)

static const TslView whole_view = {1, {0.5, 0.5}, .shown_rows = ROWS};

static TslScene *scene_of(TslResult *result)
{
    g_autoptr(TslSnapshot) snapshot = tsl_snapshot_new(TSL_RUN_FINISHED, result, NULL);

    snapshot->requested = result->settings;
    return tsl_scene_new(snapshot);
}

static TslScene *solve(const char *example_id, const char *words)
{
    const TslExample *example = tsl_example_find(example_id, NULL);
    g_autoptr(TslDataset) dataset = tsl_example_dataset(example, NULL);
    TslSettings settings = tsl_example_settings(example);

    g_assert_true(tsl_settings_parse_words(&settings, words, NULL));
    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, &settings, NULL, NULL);
    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING)
        tsl_solver_iterate(solver);
    return scene_of(tsl_solver_result(solver, TSL_DETAIL_UNCERTAINTY));
}

static TslComparison *compare(TslScene *first, TslScene *second, const TslView *view)
{
    const TslComparedRun runs[] = {{first->snapshot->requested, .scene = first},
                                   {second->snapshot->requested, .scene = second}};

    return tsl_comparison_new(first->snapshot->result->dataset, NULL, runs, 2, view);
}

#define SWAP(type, a, b)       \
    do {                       \
        const type held = (a); \
        (a) = (b);             \
        (b) = held;            \
    } while (0)

/* The same answer in other words: a source negated, two swapped, and two classes renamed. */
static TslScene *disguise(const TslScene *scene)
{
    const TslSourceChoice choices[TSL_MAX_SOURCES] = {[1] = {.is_flipped = true}};
    TslResult *result = tsl_result_flip(scene->snapshot->result, choices);
    TslEstimate *estimate = result->estimate;
    uint8_t *labels = result->sources[0].labels;

    for (size_t site = 0; site < tsl_grid_sites(result->hidden_grid); site++)
        labels[site] = labels[site] < 2 ? !labels[site] : labels[site];
    SWAP(TslClass, estimate->sources[0].classes[0], estimate->sources[0].classes[1]);
    SWAP(TslSource, result->sources[0], result->sources[2]);
    SWAP(TslSourceEstimate, estimate->sources[0], estimate->sources[2]);
    for (size_t row = 0; row < estimate->n_channels; row++)
        SWAP(double, estimate->mixing[3 * row], estimate->mixing[3 * row + 2]);
    return scene_of(result);
}

static void forget_truth(const TslScene *scene)
{
    for (size_t source = 0; source < tsl_scene_estimate(scene)->n_sources; source++)
        scene->snapshot->result->sources[source].truth_sign = 0;
}

static TslRect find_cell(const TslLayout *layout, size_t column, TslPlaneId place)
{
    for (size_t i = 0; i < layout->cells->len; i++) {
        const TslTile *cell = &g_array_index(layout->cells, TslTile, i);

        if (tsl_compared_column(cell->id) == column && cell->id.row == place.row &&
            tsl_compared_place(cell->id).index == place.index)
            return cell->rect;
    }
    return (TslRect){0};
}

/* The share of pixels whose green differs. It is not quite 0 for equal tiles, since Cairo rounds
 * the edges of enlarged sites by where a tile lies. */
static double find_difference(cairo_surface_t *image, TslRect first, TslRect second)
{
    const uint8_t *green = cairo_image_surface_get_data(image) + 1;
    const size_t stride = (size_t)cairo_image_surface_get_stride(image);
    double count = 0;

    g_assert_cmpfloat(first.width, >, 100);
    for (size_t y = 0; y < (size_t)first.height; y++)
        for (size_t x = 0; x < (size_t)first.width; x++)
            count += abs(green[((size_t)first.y + y) * stride + 4 * ((size_t)first.x + x)] -
                         green[((size_t)second.y + y) * stride + 4 * ((size_t)second.x + x)]) > 1;
    return count / (first.width * first.height);
}

static void test_equal_answers_look_equal(gconstpointer has_truth)
{
    const TslTheme theme = tsl_theme_default(false);
    const TslView zoomed = {3, {0.3, 0.6}, .shown_rows = ROWS};
    g_autoptr(TslScene) plain = solve("regions", "");
    g_autoptr(TslScene) disguised = disguise(plain);
    g_autoptr(TslCanvas) canvas = tsl_canvas_new_image(AREA.width, AREA.height, 1, &theme);

    if (!has_truth)
        forget_truth(disguised);

    g_autoptr(TslComparison) comparison = compare(plain, disguised, &zoomed);
    g_autoptr(TslPanel) panel = tsl_compare_pictures_new(comparison);
    g_auto(TslLayout) layout = tsl_compare_layout_make(comparison, AREA);
    cairo_surface_t *image = cairo_get_target(canvas->cr);

    panel->draw(canvas, panel->data, AREA);
    cairo_surface_flush(image);
    /* The first tile also holds the locator. */
    for (size_t i = 1; i < 6; i++) {
        const TslPlaneId place = {i < 3 ? TSL_ROW_SOURCES : TSL_ROW_LABELS, i % 3};
        const TslPlaneId other = {place.row, (i + 1) % 3};
        const TslRect own = find_cell(&layout, 0, place);

        g_assert_cmpfloat(find_difference(image, own, find_cell(&layout, 1, place)), <, 0.02);
        g_assert_cmpfloat(find_difference(image, own, find_cell(&layout, 1, other)), >, 0.2);
    }
    g_assert_nonnull(strstr(panel->settings, "prior=cgm"));
}

static void test_sign_follows_the_truth(void)
{
    g_autoptr(TslScene) plain = solve("switching", "");
    g_autoptr(TslScene) disguised = disguise(plain);
    const TslDataset *dataset = tsl_scene_dataset(plain);

    for (size_t i = 0; i < 2; i++) {
        g_autoptr(TslComparison) comparison =
            compare(i ? plain : disguised, i ? disguised : plain, &whole_view);
        const TslPlane truth = tsl_comparison_plane(comparison, 2, (TslPlaneId){TSL_ROW_TRUTH, 1});

        g_assert_cmpfloat(truth.range.low, <, truth.range.high);
        for (size_t run = 0; run < 2; run++) {
            const TslPlane found =
                tsl_comparison_plane(comparison, run, (TslPlaneId){TSL_ROW_SOURCES, 1});

            g_assert_cmpfloat(found.gain * found.range.low, ==, truth.range.low);
            g_assert_cmpfloat(found.gain * gsl_stats_float_correlation(found.values, 1,
                                                                       truth.values, 1,
                                                                       dataset->grid.width),
                              >, 0.9);
        }
    }
}

static void test_fewer_sources_leave_a_gap(void)
{
    g_autoptr(TslScene) two = solve("switching", "sources=2");
    g_autoptr(TslScene) three = solve("switching", "");
    g_autoptr(TslComparison) comparison = compare(two, three, &whole_view);
    g_auto(TslLayout) layout = tsl_compare_layout_make(comparison, AREA);
    const TslPlaneId third = {TSL_ROW_SOURCES, 2};

    g_assert_cmpuint(comparison->n_places, ==, 3);
    g_assert_cmpfloat(find_cell(&layout, 0, third).width, ==, 0);
    g_assert_cmpfloat(find_cell(&layout, 1, third).width, >, 0);
    g_assert_cmpuint(layout.cells->len, ==, 2 + 3 + 3);
}

static void test_cells_fit_and_read_out(gconstpointer example)
{
    g_autoptr(TslScene) bayes = solve(example, "");
    g_autoptr(TslScene) ica = solve(example, "estimator=fastica");
    g_autoptr(TslComparison) comparison = compare(ica, bayes, &whole_view);
    g_auto(TslLayout) layout = tsl_compare_layout_make(comparison, AREA);

    g_assert_cmpuint(layout.cells->len, >=, 9);
    for (size_t i = 0; i < layout.cells->len; i++) {
        const TslTile *cell = &g_array_index(layout.cells, TslTile, i);
        const TslPoint corner = {cell->rect.x + cell->rect.width - 1,
                                 cell->rect.y + cell->rect.height - 1};
        g_autofree char *text = tsl_compare_describe(comparison, &layout, corner);

        g_assert_true(tsl_layout_cell_at(&layout, corner) == cell);
        g_assert_true(
            g_pattern_match_simple("*\nFastICA:  *\nCGM, VEM:  *class*\nTruth:  *", text));
    }
}

static void test_figure_holds_every_lane(void)
{
    TslView view = whole_view;
    g_autoptr(TslScene) scene = solve("switching", "");

    tsl_view_show_row(&view, TSL_ROW_ENTROPIES, true);
    g_autoptr(TslComparison) comparison = compare(scene, scene, &view);
    g_autoptr(TslPanel) panel = tsl_compare_pictures_new(comparison);
    g_auto(TslLayout) on_screen = tsl_compare_layout_make(comparison, AREA);
    g_auto(TslLayout) in_figure =
        tsl_compare_layout_make(comparison, (TslRect){0, 0, panel->width, panel->height});

    g_assert_cmpfloat(on_screen.overflow, >, 0);
    g_assert_cmpfloat(in_figure.overflow, ==, 0);
}

static void assert_titles(const char *const *words, const char *expected)
{
    TslSettings settings[TSL_MOST_RUNS];
    const TslSettings *runs[TSL_MOST_RUNS];
    g_autoptr(GString) titles = g_string_new(NULL);
    size_t n = 0;

    for (; words[n]; n++) {
        settings[n] = tsl_settings_default();
        settings[n].prior = TSL_PRIOR_CGM;
        g_assert_true(tsl_settings_parse_words(&settings[n], words[n], NULL));
        runs[n] = &settings[n];
    }
    for (size_t i = 0; i < n; i++) {
        g_autofree char *title = tsl_run_title(runs, n, i);

        g_string_append_printf(titles, "[%s]", title);
    }
    g_assert_cmpstr(titles->str, ==, expected);
}

static void test_titles(void)
{
    assert_titles((const char *[]){"prior=igm", "alpha=2", NULL}, "[IGM][CGM]");
    assert_titles((const char *[]){"alpha=0.5", "", NULL}, "[Alpha 0.5][Alpha auto]");
    assert_titles((const char *[]){"", "textbook=on", NULL}, "[VEM][Textbook]");
    assert_titles((const char *[]){"estimator=jmap", "", "estimator=fastica", NULL},
                  "[JMAP][VEM][FastICA]");
    assert_titles((const char *[]){"", "", "", NULL}, "[VEM][VEM (2)][VEM (3)]");
}

static void test_usual_line_ups_can_run(gconstpointer words)
{
    g_autoptr(TslScene) scene = solve("switching", words);
    const TslLineUp line_ups[] = {tsl_line_up_priors(scene->snapshot),
                                  tsl_line_up_estimators(scene->snapshot)};

    for (size_t i = 0; i < G_N_ELEMENTS(line_ups); i++) {
        for (size_t run = 0; run < line_ups[i].n_runs; run++) {
            g_autoptr(GError) error = NULL;

            tsl_solver_free(tsl_solver_new(scene->snapshot->result->dataset, &line_ups[i].runs[run],
                                           NULL, &error));
            g_assert_no_error(error);
        }
    }
    g_assert_cmpint(tsl_prior_parts(&line_ups[0].runs[0]).law, ==, TSL_LAW_CLASSES);
}

int main(int argc, char **argv)
{
    static const char *const starts[] = {
        "estimator=fastica", "prior=gauss-markov", "prior=ar",
        "prior=markov",      "non-negative=on",    "prior=student alpha=2",
    };

    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/comparison/matched/by-truth", "", test_equal_answers_look_equal);
    g_test_add_data_func("/comparison/matched/by-columns", NULL, test_equal_answers_look_equal);
    g_test_add_func("/comparison/sign", test_sign_follows_the_truth);
    g_test_add_func("/comparison/fewer-sources", test_fewer_sources_leave_a_gap);
    g_test_add_data_func("/comparison/cells/image", "regions", test_cells_fit_and_read_out);
    g_test_add_data_func("/comparison/cells/signal", "switching", test_cells_fit_and_read_out);
    g_test_add_func("/comparison/figure", test_figure_holds_every_lane);
    g_test_add_func("/comparison/titles", test_titles);
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_autofree char *path = g_strdup_printf("/comparison/line-ups/%zu", i + 1);

        g_test_add_data_func(path, starts[i], test_usual_line_ups_can_run);
    }
    return g_test_run();
}
