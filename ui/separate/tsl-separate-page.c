#include "separate/tsl-separate-page.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-flap.h"
#include "common/tsl-widgets.h"
#include "input/tsl-describe.h"
#include "plot/scene/tsl-rows.h"
#include "separate/tsl-part-bar.h"
#include "separate/tsl-plot-pane.h"
#include "separate/tsl-sidebar.h"
#include "widgets/tsl-listen-button.h"
#include "widgets/tsl-picture-area.h"
#include "widgets/tsl-run-bar.h"

#define ZOOM_STEP 1.5

/* More would crowd out the pictures; the tooltip has them all. */
#define MOST_WARNINGS 3

struct _TslSeparatePage {
    GtkBox parent_instance;
    AdwFlap *settings_flap, *plots_flap;
    TslSidebar *sidebar;
    TslPictureArea *pictures;
    TslPlotPane *plots;
    TslPartBar *part_bar;
    TslRunBar *run_bar;
    TslListenButton *listen_button;
    GtkRevealer *warning_bar;
    GtkLabel *warnings;
    GtkButton *remedy;

    GtkRevealer *note_bar;
    GtkLabel *notes;
    GMenu *rows_menu;
    GSimpleActionGroup *row_actions;
    TslDocument *document;
    bool had_pin;
};

G_DEFINE_FINAL_TYPE(TslSeparatePage, tsl_separate_page, GTK_TYPE_BOX)

static void on_run_action(GtkWidget *widget, const char *name, GVariant *parameter G_GNUC_UNUSED)
{
    TslDocument *document = TSL_SEPARATE_PAGE(widget)->document;

    if (g_str_equal(name, "run.step"))
        tsl_document_step(document);
    else if (g_str_equal(name, "run.step-part"))
        tsl_document_step_part(document);
    else if (g_str_equal(name, "run.back"))
        tsl_document_back(document);
    else if (g_str_equal(name, "run.restart"))
        tsl_document_restart(document);
    else
        tsl_document_toggle(document);
}

/* Where no setting would help, the manual says what might. */
static void on_remedy(GtkWidget *widget, const char *name G_GNUC_UNUSED,
                      GVariant *parameter G_GNUC_UNUSED)
{
    TslDocument *document = TSL_SEPARATE_PAGE(widget)->document;
    const TslResult *result = tsl_scene_result(tsl_document_get_scene(document));
    const TslRemedy remedy = result->remedy;
    TslSettings settings = *tsl_document_get_settings(document);

    if (remedy == TSL_REMEDY_NONE) {
        gtk_widget_activate_action(widget, "app.help", NULL);
        return;
    }
    tsl_remedy_apply(remedy, result->estimate->n_sources, &settings);
    tsl_document_set_settings(document, &settings);
    /* The present sources are the ones in doubt, so they are no place to go on from. */
    if (remedy != TSL_REMEDY_MORE_ITERATIONS)
        tsl_document_restart(document);
}

static void on_zoom(GtkWidget *widget, const char *name, GVariant *parameter G_GNUC_UNUSED)
{
    tsl_picture_area_zoom(TSL_SEPARATE_PAGE(widget)->pictures,
                          g_str_equal(name, "view.zoom-in") ? ZOOM_STEP : 1 / ZOOM_STEP);
}

static void on_show_all(GtkWidget *widget, const char *name G_GNUC_UNUSED,
                        GVariant *parameter G_GNUC_UNUSED)
{
    TslDocument *document = TSL_SEPARATE_PAGE(widget)->document;
    TslView view = tsl_document_get_scene(document)->view;

    view.zoom = 1;
    view.has_solo = view.pin.is_set = false;
    tsl_document_set_view(document, &view);
}

static GSimpleAction *action_of_row(TslSeparatePage *self, TslRowId row)
{
    return G_SIMPLE_ACTION(
        g_action_map_lookup_action(G_ACTION_MAP(self->row_actions), tsl_row(row)->name));
}

