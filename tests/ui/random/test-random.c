/* Thousands of random actions, fired at the window while its runs are going. A crash, a warning or
 * a hang fails the test, as does a window that cannot separate afterwards or is never freed.
 *
 *     test-random [SEED [N-ACTIONS]]
 *
 * Each action is logged. A seed fixes the dice, but what there is to use depends on timing too. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "project/tsl-export-mixture.h"
#include "tsl-excuse.h"
#include "tsl-fixture.h"
#include "tsl-mock-chooser.h"
#include "tsl-poke.h"

#define USUAL_SEED 1
#define USUAL_N_ACTIONS 2500

/* Milliseconds. Most actions follow at once, and some let work get on. */
#define SHORT_WAIT 6
#define LONG_WAIT 150

typedef struct {
    TslFixture *fixture;
    GRand *random;
    size_t n_windows; /* that have not been freed */
} Session;

static GFile *pick_file(const Session *session)
{
    static const char *const names[] = {
        "table.csv",   "mixture.tif", "true-sources.tif", "mixture.recipe", "true-labels.npy",
        "work.teasel", "work.teasel", "true-mixing.csv",  "damaged.png",    "missing.wav",
    };

    return tsl_fixture_file(session->fixture,
                            names[tsl_pick(session->random, G_N_ELEMENTS(names))]);
}

static TslRecipe small_recipe(TslMedium medium)
{
    TslRecipe recipe = tsl_recipe_default(medium);

    recipe.size = medium == TSL_MEDIUM_PICTURES ? 48 : 3000;
    return recipe;
}

static void write_files(const TslFixture *fixture)
{
    const TslRecipe recipe = small_recipe(TSL_MEDIUM_PICTURES);
    g_autoptr(TslDataset) mixture = tsl_recipe_dataset(&recipe, NULL, NULL);
    g_autoptr(GFile) damaged = tsl_fixture_file(fixture, "damaged.png");

    g_object_unref(
        tsl_fixture_write_table(fixture, "table.csv", (const char *[]){"a", "<b>", "c&d", "=e"}));
    g_assert_true(
        tsl_export_mixture(&recipe, mixture, TSL_FORMAT_TIFF, fixture->folder, false, NULL, NULL));
    g_assert_true(g_file_set_contents(g_file_peek_path(damaged), "\x89PNG\r\n\x1a\n", -1, NULL));
}

static void open_recipe(TslWindow *window, const TslRecipe *recipe)
{
    g_autoptr(TslInputs) inputs = tsl_inputs_new(tsl_project_new_for_recipe(recipe));

    tsl_window_open_inputs(window, inputs);
}

static void open_something(const Session *session)
{
    GRand *random = session->random;
    g_autoptr(GFile) file = pick_file(session);
    TslRecipe recipe = small_recipe((TslMedium)tsl_pick(random, TSL_N_MEDIA));

    g_test_message("open");
    tsl_recipe_resize(&recipe, 2 + tsl_pick(random, 3), 2 + tsl_pick(random, 2));
    if (tsl_one_in(random, 6))
        tsl_window_open_example(session->fixture->window,
                                tsl_example_at(tsl_pick(random, tsl_example_count())));
    else if (g_rand_boolean(random))
        tsl_fixture_drop_file(session->fixture, file);
    else
        open_recipe(session->fixture->window, &recipe);
}

static void answer_chooser(const Session *session, GtkFileChooser *chooser)
{
    const GtkFileChooserAction action = gtk_file_chooser_get_action(chooser);
    g_autofree char *suggested =
        action == GTK_FILE_CHOOSER_ACTION_SAVE ? gtk_file_chooser_get_current_name(chooser) : NULL;
    const char *suffix = suggested ? strrchr(suggested, '.') : NULL;
    g_autofree char *name = g_strconcat("work", suffix, NULL);
    g_autoptr(GFile) file = action == GTK_FILE_CHOOSER_ACTION_OPEN
                                ? pick_file(session)
                                : tsl_fixture_file(session->fixture, name);

    g_test_message("choose %s", g_file_peek_path(file));
    tsl_mock_chooser_answer(tsl_one_in(session->random, 6) ? NULL : file);
}

/* The newest window that is over the main one, or NULL. */
static GtkWindow *find_dialog(const Session *session)
{
    GListModel *windows = gtk_window_get_toplevels();

    for (guint i = g_list_model_get_n_items(windows); i-- > 0;) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);

        if (window != GTK_WINDOW(session->fixture->window) &&
            gtk_widget_get_visible(GTK_WIDGET(window)))
            return window;
    }
    return NULL;
}

static void on_window_freed(gpointer session, GObject *window G_GNUC_UNUSED)
{
    ((Session *)session)->n_windows--;
}

