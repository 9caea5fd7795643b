#include "sources/tsl-inspector.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-scene-view.h"
#include "common/tsl-widgets.h"
#include "plot/charts/tsl-plots.h"
#include "plot/pictures/tsl-card.h"
#include "plot/pictures/tsl-readout.h"
#include "plot/scene/tsl-names.h"
#include "plot/scene/tsl-scene-panel.h"
#include "widgets/tsl-display-menu.h"
#include "widgets/tsl-listen-button.h"
#include "widgets/tsl-picture-area.h"

typedef enum {
    FACT_RATE,
    FACT_SHARE,
    FACT_AGREEMENT,
    FACT_DEPENDENCE,
    N_FACTS,
} Fact;

struct _TslInspector {
    GtkBox parent_instance;
    GtkLabel *title, *remarks;
    GtkBox *fact_row;
    GtkLabel *facts[N_FACTS];
    GtkToggleButton *flip;
    AdwBin *display;
    TslSceneView *portrait;
    TslPictureArea *pictures;

    TslDocument *document;
    size_t source;
    TslTraits traits;
};

G_DEFINE_FINAL_TYPE(TslInspector, tsl_inspector, GTK_TYPE_BOX)

static size_t get_source(TslInspector *self)
{
    return MIN(self->source,
               tsl_scene_estimate(tsl_document_get_scene(self->document))->n_sources - 1);
}

/* It borrows from the document's scene. */
static TslScene single_out(TslInspector *self)
{
    TslScene scene = *tsl_document_get_scene(self->document);

    scene.view.has_solo = scene.view.has_no_strip = true;
    scene.view.solo = (TslPlaneId){TSL_ROW_SOURCES, get_source(self)};
    scene.view.pin.is_set = scene.view.probe.is_fixed = false;
    scene.view.shown_rows = 1U << TSL_ROW_SOURCES;
    scene.view.hidden_rows = ~scene.view.shown_rows;
    return scene;
}

static TslLayout lay_out(gpointer self, TslRect area)
{
    const TslScene scene = single_out(self);

    return tsl_layout_make(&scene, area);
}

static TslPanel *make_panel(gpointer self)
{
    const TslScene scene = single_out(self);

    return tsl_scene_panel_new(&scene, &tsl_plot_pictures);
}

static char *describe(gpointer self, const TslLayout *layout, TslPoint pointer)
{
    const TslScene scene = single_out(self);

    return tsl_readout_describe(&scene, layout, pointer);
}

/* Takes `value`, which is NULL where it is not known. */
static void show_fact(GtkLabel *label, char *value)
{
    gtk_label_set_text(label, value ? value : "");
    gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(label)), value != NULL);
    g_free(value);
}

static void show_facts(TslInspector *self, const TslSourceEstimate *source)
{
    const TslReliability reliability = source->reliability;

    show_fact(self->facts[FACT_RATE], tsl_traits_describe_rate(self->traits));
    show_fact(self->facts[FACT_SHARE], g_strdup_printf(_("%.1f%%"), 100 * source->explained));
    show_fact(self->facts[FACT_AGREEMENT],
              reliability.is_known && !isnan(reliability.agreement)
                  ? g_strdup_printf(_("%.0f dB"), reliability.agreement)
                  : NULL);
    show_fact(self->facts[FACT_DEPENDENCE], reliability.is_known && isfinite(reliability.dependence)
                                                ? g_strdup_printf("%.2f", reliability.dependence)
                                                : NULL);
}

static void show_remarks(TslInspector *self, size_t group)
{
    g_autofree char *reason = tsl_traits_explain(self->traits);
    g_autoptr(GString) text = g_string_new(NULL);

    if (reason)
        g_string_append_printf(text, "%s %s ", tsl_hint_name(self->traits.hint), reason);
    if (group > 0)
        g_string_append_printf(text, _("It is not told apart from the others of group %zu."),
                               group);
    gtk_label_set_text(self->remarks, text->str);
    gtk_widget_set_visible(GTK_WIDGET(self->remarks), text->len > 0);
}

