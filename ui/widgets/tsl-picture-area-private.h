/* What the files of TslPictureArea share. */
#pragma once

#include "widgets/tsl-picture-area.h"
#include "widgets/tsl-slice-bar.h"

struct _TslPictureArea {
    AdwBin parent_instance;
    TslPanelView *pictures;
    GtkWidget *marks;
    GtkWidget *scrollbar;
    GtkAdjustment *scroll;
    GtkLabel *readout;
    TslSliceBar *slice_bar;
    TslDocument *document;
    const TslPictureSource *source;
    gpointer owner;
    double playhead;
    TslPoint pointer;
    TslPoint dragged;       /* so far in the present drag */
    const TslTool *tool;    /* or NULL */
    const TslTool *wielded; /* in the present or the last drag; or NULL */
    TslStroke stroke;       /* it has a path while that lasts */
    TslPoint pressed;
    TslPin pin_before; /* the first click of a double one */
    TslProbe probe_before;
};

TslLayout tsl_picture_area_lay_out(TslPictureArea *self);
TslView tsl_picture_area_get_view(TslPictureArea *self);
/* Sites are looked into beside the pictures of the document's own run. */
bool tsl_picture_area_takes_pins(TslPictureArea *self);
void tsl_picture_area_set_pin(TslPictureArea *self, TslPin pin);
void tsl_picture_area_set_probe(TslPictureArea *self, TslProbe probe);
void tsl_picture_area_single_out(TslPictureArea *self, TslPlaneId id);
void tsl_picture_area_pan(TslPictureArea *self, TslPoint distance);

/* For the class, from the files of these names. */
void tsl_picture_area_add_keys(GtkWidgetClass *widget_class);
void tsl_picture_area_add_gestures(GtkWidgetClass *widget_class);