static void count_window(Session *session)
{
    session->n_windows++;
    g_object_weak_ref(G_OBJECT(session->fixture->window), on_window_freed, session);
}

static void ensure_window(Session *session)
{
    TslFixture *fixture = session->fixture;
    g_autoptr(GList) windows = gtk_window_list_toplevels();

    if (g_list_find(windows, fixture->window))
        return;
    fixture->window = tsl_window_new(NULL);
    gtk_window_present(GTK_WINDOW(fixture->window));
    count_window(session);
}

static void act(const Session *session)
{
    static const char *const pages[] = {"separate", "separate", "separate", "compare", "compare",
                                        "mixer",    "priors",   "review",   "review"};
    GtkWindow *dialog = find_dialog(session);
    GtkWindow *window = dialog ? dialog : GTK_WINDOW(session->fixture->window);
    const guint roll = tsl_pick(session->random, 400);

    if (tsl_mock_chooser_get_open()) {
        answer_chooser(session, tsl_mock_chooser_get_open());
    } else if (roll < (dialog ? 30U : 1U)) {
        g_test_message("close %s", G_OBJECT_TYPE_NAME(window));
        gtk_window_close(window);
    } else if (!dialog && roll < 12) {
        open_something(session);
    } else if (!dialog && roll < 40) {
        const char *page = pages[tsl_pick(session->random, G_N_ELEMENTS(pages))];

        g_test_message("page %s", page);
        tsl_fixture_show_page(session->fixture, page);
    } else {
        tsl_poke(window, session->random);
    }
}

static void on_waited(gpointer is_over)
{
    *(bool *)is_over = true;
}

static void let_time_pass(guint milliseconds)
{
    bool is_over = false;

    g_timeout_add_once(milliseconds, on_waited, &is_over);
    WAIT_UNTIL(is_over);
}

static void assert_shows_numbers(const TslFixture *fixture)
{
    if (!tsl_window_get_document(fixture->window))
        return;

    const TslEstimate *estimate = tsl_scene_estimate(tsl_fixture_scene(fixture));
    for (size_t i = 0; i < estimate->n_channels * estimate->n_sources; i++)
        g_assert_true(isfinite(estimate->mixing[i]));
}

static bool shows(const TslFixture *fixture, const TslInputs *inputs)
{
    TslDocument *document = tsl_window_get_document(fixture->window);

    return document && tsl_document_get_inputs(document) == inputs;
}

static void assert_still_separates(const Session *session)
{
    const TslRecipe recipe = small_recipe(TSL_MEDIUM_PICTURES);
    g_autoptr(TslInputs) inputs = tsl_inputs_new(tsl_project_new_for_recipe(&recipe));

    tsl_opener_open(tsl_window_get_parts(session->fixture->window)->opener, inputs);
    WAIT_UNTIL(shows(session->fixture, inputs));
    tsl_fixture_run_to_the_end(session->fixture);
    g_assert_cmpfloat(tsl_scene_estimate(tsl_fixture_scene(session->fixture))->amari, <, 0.05);
}

static void test_random_actions(TslFixture *fixture, gconstpointer data)
{
    const guint *numbers = data;
    g_autoptr(GRand) random = g_rand_new_with_seed(numbers[0]);
    Session session = {fixture, random, 0};

    /* GTK 4.8 keeps a tooltip's timer going for a menu that has been taken away. */
    tsl_test_excuse("gdk_surface_get_device_position: assertion 'GDK_IS_SURFACE*");
    tsl_test_excuse("_gtk_widget_find_at_coords: assertion 'GDK_IS_SURFACE*");

    count_window(&session);
    write_files(fixture);
    for (guint i = 0; i < numbers[1]; i++) {
        act(&session);
        let_time_pass(tsl_pick(random, tsl_one_in(random, 25) ? LONG_WAIT : SHORT_WAIT));
        ensure_window(&session);
        assert_shows_numbers(fixture);
    }
    for (GtkWindow *dialog; (dialog = find_dialog(&session));)
        gtk_window_destroy(dialog);
    assert_still_separates(&session);
    gtk_window_destroy(GTK_WINDOW(g_steal_pointer(&fixture->window)));
    g_test_message("waiting for %zu windows to be freed", session.n_windows);
    WAIT_UNTIL(session.n_windows == 0);
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);

    const guint numbers[] = {argc > 1 ? (guint)strtoul(argv[1], NULL, 10) : USUAL_SEED,
                             argc > 2 ? (guint)strtoul(argv[2], NULL, 10) : USUAL_N_ACTIONS};
    tsl_fixture_add("/random/actions", test_random_actions, (gconstpointer)numbers);
    return g_test_run();
}
