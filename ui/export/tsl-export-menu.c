#include "export/tsl-export-menu.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-dialogs.h"
#include "common/tsl-panel-view.h"
#include "common/tsl-widgets.h"
#include "document/tsl-outcome.h"
#include "export/tsl-batch-dialog.h"
#include "export/tsl-export-files.h"
#include "export/tsl-figure-dialog.h"
#include "export/tsl-value-exporter.h"
#include "plot/charts/tsl-plots.h"

#define HABITS "figure"

static const char *const format_labels[TSL_N_FORMATS] = {
    [TSL_FORMAT_NPY] = N_("_NumPy Arrays…"), [TSL_FORMAT_PNG] = N_("PNG P_ictures…"),
    [TSL_FORMAT_TIFF] = N_("Float _TIFF…"),  [TSL_FORMAT_CSV] = N_("CSV T_ables…"),
    [TSL_FORMAT_WAV] = N_("_WAV Sound…"),    [TSL_FORMAT_EDF] = N_("EDF Rec_ording…"),
    [TSL_FORMAT_FITS] = N_("FITS Cube…"),    [TSL_FORMAT_NIFTI] = N_("NIfTI Volume…"),
};

struct _TslExportMenu {
    GObject parent_instance;
    GSimpleActionGroup *actions;
    GMenu *formats; /* those that suit the document */
    TslActivity *activity;
    AdwToastOverlay *toasts;
    TslDocument *document;
    TslFigureDialog *dialog; /* made when it is first needed */
    bool suits[TSL_N_FORMATS];
    TslFormat wanted; /* while the user is asked about the filters */
    GObject *exporter;
    GSettings *settings;     /* or NULL */
    TslFigureChoices habits; /* the last choices, as far as they suit any data */
    bool is_of_document;     /* the dialog shows the figure that the project keeps */
};

G_DEFINE_FINAL_TYPE(TslExportMenu, tsl_export_menu, G_TYPE_OBJECT)

static void update(TslExportMenu *self)
{
    const bool is_idle = !gtk_widget_get_visible(GTK_WIDGET(self->activity));
    const bool is_free = self->document && is_idle;
    /* A picture for each source has no room for slices. */
    const bool is_stack =
        is_free &&
        tsl_grid_is_stack(tsl_scene_dataset(tsl_document_get_scene(self->document))->grid);

    tsl_action_set_enabled(self->actions, "view", is_idle);
    tsl_action_set_enabled(self->actions, "panel", is_idle);
    tsl_action_set_enabled(self->actions, "animation", is_free);
    tsl_action_set_enabled(self->actions, "picture", is_free);
    tsl_action_set_enabled(self->actions, "batch", is_free && tsl_outcome_is_ready(self->document));
    for (size_t i = 0; i < tsl_export_count(); i++)
        tsl_action_set_enabled(
            self->actions, tsl_export_at(i)->name,
            is_free && !is_stack &&
                tsl_export_applies(tsl_export_at(i), tsl_document_get_scene(self->document)));
    for (TslFormat format = 0; format < TSL_N_FORMATS; format++)
        tsl_action_set_enabled(self->actions, tsl_format_option()->choices[format],
                               is_free && self->suits[format] &&
                                   tsl_outcome_is_ready(self->document));
}

void tsl_export_menu_write_row(TslExportMenu *self, const TslExport *export, const char *target)
{
    g_autoptr(TslExporter) exporter =
        tsl_exporter_new(tsl_files_of_row(export, tsl_document_get_scene(self->document)),
                         self->toasts, self->activity, self->toasts);

    g_set_object(&self->exporter, G_OBJECT(exporter));
    tsl_exporter_write(exporter, target);
}

void tsl_export_menu_write_dialog(TslExportMenu *self, const char *target)
{
    g_autoptr(TslExporter) exporter =
        tsl_exporter_new(tsl_files_of_figure(tsl_figure_dialog_get_figure(self->dialog)),
                         self->dialog, self->activity, self->toasts);

    g_signal_connect_object(exporter, "started", G_CALLBACK(gtk_widget_hide), self->dialog,
                            G_CONNECT_SWAPPED);
    g_set_object(&self->exporter, G_OBJECT(exporter));
    tsl_exporter_write(exporter, target);
}

static void on_figure_composed(TslExportMenu *self)
{
    tsl_export_menu_write_dialog(self, NULL);
}

