#include "compare/tsl-compare-page.h"
#include "lessons/tsl-step-dialog.h"
#include "mixer/tsl-mixer-page.h"
#include "project/tsl-recipe-json.h"
#include "tsl-fixture.h"

#define HIDDEN_LABELS 3U

static const TslLessonStep *step_of(const TslFixture *fixture)
{
    return tsl_tutor_get_step(tsl_window_get_parts(fixture->window)->tutor);
}

static void activate(const TslFixture *fixture, const char *action)
{
    g_assert_true(gtk_widget_activate_action(GTK_WIDGET(fixture->window), action, NULL));
}

static void open_lesson(const TslFixture *fixture, guint index)
{
    g_assert_true(
        gtk_widget_activate_action(GTK_WIDGET(fixture->window), "lesson.open", "u", index));
}

/* Waits for the step's document, if it has one. */
static void go(const TslFixture *fixture, const char *action)
{
    TslDocument *earlier = tsl_window_get_document(fixture->window);

    activate(fixture, action);
    if (step_of(fixture) && tsl_lesson_step_needs_document(step_of(fixture)))
        tsl_fixture_next_document(fixture, earlier);
}

static void assert_page(const TslFixture *fixture, const char *name)
{
    g_assert_true(tsl_window_get_page(fixture->window, NULL) ==
                  tsl_window_get_page(fixture->window, name));
}

static void assert_settings(const TslSettings *found, const TslSettings *wanted)
{
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        g_assert_cmpfloat(tsl_settings_get(found, id, 0), ==, tsl_settings_get(wanted, id, 0));
}

static void assert_recipe(const TslRecipe *found, const TslRecipe *wanted)
{
    g_autofree char *first = tsl_recipe_to_json(found, "/");
    g_autofree char *second = tsl_recipe_to_json(wanted, "/");

    g_assert_cmpstr(first, ==, second);
}

static void assert_separation(const TslFixture *fixture, const TslLessonStep *step, GtkWidget *page)
{
    TslDocument *document = tsl_window_get_document(fixture->window);

    assert_settings(tsl_document_get_settings(document), &step->request.settings);
    g_assert_cmpint(tsl_document_get_state(document) == TSL_RUN_PAUSED, ==, step->is_paused);
    g_assert_cmpint(adw_flap_get_reveal_flap(tsl_find_widget(page, "AdwFlap")), ==,
                    step->shows_settings);
    g_assert_cmpstr(tsl_fixture_scene(fixture)->view.plot, ==, step->central_plot);
    g_assert_cmpint(tsl_fixture_scene(fixture)->view.has_solo, ==, step->has_solo);
    for (TslRowId row = 0; step->rows && row < TSL_N_ROWS; row++)
        g_assert_cmpint(tsl_row_is_shown(tsl_fixture_scene(fixture), row), ==,
                        step->rows >> row & 1);
}

static void assert_set_up(const TslFixture *fixture, const TslLessonStep *step)
{
    GtkWidget *page = tsl_window_get_page(fixture->window, NULL);

    assert_page(fixture, step->page);
    if (TSL_IS_MIXER_PAGE(page))
        assert_recipe(tsl_mixing_get_recipe(tsl_mixer_page_get_mixing(TSL_MIXER_PAGE(page))),
                      step->request.recipe);
    if (!tsl_lesson_step_needs_document(step))
        return;

    const TslProject *project =
        tsl_document_get_inputs(tsl_window_get_document(fixture->window))->project;
    if (step->request.example)
        g_assert_cmpstr(project->request.example, ==, step->request.example);
    else
        assert_recipe(project->request.recipe, step->request.recipe);
    if (!TSL_IS_COMPARE_PAGE(page)) {
        assert_separation(fixture, step, page);
        return;
    }

    const TslComparison *comparison = tsl_compare_page_get_comparison(TSL_COMPARE_PAGE(page));
    g_assert_cmpuint(comparison->n_runs, ==, step->line_up.n_runs);
    g_assert_cmpuint(comparison->view.shown_rows, ==, step->rows ? step->rows : TSL_COMPARED_ROWS);
    for (size_t run = 0; run < comparison->n_runs; run++)
        assert_settings(&comparison->runs[run].settings, &step->line_up.runs[run]);
}

