#include "widgets/tsl-slice-bar.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "common/tsl-widgets.h"
#include "plot/pictures/tsl-readout.h"

/* Slices that Page Up and Page Down move by, unless there are several volumes to step through. */
#define PAGE_LENGTH 10

struct _TslSliceBar {
    AdwBin parent_instance;
    GtkLabel *label;
    GtkAdjustment *slice;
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
    tsl_document_set_view(self->document, &view);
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

    gtk_widget_set_visible(GTK_WIDGET(self), tsl_grid_is_stack(grid));
    gtk_label_set_width_chars(self->label, (int)g_utf8_strlen(longest, -1));
    gtk_label_set_text(self->label, text);
    gtk_adjustment_configure(self->slice, (double)slice, 0, (double)last, 1,
                             depth > 1 && depth <= last ? (double)depth : PAGE_LENGTH, 0);
}

static void tsl_slice_bar_class_init(TslSliceBarClass *klass G_GNUC_UNUSED)
{
}

static void tsl_slice_bar_init(TslSliceBar *self)
{
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "margin-start", 12, "margin-end", 6, NULL);
    GtkWidget *scale = g_object_new(GTK_TYPE_SCALE, "name", "slice", "hexpand", TRUE,
                                    "round-digits", 0, "has-origin", FALSE, NULL);

    self->label = GTK_LABEL(tsl_label_new("", "numeric"));
    self->slice = gtk_range_get_adjustment(GTK_RANGE(scale));
    tsl_widget_set_label(scale, _("Slice"));
    gtk_box_append(box, GTK_WIDGET(self->label));
    gtk_box_append(box, scale);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(box));
    gtk_widget_hide(GTK_WIDGET(self));
    g_signal_connect_swapped(self->slice, "value-changed", G_CALLBACK(on_moved), self);
}

void tsl_slice_bar_bind(TslSliceBar *self, TslDocument *document)
{
    self->document = document;
    g_signal_connect_object(document, "view-changed", G_CALLBACK(tsl_slice_bar_update), self,
                            G_CONNECT_SWAPPED);
}
