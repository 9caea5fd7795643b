/* Nothing is lost: undo, names that follow their sources, and steering that is saved. */
#include <gsl/gsl_statistics_float.h>

#include "core/tsl-matrix.h"
#include "plot/scene/tsl-probe.h"
#include "run/tsl-replay.h"
#include "run/tsl-steer.h"
#include "separate/tsl-steering.h"
#include "tsl-fixture.h"

static TslDocument *separate_table(const TslFixture *fixture)
{
    g_autoptr(GFile) file =
        tsl_fixture_write_table(fixture, "leads.csv", (const char *[]){"a", "b", "c", "d"});
    TslDocument *document = tsl_fixture_open_file(fixture, file);

    tsl_fixture_run_to_the_end(fixture);
    return document;
}

static TslResult *result_of(const TslFixture *fixture)
{
    return tsl_fixture_scene(fixture)->snapshot->result;
}

static void wait_for_answer(const TslFixture *fixture)
{
    const GArray *earlier = tsl_fixture_scene(fixture)->snapshot->changes;

    WAIT_UNTIL(tsl_fixture_scene(fixture)->snapshot->changes != earlier);
    tsl_fixture_run_to_the_end(fixture);
}

static void change(const TslFixture *fixture, TslSettingId id, double value)
{
    tsl_document_set_setting(tsl_window_get_document(fixture->window), id, TSL_ALL_SOURCES, value);
    wait_for_answer(fixture);
}

static void act(const TslFixture *fixture, const char *action)
{
    g_assert_true(gtk_widget_activate_action(GTK_WIDGET(fixture->window), action, NULL));
}

/* SIZE_MAX where no source has it. */
static size_t find_name(const TslFixture *fixture, const char *name)
{
    for (size_t source = 0; source < result_of(fixture)->estimate->n_sources; source++)
        if (g_strcmp0(tsl_scene_source_name(tsl_fixture_scene(fixture), source), name) == 0)
            return source;
    return SIZE_MAX;
}

static double correlate(const TslResult *a, size_t first, const TslResult *b, size_t second)
{
    return gsl_stats_float_correlation(a->sources[first].values, 1, b->sources[second].values, 1,
                                       a->dataset->grid.width);
}

static void test_undo(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = separate_table(fixture);
    g_autoptr(TslResult) first = tsl_result_ref(result_of(fixture));

    g_assert_null(tsl_document_get_undo_label(document, TSL_UNDO));
    tsl_document_set_choice(document, 0, (TslSourceChoice){.name = "Hum"});
    change(fixture, TSL_SETTING_ESTIMATOR, TSL_ESTIMATOR_FASTICA);

    g_autoptr(TslResult) second = tsl_result_ref(result_of(fixture));
    gtk_widget_activate_action(GTK_WIDGET(fixture->window), "win.leave-out", "(tttt)", (guint64)20,
                               (guint64)0, (guint64)10, (guint64)1);
    tsl_fixture_next_document(fixture, document);
    tsl_fixture_run_to_the_end(fixture);
    g_assert_cmpuint(find_name(fixture, "Hum"), !=, SIZE_MAX);

    act(fixture, "win.undo");
    g_assert_true(result_of(fixture) == second);
    act(fixture, "win.undo");
    g_assert_true(result_of(fixture) == first);
    g_assert_cmpuint(find_name(fixture, "Hum"), ==, 0);
    act(fixture, "win.undo");
    g_assert_cmpuint(find_name(fixture, "Hum"), ==, SIZE_MAX);

    for (size_t i = 0; i < 3; i++)
        act(fixture, "win.redo");
    g_assert_cmpuint(result_of(fixture)->dataset->data[0]->n_missing, ==, 10);
    g_assert_cmpuint(find_name(fixture, "Hum"), !=, SIZE_MAX);
}

static void test_run_keeps_its_timeline(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = separate_table(fixture);
    const size_t last = tsl_document_get_timeline(document).last;

    tsl_document_set_pace(document, 2);
    tsl_document_toggle(document);
    WAIT_UNTIL(result_of(fixture)->estimate->iteration < last);
    g_assert_cmpuint(tsl_document_get_timeline(document).last, ==, last);
}

static void test_names_follow(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    static const char *const names[] = {"One", "Two", "Three"};
    TslDocument *document = separate_table(fixture);
    g_autoptr(TslResult) first = tsl_result_ref(result_of(fixture));

    for (size_t source = 0; source < G_N_ELEMENTS(names); source++)
        tsl_document_set_choice(document, source, (TslSourceChoice){.name = names[source]});
    change(fixture, TSL_SETTING_ESTIMATOR, TSL_ESTIMATOR_FASTICA);
    change(fixture, TSL_SETTING_SOURCES, 1);

    g_autoptr(GPtrArray) dormant = tsl_document_list_dormant(document);
    g_autofree char *path = g_build_filename(fixture->folder, "work.teasel", NULL);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_assert_cmpuint(dormant->len, >=, 2);
    tsl_project_saver_save_as(tsl_window_get_parts(fixture->window)->saver, path);
    WAIT_UNTIL(!tsl_find_widget(fixture->window, "TslActivity"));
    tsl_fixture_open_file(fixture, file);

    tsl_document_set_setting(tsl_window_get_document(fixture->window), TSL_SETTING_SOURCES,
                             TSL_ALL_SOURCES, 3);
    WAIT_UNTIL(result_of(fixture)->estimate->n_sources == 3);
    tsl_fixture_run_to_the_end(fixture);
    for (size_t source = 0; source < G_N_ELEMENTS(names); source++) {
        g_assert_cmpuint(find_name(fixture, names[source]), !=, SIZE_MAX);
        g_assert_cmpfloat(
            correlate(first, source, result_of(fixture), find_name(fixture, names[source])), >,
            0.9);
    }
}

