#include "sources/tsl-source-card.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-scene-view.h"
#include "common/tsl-widgets.h"
#include "plot/pictures/tsl-card.h"
#include "plot/scene/tsl-stains.h"
#include "rebuild/tsl-ink.h"
#include "widgets/tsl-listen-button.h"

/* Heights over widths. */
#define TALLEST_PICTURE 0.8
#define TRACE_ASPECT 0.3

struct _TslSourceCard {
    GtkBox parent_instance;
    GtkEditable *name;
    GtkBox *header;
    GtkDrawingArea *swatch;
    GtkLabel *note;
    GtkWidget *picture;
    GtkToggleButton *keep, *remove, *ink;
    TslSceneView *view;
    TslDocument *document;
    size_t source;
    TslTraits traits;
    bool is_updating;
};

G_DEFINE_FINAL_TYPE(TslSourceCard, tsl_source_card, GTK_TYPE_BOX)

/* Among several sources the ink is spread over more than one, and letters would be lost. */
static void update_ink(TslSourceCard *self, const TslResult *result, bool is_ink)
{
    gtk_toggle_button_set_active(self->ink, is_ink);
    gtk_widget_set_visible(GTK_WIDGET(self->ink), is_ink || tsl_result_shows_ink(result));
}

/* The one thing that says most: a hint, a rate, a doubt, or else its share. */
static void update_note(TslSourceCard *self, const TslSourceEstimate *source)
{
    g_autofree char *note = tsl_traits_describe_rate(self->traits);
    g_autofree char *reason = tsl_traits_explain(self->traits);
    const char *hint = tsl_hint_name(self->traits.hint);

    if (hint) {
        g_free(note);
        note = self->traits.has_beats ? g_strdup_printf("%s %.0f", hint, 60 * self->traits.rate)
                                      : g_strdup(hint);
    } else if (!note && source->reliability.group > 0) {
        note = g_strdup_printf(_("in group %zu"), source->reliability.group);
    }

    g_autofree char *share = g_strdup_printf(_("%.1f%%"), 100 * source->explained);
    gtk_label_set_text(self->note, note ? note : share);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->note), note ? reason : _("Share of the Variance"));
    gtk_widget_set_css_classes(
        GTK_WIDGET(self->note),
        (const char *[]){"numeric", "caption", hint ? "accent" : "dim-label", NULL});
}

static void draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width G_GNUC_UNUSED,
                        int height G_GNUC_UNUSED, gpointer self)
{
    TslTheme theme = tsl_widget_theme(GTK_WIDGET(area));

    tsl_theme_take_stains(&theme, tsl_document_get_scene(TSL_SOURCE_CARD(self)->document));

    const TslColour colour = tsl_theme_source(&theme, TSL_SOURCE_CARD(self)->source);

    cairo_set_source_rgb(cr, colour.red, colour.green, colour.blue);
    cairo_paint(cr);
}

static void update(TslSourceCard *self)
{
    const TslResult *result = tsl_scene_result(tsl_document_get_scene(self->document));

    if (self->source >= result->estimate->n_sources)
        return;

    const TslSourceChoice choice = tsl_document_get_choice(self->document, self->source);
    const char *name = choice.name ? choice.name : "";
    const char *known = tsl_source_name(result, NULL, self->source);
    g_autofree char *numbered = g_strdup_printf(_("Source %zu"), self->source + 1);

    self->is_updating = true;
    if (!g_str_equal(name, gtk_editable_get_text(self->name)))
        gtk_editable_set_text(self->name, name);
    gtk_entry_set_placeholder_text(GTK_ENTRY(self->name), known ? known : numbered);
    update_note(self, &result->estimate->sources[self->source]);
    gtk_toggle_button_set_active(self->keep, choice.is_kept);
    gtk_toggle_button_set_active(self->remove, choice.is_removed);
    update_ink(self, result, choice.is_ink);
    self->is_updating = false;
}

