/* The plots of the table in plot/tsl-plots.h, one under another. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_PLOT_PANE (tsl_plot_pane_get_type())
G_DECLARE_FINAL_TYPE(TslPlotPane, tsl_plot_pane, TSL, PLOT_PANE, AdwBin)

void tsl_plot_pane_bind(TslPlotPane *self, TslDocument *document);

/* Brings the plot of this name to the top, as soon as the pane has a size and the plot is there. */
void tsl_plot_pane_scroll_to(TslPlotPane *self, const char *plot_name);
