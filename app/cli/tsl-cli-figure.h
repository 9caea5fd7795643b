/* The window's figures as files, without a display. */
#pragma once

#include "project/tsl-project.h"

/* As the options give them. */
typedef struct {
    GStrv paths;  /* or NULL */
    char *panels; /* names with commas between them; this and the other texts may be NULL */
    char *width;  /* pixels, millimetres or a preset's name */
    char *type;
    char *leads, *sources;
    gboolean is_dark;
} TslCliFigures;

void tsl_cli_figures_clear(TslCliFigures *figures);

/* Fails at a misuse. Only a run with iterations can be animated. */
bool tsl_cli_figures_check(const TslCliFigures *figures, bool has_iterations, GError **error);

/* Draws the project's result, with its flips, to each of the paths. */
bool tsl_cli_figures_write(const TslCliFigures *figures, const TslProject *project,
                           GCancellable *cancellable, GError **error);
