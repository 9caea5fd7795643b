/* A sheet through its run, from the first iteration to the one that it shows. Any thread may call
 * these. The sheet must have a run: see tsl_sheet_get_run(). */
#pragma once

#include "plot/figure/tsl-figure.h"

/* In frames: one for each iteration, and as many as are worth watching. Fewer are spread evenly. */
size_t tsl_animation_greatest_length(const TslFigure *figure);
size_t tsl_animation_usual_length(const TslFigure *figure);

/* How many files the figure is written to: one, but for numbered frames. */
size_t tsl_figure_count_files(const TslFigure *figure);

/* Writes a figure of any format to so many paths. `progress` may be NULL; it is set atomically, in
 * thousandths. */
bool tsl_figure_write_files(const TslFigure *figure, const char *const *paths, int *progress,
                            GCancellable *cancellable, GError **error);