static void on_row_toggled(TslSeparatePage *self, GVariant *is_shown, GSimpleAction *action)
{
    TslView view = tsl_document_get_scene(self->document)->view;

    view.has_solo = false;
    for (TslRowId row = 0; row < TSL_N_ROWS; row++)
        if (action == action_of_row(self, row))
            tsl_view_show_row(&view, row, g_variant_get_boolean(is_shown));
    tsl_document_set_view(self->document, &view);
}

static void add_row_action(TslSeparatePage *self, const TslRowInfo *row)
{
    g_autoptr(GSimpleAction) action =
        g_simple_action_new_stateful(row->name, NULL, g_variant_new_boolean(TRUE));
    g_autofree char *name = g_strconcat("rows.", row->name, NULL);
    g_autoptr(GMenuItem) item = g_menu_item_new(_(row->title), name);

    g_signal_connect_object(action, "change-state", G_CALLBACK(on_row_toggled), self,
                            G_CONNECT_SWAPPED);
    g_action_map_add_action(G_ACTION_MAP(self->row_actions), G_ACTION(action));
    g_menu_item_set_attribute(item, "hidden-when", "s", "action-disabled");
    g_menu_append_item(self->rows_menu, item);
}

static void show_sentences(GtkRevealer *bar, GtkLabel *label, GStrv sentences, guint most)
{
    const guint count = g_strv_length(sentences);
    g_autofree char *all = g_strjoinv("\n", sentences);
    g_autoptr(GString) text = g_string_new(NULL);

    gtk_revealer_set_reveal_child(bar, count > 0);
    if (count == 0)
        return;
    for (guint i = 0; i < MIN(count, most); i++)
        g_string_append_printf(text, "%s%s", i ? "\n" : "", sentences[i]);
    if (count > most)
        g_string_append_printf(text,
                               g_dngettext(GETTEXT_PACKAGE, "\nPoint here for %u more.",
                                           "\nPoint here for %u more.", count - most),
                               count - most);
    gtk_label_set_text(label, text->str);
    gtk_widget_set_tooltip_text(GTK_WIDGET(label), count > most ? all : NULL);
}

static void update_rows(TslSeparatePage *self)
{
    const TslScene *scene = tsl_document_get_scene(self->document);

    for (TslRowId row = 0; row < TSL_N_ROWS; row++) {
        g_simple_action_set_enabled(action_of_row(self, row), tsl_row(row)->count(scene) > 0);
        g_simple_action_set_state(action_of_row(self, row),
                                  g_variant_new_boolean(tsl_row_is_shown(scene, row)));
    }
}

static void on_view_changed(TslSeparatePage *self)
{
    const bool has_pin = tsl_document_get_scene(self->document)->view.pin.is_set;

    /* The reasons for a label are among the plots. */
    if (has_pin && !self->had_pin)
        tsl_flap_reveal(self->plots_flap, true);
    self->had_pin = has_pin;
    update_rows(self);
}

static void update(TslSeparatePage *self)
{
    const TslTimelineState timeline = tsl_document_get_timeline(self->document);
    const bool goes_on = tsl_document_get_state(self->document) != TSL_RUN_FINISHED;

    const TslResult *result = tsl_scene_result(tsl_document_get_scene(self->document));

    show_sentences(self->warning_bar, self->warnings, result->warnings, MOST_WARNINGS);
    gtk_button_set_label(self->remedy, result->remedy == TSL_REMEDY_NONE
                                           ? _("Open the Manual")
                                           : tsl_remedy_label(result->remedy));
    show_sentences(self->note_bar, self->notes, result->notes, 1);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.step", goes_on);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.step-part", goes_on);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.back",
                                  timeline.can_move && timeline.iteration > 0);
    update_rows(self);
}

static gboolean tsl_separate_page_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(TSL_SEPARATE_PAGE(widget)->pictures));
}

