/* One plot with its title and its own controls, in the pane or in the centre. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"
#include "plot/scene/tsl-plot.h"

#define TSL_TYPE_PLOT_SECTION (tsl_plot_section_get_type())
G_DECLARE_FINAL_TYPE(TslPlotSection, tsl_plot_section, TSL, PLOT_SECTION, GtkBox)

/* In the pane it has the height that suits the plot, and hides while that is 0. */
GtkWidget *tsl_plot_section_new(TslDocument *document, const TslPlot *plot, bool has_centre);
