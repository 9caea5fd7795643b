/* The panels of the Priors page. */
#pragma once

#include "plot/canvas/tsl-panel.h"
#include "priors/tsl-prior-sample.h"

typedef enum {
    TSL_PRIOR_PANEL_FORMULAS,
    TSL_PRIOR_PANEL_CAUSE,  /* what shapes the image: its labels, the potential or the spectrum */
    TSL_PRIOR_PANEL_HIDDEN, /* its contours or hidden variances */
    TSL_PRIOR_PANEL_IMAGE,
    TSL_PRIOR_PANEL_HISTOGRAM,
    TSL_PRIOR_PANEL_SIGNAL,
    TSL_N_PRIOR_PANELS,
} TslPriorPanelId;

/* Its height is 0 where the prior has no such thing. */
TslPanel *tsl_prior_panel_new(TslPriorSample *sample, TslPriorPanelId id);

/* What they are drawn by. Each takes a TslPriorSample. */
void tsl_prior_sample_plot_formulas(TslCanvas *canvas, gconstpointer sample, TslRect area);
void tsl_prior_sample_plot_labels(TslCanvas *canvas, gconstpointer sample, TslRect area);
void tsl_prior_sample_plot_contours(TslCanvas *canvas, gconstpointer sample, TslRect area);
void tsl_prior_sample_plot_variances(TslCanvas *canvas, gconstpointer sample, TslRect area);
void tsl_prior_sample_plot_potential(TslCanvas *canvas, gconstpointer sample, TslRect area);
void tsl_prior_sample_plot_spectrum(TslCanvas *canvas, gconstpointer sample, TslRect area);
void tsl_prior_sample_plot_image(TslCanvas *canvas, gconstpointer sample, TslRect area);
void tsl_prior_sample_plot_histogram(TslCanvas *canvas, gconstpointer sample, TslRect area);
void tsl_prior_sample_plot_signal(TslCanvas *canvas, gconstpointer sample, TslRect area);
