/* Uses each feature of the real window once, on inputs of a usual size and of ten times that.
 * Arguments name the inputs; none takes all. It needs a display. */
#include <stdio.h>

#include "common/tsl-panel-view.h"
#include "compare/tsl-compare-page.h"
#include "desktop/tsl-renderer.h"
#include "formats/tsl-write.h"
#include "input/tsl-data-panel.h"
#include "mixer/tsl-mixer-page.h"
#include "plot/pictures/tsl-layout.h"
#include "sources/tsl-effect-view.h"
#include "tsl-bench-inputs.h"
#include "tsl-bench.h"
#include "tsl-fixture.h"
#include "tsl-stall-watch.h"

#define SKIPPED 77
/* A run is paused after this long, since the other benchmarks time the engine. */
#define WATCHED_SECONDS 8
/* Long enough for a fine frame to follow a rough one. */
#define REST_SECONDS 0.3
#define GLANCE_MILLISECONDS 20

typedef struct {
    const char *name;
    TslBenchShape shape;
} Input;

typedef struct Step Step;

typedef struct {
    TslFixture fixture;
    const Input *input;
    const Step *step;
    gint64 began;
    bool has_acted, has_frame;
} Tour;

struct Step {
    const char *name;
    void (*act)(Tour *tour, const char *argument);
    const char *argument;
    bool (*is_done)(Tour *tour); /* or NULL; the pictures are waited for too */
    bool (*applies)(TslGrid grid);
    bool moves;
};

static GtkWidget *window_of(const Tour *tour)
{
    return GTK_WIDGET(tour->fixture.window);
}

static TslDocument *document_of(const Tour *tour)
{
    return tsl_window_get_document(tour->fixture.window);
}

static char *path_of(const Tour *tour, const char *name)
{
    return g_build_filename(tour->fixture.folder, name, NULL);
}

static bool is_image(TslGrid grid)
{
    return grid.kind == TSL_KIND_IMAGE;
}

static bool is_signal(TslGrid grid)
{
    return grid.kind == TSL_KIND_SIGNAL;
}

static bool is_flat_image(TslGrid grid)
{
    return is_image(grid) && !tsl_grid_is_stack(grid);
}

static bool is_stack(TslGrid grid)
{
    return tsl_grid_is_stack(grid);
}

static const char *name_file(const Input *input)
{
    return is_image(input->shape.grid) ? "input.tif" : "input.wav";
}

static void open_file(Tour *tour, const char *name)
{
    g_autoptr(GFile) file = tsl_fixture_file(&tour->fixture, name ? name : name_file(tour->input));

    tsl_fixture_drop_file(&tour->fixture, file);
}

static void show_page(Tour *tour, const char *name)
{
    tsl_window_show_page(tour->fixture.window, name);
}

static void activate(Tour *tour, const char *action)
{
    tsl_fixture_activate(&tour->fixture, action);
}

static void run(Tour *tour, const char *unused G_GNUC_UNUSED)
{
    tsl_document_set_pace(document_of(tour), 0);
}

static void change_view(Tour *tour, const char *part)
{
    TslView view = tsl_fixture_scene(&tour->fixture)->view;

    view.has_solo = g_str_equal(part, "source") || g_str_equal(part, "composite");
    view.solo = (TslPlaneId){g_str_equal(part, "source") ? TSL_ROW_SOURCES : TSL_ROW_COMPOSITE, 0};
    view.display.sources[0].black += g_str_equal(part, "contrast") ? 0.1 : 0;
    view.slice += g_str_equal(part, "slice");
    view.display.is_unfolded = g_str_equal(part, "channels");
    view.zoom = g_str_equal(part, "all") ? 1 : view.zoom;
    tsl_document_set_view(document_of(tour), &view);
}

static void enlarge_plot(Tour *tour, const char *name)
{
    TslView view = tsl_fixture_scene(&tour->fixture)->view;

    view.plot = name;
    tsl_document_set_view(document_of(tour), &view);
}