static void assert_fits(const TslFixture *fixture)
{
    GtkWidget *content =
        adw_application_window_get_content(ADW_APPLICATION_WINDOW(fixture->window));
    int width = 0, height = 0;

    gtk_widget_measure(content, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
    g_assert_cmpint(width, <=, 1024);
    gtk_widget_measure(content, GTK_ORIENTATION_VERTICAL, 1024, &height, NULL, NULL, NULL);
    g_assert_cmpint(height, <=, 768);
}

static void assert_fits_a_projector(const TslFixture *fixture)
{
    assert_fits(fixture);
    activate(fixture, "win.present");
    assert_fits(fixture);
    activate(fixture, "win.present");
}

static void test_every_step(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) lessons = tsl_lessons_load();
    GtkWidget *title = tsl_find_widget(fixture->window, "1. *");

    g_assert_cmpuint(lessons->len, >=, 8);
    g_signal_emit_by_name(gtk_widget_get_ancestor(title, GTK_TYPE_BUTTON), "clicked");
    for (size_t i = 0; i < lessons->len; i++) {
        const TslLesson *lesson = lessons->pdata[i];

        for (size_t j = 0; j < lesson->steps->len; j++) {
            const TslLessonStep *step = lesson->steps->pdata[j];

            g_test_message("%s: %s", lesson->title, step->texts[TSL_STEP_TITLE]);
            g_assert_cmpint(!tsl_find_widget(fixture->window, step->texts[TSL_STEP_NOTICE]), ==,
                            step->texts[TSL_STEP_QUESTION] != NULL);
            activate(fixture, "lesson.answer");
            g_assert_nonnull(tsl_find_widget(fixture->window, step->texts[TSL_STEP_NOTICE]));
            assert_set_up(fixture, step);
            assert_fits_a_projector(fixture);
            go(fixture, "lesson.next");
        }
    }
    g_assert_null(tsl_find_widget(fixture->window, "TslLessonPane"));
    assert_page(fixture, "gallery");
}

static void test_stays_in_view(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    static const char *const pages[] = {"gallery",  "mixer",   "priors",
                                        "separate", "compare", "review"};

    open_lesson(fixture, HIDDEN_LABELS);
    go(fixture, "lesson.next");
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        tsl_fixture_show_page(fixture, pages[i]);
        g_assert_nonnull(tsl_find_widget(fixture->window, step_of(fixture)->texts[TSL_STEP_TRY]));
        assert_fits_a_projector(fixture);
    }
    activate(fixture, "lesson.close");
    g_assert_null(tsl_find_widget(fixture->window, "TslLessonPane"));
}

static void edit(const TslFixture *fixture)
{
    tsl_document_set_setting(tsl_window_get_document(fixture->window), TSL_SETTING_CLASSES,
                             TSL_ALL_SOURCES, 2);
}

static void test_trying_is_not_unsaved_work(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    open_lesson(fixture, HIDDEN_LABELS);
    go(fixture, "lesson.next");
    edit(fixture);
    go(fixture, "lesson.reload");
    assert_set_up(fixture, step_of(fixture));
}

static void test_own_work_is_kept(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    tsl_fixture_open_example(fixture, "switching");

    TslDocument *own = tsl_window_get_document(fixture->window);
    edit(fixture);
    open_lesson(fixture, HIDDEN_LABELS);
    activate(fixture, "lesson.next");
    tsl_answer("Save Your Work?", "cancel");
    g_assert_true(tsl_window_get_document(fixture->window) == own);

    activate(fixture, "lesson.reload");
    tsl_answer("Save Your Work?", "discard");
    tsl_fixture_next_document(fixture, own);
    assert_set_up(fixture, step_of(fixture));
}

