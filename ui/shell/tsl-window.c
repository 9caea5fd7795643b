#include "shell/tsl-window.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"
#include "compare/tsl-compare-page.h"
#include "desktop/tsl-menu-names.h"
#include "formats/tsl-read.h"
#include "mixer/tsl-mixer-page.h"
#include "priors/tsl-priors-page.h"
#include "project/tsl-recipe-json.h"
#include "separate/tsl-separate-page.h"
#include "shell/tsl-gallery.h"
#include "shell/tsl-presentation-keys.h"
#include "sources/tsl-review-page.h"

struct _TslWindow {
    AdwApplicationWindow parent_instance;
    GtkWidget *home_start, *document_start, *return_button;
    GtkWidget *undo_button, *redo_button;

    GMenu *export_menu, *recent_menu;
    AdwToastOverlay *toasts;
    GtkOrientable *body;
    TslLessonPane *lesson_pane;
    GtkWidget *header, *blank;
    GtkStack *stack;
    AdwBin *mixer_bin, *priors_bin;
    AdwBin *separate_bin, *compare_bin, *review_bin;
    TslActivity *opening;
    TslActivity *exporting;
    TslActivity *saving;
    GtkFileChooserNative *chooser;
    GtkFileFilter *readable_filter;
    GtkFileFilter *any_filter;
    GtkDropTarget *drop_target;

    const char *page;                      /* these are interned */
    const char *home_page, *document_page; /* that were shown last */
    TslWindowParts parts;
    TslInputs *next; /* to be opened once the unsaved work is settled; NULL to close then */
};

enum {
    PROP_PAGE = 1,
    PROP_PRESENTING,
};

G_DEFINE_FINAL_TYPE(TslWindow, tsl_window, ADW_TYPE_APPLICATION_WINDOW)

TslDocument *tsl_window_get_document(TslWindow *self)
{
    GtkWidget *page = adw_bin_get_child(self->separate_bin);

    return page ? tsl_separate_page_get_document(TSL_SEPARATE_PAGE(page)) : NULL;
}

const TslWindowParts *tsl_window_get_parts(TslWindow *self)
{
    return &self->parts;
}

bool tsl_window_is_presenting(TslWindow *self)
{
    return gtk_widget_has_css_class(GTK_WIDGET(self), "presenting");
}

/* A lesson's step opens the panes that it is about, and those stay. */
static void fold_panes(TslWindow *self)
{
    GtkWidget *page = adw_bin_get_child(self->separate_bin);
    const bool are_shown = !tsl_window_is_presenting(self);

    if (page && !tsl_tutor_get_step(self->parts.tutor))
        tsl_separate_page_show_panes(TSL_SEPARATE_PAGE(page), are_shown, are_shown);
    else if (page && !tsl_tutor_has_loaded(self->parts.tutor, tsl_window_get_document(self)))
        tsl_separate_page_show_panes(TSL_SEPARATE_PAGE(page), false, are_shown);
}

static void set_presenting(TslWindow *self, bool is_presenting)
{
    tsl_widget_set_class(self, "presenting", is_presenting);
    (is_presenting ? gtk_window_fullscreen : gtk_window_unfullscreen)(GTK_WINDOW(self));
    gtk_orientable_set_orientation(self->body, is_presenting ? GTK_ORIENTATION_VERTICAL
                                                             : GTK_ORIENTATION_HORIZONTAL);
    tsl_lesson_pane_set_banner(self->lesson_pane, is_presenting);
    gtk_widget_hide(self->blank);
    gtk_widget_set_visible(self->header, !is_presenting);
    fold_panes(self);
    if (is_presenting)
        tsl_toast_show(self->toasts,
                       _("Point at the top edge for the bars, and press Escape to leave"));
}

static void enable_document_actions(TslWindow *self, bool is_enabled)
{
    static const char *const names[] = {"win.data", "win.leave-out", "win.save", "win.save-as"};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        gtk_widget_action_set_enabled(GTK_WIDGET(self), names[i], is_enabled);
}

static void drop_later_pages(TslWindow *self)
{
    adw_bin_set_child(self->compare_bin, NULL);

    adw_bin_set_child(self->review_bin, NULL);
}

