#include "shell/tsl-tutor.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"
#include "lessons/tsl-step-dialog.h"
#include "shell/tsl-staging.h"
#include "shell/tsl-window.h"

struct TslTutor {
    TslWindow *window;
    TslLessonPane *pane;
    AdwToastOverlay *toasts;
    GSimpleActionGroup *actions;
    GPtrArray *lessons; /* the built-in ones, or one from a file */
    char *own_path;     /* of the lesson that was last opened or added to; or NULL */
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

void tsl_tutor_arrange(TslTutor *tutor)
{
    /* The user may have gone on while it was loading. */
    if (tutor->loading && tutor->loading == tsl_tutor_get_step(tutor))
        tsl_stage_step(tutor->window, tutor->loading);
}

static void load(TslTutor *tutor, const TslLessonStep *step)
{
    TslDocument *shown = tsl_window_get_document(tutor->window);
    TslInputs *inputs = tsl_inputs_new(tsl_project_new_for(&step->request));

    for (guint i = tutor->loaded->len; i-- > 0;)
        if (!shown || tutor->loaded->pdata[i] != tsl_document_get_inputs(shown))
            g_ptr_array_remove_index(tutor->loaded, i);
    g_ptr_array_add(tutor->loaded, inputs);
    tutor->loading = step;
    tsl_window_open_inputs(tutor->window, inputs);
}

static void enable_actions(TslTutor *tutor)
{
    tsl_action_set_enabled(tutor->actions, "next", tutor->is_open);
    tsl_action_set_enabled(tutor->actions, "previous",
                           tutor->is_open && tutor->lesson + tutor->step > 0);
    tsl_action_set_enabled(tutor->actions, "reload", tutor->is_open);
    tsl_action_set_enabled(tutor->actions, "close", tutor->is_open);
}

static void go_to(TslTutor *tutor, size_t lesson_index, size_t step_index)
{
    tutor->is_open = true;
    tutor->lesson = lesson_index;
    tutor->step = step_index;
    tsl_lesson_pane_show_step(tutor->pane, tutor->lessons, lesson_index, step_index);
    enable_actions(tutor);

    const TslLessonStep *step = tsl_tutor_get_step(tutor);
    if (tsl_lesson_step_needs_document(step))
        load(tutor, step);
    else
        tsl_stage_step(tutor->window, step);
}

static void take_lessons(TslTutor *tutor, GPtrArray *lessons)
{
    g_ptr_array_unref(tutor->lessons);
    tutor->lessons = lessons;
    tutor->loading = NULL;
}

static void remember_path(TslTutor *tutor, const char *path)
{
    G_GNUC_UNUSED g_autofree char *earlier = tutor->own_path; /* which may be `path` */

    tutor->own_path = g_strdup(path);
}

static void open_file(TslTutor *tutor, const char *path, size_t step_index)
{
    g_autoptr(GError) error = NULL;
    TslLesson *lesson = tsl_lesson_load(path, &error);

    if (!lesson) {
        tsl_toast_show(tutor->toasts, error->message);
        return;
    }
    remember_path(tutor, path);
    take_lessons(tutor, g_ptr_array_new_with_free_func((GDestroyNotify)tsl_lesson_free));
    g_ptr_array_add(tutor->lessons, lesson);
    go_to(tutor, 0, MIN(step_index, lesson->steps->len - 1));
}

void tsl_tutor_open_file(TslTutor *tutor, const char *path)
{
    open_file(tutor, path, 0);
}

static void on_open(GSimpleAction *action G_GNUC_UNUSED, GVariant *index, gpointer data)
{
    TslTutor *tutor = data;

    take_lessons(tutor, tsl_lessons_load());
    go_to(tutor, MIN(g_variant_get_uint32(index), tutor->lessons->len - 1), 0);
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
    const char *path = ((const TslLesson *)tutor->lessons->pdata[tutor->lesson])->path;

    /* Its author may have changed it meanwhile. */
    if (path)
        open_file(tutor, path, tutor->step);
    else
        go_to(tutor, tutor->lesson, tutor->step);
}

bool tsl_tutor_answer(TslTutor *tutor)
{
    return tutor->is_open && tsl_lesson_pane_answer(tutor->pane);
}

static void on_answer(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                      gpointer tutor)
{
    tsl_tutor_answer(tutor);
}

static void on_added(TslTutor *tutor, const char *path)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *message = g_strdup_printf(_("Added the step to “%s”"), name);

    remember_path(tutor, path);
    tsl_toast_show(tutor->toasts, message);
}

static void on_add_step(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                        gpointer data)
{
    TslTutor *tutor = data;
    TslLessonStep *step = tsl_capture_step(tutor->window);

    if (!step) {
        tsl_toast_show(tutor->toasts, _("Go to the page that the step is to show."));
        return;
    }

    TslStepDialog *dialog = tsl_step_dialog_new(GTK_WINDOW(tutor->window), step, tutor->own_path);
    g_signal_connect_swapped(dialog, "added", G_CALLBACK(on_added), tutor);
    gtk_window_present(GTK_WINDOW(dialog));
}

TslTutor *tsl_tutor_new(TslWindow *window, TslLessonPane *pane, AdwToastOverlay *toasts)
{
    static const GActionEntry entries[] = {
        {"open", on_open, .parameter_type = "u"},
        {"close", .activate = on_close},
        {"next", .activate = on_next},
        {"previous", .activate = on_previous},
        {"reload", .activate = on_reload},
        {"answer", .activate = on_answer},
        {"add-step", .activate = on_add_step},
    };
    TslTutor *tutor = g_new(TslTutor, 1);

    *tutor = (TslTutor){window,
                        pane,
                        toasts,
                        g_simple_action_group_new(),
                        g_ptr_array_new(),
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
    g_free(tutor->own_path);
    g_free(tutor);
}
