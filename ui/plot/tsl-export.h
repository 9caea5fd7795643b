/* What can be exported from a scene, and the writing of it. Any thread may call these. */
#pragma once

#include <gio/gio.h>

#include "plot/tsl-scene.h"

typedef struct {
    const char *name;  /* fixed; it also ends the file's name */
    const char *label; /* to pass through gettext */
    bool per_source;   /* a numbered file for each source, rather than one file */
    bool needs_labels;
    bool (*write)(const TslScene *scene, const TslTheme *theme, size_t source, const char *path,
                  GCancellable *cancellable, GError **error);
} TslExport;

size_t tsl_export_count(void);
const TslExport *tsl_export_at(size_t index);

/* NULL where there is none of that name. */
const TslExport *tsl_export_find(const char *name);

bool tsl_export_applies(const TslExport *export, const TslScene *scene);

/* As "scan-source-2.png", without a folder. */
char *tsl_export_file_name(const TslExport *export, const TslScene *scene, size_t source);
