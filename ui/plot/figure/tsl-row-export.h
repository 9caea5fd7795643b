/* A row of the picture area as a PNG file for each source. Any thread may call these. */
#pragma once

#include <gio/gio.h>

#include "plot/scene/tsl-scene.h"

typedef struct {
    const char *name;  /* fixed */
    const char *label; /* to pass through gettext */
    TslRowId row;
} TslExport;

size_t tsl_export_count(void);
const TslExport *tsl_export_at(size_t index);

/* NULL where there is none of that name. */
const TslExport *tsl_export_find(const char *name);

bool tsl_export_applies(const TslExport *export, const TslScene *scene);

bool tsl_export_write(const TslExport *export, const TslScene *scene, const TslTheme *theme,
                      size_t source, const char *path, GCancellable *cancellable, GError **error);

/* The picture that is shown alone, pixel for pixel in its colours on screen. A lane becomes a small
 * figure. */
bool tsl_has_picture_to_export(const TslScene *scene);
bool tsl_export_picture(const TslScene *scene, const char *path, GCancellable *cancellable,
                        GError **error);

/* The start of a file's name: "scan" for data from scan.png. */
char *tsl_file_stem(const char *name);
char *tsl_export_stem(const TslScene *scene);

/* As "scan-source-2.png", without a folder. */
char *tsl_export_file_name(const TslExport *export, const TslScene *scene, size_t source);
