/* What a source is recognised by, and what removing it does. The source is the view's `solo`. */
#pragma once

#include "plot/scene/tsl-plot.h"

/* Its picture; or its scalp map, if it has one, and the stretch of its trace that is in view. */
extern const TslPlot tsl_plot_glimpse;

/* Its column of A, and for a signal its spectrum. */
extern const TslPlot tsl_plot_portrait;

/* The spectra of the input and of the cleaned data: in the channel that is shown alone, or in all.
 */
extern const TslPlot tsl_plot_effect;
