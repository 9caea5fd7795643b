#include "widgets/tsl-slice-bar.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "common/tsl-widgets.h"
#include "plot/pictures/tsl-readout.h"
#include "plot/scene/tsl-fold.h"

/* Slices that Page Up and Page Down move by, unless there are several volumes to step through. */
#define PAGE_LENGTH 10

struct _TslSliceBar {
    AdwBin parent_instance;
    GtkLabel *label, *band_label;
    GtkAdjustment *slice, *band;
    bool has_bands;
    TslDocument *document;
};

G_DEFINE_FINAL_TYPE(TslSliceBar, tsl_slice_bar, ADW_TYPE_BIN)

/* A pinned site moves along, so that it stays in view. */
static void on_moved(TslSliceBar *self)
{
    const TslScene *scene = tsl_document_get_scene(self->document);
    const TslGrid grid = tsl_scene_dataset(scene)->grid;
    const size_t slice = (size_t)lround(gtk_adjustment_get_value(self->slice));
    const size_t n_pixels = tsl_grid_sites(tsl_grid_slice(grid));
    TslView view = scene->view;

    if (slice == tsl_view_slice(&view, grid))
        return;
    tsl_view_set_slice(&view, grid, slice);
    view.pin.site = slice * n_pixels + view.pin.site % n_pixels;
    view.probe.site = slice * n_pixels + view.probe.site % n_pixels;
    tsl_document_set_view(self->document, &view);
}

static void on_band_moved(TslSliceBar *self)
{
    TslView view = tsl_document_get_scene(self->document)->view;
    const size_t band = (size_t)lround(gtk_adjustment_get_value(self->band));

    if (band == view.display.band)
        return;
    view.display.band = band;
    tsl_document_set_view(self->document, &view);
}

static void update_band(TslSliceBar *self, const TslScene *scene)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    const size_t band = scene->view.display.band;
    const TslPlane plane = tsl_plane_of_channel(dataset, MAX(band, 1) - 1);

    gtk_widget_set_visible(
        gtk_widget_get_parent(GTK_WIDGET(self->band_label)),
        self->has_bands && tsl_row_is_folded(scene, TSL_ROW_OBSERVED) &&
            (!scene->view.has_solo || tsl_row_is_folded(scene, scene->view.solo.row)));
    gtk_label_set_text(self->band_label, band > 0 ? plane.title : _("All channels"));
    gtk_adjustment_configure(self->band, (double)band, 0, (double)dataset->n_data, 1, PAGE_LENGTH,
                             0);
}

void tsl_slice_bar_update(TslSliceBar *self)
{
    const TslScene *scene = tsl_document_get_scene(self->document);
    const TslGrid grid = tsl_scene_dataset(scene)->grid;
    const size_t slice = tsl_view_slice(&scene->view, grid);
    const size_t last = tsl_grid_count_slices(grid) - 1;
    const size_t depth = tsl_grid_depth(grid);
    g_autofree char *text = tsl_describe_slice(grid, slice);
    g_autofree char *longest = tsl_describe_slice(grid, last);

    update_band(self, scene);
    gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->label)), tsl_grid_is_stack(grid));
    gtk_label_set_width_chars(self->label, (int)g_utf8_strlen(longest, -1));
    gtk_label_set_text(self->label, text);
    gtk_adjustment_configure(self->slice, (double)slice, 0, (double)last, 1,
                             depth > 1 && depth <= last ? (double)depth : PAGE_LENGTH, 0);
}

static void tsl_slice_bar_class_init(TslSliceBarClass *klass G_GNUC_UNUSED)
{
}

static GtkAdjustment *add_slider(TslSliceBar *self, const char *name, const char *title,
                                 GtkLabel **label, GCallback moved)
{
    GtkBox *box =
        g_object_new(GTK_TYPE_BOX, "margin-start", 12, "margin-end", 6, "visible", FALSE, NULL);
    GtkWidget *scale = g_object_new(GTK_TYPE_SCALE, "name", name, "hexpand", TRUE, "round-digits",
                                    0, "has-origin", FALSE, NULL);
    GtkAdjustment *adjustment = gtk_range_get_adjustment(GTK_RANGE(scale));

    *label = GTK_LABEL(tsl_label_new("", "numeric"));
    tsl_widget_set_label(scale, title);
    gtk_box_append(box, GTK_WIDGET(*label));
    gtk_box_append(box, scale);
    gtk_box_append(GTK_BOX(adw_bin_get_child(ADW_BIN(self))), GTK_WIDGET(box));
    g_signal_connect_swapped(adjustment, "value-changed", moved, self);
    return adjustment;
}

static void tsl_slice_bar_init(TslSliceBar *self)
{
    adw_bin_set_child(ADW_BIN(self), gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));
    gtk_widget_add_css_class(GTK_WIDGET(self), "slices");
    self->band =
        add_slider(self, "band", _("Channel"), &self->band_label, G_CALLBACK(on_band_moved));
    self->slice = add_slider(self, "slice", _("Slice"), &self->label, G_CALLBACK(on_moved));
    g_object_set(self->band_label, "width-chars", 12, "max-width-chars", 12, "ellipsize",
                 PANGO_ELLIPSIZE_END, NULL);
}

void tsl_slice_bar_bind(TslSliceBar *self, TslDocument *document, bool has_bands)
{
    self->document = document;
    self->has_bands = has_bands;
    g_signal_connect_object(document, "view-changed", G_CALLBACK(tsl_slice_bar_update), self,
                            G_CONNECT_SWAPPED);
}
