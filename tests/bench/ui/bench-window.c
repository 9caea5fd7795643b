/* Drives the real window, and needs a display. Arguments name the parts to run; none runs all. */
#include <glib/gstdio.h>
#include <stdio.h>
#include <time.h>

#include "common/tsl-panel-view.h"
#include "desktop/tsl-renderer.h"
#include "formats/tsl-write.h"
#include "run/tsl-replay.h"
#include "tsl-bench-inputs.h"
#include "tsl-bench.h"
#include "tsl-fixture.h"
#include "tsl-stall-watch.h"

#define SKIPPED 77
#define WATCHED_SECONDS 20
#define N_STOPS 5
#define N_RACES 3

static void set_flag(gpointer flag)
{
    *(bool *)flag = true;
}

static gboolean is_set(gpointer flag)
{
    return *(bool *)flag;
}

static TslStalls wait_for(double seconds)
{
    bool is_over = false;

    g_timeout_add_once((guint)(1000 * seconds), set_flag, &is_over);
    return tsl_watch_stalls(is_set, &is_over);
}

static void wait_for_signal(gpointer object, const char *signal)
{
    bool has_come = false;
    const gulong handler =
        g_signal_connect_swapped(object, signal, G_CALLBACK(set_flag), &has_come);

    WAIT_UNTIL(has_come);
    g_signal_handler_disconnect(object, handler);
}

static TslDocument *document_of(const TslFixture *fixture)
{
    return tsl_window_get_document(fixture->window);
}

static gboolean has_document(gpointer fixture)
{
    return document_of(fixture) != NULL;
}

static void show_new_window(TslFixture *fixture)
{
    if (fixture->window)
        gtk_window_destroy(GTK_WINDOW(fixture->window));
    fixture->window = tsl_window_new(NULL);
    gtk_window_present(GTK_WINDOW(fixture->window));
    wait_for(1);
}

/* Until the result's pictures have been drawn, and painted in the window. */
static TslStalls time_first_picture(TslFixture *fixture, const char *input, gint64 began)
{
    const TslStalls stalls = tsl_watch_stalls(has_document, fixture);
    const double ready = tsl_seconds_since(began);

    wait_for_signal(
        tsl_find_widget(tsl_find_widget(fixture->window, "TslPictureArea"), "TslSceneView"),
        "drawn");
    wait_for_signal(gtk_widget_get_frame_clock(GTK_WIDGET(fixture->window)), "after-paint");
    tsl_bench_report("first picture", input, tsl_seconds_since(began), 0);
    tsl_bench_report("  until the result", input, ready, 0);
    return stalls;
}

/* Takes the data set. */
static TslStalls open_as_file(TslFixture *fixture, const char *input, TslDataset *dataset)
{
    const bool is_image = dataset->grid.kind == TSL_KIND_IMAGE;
    g_autoptr(GFile) file = tsl_fixture_file(fixture, is_image ? "input.tif" : "input.edf");
    g_autoptr(GError) error = NULL;

    (is_image ? tsl_write_tiff : tsl_write_edf)(g_file_peek_path(file), dataset, NULL, &error);
    g_assert_no_error(error);
    tsl_dataset_unref(dataset);
    show_new_window(fixture);

    const gint64 began = g_get_monotonic_time();
    tsl_fixture_drop_file(fixture, file);

    const TslStalls stalls = time_first_picture(fixture, input, began);
    g_file_delete(file, NULL, NULL);
    return stalls;
}

static TslRunState state_on_screen(const TslFixture *fixture)
{
    return tsl_fixture_scene(fixture)->snapshot->state;
}

static void keep_playing(TslDocument *document, const gulong *handler)
{
    if (tsl_document_get_state(document) != TSL_RUN_FINISHED)
        return;
    g_signal_handler_block(document, *handler);
    tsl_document_toggle(document);
    g_signal_handler_unblock(document, *handler);
}