static void test_going_on_while_loading(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    open_lesson(fixture, HIDDEN_LABELS);
    activate(fixture, "lesson.next");
    activate(fixture, "lesson.previous");
    tsl_fixture_next_document(fixture, NULL);
    assert_page(fixture, "priors");

    activate(fixture, "lesson.next");
    activate(fixture, "lesson.next");
    go(fixture, "lesson.next");
    assert_set_up(fixture, step_of(fixture));
}

static void add_step(const TslFixture *fixture, GFile *lesson, const char *title)
{
    activate(fixture, "lesson.add-step");

    TslStepDialog *dialog = tsl_find_window(TSL_TYPE_STEP_DIALOG);
    WAIT_UNTIL(tsl_find_widget(dialog, "question"));
    gtk_editable_set_text(tsl_find_widget(dialog, "title"), title);
    tsl_step_dialog_add_to(dialog, g_file_peek_path(lesson));
    g_assert_null(tsl_find_window(TSL_TYPE_STEP_DIALOG));
}

/* A file, the Mixer and the Priors page go into a new lesson, and come back from it. */
static void test_values_for_each_source(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GFile) file = tsl_fixture_file(fixture, "own.lesson");
    g_autoptr(GFile) table =
        tsl_fixture_write_table(fixture, "a.csv", (const char *[]){"a", "b", "c", "d", NULL});
    TslDocument *document = tsl_fixture_open_file(fixture, table);

    g_assert_cmpint(tsl_document_get_settings(document)->n_sources, ==, TSL_AUTO);
    tsl_document_set_setting(document, TSL_SETTING_PRIOR, 0, TSL_PRIOR_IGM);
    tsl_document_set_setting(document, TSL_SETTING_CLASSES, 1, 5);
    add_step(fixture, file, "Mine");

    g_autoptr(TslLesson) lesson = tsl_lesson_load(g_file_peek_path(file), NULL);
    const TslLessonStep *step = lesson->steps->pdata[0];

    g_assert_cmpint(step->request.settings.n_classes[0], ==, TSL_AUTO);
    g_assert_cmpint(step->request.settings.n_classes[1], ==, 5);
}

static void test_writing_a_lesson(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GFile) lesson = tsl_fixture_file(fixture, "own.lesson");
    g_autoptr(GFile) table = tsl_fixture_write_table(fixture, "a table's.csv",
                                                     (const char *[]){"a", "b", "c", "d", NULL});
    TslDocument *document = tsl_fixture_open_file(fixture, table);
    TslView view = tsl_fixture_scene(fixture)->view;

    tsl_document_set_setting(document, TSL_SETTING_START, 0, TSL_START_GIVEN);
    tsl_document_set_setting(document, TSL_SETTING_ESTIMATOR, 0, TSL_ESTIMATOR_JMAP);
    view.plot = "model";
    view.zoom = 3;
    tsl_document_set_view(document, &view);

    const TslSettings settings = *tsl_document_get_settings(document);
    add_step(fixture, lesson, "<Mine> & 'yours'");
    tsl_fixture_show_page(fixture, "mixer");
    add_step(fixture, lesson, "Second");
    tsl_fixture_show_page(fixture, "priors");
    add_step(fixture, lesson, "Third");

    tsl_fixture_drop_file(fixture, lesson);
    tsl_answer("Save Your Work?", "discard");
    document = tsl_fixture_next_document(fixture, document);
    g_assert_nonnull(tsl_find_widget(fixture->window, "<Mine> & 'yours'"));
    assert_settings(tsl_document_get_settings(document), &settings);
    g_assert_cmpstr(tsl_document_get_settings(document)->given_mixing, ==, settings.given_mixing);
    g_assert_cmpstr(tsl_fixture_scene(fixture)->view.plot, ==, "model");
    g_assert_cmpfloat(tsl_fixture_scene(fixture)->view.zoom, ==, 3);
    go(fixture, "lesson.next");
    assert_page(fixture, "mixer");
    go(fixture, "lesson.next");
    assert_page(fixture, "priors");

    /* A damaged file is neither opened nor added to. */
    g_autoptr(TslLessonStep) step = tsl_lesson_step_new("priors");
    g_autofree char *kept = NULL;
    g_assert_true(g_file_set_contents(g_file_peek_path(lesson), "<lesson>\n<stop/>", -1, NULL));
    activate(fixture, "lesson.reload");
    WAIT_UNTIL(tsl_find_widget(fixture->window, "own.lesson: Line 2: *stop*"));
    g_assert_cmpstr(step_of(fixture)->texts[TSL_STEP_TITLE], ==, "Third");
    g_assert_false(tsl_lesson_append(g_file_peek_path(lesson), step, NULL));
    g_assert_true(g_file_get_contents(g_file_peek_path(lesson), &kept, NULL, NULL));
    g_assert_cmpstr(kept, ==, "<lesson>\n<stop/>");
}

