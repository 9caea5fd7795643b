/* A drawing together with all that it is drawn from: the unit that is shown, copied and exported.
 * Immutable and reference-counted; any thread may draw it, and several at once. */
#pragma once

#include "plot/canvas/tsl-canvas.h"

/* It must only read `data`, and should fill an area of any size. */
typedef void (*TslPanelDrawFunc)(TslCanvas *canvas, gconstpointer data, TslRect area);

typedef struct {
    const char *title; /* translated; a figure sets it above the drawing */
    TslPanelDrawFunc draw;
    gpointer data;
    GDestroyNotify free_data; /* may be NULL; any thread may call it */
    double width, height;     /* that suit it in a figure, in logical pixels */
    const char *settings;     /* "name=value" lines, for a file's metadata; may be NULL */
    bool has_headings;        /* it names its own parts, so a figure leaves the title out */
} TslPanel;

/* Copies the text of `description`, and takes its data. */
TslPanel *tsl_panel_new(TslPanel description);
TslPanel *tsl_panel_ref(TslPanel *panel);
void tsl_panel_unref(TslPanel *panel);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslPanel, tsl_panel_unref)
