/* Composes a figure from the panels of a page, with a preview. It hides when it is closed, and
 * keeps the format and the looks for the next time. */
#pragma once

#include <adwaita.h>

#include "plot/figure/tsl-figure.h"

#define TSL_TYPE_FIGURE_DIALOG (tsl_figure_dialog_get_type())
G_DECLARE_FINAL_TYPE(TslFigureDialog, tsl_figure_dialog, TSL, FIGURE_DIALOG, AdwWindow)

/* Signals:
 *   "export" ()    the user wants tsl_figure_dialog_get_figure() written. */

TslFigureDialog *tsl_figure_dialog_new(GtkWindow *parent);

/* Offers `panels`, with all of them ticked, or only `chosen` if that is not NULL. */
void tsl_figure_dialog_open(TslFigureDialog *self, GPtrArray *panels, const TslPanel *chosen,
                            bool is_animated);

/* Borrowed until a control changes. Its sheet is NULL while nothing is ticked. */
const TslFigure *tsl_figure_dialog_get_figure(TslFigureDialog *self);
