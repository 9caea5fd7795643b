/* A drawing of a scene, with its name and the room that suits it. */
#pragma once

#include "plot/scene/tsl-table.h"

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
    /* In place of `height`, for a drawing that is not in the table: the area that suits it, within
     * a width unless that is 0. */
    TslRect (*measure)(const TslScene *scene, double width);
    const char *(*title_in_print)(const TslScene *scene); /* or NULL */
    bool follows_pointer;                                 /* it shows the view's probe */
    bool has_headings;                                    /* as in TslPanel */
} TslPlot;

double tsl_plot_height(const TslPlot *plot, const TslScene *scene);
void tsl_plot_draw(const TslPlot *plot, TslCanvas *canvas, const TslScene *scene, TslRect area);
