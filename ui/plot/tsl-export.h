/* What can be exported from a scene, and the writing of it. Any thread may call these. */
#pragma once

#include <gio/gio.h>

#include "plot/tsl-scene.h"

typedef struct {
    const char *name;   /* fixed */
    const char *label;  /* to pass through gettext */
    const char *ending; /* of the one file's name; NULL for a numbered PNG file for each source */
    TslRowId row;       /* that those files show */
} TslExport;

size_t tsl_export_count(void);
const TslExport *tsl_export_at(size_t index);

/* NULL where there is none of that name. */
const TslExport *tsl_export_find(const char *name);

bool tsl_export_applies(const TslExport *export, const TslScene *scene);

static inline bool tsl_export_is_per_source(const TslExport *export)
{
    return !export->ending;
}

/* `source` counts only for an export of each source. */
bool tsl_export_write(const TslExport *export, const TslScene *scene, const TslTheme *theme,
                      size_t source, const char *path, GCancellable *cancellable, GError **error);

/* The start of a file's name: "scan" for data from scan.png. */
char *tsl_export_stem(const TslScene *scene);

/* As "scan-source-2.png", without a folder. */
char *tsl_export_file_name(const TslExport *export, const TslScene *scene, size_t source);