static char *read_about_thread(const char *id, const char *what)
{
    g_autofree char *path = g_build_filename("/proc/self/task", id, what, NULL);
    char *text = NULL;

    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

/* Processor time, without the drawing. OpenMP's threads bear the name of their master. */
static double engine_seconds(void)
{
    g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
    double seconds = 0;

    for (const char *id = g_dir_read_name(threads); id; id = g_dir_read_name(threads)) {
        g_autofree char *name = read_about_thread(id, "comm");
        g_autofree char *times = read_about_thread(id, "schedstat");

        if (times && g_strcmp0(name, "teasel-run\n") == 0)
            seconds += 1e-9 * g_ascii_strtod(times, NULL);
    }
    return seconds;
}

/* Until the end of the last slice of time in which the engine was at work. */
static double wait_for_rest(gint64 began)
{
    const double slice = 0.02;
    double busy_until = 0;

    while (tsl_seconds_since(began) < busy_until + 0.5) {
        const double before = engine_seconds();

        wait_for(slice);
        if (engine_seconds() > before)
            busy_until = tsl_seconds_since(began);
    }
    return busy_until;
}

static void time_stops(const TslFixture *fixture, const char *input)
{
    double slowest_answer = 0;
    double slowest_rest = 0;

    for (int stop = 0; stop < N_STOPS; stop++) {
        if (tsl_document_get_state(document_of(fixture)) != TSL_RUN_PLAYING)
            tsl_document_toggle(document_of(fixture));
        WAIT_UNTIL(state_on_screen(fixture) == TSL_RUN_PLAYING);
        wait_for(0.13 * (stop + 1));
        if (tsl_document_get_state(document_of(fixture)) != TSL_RUN_PLAYING)
            continue;

        const gint64 began = g_get_monotonic_time();
        tsl_document_toggle(document_of(fixture));
        wait_for_signal(gtk_widget_get_frame_clock(GTK_WIDGET(fixture->window)), "after-paint");
        slowest_answer = fmax(slowest_answer, tsl_seconds_since(began));
        slowest_rest = fmax(slowest_rest, wait_for_rest(began));
    }
    tsl_bench_report("stop, shown", input, slowest_answer, 0);
    tsl_bench_report("stop, engine at rest", input, slowest_rest, 0);
}

static void time_idling(const char *input)
{
    const double seconds = 3;

    wait_for(2);

    const clock_t began = clock();
    const TslStalls stalls = wait_for(seconds);
    printf("%-28s %-24s %9.2f %% of a core, %zu wake-ups\n", "idle", input,
           100.0 * (double)(clock() - began) / CLOCKS_PER_SEC / seconds, stalls.n_turns - 1);
}

static void time_long_run(TslFixture *fixture, const char *input, TslDataset *dataset)
{
    const TslStalls opening = open_as_file(fixture, input, dataset);
    gulong handler = 0;

    handler = g_signal_connect(document_of(fixture), "changed", G_CALLBACK(keep_playing), &handler);
    tsl_document_set_pace(document_of(fixture), 0);

    const TslStalls running = wait_for(WATCHED_SECONDS);
    g_signal_handler_disconnect(document_of(fixture), handler);
    tsl_bench_report("stall in opening, longest", input, opening.longest, 0);
    tsl_bench_report("stall in run, 99%", input, running.percentile_99, 0);
    tsl_bench_report("stall in run, longest", input, running.longest, 0);
    tsl_bench_report("  its own work, longest", input, running.most_work, 0);
    time_stops(fixture, input);
    time_idling(input);
}

static double time_watched(const TslFixture *fixture)
{
    const gint64 began = g_get_monotonic_time();

    tsl_document_restart(document_of(fixture));
    WAIT_UNTIL(state_on_screen(fixture) != TSL_RUN_FINISHED);
    WAIT_UNTIL(state_on_screen(fixture) == TSL_RUN_FINISHED);
    return tsl_seconds_since(began);
}

static double time_unwatched(const TslSnapshot *run)
{
    const gint64 began = g_get_monotonic_time();
    g_autoptr(TslReplay) replay = tsl_replay_new(run, NULL);

    tsl_snapshot_unref(tsl_replay_seek(replay, SIZE_MAX));
    return tsl_seconds_since(began);
}

/* The same run from its start to its last result, with the window following it and without. */
static void time_watching(const TslFixture *fixture, const char *input)
{
    double watched = HUGE_VAL;
    double unwatched = HUGE_VAL;

    tsl_fixture_run_to_the_end(fixture);
    for (int race = 0; race < N_RACES; race++) {
        wait_for(0.5);
        watched = fmin(watched, time_watched(fixture));
        wait_for(0.5);
        unwatched = fmin(unwatched, time_unwatched(tsl_fixture_scene(fixture)->snapshot));
    }
    tsl_bench_report("run, unwatched", input, unwatched, 0);
    tsl_bench_report("run, watched", input, watched, 0);
    printf("%-28s %-24s %9.0f %%\n", "cost of watching", input, 100 * (watched / unwatched - 1));
}

static void bench_examples(TslFixture *fixture)
{
    for (size_t i = 0; i < tsl_example_count(); i++) {
        show_new_window(fixture);

        const gint64 began = g_get_monotonic_time();
        tsl_window_open_example(fixture->window, tsl_example_at(i));
        time_first_picture(fixture, tsl_example_at(i)->id, began);
    }
    time_watching(fixture, tsl_example_at(tsl_example_count() - 1)->id);
}

static void bench_megapixel(TslFixture *fixture)
{
    open_as_file(fixture, "1024 x 1024 x 3", tsl_bench_image(1024));
    time_watching(fixture, "1024 x 1024 x 3");
    time_idling("1024 x 1024 x 3");
}

static void bench_image(TslFixture *fixture)
{
    time_long_run(fixture, "4096 x 4096 x 3", tsl_bench_image(4096));
}

static void bench_recording(TslFixture *fixture)
{
    time_long_run(fixture, "1 h x 64 at 256 Hz", tsl_bench_recording(64, 60));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(TslFixture *fixture);
    } parts[] = {{"examples", bench_examples},
                 {"megapixel", bench_megapixel},
                 {"image", bench_image},
                 {"recording", bench_recording}};

    tsl_choose_renderer();
    if (!gtk_init_check())
        return SKIPPED;
    adw_init();

    g_autofree char *folder = g_dir_make_tmp("teasel-XXXXXX", NULL);
    TslFixture fixture = {.folder = folder};

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (argc == 1 || g_strv_contains((const char *const *)argv + 1, parts[i].name))
            parts[i].run(&fixture);
    if (fixture.window)
        gtk_window_destroy(GTK_WINDOW(fixture.window));
    g_rmdir(folder);
    return 0;
}
