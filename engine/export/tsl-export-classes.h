/* The table of classes. Any thread may call this. */
#pragma once

#include <gio/gio.h>

#include "rebuild/tsl-classes.h"

/* A row for each class of each label map, but for those that were merged into others: its label,
 * name and colour, its size, and its mean in each channel. `choices` has an array for each map. */
bool tsl_export_classes(const TslResult *result, const TslClassChoice *const *choices,
                        const char *path, GCancellable *cancellable, GError **error);