static void test_faulty_files(void)
{
#define WORDS "<title>a</title><text>b</text><try>c</try><notice>d</notice>"
    static const char *const cases[][2] = {
        {"", "*needs*"},
        {"<step page='priors'><text>a</text></step>", "*no title*"},
        {"<step page='priors'><title>a</title><question>b</question></step>", "*answer*"},
        {"<step page='priors' centre='labels 0'>" WORDS "</step>", "*centre*"},
        {"<step page='priors' zoom='2 nan 0'>" WORDS "</step>", "*zoom*"},
        {"<step page='priors' knobs='alpha=1e9'>" WORDS "</step>", "*alpha*"},
        {"<step page='priors'><option name='no' value=''/>" WORDS "</step>", "*no*"},
        {"<step page='priors'><title>a</text></step>", "*text*"},
        {"<step page='nowhere'>" WORDS "</step>", "*nowhere*"},
        {"<step page='separate'>" WORDS "</step>", "*no data*"},
        {"<step page='separate' example='none'>" WORDS "</step>", "*none*"},
        {"<step page='mixer' mixture='{'>" WORDS "</step>", "*"},
        {"<step page='priors' settings='beta=1'>" WORDS "</step>", "*beta*"},
        {"<step page='priors' settings='alpha=-3'>" WORDS "</step>", "*alpha*"},
        {"<step page='priors' rows='labels feet'>" WORDS "</step>", "*feet*"},
        {"<step page='priors' pane='glass'>" WORDS "</step>", "*glass*"},
        {"<step page='priors' colour='red'>" WORDS "</step>", "*colour*"},
        {"<step page='compare' example='shapes'><run/>" WORDS "</step>", "*two to four*"},
        {"<step page='compare' example='shapes'><run/><run/><run/><run/><run/>", "*two to four*"},
        {"<step page='priors'>" WORDS "<claim of='sdr'/></step>", "*no bound*"},
        {"<step page='priors'>" WORDS "<claim of='sdr' most='few'/></step>", "*few*"},
        {"<step page='priors'>" WORDS "<claim of='sdr' run='2' most='1'/></step>", "*2*"},
        {"<step page='priors'>" WORDS "<hint/></step>", "*hint*"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *xml = g_strconcat("<lesson><title>a</title><summary>b</summary>\n\n",
                                           cases[i][0], "</lesson>", NULL);
        g_autoptr(GError) error = NULL;

        g_assert_null(tsl_lesson_parse(xml, NULL, &error));
        g_test_message("%s", error->message);
        g_assert_true(g_pattern_match_simple(cases[i][1], error->message));
        g_assert_true(g_pattern_match_simple("*ine 3*", error->message));
    }
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    g_test_add_func("/lessons/faulty-files", test_faulty_files);
    tsl_fixture_add("/lessons/every-step", test_every_step, NULL);
    tsl_fixture_add("/lessons/stays-in-view", test_stays_in_view, NULL);
    tsl_fixture_add("/lessons/trying", test_trying_is_not_unsaved_work, NULL);
    tsl_fixture_add("/lessons/own-work", test_own_work_is_kept, NULL);
    tsl_fixture_add("/lessons/going-on-while-loading", test_going_on_while_loading, NULL);
    tsl_fixture_add("/lessons/writing", test_writing_a_lesson, NULL);
    tsl_fixture_add("/lessons/values-for-each-source", test_values_for_each_source, NULL);
    return g_test_run();
}
