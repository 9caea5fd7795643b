#include "shell/tsl-tutor.h"

#include "compare/tsl-compare-page.h"
#include "mixer/tsl-mixer-page.h"
#include "priors/tsl-priors-page.h"
#include "separate/tsl-separate-page.h"
#include "shell/tsl-window.h"

struct TslTutor {
    TslWindow *window;
    TslLessonPane *pane;
    GSimpleActionGroup *actions;
    GPtrArray *lessons;
    bool is_open;
    size_t lesson, step;
    GPtrArray *loaded;            /* of TslInputs: those on screen, and those on their way */
    const TslLessonStep *loading; /* the step that the last of them are for */
};

static size_t count_steps(const TslTutor *tutor)
{
    return ((const TslLesson *)tutor->lessons->pdata[tutor->lesson])->steps->len;
}

const TslLessonStep *tsl_tutor_get_step(const TslTutor *tutor)
{
    if (!tutor->is_open)
        return NULL;
    return ((const TslLesson *)tutor->lessons->pdata[tutor->lesson])->steps->pdata[tutor->step];
}

bool tsl_tutor_has_loaded(const TslTutor *tutor, TslDocument *document)
{
    return document && g_ptr_array_find(tutor->loaded, tsl_document_get_inputs(document), NULL);
}

void tsl_tutor_let_go(TslTutor *tutor)
{
    g_ptr_array_set_size(tutor->loaded, 0);
}

static void arrange_separation(const TslLessonStep *step, TslSeparatePage *page)
{
    TslDocument *document = tsl_separate_page_get_document(page);
    TslView view = tsl_document_get_scene(document)->view;

    view.shown_rows = step->rows;
    view.hidden_rows = step->rows ? ~step->rows : 0;
    tsl_document_set_view(document, &view);
    tsl_separate_page_show_panes(page, step->shows_settings, step->shows_plots);
    if (step->plot)
        tsl_separate_page_scroll_to_plot(page, step->plot);
    if (!step->is_paused)
        tsl_document_toggle(document);
}

static void arrange_comparison(const TslLessonStep *step, TslComparePage *page)
{
    tsl_compare_page_load(page, &step->line_up, step->is_paused);
    tsl_compare_page_show_rows(page, step->rows ? step->rows : TSL_COMPARED_ROWS);
    tsl_compare_page_show_scores(page, step->shows_plots);
}

static void arrange(TslTutor *tutor, const TslLessonStep *step)
{
    GtkWidget *page = tsl_window_get_page(tutor->window, step->page);

    if (TSL_IS_MIXER_PAGE(page))
        tsl_mixer_page_set_recipe(TSL_MIXER_PAGE(page), &step->recipe);
    else if (TSL_IS_PRIORS_PAGE(page))
        tsl_priors_page_set_settings(TSL_PRIORS_PAGE(page), &step->settings);
    else if (TSL_IS_COMPARE_PAGE(page))
        arrange_comparison(step, TSL_COMPARE_PAGE(page));
    else
        arrange_separation(step, TSL_SEPARATE_PAGE(page));
    tsl_window_show_page(tutor->window, step->page);
}

void tsl_tutor_arrange(TslTutor *tutor)
{
    /* The user may have gone on while it was loading. */
    if (tutor->loading && tutor->loading == tsl_tutor_get_step(tutor))
        arrange(tutor, tutor->loading);
}

static void load(TslTutor *tutor, const TslLessonStep *step)
{
    TslDocument *shown = tsl_window_get_document(tutor->window);
    TslInputs *inputs = tsl_inputs_new(tsl_lesson_step_to_project(step));

    for (guint i = tutor->loaded->len; i-- > 0;)
        if (!shown || tutor->loaded->pdata[i] != tsl_document_get_inputs(shown))
            g_ptr_array_remove_index(tutor->loaded, i);
    g_ptr_array_add(tutor->loaded, inputs);
    tutor->loading = step;
    tsl_window_open_inputs(tutor->window, inputs);
}

