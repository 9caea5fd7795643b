/* The whole view as one figure: a title, the pictures, and every plot that applies. */
#pragma once

#include "plot/tsl-figure.h"

/* As PNG, PDF or SVG, by the ending of `path`. tsl_scene_new() makes a scene from a snapshot. It
 * needs no display, and any thread may call it. */
bool tsl_sheet_write(const TslScene *scene, const TslTheme *theme, const char *path,
                     GCancellable *cancellable, GError **error);
