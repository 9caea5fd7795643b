#include "sources/tsl-effect-view.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-scene-view.h"
#include "common/tsl-widgets.h"
#include "document/tsl-job.h"
#include "document/tsl-outcome.h"
#include "plot/pictures/tsl-card.h"
#include "plot/scene/tsl-names.h"
#include "plot/scene/tsl-rows.h"
#include "widgets/tsl-picture-area.h"
#include "widgets/tsl-view-bar.h"

struct _TslEffectView {
    GtkBox parent_instance;
    TslPictureArea *pictures;
    GtkLabel *status;
    AdwBin *view_bar;
    GtkRange *wipe;
    TslSceneView *spectra;
    GtkToggleButton *wipe_button, *filtered_button, *residual_button, *sources_button;
    TslDocument *document;
    TslDocument *still; /* what the pictures show */
    GCancellable *cancellable;
    size_t channel; /* whose spectra are shown */
    bool is_stale;
};

G_DEFINE_FINAL_TYPE(TslEffectView, tsl_effect_view, GTK_TYPE_BOX)

/* A cleaned trace has its input under it, and a wiped picture its input beside the line. */
static void arrange_rows(TslEffectView *self, const TslScene *scene, TslView *view)
{
    const bool is_image = tsl_scene_dataset(scene)->grid.kind == TSL_KIND_IMAGE;
    const bool shows_sources = gtk_toggle_button_get_active(self->sources_button);
    const bool can_wipe = is_image && scene->rebuilt.cleaned && !shows_sources;

    view->has_wipe = can_wipe && gtk_toggle_button_get_active(self->wipe_button);
    view->is_side_by_side = is_image && !shows_sources && !view->has_wipe;
    view->display.is_unfolded = !is_image && !scene->rebuilt.kept;
    for (TslRowId row = 0; row < TSL_N_ROWS; row++)
        tsl_view_show_row(view, row,
                          shows_sources ? row == TSL_ROW_SOURCES || row == TSL_ROW_LABELS
                                        : row < TSL_ROW_RESIDUAL);
    if (scene->rebuilt.cleaned && !view->is_side_by_side)
        tsl_view_show_row(view, TSL_ROW_OBSERVED, false);
    tsl_view_show_row(view, TSL_ROW_RESIDUAL, gtk_toggle_button_get_active(self->residual_button));
    view->has_solo &= (view->shown_rows & 1U << view->solo.row) != 0;
    gtk_widget_set_visible(GTK_WIDGET(self->wipe_button), can_wipe);
    gtk_widget_set_visible(GTK_WIDGET(self->wipe), view->has_wipe);
    gtk_widget_set_visible(GTK_WIDGET(self->spectra), tsl_plot_height(&tsl_plot_effect, scene) > 0);
}

static void on_rows_toggled(TslEffectView *self)
{
    TslView view = tsl_effect_view_get_scene(self)->view;

    view.has_solo = false;
    arrange_rows(self, tsl_effect_view_get_scene(self), &view);
    tsl_document_set_view(self->still, &view);
}

static void on_wiped(TslEffectView *self)
{
    TslView view = tsl_effect_view_get_scene(self)->view;

    if (view.wipe == gtk_range_get_value(self->wipe))
        return;
    view.wipe = gtk_range_get_value(self->wipe);
    tsl_document_set_view(self->still, &view);
}

static void on_view_changed(TslEffectView *self)
{
    const TslView *view = &tsl_effect_view_get_scene(self)->view;
    const size_t channel = view->has_solo ? view->solo.index : SIZE_MAX;

    gtk_range_set_value(self->wipe, view->wipe);
    if (channel != self->channel)
        tsl_scene_view_refresh(self->spectra);
    self->channel = channel;
}

typedef struct {
    TslOutcome *outcome;
    bool is_filtered;
    TslScene *scene;
} Review;

static void review_free(gpointer data)
{
    Review *review = data;

    tsl_outcome_free(review->outcome);
    g_clear_pointer(&review->scene, tsl_scene_free);
    g_free(review);
}

static bool filter(TslProject *project, GCancellable *cancellable, GError **error)
{
    g_autoptr(TslResult) plain = project->result;

    project->result = tsl_result_mend(
        plain, (TslMending){.filters = true, .preparation = project->request.preparation},
        cancellable, error);
    return project->result != NULL;
}

static bool rebuild(gpointer data, GCancellable *cancellable, GError **error)
{
    Review *review = data;
    TslOutcome *outcome = review->outcome;

    if (tsl_outcome_cover(outcome, TSL_DETAIL_PROBABILITIES, cancellable, error) &&
        (!review->is_filtered || filter(outcome->project, cancellable, error)))
        review->scene = tsl_scene_rebuild(outcome->project, cancellable, error);
    return review->scene != NULL;
}