static void show_undo(TslWindow *self, GtkWidget *button, const char *action, TslUndoWay way)
{
    TslDocument *document = tsl_window_get_document(self);
    const char *change = document ? tsl_document_get_undo_label(document, way) : NULL;
    g_autofree char *text = change ? g_strdup_printf(way == TSL_UNDO ? _("Undo: %s (Ctrl+Z)")
                                                                     : _("Redo: %s (Ctrl+Shift+Z)"),
                                                     change)
                                   : NULL;

    gtk_widget_action_set_enabled(GTK_WIDGET(self), action,
                                  change && gtk_widget_get_visible(self->document_start));
    if (g_strcmp0(text, gtk_widget_get_tooltip_text(button)) != 0)
        gtk_widget_set_tooltip_text(button, text);
}

static void update_undo(TslWindow *self)
{
    show_undo(self, self->undo_button, "win.undo", TSL_UNDO);
    show_undo(self, self->redo_button, "win.redo", TSL_REDO);
}

static void take_document(TslWindow *self, TslDocument *document)
{
    g_signal_connect_object(document, "refused", G_CALLBACK(tsl_toast_show), self->toasts,
                            G_CONNECT_SWAPPED);
    tsl_project_saver_set_document(self->parts.saver, document);
    tsl_export_menu_set_document(self->parts.export_menu, document);
    adw_bin_set_child(self->separate_bin, tsl_separate_page_new(document));
    /* A sound needs its Listen button in a presentation too. */
    if (!tsl_is_audible(tsl_document_get_inputs(document)->whole))
        g_object_bind_property(self->header, "visible",
                               tsl_separate_page_get_view_bar(
                                   TSL_SEPARATE_PAGE(adw_bin_get_child(self->separate_bin))),
                               "visible", G_BINDING_SYNC_CREATE);
    drop_later_pages(self);
    if (!adw_bin_get_child(ADW_BIN(gtk_stack_get_visible_child(self->stack))))
        tsl_window_show_page(self, "separate");
    gtk_window_set_title(GTK_WINDOW(self), tsl_document_get_inputs(document)->whole->name);
    gtk_widget_show(self->return_button);
    enable_document_actions(self, true);
    tsl_document_watch(document, G_CALLBACK(update_undo), self);
}

static void on_undo(GtkWidget *widget, const char *name, GVariant *parameter G_GNUC_UNUSED)
{
    TslWindow *self = TSL_WINDOW(widget);
    const char *page = self->page;
    g_autoptr(TslDocument) document = tsl_document_undo(
        tsl_window_get_document(self), g_str_equal(name, "win.undo") ? TSL_UNDO : TSL_REDO);

    if (document != tsl_window_get_document(self)) {
        take_document(self, document);
        fold_panes(self);
        tsl_window_show_page(self, page);
    }
    update_undo(self);
}

static void show_document(TslWindow *self, TslDocument *document)
{
    const TslInputs *inputs = tsl_document_get_inputs(document);

    if (inputs->is_revision)
        tsl_document_continue(document, tsl_window_get_document(self));
    take_document(self, document);
    if (inputs->project->request.paths && !inputs->is_revision &&
        tsl_tutor_get_step(self->parts.tutor) && !tsl_tutor_has_loaded(self->parts.tutor, document))
        gtk_widget_activate_action(GTK_WIDGET(self), "lesson.close", NULL);
    fold_panes(self);
    if (tsl_tutor_has_loaded(self->parts.tutor, document)) {
        tsl_tutor_arrange(self->parts.tutor);
        return;
    }
    tsl_window_show_page(self, "separate");
    if (!inputs->project->result)
        tsl_document_toggle(document);
}

static void on_settled(TslWindow *self)
{
    g_autoptr(TslInputs) next = g_steal_pointer(&self->next);

    if (next)
        tsl_opener_open(self->parts.opener, next);
    else
        gtk_window_destroy(GTK_WINDOW(self));
}

/* Trying what a lesson suggests is not work, until the user makes a project of it. */
static bool has_unsaved_work(TslWindow *self)
{
    return tsl_project_saver_has_unsaved_work(self->parts.saver) &&
           !tsl_tutor_has_loaded(self->parts.tutor, tsl_window_get_document(self));
}

static void on_saved(TslWindow *self)
{
    tsl_tutor_let_go(self->parts.tutor);
}

