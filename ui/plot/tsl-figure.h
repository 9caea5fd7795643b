/* A drawing as a file. Any thread may write one. */
#pragma once

#include <gio/gio.h>

#include "plot/tsl-scene.h"

typedef struct {
    const TslScene *scene;
    const TslTheme *theme;
    TslDrawFunc draw;
    TslRect area; /* at the origin */
} TslFigure;

/* The format is that of the name's ending: PNG, or PDF or SVG with vector plots and real text. */
bool tsl_figure_write(const TslFigure *figure, const char *path, GCancellable *cancellable,
                      GError **error);
