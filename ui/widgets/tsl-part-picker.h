/* Shift and a drag over the pictures pick a stretch or a region, which the action "win.leave-out"
 * then takes out of the fit. */
#pragma once

#include <gtk/gtk.h>

#include "plot/pictures/tsl-layout.h"

/* A plain value; all zeros while nothing is being picked. */
typedef struct {
    bool is_active;
    TslTile cell;
    TslPoint from, to; /* within the cell */
} TslPartPicker;

/* Inactive unless Shift is down and the point lies in a cell. */
TslPartPicker tsl_part_picker_begin(GtkGestureDrag *drag, const TslLayout *layout, TslPoint point);

void tsl_part_picker_move(TslPartPicker *picker, TslPoint point);
void tsl_part_picker_draw(const TslPartPicker *picker, TslCanvas *canvas, const TslLayout *layout);

/* Activates the action on `widget`, with the part's left, top, width and height in sites. */
void tsl_part_picker_end(TslPartPicker *picker, const TslLayout *layout, GtkWidget *widget);
