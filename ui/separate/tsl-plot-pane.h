/* The plots of the table in plot/tsl-plots.h, one under another. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_PLOT_PANE (tsl_plot_pane_get_type())
G_DECLARE_FINAL_TYPE(TslPlotPane, tsl_plot_pane, TSL, PLOT_PANE, AdwBin)

void tsl_plot_pane_bind(TslPlotPane *self, TslDocument *document);
