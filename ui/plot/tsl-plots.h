/* The plots beside the pictures. The pane and the exported sheet both follow this table. */
#pragma once

#include "plot/tsl-table.h"

/* Pass `title` and `help` through gettext. */
typedef struct {
    const char *name;  /* fixed */
    const char *title; /* NULL takes that of the view's `solo` */
    const char *help;
    /* The height that suits it, or 0 where it has nothing to show. */
    double (*height)(const TslScene *scene);
    TslDrawFunc draw;
    /* A plot that is a table has this in place of the two above. */
    TslTable (*tabulate)(const TslScene *scene);
    /* In place of `height`, for a drawing that is not in the table: the area that suits it. */
    TslRect (*measure)(const TslScene *scene);
    bool uses_channel_pair;
    bool has_headings; /* as in TslPanel */
} TslPlot;

extern const TslPlot tsl_plot_checks;
extern const TslPlot tsl_plot_entries;
extern const TslPlot tsl_plot_histograms;
extern const TslPlot tsl_plot_laws;
extern const TslPlot tsl_plot_matrix;
extern const TslPlot tsl_plot_objective;
extern const TslPlot tsl_plot_scatter;
extern const TslPlot tsl_plot_scores;
extern const TslPlot tsl_plot_spectra;
extern const TslPlot tsl_plot_why;

/* Not in the table. */
extern const TslPlot tsl_plot_pictures;

size_t tsl_plot_count(void);
const TslPlot *tsl_plot_at(size_t index);

double tsl_plot_height(const TslPlot *plot, const TslScene *scene);
void tsl_plot_draw(const TslPlot *plot, TslCanvas *canvas, const TslScene *scene, TslRect area);
