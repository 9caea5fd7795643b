#include "tsl-window.h"

#include <glib/gi18n-lib.h>

#include "formats/tsl-read.h"
#include "tsl-exporter.h"
#include "tsl-gallery.h"
#include "tsl-open.h"
#include "tsl-separate-page.h"
#include "tsl-widgets.h"

struct _TslWindow {
    AdwApplicationWindow parent_instance;
    GtkToggleButton *examples_button;
    GtkWidget *export_button;
    GMenu *export_menu;
    AdwToastOverlay *toasts;
    GtkStack *stack;
    AdwBin *separate_bin;
    TslActivity *opening;
    TslActivity *exporting;
    GtkFileChooserNative *chooser;
    GtkFileFilter *readable_filter;
    GtkFileFilter *any_filter;
    GtkDropTarget *drop_target;

    GSimpleActionGroup *export_actions;
    TslExporter *exporter;
};

G_DEFINE_FINAL_TYPE(TslWindow, tsl_window, ADW_TYPE_APPLICATION_WINDOW)

TslDocument *tsl_window_get_document(TslWindow *self)
{
    GtkWidget *page = adw_bin_get_child(self->separate_bin);

    return page ? tsl_separate_page_get_document(TSL_SEPARATE_PAGE(page)) : NULL;
}

static void update_export_actions(TslWindow *self)
{
    TslDocument *document = tsl_window_get_document(self);
    const bool is_free = document && !gtk_widget_get_visible(GTK_WIDGET(self->exporting));

    for (size_t i = 0; i < tsl_export_count(); i++) {
        const TslExport *export = tsl_export_at(i);
        GAction *action =
            g_action_map_lookup_action(G_ACTION_MAP(self->export_actions), export->name);

        g_simple_action_set_enabled(
            G_SIMPLE_ACTION(action),
            is_free && tsl_export_applies(export, tsl_document_get_scene(document)));
    }
}

static void on_examples_toggled(TslWindow *self)
{
    const bool shows_gallery = gtk_toggle_button_get_active(self->examples_button);

    gtk_stack_set_visible_child_name(self->stack, shows_gallery ? "gallery" : "pages");
    if (!shows_gallery)
        gtk_widget_grab_focus(adw_bin_get_child(self->separate_bin));
}

static void show_document(TslWindow *self, TslDocument *document)
{
    adw_bin_set_child(self->separate_bin, tsl_separate_page_new(document));
    gtk_window_set_title(GTK_WINDOW(self),
                         tsl_scene_dataset(tsl_document_get_scene(document))->name);
    gtk_widget_show(GTK_WIDGET(self->examples_button));
    gtk_widget_show(self->export_button);
    gtk_toggle_button_set_active(self->examples_button, FALSE);
    on_examples_toggled(self);

    tsl_document_watch(document, G_CALLBACK(update_export_actions), self);
    g_signal_connect_object(document, "refused", G_CALLBACK(tsl_toast_show), self->toasts,
                            G_CONNECT_SWAPPED);
    tsl_document_toggle(document);
}

static void on_opened(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    TslWindow *self = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(TslDocument) document = tsl_open_finish(result, &error);

    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return; /* `self` may be gone */
    tsl_activity_end(self->opening);
    if (document)
        show_document(self, document);
    else
        tsl_toast_show(self->toasts, error->message);
}

static GCancellable *begin_opening(TslWindow *self, const char *name)
{
    g_autofree char *text = g_strdup_printf(_("Opening “%s”…"), name);

    return tsl_activity_begin(self->opening, text);
}

void tsl_window_open_files(TslWindow *self, GListModel *files)
{
    g_autoptr(GFile) first = g_list_model_get_item(files, 0);

    if (!first)
        return;

    g_autofree char *location = g_file_get_parse_name(first);
    g_autofree char *name = g_path_get_basename(location);
    g_autoptr(GCancellable) cancellable = begin_opening(self, name);
    tsl_open_files(files, cancellable, on_opened, self);
}