static void flip_source(Tour *tour, const char *unused G_GNUC_UNUSED)
{
    tsl_document_set_choice(document_of(tour), 0, (TslSourceChoice){.is_flipped = true});
}

static void remove_source(Tour *tour, const char *unused G_GNUC_UNUSED)
{
    tsl_document_set_choice(document_of(tour), 0, (TslSourceChoice){.is_removed = true});
    gtk_widget_activate_action(tsl_window_get_page(tour->fixture.window, NULL), "review.effect",
                               NULL);
}

static void export_values(Tour *tour, const char *name)
{
    g_autofree char *folder = path_of(tour, name);
    size_t format = 0;

    g_assert_true(tsl_option_choose(tsl_format_option(), name, &format, NULL));
    tsl_export_menu_write_values(tsl_window_get_parts(tour->fixture.window)->export_menu,
                                 (TslFormat)format, folder);
}

static void export_figure(Tour *tour, const char *name)
{
    g_autofree char *path = path_of(tour, name);

    tsl_export_menu_write_dialog(tsl_window_get_parts(tour->fixture.window)->export_menu, path);
}

static void save_project(Tour *tour, const char *name)
{
    g_autofree char *path = path_of(tour, name);

    tsl_project_saver_save_as(tsl_window_get_parts(tour->fixture.window)->saver, path);
}

static void close_data_panel(Tour *tour G_GNUC_UNUSED, const char *unused G_GNUC_UNUSED)
{
    gtk_window_close(tsl_find_window(TSL_TYPE_DATA_PANEL));
}

static TslMixing *mixing_of(const Tour *tour)
{
    return tsl_mixer_page_get_mixing(
        TSL_MIXER_PAGE(tsl_window_get_page(tour->fixture.window, "mixer")));
}

static void remix(Tour *tour, const char *unused G_GNUC_UNUSED)
{
    const TslBenchShape shape = tour->input->shape;
    TslRecipe recipe =
        tsl_recipe_default(is_image(shape.grid) ? TSL_MEDIUM_PICTURES : TSL_MEDIUM_SIGNALS);

    tsl_recipe_resize(&recipe, MIN(shape.n_channels, TSL_RECIPE_MAX),
                      MIN(shape.n_sources, TSL_RECIPE_MAX));
    recipe.size = shape.grid.width;
    tsl_mixing_set_recipe(mixing_of(tour), &recipe);
}

static bool has_waited(const Tour *tour)
{
    return tsl_seconds_since(tour->began) > WATCHED_SECONDS;
}

static bool is_open(Tour *tour)
{
    return document_of(tour) != NULL;
}

static bool has_run(Tour *tour)
{
    const TslScene *scene = tsl_fixture_scene(&tour->fixture);

    if (has_waited(tour) && tsl_step_has_prior(&tsl_scene_estimate(scene)->step) &&
        tsl_document_get_state(document_of(tour)) == TSL_RUN_PLAYING)
        tsl_document_set_paused(document_of(tour), true);
    return tsl_document_get_state(document_of(tour)) != TSL_RUN_PLAYING &&
           scene->snapshot->state != TSL_RUN_PLAYING;
}

static bool is_flipped(Tour *tour)
{
    return tsl_fixture_scene(&tour->fixture)->choices[0].is_flipped;
}

static bool is_cleaned(Tour *tour)
{
    return tsl_effect_view_get_scene(tsl_find_widget(window_of(tour), "TslEffectView"))
               ->rebuilt.cleaned != NULL;
}

static bool has_rival(Tour *tour)
{
    GtkWidget *page = tsl_window_get_page(tour->fixture.window, "compare");

    return tsl_run_set_get_document(tsl_compare_page_get_runs(TSL_COMPARE_PAGE(page)), 1) != NULL;
}