/* The panels of the page on screen, in the order of their widgets. */
static void gather_panels(GtkWidget *widget, GPtrArray *panels)
{
    if (!gtk_widget_get_mapped(widget))
        return;

    TslPanel *panel = TSL_IS_PANEL_VIEW(widget) && gtk_widget_get_focusable(widget)
                          ? tsl_panel_view_get_panel(TSL_PANEL_VIEW(widget))
                          : NULL;
    if (panel && panel->title && panel->width > 0 && panel->height > 0)
        g_ptr_array_add(panels, tsl_panel_ref(panel));
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        gather_panels(child, panels);
}

/* The one that has the focus, or else the first. */
static const TslPanel *choose_panel(GtkRoot *window, GPtrArray *panels)
{
    GtkWidget *focus = gtk_root_get_focus(window);
    GtkWidget *view = focus ? gtk_widget_get_ancestor(focus, TSL_TYPE_PANEL_VIEW) : NULL;
    const TslPanel *panel = view ? tsl_panel_view_get_panel(TSL_PANEL_VIEW(view)) : NULL;

    return g_ptr_array_find(panels, panel, NULL) ? panel : panels->pdata[0];
}

static GPtrArray *list_panels(TslExportMenu *self)
{
    GPtrArray *panels = g_ptr_array_new_with_free_func((GDestroyNotify)tsl_panel_unref);

    gather_panels(GTK_WIDGET(gtk_widget_get_root(GTK_WIDGET(self->toasts))), panels);
    return panels;
}

/* Review's, or else the document's; NULL on a page that shows neither. */
static const TslScene *find_scene(TslExportMenu *self, const GPtrArray *panels)
{
    const TslScene *found = NULL;

    for (size_t i = 0; i < panels->len; i++) {
        const TslScene *scene = tsl_scene_panel_get_scene(panels->pdata[i]);

        if (scene && scene->rebuilt.residual &&
            g_str_equal(tsl_scene_panel_get_name(panels->pdata[i]), tsl_plot_pictures.name))
            return scene;
        found = scene ? tsl_document_get_scene(self->document) : found;
    }
    return found;
}

void tsl_export_menu_write_picture(TslExportMenu *self, const char *target)
{
    g_autoptr(GPtrArray) panels = list_panels(self);
    const TslScene *scene = find_scene(self, panels);

    if (!scene || !tsl_has_picture_to_export(scene)) {
        tsl_toast_show(self->toasts, _("First double-click a picture in Separate or Review."));
        return;
    }

    g_autoptr(TslExporter) exporter =
        tsl_exporter_new(tsl_files_of_picture(scene), self->toasts, self->activity, self->toasts);
    g_set_object(&self->exporter, G_OBJECT(exporter));
    tsl_exporter_write(exporter, target);
}

static void on_figure_chosen(TslExportMenu *self)
{
    const TslFigureChoices *choices = tsl_figure_dialog_get_choices(self->dialog);
    const TslFigure *figure = tsl_figure_dialog_get_figure(self->dialog);
    g_autofree char *text = tsl_habits_write(choices);

    if (!figure->sheet || tsl_figure_is_animated(figure))
        return;
    tsl_habits_read(text, &self->habits);
    if (self->settings)
        g_settings_set_string(self->settings, HABITS, text);
    if (!self->is_of_document)
        return;

    const TslScene *scene = tsl_figure_dialog_get_scene(self->dialog);
    *tsl_document_get_figure(self->document) =
        (TslFigurePlan){true, *choices, scene->rebuilt.residual != NULL, scene->view};
}

static void open_dialog(TslExportMenu *self, bool is_of_one, bool is_animated)
{
    GtkRoot *window = gtk_widget_get_root(GTK_WIDGET(self->toasts));
    g_autoptr(GPtrArray) panels = list_panels(self);
    const TslScene *scene = is_of_one ? NULL : find_scene(self, panels);
    g_autoptr(GPtrArray) offer = scene ? tsl_figure_offer(scene) : g_ptr_array_ref(panels);
    TslFigureChoices choices = scene && tsl_document_get_figure(self->document)->is_made
                                   ? tsl_document_get_figure(self->document)->choices
                                   : self->habits;

    if (panels->len == 0) {
        tsl_toast_show(self->toasts, _("This page has no figure to export."));
        return;
    }
    if (!self->dialog) {
        g_set_weak_pointer(&self->dialog, tsl_figure_dialog_new(GTK_WINDOW(window)));
        g_signal_connect_object(self->dialog, "export", G_CALLBACK(on_figure_composed), self,
                                G_CONNECT_SWAPPED);
        g_signal_connect_object(self->dialog, "chosen", G_CALLBACK(on_figure_chosen), self,
                                G_CONNECT_SWAPPED);
    }
    if (is_animated) {
        choices.format = TSL_FIGURE_GIF;
        choices.pixels = 0;
    }
    self->is_of_document = scene != NULL;
    tsl_figure_dialog_open(self->dialog, offer, is_of_one ? choose_panel(window, panels) : NULL,
                           scene != NULL, &choices);
}