void tsl_window_open_example(TslWindow *self, const TslExample *example)
{
    g_autoptr(GCancellable) cancellable = begin_opening(self, _(example->title));

    tsl_open_example(example, cancellable, on_opened, self);
}

void tsl_window_export(TslWindow *self, const TslExport *export, GFile *target)
{
    g_clear_object(&self->exporter);
    self->exporter = tsl_exporter_new(export, tsl_document_get_scene(tsl_window_get_document(self)),
                                      self->exporting, self->toasts);
    if (target)
        tsl_exporter_write(self->exporter, target);
    else
        tsl_exporter_ask(self->exporter);
}

static void on_export(GAction *action, GVariant *parameter G_GNUC_UNUSED, TslWindow *self)
{
    tsl_window_export(self, tsl_export_find(g_action_get_name(action)), NULL);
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

static void tsl_window_dispose(GObject *object)
{
    TslWindow *self = TSL_WINDOW(object);

    if (self->export_actions) {
        g_signal_handlers_disconnect_by_data(self->exporting, self);
        tsl_activity_end(self->opening);
        adw_bin_set_child(self->separate_bin, NULL);
    }
    g_clear_object(&self->exporter);
    g_clear_object(&self->export_actions);
    G_OBJECT_CLASS(tsl_window_parent_class)->dispose(object);
}

static void tsl_window_class_init(TslWindowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tsl_window_dispose;
    gtk_widget_class_install_action(widget_class, "win.open", NULL, on_open);
    gtk_widget_class_install_action(widget_class, "win.open-example", "s", on_open_example);

    g_type_ensure(TSL_TYPE_ACTIVITY);
    g_type_ensure(TSL_TYPE_GALLERY);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-window"));
    gtk_widget_class_bind_template_child(widget_class, TslWindow, examples_button);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, export_button);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, export_menu);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, stack);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, separate_bin);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, opening);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, exporting);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, chooser);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, readable_filter);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, any_filter);
    gtk_widget_class_bind_template_child(widget_class, TslWindow, drop_target);
    gtk_widget_class_bind_template_callback(widget_class, on_examples_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_files_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_drop);
}

static void add_export_action(TslWindow *self, const TslExport *export)
{
    g_autoptr(GSimpleAction) action = g_simple_action_new(export->name, NULL);
    g_autofree char *name = g_strconcat("export.", export->name, NULL);
    g_autoptr(GMenuItem) item = g_menu_item_new(_(export->label), name);

    g_signal_connect(action, "activate", G_CALLBACK(on_export), self);
    g_action_map_add_action(G_ACTION_MAP(self->export_actions), G_ACTION(action));
    if (tsl_export_is_per_source(export))
        g_menu_item_set_attribute(item, "hidden-when", "s", "action-disabled");
    g_menu_append_item(self->export_menu, item);
}

static void tsl_window_init(TslWindow *self)
{
    g_auto(GStrv) suffixes = tsl_read_suffixes();

    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drop_target_set_gtypes(self->drop_target, (GType[]){GDK_TYPE_FILE_LIST}, 1);
    for (size_t i = 0; suffixes[i]; i++)
        gtk_file_filter_add_suffix(self->readable_filter, suffixes[i]);
    gtk_file_chooser_add_filter(GTK_FILE_CHOOSER(self->chooser), self->readable_filter);
    gtk_file_chooser_add_filter(GTK_FILE_CHOOSER(self->chooser), self->any_filter);

    self->export_actions = g_simple_action_group_new();
    for (size_t i = 0; i < tsl_export_count(); i++)
        add_export_action(self, tsl_export_at(i));
    gtk_widget_insert_action_group(GTK_WIDGET(self), "export",
                                   G_ACTION_GROUP(self->export_actions));
    g_signal_connect_swapped(self->exporting, "notify::visible", G_CALLBACK(update_export_actions),
                             self);
    update_export_actions(self);
}

TslWindow *tsl_window_new(GtkApplication *application)
{
    return g_object_new(TSL_TYPE_WINDOW, "application", application, NULL);
}