static void on_edited(TslSourceCard *self, gpointer control)
{
    const char *name = gtk_editable_get_text(self->name);
    TslSourceChoice choice = tsl_document_get_choice(self->document, self->source);

    if (self->is_updating)
        return;
    choice.name = *name ? g_intern_string(name) : NULL;
    /* Remove goes with neither Keep nor Ink, so the one just pressed wins. */
    choice.is_kept = gtk_toggle_button_get_active(self->keep) && control != self->remove;
    choice.is_removed =
        gtk_toggle_button_get_active(self->remove) && control != self->keep && control != self->ink;
    choice.is_ink = gtk_toggle_button_get_active(self->ink) && control != self->remove;
    tsl_document_set_choice(self->document, self->source, choice);
    update(self);
    if (control != self->name)
        gtk_widget_activate_action(GTK_WIDGET(self), "review.effect", NULL);
}

static void on_picked(TslSourceCard *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "review.inspect", "u", (guint32)self->source);
}

static void tsl_source_card_class_init(TslSourceCardClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    g_type_ensure(TSL_TYPE_SCENE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-source-card"));
    gtk_widget_class_bind_template_child(widget_class, TslSourceCard, name);
    gtk_widget_class_bind_template_child(widget_class, TslSourceCard, header);
    gtk_widget_class_bind_template_child(widget_class, TslSourceCard, swatch);
    gtk_widget_class_bind_template_child(widget_class, TslSourceCard, note);
    gtk_widget_class_bind_template_child(widget_class, TslSourceCard, picture);
    gtk_widget_class_bind_template_child(widget_class, TslSourceCard, keep);
    gtk_widget_class_bind_template_child(widget_class, TslSourceCard, remove);
    gtk_widget_class_bind_template_child(widget_class, TslSourceCard, ink);
    gtk_widget_class_bind_template_child(widget_class, TslSourceCard, view);
    gtk_widget_class_bind_template_callback(widget_class, on_edited);
    gtk_widget_class_bind_template_callback(widget_class, on_picked);
}

static void tsl_source_card_init(TslSourceCard *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

/* Every card has the same controls, so a screen reader needs the source's number with each. */
static void name_controls(TslSourceCard *self)
{
    const size_t number = self->source + 1;
    const struct {
        gpointer control;
        char *label;
    } names[] = {
        {self->name, g_strdup_printf(_("Name of source %zu"), number)},
        {self->picture, g_strdup_printf(_("Inspect source %zu"), number)},
        {self->ink, g_strdup_printf(_("Take source %zu for ink"), number)},
        {self->keep, g_strdup_printf(_("Keep source %zu"), number)},
        {self->remove, g_strdup_printf(_("Remove source %zu"), number)},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        tsl_widget_set_label(names[i].control, names[i].label);
        g_free(names[i].label);
    }
}

gboolean tsl_source_card_focus_picture(TslSourceCard *self)
{
    return gtk_widget_grab_focus(self->picture);
}

size_t tsl_source_card_get_source(TslSourceCard *self)
{
    return self->source;
}

void tsl_source_card_set_traits(TslSourceCard *self, TslTraits traits)
{
    self->traits = traits;
    update(self);
}

GtkWidget *tsl_source_card_new(TslDocument *document, size_t source)
{
    TslSourceCard *self = g_object_new(TSL_TYPE_SOURCE_CARD, NULL);
    const TslGrid grid = tsl_scene_dataset(tsl_document_get_scene(document))->grid;

    self->document = document;
    self->source = source;
    name_controls(self);
    tsl_scene_view_single_out(self->view, (TslPlaneId){TSL_ROW_SOURCES, source});
    tsl_scene_view_bind(self->view, document, &tsl_plot_glimpse);
    g_signal_connect_object(document, "view-changed", G_CALLBACK(tsl_scene_view_refresh),
                            self->view, G_CONNECT_SWAPPED);
    tsl_scene_view_set_aspect(
        self->view,
        grid.kind == TSL_KIND_IMAGE
            ? fmin((double)tsl_grid_slice(grid).height / (double)grid.width, TALLEST_PICTURE)
            : TRACE_ASPECT);
    if (grid.kind == TSL_KIND_SIGNAL)
        gtk_box_append(self->header, tsl_listen_button_new_for_source(document, source));
    gtk_drawing_area_set_draw_func(self->swatch, draw_swatch, self, NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(gtk_widget_queue_draw), self->swatch, G_CONNECT_SWAPPED);
    tsl_document_watch(document, G_CALLBACK(update), self);
    return GTK_WIDGET(self);
}