static void update(TslInspector *self)
{
    const TslScene *scene = tsl_document_get_scene(self->document);
    const size_t source = get_source(self);
    g_autofree char *title = tsl_source_label(scene, source);
    g_autofree char *flipping = g_strdup_printf(_("Flip source %zu"), source + 1);

    gtk_label_set_text(self->title, title);
    show_facts(self, &tsl_scene_estimate(scene)->sources[source]);
    show_remarks(self, tsl_scene_estimate(scene)->sources[source].reliability.group);
    gtk_toggle_button_set_active(self->flip,
                                 tsl_document_get_choice(self->document, source).is_flipped);
    tsl_widget_set_label(self->flip, flipping);
    tsl_scene_view_single_out(self->portrait, (TslPlaneId){TSL_ROW_SOURCES, source});
    tsl_scene_view_refresh(self->portrait);
}

static void on_flipped(TslInspector *self)
{
    TslSourceChoice choice = tsl_document_get_choice(self->document, get_source(self));

    if (choice.is_flipped == gtk_toggle_button_get_active(self->flip))
        return;
    choice.is_flipped = !choice.is_flipped;
    tsl_document_set_choice(self->document, get_source(self), choice);
}

static void tsl_inspector_class_init(TslInspectorClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    g_type_ensure(TSL_TYPE_PICTURE_AREA);
    g_type_ensure(TSL_TYPE_SCENE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-inspector"));
    gtk_widget_class_bind_template_child(widget_class, TslInspector, title);
    gtk_widget_class_bind_template_child(widget_class, TslInspector, remarks);
    gtk_widget_class_bind_template_child(widget_class, TslInspector, fact_row);
    gtk_widget_class_bind_template_child(widget_class, TslInspector, flip);
    gtk_widget_class_bind_template_child(widget_class, TslInspector, display);
    gtk_widget_class_bind_template_child(widget_class, TslInspector, portrait);
    gtk_widget_class_bind_template_child(widget_class, TslInspector, pictures);
    gtk_widget_class_bind_template_callback(widget_class, on_flipped);
}

static void tsl_inspector_init(TslInspector *self)
{
    static const struct {
        const char *caption, *help;
    } facts[N_FACTS] = {
        [FACT_RATE] = {N_("Rate"), N_("How often it beats or swings")},
        [FACT_SHARE] = {N_("Share"), N_("The part of the channels’ variance that it explains")},
        [FACT_AGREEMENT] = {N_("Reliability"),
                            N_("How well fits to halves of the data agree on it")},
        [FACT_DEPENDENCE] = {N_("Dependence"),
                             N_("How much it has in common with another source; 0 is nothing")},
    };

    gtk_widget_init_template(GTK_WIDGET(self));
    for (Fact fact = 0; fact < N_FACTS; fact++) {
        GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                   "tooltip-text", _(facts[fact].help), NULL);

        self->facts[fact] = GTK_LABEL(tsl_label_new("", "heading"));
        gtk_box_append(box, tsl_label_new(_(facts[fact].caption), "caption"));
        gtk_box_append(box, GTK_WIDGET(self->facts[fact]));
        gtk_box_append(self->fact_row, GTK_WIDGET(box));
    }
}

void tsl_inspector_bind(TslInspector *self, TslDocument *document)
{
    static const TslPictureSource source = {lay_out, make_panel, describe, true};

    self->document = document;
    tsl_scene_view_bind(self->portrait, document, &tsl_plot_portrait);
    tsl_picture_area_bind_source(self->pictures, document, &source, self);
    if (tsl_scene_dataset(tsl_document_get_scene(document))->grid.kind == TSL_KIND_IMAGE)
        adw_bin_set_child(self->display, tsl_display_menu_new(document));
    else
        gtk_widget_set_vexpand(GTK_WIDGET(self->portrait), TRUE);
    tsl_document_watch(document, G_CALLBACK(update), self);
}

void tsl_inspector_show(TslInspector *self, size_t source, TslTraits traits)
{
    const TslView view = tsl_document_get_scene(self->document)->view;

    if (tsl_is_audible(tsl_scene_dataset(tsl_document_get_scene(self->document))) &&
        (source != self->source || !adw_bin_get_child(self->display))) {
        GtkWidget *listen = tsl_listen_button_new_for_source(self->document, source);

        g_signal_connect_object(listen, "moved", G_CALLBACK(tsl_picture_area_set_playhead),
                                self->pictures, G_CONNECT_SWAPPED);
        adw_bin_set_child(self->display, listen);
        tsl_picture_area_set_playhead(self->pictures, NAN);
    }
    self->source = source;
    self->traits = traits;
    update(self);
    tsl_document_set_view(self->document, &view); /* which has the picture drawn */
}