static double cosine_with(const TslEstimate *estimate, size_t source, const double *column)
{
    double product = 0;

    for (size_t row = 0; row < estimate->n_channels; row++)
        product += column[row] * estimate->mixing[row * estimate->n_sources + source];
    return fabs(product) / tsl_matrix_column_length(estimate->n_channels, 1, column, 0) /
           tsl_matrix_column_length(estimate->n_channels, estimate->n_sources, estimate->mixing,
                                    source);
}

static void test_recovers_from_a_drag(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = separate_table(fixture);
    g_autoptr(TslResult) first = tsl_result_ref(result_of(fixture));
    double column[4];

    for (size_t row = 0; row < G_N_ELEMENTS(column); row++)
        column[row] = first->estimate->mixing[3 * row] + 0.5 * first->estimate->mixing[3 * row + 1];
    tsl_document_set_choice(document, 0, (TslSourceChoice){.name = "Dragged"});
    tsl_steering_move(document, 0, column);
    wait_for_answer(fixture);
    g_assert_cmpint(result_of(fixture)->settings.start, ==, TSL_START_GIVEN);
    g_assert_cmpuint(find_name(fixture, "Dragged"), !=, SIZE_MAX);
    g_assert_cmpfloat(correlate(first, 0, result_of(fixture), find_name(fixture, "Dragged")), >,
                      0.99);
}

static void test_site_becomes_a_source(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = separate_table(fixture);
    g_autoptr(TslResult) first = tsl_result_ref(result_of(fixture));
    TslView view = tsl_fixture_scene(fixture)->view;

    view.probe = (TslProbe){100, 3, 1, true};
    tsl_document_set_view(document, &view);

    TslProbeValues values = tsl_probe_measure(tsl_fixture_scene(fixture));
    for (size_t row = 0; row < first->estimate->n_channels; row++)
        values.channels[row] -= first->estimate->offset[row];
    g_signal_emit_by_name(tsl_find_widget(fixture->window, "make-source"), "clicked");
    wait_for_answer(fixture);
    g_assert_cmpuint(tsl_count_locked(result_of(fixture)), ==, 1);
    g_assert_cmpfloat(cosine_with(result_of(fixture)->estimate, 0, values.channels), >, 0.999);

    /* Saved, and run again from the file alone. */
    g_autoptr(TslProject) project = tsl_document_to_project(document);
    g_autofree char *path = g_build_filename(fixture->folder, "work.teasel", NULL);
    g_assert_true(tsl_project_save(project, path, NULL, NULL));

    g_autoptr(TslProject) loaded = tsl_project_load(path, NULL, NULL);
    g_autoptr(TslReplay) replay =
        tsl_replay_start(first->dataset, &loaded->request.settings, NULL, NULL);
    g_autoptr(TslSnapshot) again = tsl_replay_seek(replay, SIZE_MAX);
    g_assert_cmpfloat(cosine_with(again->result->estimate, 0, values.channels), >, 0.999);

    act(fixture, "win.undo");
    g_assert_true(result_of(fixture) == first);
}

static void test_save_answers_the_question(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autofree char *path = g_build_filename(fixture->folder, "work", NULL);

    separate_table(fixture);
    tsl_project_saver_save_as(tsl_window_get_parts(fixture->window)->saver, path);
    gtk_window_close(GTK_WINDOW(g_steal_pointer(&fixture->window)));
    g_assert_nonnull(tsl_find_window(ADW_TYPE_MESSAGE_DIALOG));
    WAIT_UNTIL(!tsl_find_window(TSL_TYPE_WINDOW) && !tsl_find_window(ADW_TYPE_MESSAGE_DIALOG));
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    tsl_fixture_add("/history/undo", test_undo, NULL);
    tsl_fixture_add("/history/run-again", test_run_keeps_its_timeline, NULL);
    tsl_fixture_add("/history/names", test_names_follow, NULL);
    tsl_fixture_add("/history/drag", test_recovers_from_a_drag, NULL);
    tsl_fixture_add("/history/site", test_site_becomes_a_source, NULL);
    tsl_fixture_add("/history/saved-meanwhile", test_save_answers_the_question, NULL);
    return g_test_run();
}