static void on_rebuilt(gpointer owner, gpointer review, const GError *error)
{
    TslEffectView *self = owner;
    TslScene *scene = g_steal_pointer(&((Review *)review)->scene);
    g_autofree char *status = scene ? tsl_describe_choices(scene) : g_strdup(error->message);

    gtk_label_set_text(self->status,
                       status ? status : _("Keep or remove a source to see its effect here."));
    if (!scene)
        return;

    const TslView *earlier = &tsl_effect_view_get_scene(self)->view;
    scene->view.zoom = earlier->zoom;
    scene->view.centre = earlier->centre;
    scene->view.scroll = earlier->scroll;
    scene->view.slice = earlier->slice;
    scene->view.has_solo = earlier->has_solo;
    scene->view.solo = earlier->solo;
    scene->view.wipe = earlier->wipe;
    scene->view.display = earlier->display;
    arrange_rows(self, scene, &scene->view);
    tsl_document_replace_scene(self->still, scene);
    gtk_widget_set_opacity(GTK_WIDGET(self->pictures), 1);
}

static void catch_up(TslEffectView *self)
{
    if (!self->is_stale || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    if (!tsl_outcome_is_ready(self->document)) {
        gtk_label_set_text(self->status, _("Waiting for the run to end…"));
        return;
    }
    self->is_stale = false;
    self->cancellable = g_cancellable_new();
    gtk_label_set_text(self->status, _("Applying the result to the whole input…"));

    static const TslJob rebuilding = {rebuild, on_rebuilt, review_free};
    const Review review = {tsl_outcome_new(self->document),
                           gtk_widget_get_visible(GTK_WIDGET(self->filtered_button)) &&
                               gtk_toggle_button_get_active(self->filtered_button)};
    tsl_job_start(&rebuilding, g_memdup2(&review, sizeof review), self->cancellable, self);
}

static void update(TslEffectView *self)
{
    const double faded = 0.25;

    gtk_widget_set_visible(GTK_WIDGET(self->filtered_button),
                           tsl_outcome_can_filter(self->document));
    tsl_cancel(&self->cancellable);
    self->is_stale = true;
    gtk_widget_set_opacity(GTK_WIDGET(self->pictures), faded);
    catch_up(self);
}

/* The pictures, which borrow the still, are gone by now. */
static void tsl_effect_view_finalize(GObject *object)
{
    TslEffectView *self = TSL_EFFECT_VIEW(object);

    tsl_cancel(&self->cancellable);
    g_object_unref(self->still);
    g_object_unref(self->document);
    G_OBJECT_CLASS(tsl_effect_view_parent_class)->finalize(object);
}

static void tsl_effect_view_class_init(TslEffectViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_effect_view_finalize;
    g_type_ensure(TSL_TYPE_PICTURE_AREA);
    g_type_ensure(TSL_TYPE_SCENE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-effect-view"));
    gtk_widget_class_bind_template_child(widget_class, TslEffectView, pictures);
    gtk_widget_class_bind_template_child(widget_class, TslEffectView, status);
    gtk_widget_class_bind_template_child(widget_class, TslEffectView, residual_button);
    gtk_widget_class_bind_template_child(widget_class, TslEffectView, sources_button);
    gtk_widget_class_bind_template_child(widget_class, TslEffectView, filtered_button);
    gtk_widget_class_bind_template_callback(widget_class, on_rows_toggled);
    gtk_widget_class_bind_template_child(widget_class, TslEffectView, view_bar);
    gtk_widget_class_bind_template_child(widget_class, TslEffectView, wipe);
    gtk_widget_class_bind_template_child(widget_class, TslEffectView, spectra);
    gtk_widget_class_bind_template_child(widget_class, TslEffectView, wipe_button);
    gtk_widget_class_bind_template_callback(widget_class, update);
    gtk_widget_class_bind_template_callback(widget_class, on_wiped);
}

static void tsl_effect_view_init(TslEffectView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect(self, "map", G_CALLBACK(catch_up), NULL);
}

GtkWidget *tsl_effect_view_new(TslDocument *document)
{
    TslEffectView *self = g_object_new(TSL_TYPE_EFFECT_VIEW, NULL);
    TslScene *scene = tsl_scene_copy(tsl_document_get_scene(document));

    scene->view.has_solo = scene->view.pin.is_set = scene->view.probe.is_fixed = false;
    scene->view.plot = NULL;
    scene->view.wipe = gtk_range_get_value(self->wipe);
    arrange_rows(self, scene, &scene->view);
    self->document = g_object_ref(document);
    self->still = tsl_document_new_still(scene);
    tsl_picture_area_bind(self->pictures, self->still);
    tsl_picture_area_set_tool(self->pictures, &tsl_tool_wipe);
    tsl_scene_view_bind(self->spectra, self->still, &tsl_plot_effect);
    adw_bin_set_child(self->view_bar, tsl_view_bar_new(self->still, self->pictures, NULL, NULL));
    g_signal_connect_object(self->still, "view-changed", G_CALLBACK(on_view_changed), self,
                            G_CONNECT_SWAPPED);
    tsl_document_watch(document, G_CALLBACK(update), self);
    return GTK_WIDGET(self);
}

const TslScene *tsl_effect_view_get_scene(TslEffectView *self)
{
    return tsl_document_get_scene(self->still);
}