static bool has_compared(Tour *tour)
{
    TslRunSet *runs = tsl_compare_page_get_runs(
        TSL_COMPARE_PAGE(tsl_window_get_page(tour->fixture.window, "compare")));

    if (has_waited(tour) && tsl_run_set_get_state(runs) == TSL_RUN_PLAYING)
        tsl_run_set_toggle(runs);
    return tsl_run_set_get_state(runs) != TSL_RUN_PLAYING;
}

static bool is_mixed(Tour *tour)
{
    return !tsl_mixing_is_busy(mixing_of(tour));
}

static const Step steps[] = {
    {"open", open_file, .is_done = is_open, .moves = true},
    {"run", run, .is_done = has_run},
    {"one source", change_view, .argument = "source"},
    {"composite", change_view, "composite", .applies = is_image},
    {"each channel", change_view, .argument = "channels"},
    {"all sites", change_view, .argument = "all"},
    {"contrast", change_view, "contrast", .applies = is_image},
    {"slice", change_view, "slice", .applies = is_stack},
    {"scatter plot", enlarge_plot, .argument = "scatter"},
    {"matrix", enlarge_plot, .argument = "matrix"},
    {"pictures", .act = enlarge_plot},
    {"data panel", activate, .argument = "win.data"},
    {"  closed", .act = close_data_panel},
    {"figure dialog", activate, .argument = "export.view"},
    {"  written", export_figure, .argument = "figure"},
    {"review", show_page, .argument = "review"},
    {"flip", flip_source, .is_done = is_flipped},
    {"remove", remove_source, .is_done = is_cleaned},
    {"export PNG", export_values, "png", .applies = is_flat_image},
    {"export TIFF", export_values, "tiff", .applies = is_image},
    {"export WAV", export_values, "wav", .applies = is_signal},
    {"compare", show_page, "compare", .is_done = has_rival, .moves = true},
    {"  its run", show_page, "compare", .is_done = has_compared},
    {"save project", save_project, .argument = "work" TSL_PROJECT_SUFFIX},
    {"open project", open_file, .argument = "work" TSL_PROJECT_SUFFIX},
    {"mixer", show_page, "mixer", .is_done = is_mixed},
    {"  of this size", remix, .is_done = is_mixed},
    {"priors", show_page, .argument = "priors", .moves = true},
};

static bool is_behind(GtkWidget *widget)
{
    bool found = TSL_IS_ACTIVITY(widget) ||
                 (TSL_IS_PANEL_VIEW(widget) && tsl_panel_view_is_behind(TSL_PANEL_VIEW(widget)));

    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = gtk_widget_get_mapped(child) && is_behind(child);
    return found;
}

static gboolean is_shown(gpointer data)
{
    Tour *tour = data;
    g_autoptr(GList) windows = gtk_window_list_toplevels();

    if (!tour->has_acted || (tour->step->is_done && !tour->step->is_done(tour))) {
        tour->has_frame = false;
        return FALSE;
    }
    /* Pictures that move are always behind, so one frame will do. */
    if (tour->step->moves)
        return tour->has_frame;
    for (const GList *item = windows; item; item = item->next)
        if (gtk_widget_get_mapped(item->data) && is_behind(item->data))
            return FALSE;
    return TRUE;
}

static gboolean has_rested(gpointer began)
{
    return tsl_seconds_since(*(gint64 *)began) > REST_SECONDS;
}

static gboolean note_frame(GSignalInvocationHint *hint G_GNUC_UNUSED, guint n_values G_GNUC_UNUSED,
                           const GValue *values, gpointer tour)
{
    /* The plots in the pane are not the picture that is waited for. */
    ((Tour *)tour)->has_frame |= gtk_widget_get_width(g_value_get_object(values)) > 300;
    return TRUE;
}

static void act(gpointer data)
{
    Tour *tour = data;

    tour->step->act(tour, tour->step->argument);
    tour->has_acted = true;
}