/* The widgets that borrow the document are gone by now. */
static void tsl_separate_page_finalize(GObject *object)
{
    TslSeparatePage *self = TSL_SEPARATE_PAGE(object);

    g_object_unref(self->row_actions);
    g_object_unref(self->document);
    G_OBJECT_CLASS(tsl_separate_page_parent_class)->finalize(object);
}

static void tsl_separate_page_class_init(TslSeparatePageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_separate_page_finalize;
    widget_class->grab_focus = tsl_separate_page_grab_focus;

    gtk_widget_class_install_action(widget_class, "run.toggle", NULL, on_run_action);
    gtk_widget_class_install_action(widget_class, "run.step", NULL, on_run_action);
    gtk_widget_class_install_action(widget_class, "run.step-part", NULL, on_run_action);
    gtk_widget_class_install_action(widget_class, "run.back", NULL, on_run_action);
    gtk_widget_class_install_action(widget_class, "run.restart", NULL, on_run_action);
    gtk_widget_class_install_action(widget_class, "run.remedy", NULL, on_remedy);
    gtk_widget_class_install_action(widget_class, "view.zoom-in", NULL, on_zoom);
    gtk_widget_class_install_action(widget_class, "view.zoom-out", NULL, on_zoom);
    gtk_widget_class_install_action(widget_class, "view.show-all", NULL, on_show_all);

    g_type_ensure(TSL_TYPE_LISTEN_BUTTON);
    g_type_ensure(TSL_TYPE_PART_BAR);
    g_type_ensure(TSL_TYPE_PICTURE_AREA);
    g_type_ensure(TSL_TYPE_PLOT_PANE);
    g_type_ensure(TSL_TYPE_RUN_BAR);
    g_type_ensure(TSL_TYPE_SIDEBAR);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-separate-page"));
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, settings_flap);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, plots_flap);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, sidebar);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, part_bar);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, pictures);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, plots);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, run_bar);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, warning_bar);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, warnings);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, remedy);

    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, note_bar);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, notes);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, rows_menu);
    gtk_widget_class_bind_template_child(widget_class, TslSeparatePage, listen_button);
    gtk_widget_class_bind_template_callback(widget_class, tsl_picture_area_set_playhead);
}

static void tsl_separate_page_init(TslSeparatePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->row_actions = g_simple_action_group_new();
    for (TslRowId row = 0; row < TSL_N_ROWS; row++)
        add_row_action(self, tsl_row(row));
    gtk_widget_insert_action_group(GTK_WIDGET(self), "rows", G_ACTION_GROUP(self->row_actions));
}

GtkWidget *tsl_separate_page_new(TslDocument *document)
{
    TslSeparatePage *self = g_object_new(TSL_TYPE_SEPARATE_PAGE, NULL);

    self->document = g_object_ref(document);
    tsl_sidebar_bind(self->sidebar, document);
    tsl_picture_area_bind(self->pictures, document);
    tsl_plot_pane_bind(self->plots, document);
    tsl_part_bar_bind(self->part_bar, document);
    tsl_run_bar_bind(self->run_bar, document);
    tsl_listen_button_bind(self->listen_button, document);
    tsl_document_watch(document, G_CALLBACK(update), self);
    g_signal_connect_object(document, "view-changed", G_CALLBACK(on_view_changed), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

TslDocument *tsl_separate_page_get_document(TslSeparatePage *self)
{
    return self->document;
}

char *tsl_separate_page_describe_view(TslSeparatePage *self)
{
    return tsl_describe_part(tsl_document_get_inputs(self->document),
                             tsl_scene_dataset(tsl_document_get_scene(self->document)),
                             tsl_picture_area_get_part(self->pictures));
}

void tsl_separate_page_show_panes(TslSeparatePage *self, bool shows_settings, bool shows_plots)
{
    tsl_flap_reveal(self->settings_flap, shows_settings);
    tsl_flap_reveal(self->plots_flap, shows_plots);
}

void tsl_separate_page_scroll_to_plot(TslSeparatePage *self, const char *plot_name)
{
    tsl_plot_pane_scroll_to(self->plots, plot_name);
}