static void enable(TslTutor *tutor, const char *name, bool is_enabled)
{
    GAction *action = g_action_map_lookup_action(G_ACTION_MAP(tutor->actions), name);

    g_simple_action_set_enabled(G_SIMPLE_ACTION(action), is_enabled);
}

static void enable_actions(TslTutor *tutor)
{
    enable(tutor, "next", tutor->is_open);
    enable(tutor, "previous", tutor->is_open && tutor->lesson + tutor->step > 0);
    enable(tutor, "reload", tutor->is_open);
    enable(tutor, "close", tutor->is_open);
}

static void go_to(TslTutor *tutor, size_t lesson_index, size_t step_index)
{
    tutor->is_open = true;
    tutor->lesson = lesson_index;
    tutor->step = step_index;
    tsl_lesson_pane_show_step(tutor->pane, tutor->lessons, lesson_index, step_index);
    enable_actions(tutor);

    const TslLessonStep *step = tsl_tutor_get_step(tutor);
    (tsl_lesson_step_needs_document(step) ? load : arrange)(tutor, step);
}

static void on_open(GSimpleAction *action G_GNUC_UNUSED, GVariant *index, gpointer data)
{
    TslTutor *tutor = data;

    if (g_variant_get_uint32(index) < tutor->lessons->len)
        go_to(tutor, g_variant_get_uint32(index), 0);
}

static void on_close(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                     gpointer data)
{
    TslTutor *tutor = data;

    tutor->is_open = false;
    tsl_tutor_let_go(tutor);
    gtk_widget_hide(GTK_WIDGET(tutor->pane));
    enable_actions(tutor);
}

static void on_next(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    TslTutor *tutor = data;

    if (tutor->step + 1 < count_steps(tutor)) {
        go_to(tutor, tutor->lesson, tutor->step + 1);
    } else if (tutor->lesson + 1 < tutor->lessons->len) {
        go_to(tutor, tutor->lesson + 1, 0);
    } else {
        on_close(action, parameter, tutor);
        tsl_window_show_page(tutor->window, "gallery");
    }
}

static void on_previous(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                        gpointer data)
{
    TslTutor *tutor = data;

    if (tutor->step == 0) {
        tutor->lesson--;
        tutor->step = count_steps(tutor);
    }
    go_to(tutor, tutor->lesson, tutor->step - 1);
}

static void on_reload(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                      gpointer data)
{
    TslTutor *tutor = data;

    go_to(tutor, tutor->lesson, tutor->step);
}

TslTutor *tsl_tutor_new(TslWindow *window, TslLessonPane *pane)
{
    static const GActionEntry entries[] = {
        {"open", on_open, .parameter_type = "u"},
        {"close", .activate = on_close},
        {"next", .activate = on_next},
        {"previous", .activate = on_previous},
        {"reload", .activate = on_reload},
    };
    TslTutor *tutor = g_new(TslTutor, 1);

    *tutor = (TslTutor){window, pane, g_simple_action_group_new(), tsl_lessons_load(),
                        .loaded = g_ptr_array_new_with_free_func((GDestroyNotify)tsl_inputs_unref)};
    g_action_map_add_action_entries(G_ACTION_MAP(tutor->actions), entries, G_N_ELEMENTS(entries),
                                    tutor);
    gtk_widget_insert_action_group(GTK_WIDGET(window), "lesson", G_ACTION_GROUP(tutor->actions));
    enable_actions(tutor);
    return tutor;
}

void tsl_tutor_free(TslTutor *tutor)
{
    gtk_widget_insert_action_group(GTK_WIDGET(tutor->window), "lesson", NULL);
    g_object_unref(tutor->actions);
    g_ptr_array_unref(tutor->loaded);
    g_ptr_array_unref(tutor->lessons);
    g_free(tutor);
}