void tsl_export_menu_remember_in(TslExportMenu *self, GSettings *settings)
{
    g_autofree char *text = g_settings_get_string(settings, HABITS);

    g_set_object(&self->settings, settings);
    tsl_habits_read(text, &self->habits);
}

static bool is_ticked(TslExportMenu *self, const char *name)
{
    g_autoptr(GVariant) state =
        g_action_group_get_action_state(G_ACTION_GROUP(self->actions), name);

    return g_variant_get_boolean(state);
}

static TslExportExtras get_extras(TslExportMenu *self)
{
    return (TslExportExtras){
        is_ticked(self, "residual"),
        {is_ticked(self, "repair"), is_ticked(self, "filtered"),
         tsl_document_get_inputs(self->document)->project->request.preparation}};
}

static void write_values(TslExportMenu *self, TslFormat format, TslExportExtras extras,
                         const char *folder)
{
    g_autoptr(TslValueExporter) exporter =
        tsl_value_exporter_new(self->document, format, extras, self->activity, self->toasts);

    g_set_object(&self->exporter, G_OBJECT(exporter));
    tsl_value_exporter_write(exporter, folder);
}

void tsl_export_menu_write_values(TslExportMenu *self, TslFormat format, const char *folder)
{
    write_values(self, format, get_extras(self), folder);
}

static void export_as_ticked(TslExportMenu *self)
{
    tsl_export_menu_write_values(self, self->wanted, NULL);
}

static void export_filtered(TslExportMenu *self)
{
    TslExportExtras extras = get_extras(self);

    extras.mending.filters = true;
    write_values(self, self->wanted, extras, NULL);
}

/* Review shows the cleaned data filtered, and an export leaves them as they were recorded. */
static void export_values(TslExportMenu *self, TslFormat format)
{
    bool cleans = false;

    for (size_t source = 0; source < TSL_MAX_SOURCES; source++)
        cleans |= tsl_document_get_choice(self->document, source).is_removed;
    self->wanted = format;
    if (!cleans || is_ticked(self, "filtered") || !tsl_outcome_can_filter(self->document)) {
        export_as_ticked(self);
        return;
    }

    AdwMessageDialog *question = tsl_ask(
        self->toasts, _("Filter the Cleaned Data?"),
        _("The sources were found without the drift, or through a filter. The cleaned "
          "data can be so too, or stay as they were recorded but for the removed sources."));
    tsl_offer(question, "filtered", _("_Filtered"), ADW_RESPONSE_DEFAULT,
              G_CALLBACK(export_filtered), self);
    tsl_offer(question, "recorded", _("As _Recorded"), ADW_RESPONSE_SUGGESTED,
              G_CALLBACK(export_as_ticked), self);
}

static void on_activate(GAction *action, GVariant *parameter G_GNUC_UNUSED, TslExportMenu *self)
{
    const char *name = g_action_get_name(action);
    size_t format = 0;

    if (tsl_option_choose(tsl_format_option(), name, &format, NULL))
        export_values(self, (TslFormat)format);
    else if (g_str_equal(name, "batch"))
        gtk_window_present(GTK_WINDOW(
            tsl_batch_dialog_new(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self->toasts))),
                                 self->document, get_extras(self))));
    else if (g_str_equal(name, "picture"))
        tsl_export_menu_write_picture(self, NULL);
    else if (!tsl_export_find(name))
        open_dialog(self, g_str_equal(name, "panel"), g_str_equal(name, "animation"));
    else
        tsl_export_menu_write_row(self, tsl_export_find(name), NULL);
}

static void add_item(TslExportMenu *self, GMenu *menu, const char *name, const char *label,
                     bool may_hide)
{
    g_autoptr(GSimpleAction) action = g_simple_action_new(name, NULL);
    g_autofree char *full_name = g_strconcat("export.", name, NULL);
    g_autoptr(GMenuItem) item = g_menu_item_new(label, full_name);

    g_signal_connect_object(action, "activate", G_CALLBACK(on_activate), self, 0);
    g_action_map_add_action(G_ACTION_MAP(self->actions), G_ACTION(action));
    if (may_hide)
        g_menu_item_set_attribute(item, "hidden-when", "s", "action-disabled");
    g_menu_append_item(menu, item);
}

