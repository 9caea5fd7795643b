/* Controls that steer the run. */
#pragma once

#include <adwaita.h>

#include "common/tsl-panel-view.h"
#include "document/tsl-document.h"

/* Lies over the scatter plot in `view`, and lets the tips of its arrows be dragged. */
GtkWidget *tsl_arrow_grip_new(TslDocument *document, TslPanelView *view);

/* Makes the site or region that was picked a source. */
GtkWidget *tsl_adoption_buttons_new(TslDocument *document);

/* Starts again with this column, which has an entry for each channel. */
void tsl_steering_move(TslDocument *document, size_t source, const double *column);
