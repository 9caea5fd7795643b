/* Composes a figure from the panels of a page, with a preview. It hides when it is closed. */
#pragma once

#include <adwaita.h>

#include "plot/figure/tsl-figure-choices.h"

#define TSL_TYPE_FIGURE_DIALOG (tsl_figure_dialog_get_type())
G_DECLARE_FINAL_TYPE(TslFigureDialog, tsl_figure_dialog, TSL, FIGURE_DIALOG, AdwWindow)

/* Signals:
 *   "export" ()    the user wants tsl_figure_dialog_get_figure() written.
 *   "chosen" ()    tsl_figure_dialog_get_choices() make a figure, perhaps another than before. */

TslFigureDialog *tsl_figure_dialog_new(GtkWindow *parent);

/* Offers `panels`, with all of them ticked, or only `chosen` if that is not NULL. Where they
 * are from tsl_figure_offer(), `choices` say which are ticked. */
void tsl_figure_dialog_open(TslFigureDialog *self, GPtrArray *panels, const TslPanel *chosen,
                            bool is_offer, const TslFigureChoices *choices);

/* Borrowed until a control changes. Its sheet is NULL while nothing is ticked. */
const TslFigure *tsl_figure_dialog_get_figure(TslFigureDialog *self);
const TslFigureChoices *tsl_figure_dialog_get_choices(TslFigureDialog *self);

/* That of the offer; or NULL. */
const TslScene *tsl_figure_dialog_get_scene(TslFigureDialog *self);