static void add_tick(TslExportMenu *self, GMenu *menu, const char *name, const char *label)
{
    g_autoptr(GSimpleAction) action =
        g_simple_action_new_stateful(name, NULL, g_variant_new_boolean(FALSE));
    g_autofree char *detailed = g_strconcat("export.", name, NULL);

    g_action_map_add_action(G_ACTION_MAP(self->actions), G_ACTION(action));
    g_menu_append(menu, label, detailed);
}

static void fill(TslExportMenu *self, GMenu *menu)
{
    g_autoptr(GMenu) extras = g_menu_new();
    g_autoptr(GMenu) others = g_menu_new();
    g_autoptr(GMenu) figures = g_menu_new();
    g_autoptr(GMenu) rows = g_menu_new();

    add_item(self, figures, "view", _("_Figure of This Page…"), false);
    add_item(self, figures, "panel", _("One _Panel…"), false);
    add_item(self, figures, "picture", _("The Enlarged Picture, Pixel for Pi_xel…"), false);
    add_item(self, figures, "animation", _("Ani_mation of the Run…"), false);
    for (TslFormat format = 0; format < TSL_N_FORMATS; format++)
        add_item(self, self->formats, tsl_format_option()->choices[format],
                 _(format_labels[format]), false);
    add_item(self, others, "batch", _("Appl_y to Other Files…"), false);
    add_tick(self, extras, "residual", _("Include the _Residual"));
    add_tick(self, extras, "repair", _("Repair Glitches and Clipping"));
    add_tick(self, extras, "filtered", _("Take Out Drift and Apply Filters"));
    for (size_t i = 0; i < tsl_export_count(); i++)
        add_item(self, rows, tsl_export_at(i)->name, _(tsl_export_at(i)->label), true);
    g_menu_append_section(menu, NULL, G_MENU_MODEL(figures));
    g_menu_append_section(menu, _("Values"), G_MENU_MODEL(self->formats));
    g_menu_append_section(menu, NULL, G_MENU_MODEL(extras));
    g_menu_append_section(menu, NULL, G_MENU_MODEL(others));
    g_menu_append_section(menu, _("A Picture for Each Source"), G_MENU_MODEL(rows));
}

void tsl_export_menu_set_document(TslExportMenu *self, TslDocument *document)
{
    self->document = document;
    self->is_of_document = false;
    g_menu_remove_all(self->formats);
    for (TslFormat format = 0; format < TSL_N_FORMATS; format++) {
        g_autofree char *action =
            g_strconcat("export.", tsl_format_option()->choices[format], NULL);

        self->suits[format] =
            tsl_format_check(format, tsl_document_get_inputs(document)->whole, NULL);
        if (self->suits[format])
            g_menu_append(self->formats, _(format_labels[format]), action);
    }
    tsl_document_watch(document, G_CALLBACK(update), self);
}

static void tsl_export_menu_finalize(GObject *object)
{
    TslExportMenu *self = TSL_EXPORT_MENU(object);

    g_clear_object(&self->exporter);
    g_clear_object(&self->settings);
    if (self->dialog)
        gtk_window_destroy(GTK_WINDOW(self->dialog));
    g_clear_weak_pointer(&self->dialog);
    g_object_unref(self->actions);
    g_object_unref(self->formats);
    G_OBJECT_CLASS(tsl_export_menu_parent_class)->finalize(object);
}

static void tsl_export_menu_class_init(TslExportMenuClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tsl_export_menu_finalize;
}

static void tsl_export_menu_init(TslExportMenu *self)
{
    self->actions = g_simple_action_group_new();
    self->formats = g_menu_new();
    self->habits = tsl_figure_choices_default();
}

TslExportMenu *tsl_export_menu_new(GtkWidget *window, GMenu *menu, TslActivity *activity,
                                   AdwToastOverlay *toasts)
{
    TslExportMenu *self = g_object_new(TSL_TYPE_EXPORT_MENU, NULL);

    self->activity = activity;
    self->toasts = toasts;
    fill(self, menu);
    gtk_widget_insert_action_group(window, "export", G_ACTION_GROUP(self->actions));
    g_signal_connect_object(activity, "notify::visible", G_CALLBACK(update), self,
                            G_CONNECT_SWAPPED);
    update(self);
    return self;
}