/* Takes `next`. */
static void leave_for(TslWindow *self, TslInputs *next)
{
    g_clear_pointer(&self->next, tsl_inputs_unref);
    self->next = next;
    if (has_unsaved_work(self))
        tsl_project_saver_settle(self->parts.saver);
    else
        on_settled(self);
}

void tsl_window_open_inputs(TslWindow *self, TslInputs *inputs)
{
    leave_for(self, tsl_inputs_ref(inputs));
}

/* Pages are made when first shown, which keeps start-up and opening quick. */
static void fill_on_demand(TslWindow *self, AdwBin *bin)
{
    TslDocument *document = tsl_window_get_document(self);

    if (adw_bin_get_child(bin))
        return;
    if (bin == self->mixer_bin) {
        GtkWidget *mixer = tsl_mixer_page_new();

        g_signal_connect_swapped(mixer, "separate", G_CALLBACK(tsl_window_open_inputs), self);
        adw_bin_set_child(bin, mixer);
    } else if (bin == self->priors_bin) {
        adw_bin_set_child(bin, tsl_priors_page_new());
    } else if (document && bin == self->compare_bin) {
        adw_bin_set_child(bin, tsl_compare_page_new(document));

    } else if (document && bin == self->review_bin) {
        adw_bin_set_child(bin, tsl_review_page_new(document));
    }
}

GtkWidget *tsl_window_get_page(TslWindow *self, const char *name)
{
    AdwBin *bin = ADW_BIN(gtk_stack_get_child_by_name(self->stack, name ? name : self->page));

    g_return_val_if_fail(bin, NULL);
    fill_on_demand(self, bin);
    return adw_bin_get_child(bin);
}

void tsl_window_show_page(TslWindow *self, const char *name)
{
    GtkWidget *page = tsl_window_get_page(self, name);

    if (!page)
        return;
    const bool is_home =
        g_strv_contains((const char *[]){"gallery", "mixer", "priors", NULL}, name);
    self->page = *(is_home ? &self->home_page : &self->document_page) = g_intern_string(name);
    gtk_widget_set_visible(self->home_start, is_home);
    gtk_widget_set_visible(self->document_start, !is_home);
    update_undo(self);
    gtk_stack_set_visible_child_name(self->stack, name);
    gtk_widget_grab_focus(page);
    g_object_notify(G_OBJECT(self), "page");
}

static void on_change_level(GtkWidget *widget, const char *name, GVariant *parameter G_GNUC_UNUSED)
{
    TslWindow *self = TSL_WINDOW(widget);

    tsl_window_show_page(self,
                         g_str_equal(name, "win.home") ? self->home_page : self->document_page);
}

static gboolean tsl_window_close_request(GtkWindow *window)
{
    TslWindow *self = TSL_WINDOW(window);

    if (!has_unsaved_work(self))
        return GTK_WINDOW_CLASS(tsl_window_parent_class)->close_request(window);
    leave_for(self, NULL);
    return GDK_EVENT_STOP;
}

void tsl_window_open_files(TslWindow *self, GListModel *files)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GFile) first = g_list_model_get_item(files, 0);

    if (!first)
        return;
    if (g_file_peek_path(first) && g_str_has_suffix(g_file_peek_path(first), TSL_LESSON_SUFFIX)) {
        tsl_tutor_open_file(self->parts.tutor, g_file_peek_path(first));
        return;
    }

    TslInputs *inputs = tsl_inputs_new_for_files(files, &error);
    if (inputs)
        leave_for(self, inputs);
    else
        tsl_toast_show(self->toasts, error->message);
}

void tsl_window_open_example(TslWindow *self, const TslExample *example)
{
    TslProject *project = tsl_project_new();

    project->request.example = g_intern_string(example->id);
    project->request.settings = tsl_example_settings(example);
    leave_for(self, tsl_inputs_new(project));
}

static void on_save(GtkWidget *widget, const char *name, GVariant *parameter G_GNUC_UNUSED)
{
    TslProjectSaver *saver = TSL_WINDOW(widget)->parts.saver;

    if (g_str_equal(name, "win.save"))
        tsl_project_saver_save(saver);
    else
        tsl_project_saver_save_as(saver, NULL);
}

