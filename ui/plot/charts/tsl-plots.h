/* The plots beside the pictures. The pane and the exported sheet both follow this table. */
#pragma once

#include "plot/scene/tsl-plot.h"

extern const TslPlot tsl_plot_belief;
extern const TslPlot tsl_plot_chains;
extern const TslPlot tsl_plot_checks;
extern const TslPlot tsl_plot_convergence;
extern const TslPlot tsl_plot_classes;
extern const TslPlot tsl_plot_entries;
extern const TslPlot tsl_plot_histograms;
extern const TslPlot tsl_plot_laws;
extern const TslPlot tsl_plot_materials;
extern const TslPlot tsl_plot_matrix;
extern const TslPlot tsl_plot_model;
extern const TslPlot tsl_plot_noise;
extern const TslPlot tsl_plot_objective;
extern const TslPlot tsl_plot_paths;
extern const TslPlot tsl_plot_posterior;
extern const TslPlot tsl_plot_scatter;
extern const TslPlot tsl_plot_scores;
extern const TslPlot tsl_plot_shifts;
extern const TslPlot tsl_plot_site;
extern const TslPlot tsl_plot_spectra;
extern const TslPlot tsl_plot_why;

/* Not in the table. */
extern const TslPlot tsl_plot_pictures;

size_t tsl_plot_count(void);
const TslPlot *tsl_plot_at(size_t index);

/* NULL where there is none of that name, which may be NULL too. */
const TslPlot *tsl_plot_find(const char *name);