static TslStalls take_step(Tour *tour, const Step *step)
{
    tour->step = step;
    tour->has_acted = false;
    tour->began = g_get_monotonic_time();
    g_idle_add_once(act, tour);

    TslStalls stalls = tsl_watch_stalls(is_shown, tour);
    const double seconds = tsl_seconds_since(tour->began);

    stalls =
        tsl_stalls_join(stalls, tsl_watch_stalls(has_rested, &(gint64){g_get_monotonic_time()}));
    printf("%-16s %-16s %8.0f ms, longest stall %4.0f ms (own work %4.0f), %zu of %zu long\n",
           tour->input->name, step->name, 1000 * seconds, 1000 * stalls.longest,
           1000 * stalls.most_work, stalls.n_long, stalls.n_turns);
    return stalls;
}

static void take_tour(const Input *input)
{
    Tour tour = {.input = input};
    TslStalls all = {0};

    tsl_fixture_set_up(&tour.fixture, NULL);

    const guint drawn =
        g_signal_lookup("drawn", G_TYPE_FROM_CLASS(g_type_class_ref(TSL_TYPE_PANEL_VIEW)));
    const gulong hook = g_signal_add_emission_hook(drawn, 0, note_frame, &tour, NULL);

    g_autofree char *path = path_of(&tour, name_file(input));
    TslDataset *dataset = tsl_bench_mixture(input->shape);
    g_assert_true((is_image(dataset->grid) ? tsl_write_tiff : tsl_write_wav_dataset)(path, dataset,
                                                                                     NULL, NULL));
    tsl_dataset_unref(dataset);
    for (int rest = 0; rest < 3; rest++)
        tsl_watch_stalls(has_rested, &(gint64){g_get_monotonic_time()});
    for (const Step *step = steps; step < steps + G_N_ELEMENTS(steps); step++)
        if (!step->applies || step->applies(input->shape.grid))
            all = tsl_stalls_join(all, take_step(&tour, step));
    printf("%-16s %.2f%% of %zu turns took longer than a frame\n", input->name,
           100.0 * (double)all.n_long / (double)all.n_turns, all.n_turns);
    g_signal_remove_emission_hook(drawn, hook);
    tsl_fixture_tear_down(&tour.fixture, NULL);
}

/* Wakes the loop, so that the clock is looked at. */
static gboolean glance(gpointer unused G_GNUC_UNUSED)
{
    return G_SOURCE_CONTINUE;
}

int main(int argc, char **argv)
{
    static const Input inputs[] = {
        {"cube", {{TSL_KIND_IMAGE, 256, 256}, 28, 4}},
        {"cube-sites", {{TSL_KIND_IMAGE, 810, 810}, 28, 4}},
        {"cube-channels", {{TSL_KIND_IMAGE, 256, 256}, 280, 4}},
        {"cube-sources", {{TSL_KIND_IMAGE, 256, 256}, 56, 40}},
        {"stack", {{TSL_KIND_IMAGE, 2560, 256, {256, 10}}, 4, 3}},
        {"stack-slices", {{TSL_KIND_IMAGE, 25600, 256, {256, 100}}, 4, 3}},
        {"signal", {{TSL_KIND_SIGNAL, 1, 30000}, 32, 12}},
        {"signal-sites", {{TSL_KIND_SIGNAL, 1, 300000}, 32, 12}},
        {"signal-channels", {{TSL_KIND_SIGNAL, 1, 30000}, 320, 12}},
        {"signal-sources", {{TSL_KIND_SIGNAL, 1, 30000}, 128, 120}},
    };

    tsl_choose_renderer();
    if (!gtk_init_check())
        return SKIPPED;
    adw_init();
    setvbuf(stdout, NULL, _IOLBF, 0);
    g_timeout_add(GLANCE_MILLISECONDS, glance, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        if (argc == 1 || g_strv_contains((const char *const *)argv + 1, inputs[i].name))
            take_tour(&inputs[i]);
    return 0;
}