static void on_data(GtkWidget *widget, const char *name G_GNUC_UNUSED,
                    GVariant *parameter G_GNUC_UNUSED)
{
    TslWindow *self = TSL_WINDOW(widget);
    g_autofree char *part =
        tsl_separate_page_describe_view(TSL_SEPARATE_PAGE(adw_bin_get_child(self->separate_bin)));

    tsl_opener_revise(self->parts.opener, tsl_window_get_document(self), part);
}

static void on_leave_out(GtkWidget *widget, const char *name G_GNUC_UNUSED, GVariant *part)
{
    TslWindow *self = TSL_WINDOW(widget);
    guint64 left, top, width, height;

    g_variant_get(part, "(tttt)", &left, &top, &width, &height);
    tsl_opener_leave_out(self->parts.opener, tsl_window_get_document(self),
                         (TslCrop){left, top, width, height});
}

static void on_open(GtkWidget *widget, const char *name G_GNUC_UNUSED,
                    GVariant *parameter G_GNUC_UNUSED)
{
    GtkNativeDialog *chooser = GTK_NATIVE_DIALOG(TSL_WINDOW(widget)->chooser);

    gtk_native_dialog_set_transient_for(chooser, GTK_WINDOW(widget));
    gtk_native_dialog_show(chooser);
}

static void on_files_chosen(TslWindow *self, int response)
{
    g_autoptr(GListModel) files = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(self->chooser));

    if (response == GTK_RESPONSE_ACCEPT)
        tsl_window_open_files(self, files);
}

static gboolean on_drop(TslWindow *self, const GValue *value)
{
    g_autoptr(GListStore) files = g_list_store_new(G_TYPE_FILE);
    g_autoptr(GSList) dropped = gdk_file_list_get_files(g_value_get_boxed(value));

    for (const GSList *item = dropped; item; item = item->next)
        g_list_store_append(files, item->data);
    tsl_window_open_files(self, G_LIST_MODEL(files));
    return TRUE;
}

static void on_open_example(GtkWidget *widget, const char *name G_GNUC_UNUSED, GVariant *id)
{
    TslWindow *self = TSL_WINDOW(widget);
    g_autoptr(GError) error = NULL;
    const TslExample *example = tsl_example_find(g_variant_get_string(id, NULL), &error);

    if (example)
        tsl_window_open_example(self, example);
    else
        tsl_toast_show(self->toasts, error->message);
}

static void tsl_window_get_property(GObject *object, guint id, GValue *value,
                                    GParamSpec *spec G_GNUC_UNUSED)
{
    if (id == PROP_PAGE)
        g_value_set_string(value, TSL_WINDOW(object)->page);
    else
        g_value_set_boolean(value, tsl_window_is_presenting(TSL_WINDOW(object)));
}

static void tsl_window_set_property(GObject *object, guint id, const GValue *value,
                                    GParamSpec *spec G_GNUC_UNUSED)
{
    if (id == PROP_PAGE)
        tsl_window_show_page(TSL_WINDOW(object), g_value_get_string(value));
    else
        set_presenting(TSL_WINDOW(object), g_value_get_boolean(value));
}

static void tsl_window_dispose(GObject *object)
{
    TslWindow *self = TSL_WINDOW(object);

    if (self->parts.opener) {
        g_clear_object(&self->parts.opener);
        g_clear_object(&self->parts.saver);
        g_clear_pointer(&self->parts.tutor, tsl_tutor_free);
        g_clear_object(&self->parts.export_menu);
        adw_bin_set_child(self->separate_bin, NULL);
        drop_later_pages(self);
    }
    g_clear_pointer(&self->next, tsl_inputs_unref);
    G_OBJECT_CLASS(tsl_window_parent_class)->dispose(object);
}

