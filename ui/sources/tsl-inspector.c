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
#include "widgets/tsl-picture-area.h"

struct _TslInspector {
    GtkBox parent_instance;
    GtkLabel *title, *facts;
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

static void append_reliability(GString *text, TslReliability reliability)
{
    if (!reliability.is_known)
        return;
    g_string_append_c(text, ' ');
    g_string_append_printf(text, _("Fits to halves of the data agree on it to %.0f dB."),
                           reliability.agreement);
    if (isfinite(reliability.dependence))
        g_string_append_printf(g_string_append_c(text, ' '),
                               _("Its dependence on other sources is %.2f."),
                               reliability.dependence);
    if (reliability.group > 0)
        g_string_append_printf(g_string_append_c(text, ' '),
                               _("It is not told apart from the others of group %zu."),
                               reliability.group);
}

static char *list_facts(const TslSourceEstimate *source, TslTraits traits)
{
    g_autofree char *rate = tsl_traits_describe_rate(traits);
    g_autofree char *reason = tsl_traits_explain(traits);
    GString *text = g_string_new(NULL);

    if (reason)
        g_string_append_printf(text, "%s %s\n", tsl_hint_name(traits.hint), reason);
    if (rate)
        g_string_append_printf(text, _("Rate: %s\n"), rate);
    g_string_append_printf(text, _("It explains %.1f%% of the variance."), 100 * source->explained);
    append_reliability(text, source->reliability);
    return g_string_free(text, FALSE);
}

static void update(TslInspector *self)
{
    const TslScene *scene = tsl_document_get_scene(self->document);
    const size_t source = get_source(self);
    g_autofree char *title = tsl_source_label(scene, source);
    g_autofree char *facts = list_facts(&tsl_scene_estimate(scene)->sources[source], self->traits);
    g_autofree char *flipping = g_strdup_printf(_("Flip source %zu"), source + 1);

    gtk_label_set_text(self->title, title);
    gtk_label_set_text(self->facts, facts);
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
    gtk_widget_class_bind_template_child(widget_class, TslInspector, facts);
    gtk_widget_class_bind_template_child(widget_class, TslInspector, flip);
    gtk_widget_class_bind_template_child(widget_class, TslInspector, display);
    gtk_widget_class_bind_template_child(widget_class, TslInspector, portrait);
    gtk_widget_class_bind_template_child(widget_class, TslInspector, pictures);
    gtk_widget_class_bind_template_callback(widget_class, on_flipped);
}

static void tsl_inspector_init(TslInspector *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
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

    self->source = source;
    self->traits = traits;
    update(self);
    tsl_document_set_view(self->document, &view); /* which has the picture drawn */
}
