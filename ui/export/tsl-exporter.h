/* One export from start to end: where to, whether to replace, then the writing on a worker thread.
 */
#pragma once

#include "common/tsl-activity.h"

/* `progress` is to be set atomically, in thousandths. */
typedef bool (*TslWriteFiles)(gconstpointer data, const char *const *paths, int *progress,
                              GCancellable *cancellable, GError **error);

typedef struct {
    GStrv names;    /* of the files */
    bool in_folder; /* the user chooses a folder for them; or else a name for the only one */
    TslWriteFiles write;
    gpointer data;
    GDestroyNotify free_data; /* any thread may call it */
} TslFiles;

#define TSL_TYPE_EXPORTER (tsl_exporter_get_type())
G_DECLARE_FINAL_TYPE(TslExporter, tsl_exporter, TSL, EXPORTER, GObject)

/* Signals:
 *   "started" ()    every question is answered, and the writing has begun. */

/* Takes what `files` holds. The widgets are borrowed; `asker` is in the window that the questions
 * are for. Dropping the last reference abandons the export. */
TslExporter *tsl_exporter_new(TslFiles files, gpointer asker, TslActivity *activity,
                              AdwToastOverlay *toasts);

/* `target` is the folder, where it asks before replacing anything; or the file itself, which the
 * user has already agreed to replace. NULL asks for one. */
void tsl_exporter_write(TslExporter *self, const char *target);