static void tsl_window_class_init(TslWindowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->get_property = tsl_window_get_property;
    G_OBJECT_CLASS(klass)->set_property = tsl_window_set_property;
    G_OBJECT_CLASS(klass)->dispose = tsl_window_dispose;
    GTK_WINDOW_CLASS(klass)->close_request = tsl_window_close_request;
    g_object_class_install_property(
        G_OBJECT_CLASS(klass), PROP_PAGE,
        g_param_spec_string("page", NULL, NULL, "gallery",
                            G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
    g_object_class_install_property(
        G_OBJECT_CLASS(klass), PROP_PRESENTING,
        g_param_spec_boolean("presenting", NULL, NULL, FALSE,
                             G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
    gtk_widget_class_install_property_action(widget_class, "win.page", "page");
    gtk_widget_class_install_property_action(widget_class, "win.present", "presenting");
    gtk_widget_class_install_action(widget_class, "win.home", NULL, on_change_level);
    gtk_widget_class_install_action(widget_class, "win.return", NULL, on_change_level);
    gtk_widget_class_install_action(widget_class, "win.undo", NULL, on_undo);
    gtk_widget_class_install_action(widget_class, "win.redo", NULL, on_undo);
    gtk_widget_class_install_action(widget_class, "win.data", NULL, on_data);
    gtk_widget_class_install_action(widget_class, "win.leave-out", "(tttt)", on_leave_out);
    gtk_widget_class_install_action(widget_class, "win.save", NULL, on_save);
    gtk_widget_class_install_action(widget_class, "win.save-as", NULL, on_save);
    gtk_widget_class_install_action(widget_class, "win.open", NULL, on_open);
    gtk_widget_class_install_action(widget_class, "win.open-example", "s", on_open_example);

    tsl_name_menu_items();
    g_type_ensure(TSL_TYPE_ACTIVITY);
    g_type_ensure(TSL_TYPE_GALLERY);
    g_type_ensure(TSL_TYPE_LESSON_PANE);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-window"));
    gtk_widget_class_bind_template_child(widget_class, TslWindow, home_start);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, document_start);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, return_button);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, undo_button);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, redo_button);

    gtk_widget_class_bind_template_child(widget_class, TslWindow, export_menu);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, recent_menu);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, body);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, lesson_pane);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, header);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, blank);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, stack);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, separate_bin);

    gtk_widget_class_bind_template_child(widget_class, TslWindow, review_bin);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, mixer_bin);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, priors_bin);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, compare_bin);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, saving);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, opening);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, exporting);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, chooser);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, readable_filter);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, any_filter);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, drop_target);

    gtk_widget_class_bind_template_callback(widget_class, on_files_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_drop);
}

static void tsl_window_init(TslWindow *self)
{
    g_auto(GStrv) suffixes = tsl_read_suffixes();

    self->page = self->home_page = "gallery";
    self->document_page = "separate";
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drop_target_set_gtypes(self->drop_target, (GType[]){GDK_TYPE_FILE_LIST}, 1);
    for (size_t i = 0; suffixes[i]; i++)
        gtk_file_filter_add_suffix(self->readable_filter, suffixes[i]);
    gtk_file_filter_add_pattern(self->readable_filter, "*" TSL_PROJECT_SUFFIX);
    gtk_file_filter_add_pattern(self->readable_filter, "*" TSL_RECIPE_SUFFIX);
    gtk_file_filter_add_pattern(self->readable_filter, "*" TSL_LESSON_SUFFIX);
    gtk_file_chooser_add_filter(GTK_FILE_CHOOSER(self->chooser), self->readable_filter);
    gtk_file_chooser_add_filter(GTK_FILE_CHOOSER(self->chooser), self->any_filter);

    self->parts = (TslWindowParts){
        tsl_opener_new(self->opening, self->toasts),
        tsl_project_saver_new(self->saving, self->toasts),
        tsl_export_menu_new(GTK_WIDGET(self), self->export_menu, self->exporting, self->toasts),
        self->recent_menu,
        tsl_tutor_new(self, self->lesson_pane, self->toasts),
    };
    tsl_presentation_keys_attach(self, self->header, self->blank);
    g_signal_connect_swapped(self->parts.opener, "opened", G_CALLBACK(show_document), self);
    g_signal_connect_swapped(self->parts.saver, "settled", G_CALLBACK(on_settled), self);
    g_signal_connect_object(self->parts.saver, "saved", G_CALLBACK(on_saved), self,
                            G_CONNECT_SWAPPED);
    enable_document_actions(self, false);
    update_undo(self);
}

TslWindow *tsl_window_new(GtkApplication *application)
{
    return g_object_new(TSL_TYPE_WINDOW, "application", application, NULL);
}
