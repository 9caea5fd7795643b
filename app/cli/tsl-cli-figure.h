/* The window's whole view as a file, without a display. */
#pragma once

#include "project/tsl-project.h"

/* Fails unless the name ends as a PNG, SVG or PDF file's does. */
bool tsl_cli_figure_check(const char *path, GError **error);

/* Draws the project's result, with its flips, to each of the NULL-terminated `paths`. */
bool tsl_cli_figures_write(const TslProject *project, GStrv paths, GCancellable *cancellable,
                           GError **error);
