/* Everything that a piece of work consists of, and the `.teasel` file that keeps it.
 *
 * To save, fill in a new project and call tsl_project_save(). To reopen:
 *
 *     project = tsl_project_load(path, ...);
 *     dataset = tsl_project_read_inputs(project, ...);   // if a file is lost: relocate, and retry
 *     tsl_project_restore(project, dataset, ...);        // sets project->result
 *
 * A project belongs to one thread at a time, which may be any. */
#pragma once

#include "formats/tsl-read-options.h"
#include "project/tsl-choices.h"
#include "project/tsl-marks.h"
#include "project/tsl-request.h"

#define TSL_PROJECT_SUFFIX ".teasel"

/* A file that a project depends on has gone, or is not what it was. */
#define TSL_PROJECT_ERROR (tsl_project_error_quark())

typedef enum {
    TSL_PROJECT_ERROR_MISSING,
    TSL_PROJECT_ERROR_CHANGED,
} TslProjectError;

GQuark tsl_project_error_quark(void);

typedef struct TslSavedWork TslSavedWork;

typedef struct {
    TslRequest request;

    TslResult *result; /* owned; as the engine gave it, without the flips. Or NULL */
    bool is_on_copy;   /* the result covers the prepared copy, and not the whole data set */
    GPtrArray
        *history; /* owned; of TslEstimate, oldest first; never NULL. See tsl_project_save() */
    TslSourceChoice choices[TSL_MAX_SOURCES];
    GPtrArray *dormant; /* owned; of TslMark, whose sources this result lacks; never NULL */

    char *looks; /* owned: a JSON object on how it is shown, which tsl-looks.h reads; or NULL */

    TslSavedWork *saved; /* what tsl_project_load() found besides; NULL in a new project */
} TslProject;

/* With the default settings, and no inputs yet. */
TslProject *tsl_project_new(void);
/* With a copy of `request`, and no result, history or choices. */
TslProject *tsl_project_new_for(const TslRequest *request);
/* A copy of `recipe`, with the settings that suit it. */
TslProject *tsl_project_new_for_recipe(const TslRecipe *recipe);
void tsl_project_free(TslProject *project);

/* Writes `path` whole or not at all, and never over a file that the project depends on. It needs a
 * result. Of the history it keeps the mixing matrices, objectives and scores. */
bool tsl_project_save(const TslProject *project, const char *path, GCancellable *cancellable,
                      GError **error);

/* Reads the project's own file and no other, so `result` is still NULL. */
TslProject *tsl_project_load(const char *path, GCancellable *cancellable, GError **error);

/* The whole data set, with any known spectra. For a loaded project, a TSL_PROJECT_ERROR names the
 * first file that has gone or changed. */
TslDataset *tsl_project_read_inputs(const TslProject *project, GCancellable *cancellable,
                                    GError **error);

/* The same, filling in a new `provenance` as tsl_read_noting() does. */
TslDataset *tsl_project_read_noting(const TslProject *project, TslProvenance *provenance,
                                    GCancellable *cancellable, GError **error);

/* Tells a loaded project that one of its files is now at `path`. The content tells which; it fails
 * where that is none of them. */
bool tsl_project_relocate(TslProject *project, const char *path, GCancellable *cancellable,
                          GError **error);

/* Sets a loaded project's `result` to the saved one, on `dataset` or on its prepared copy. Fails
 * where these are not the data that it came from. */
bool tsl_project_restore(TslProject *project, TslDataset *dataset, GCancellable *cancellable,
                         GError **error);

/* Runs the model of a loaded project, or of one with a result, on other data; its own inputs need
 * not be there. Channels are matched by name where both sides have names, and otherwise by order.
 */
TslResult *tsl_project_apply(const TslProject *project, TslDataset *dataset, TslDetail detail,
                             GCancellable *cancellable, GError **error);

/* Every file that the project and `dataset`, which may be NULL, depend on. Free with
 * g_strfreev(). */
GStrv tsl_project_list_files(const TslProject *project, const TslDataset *dataset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslProject, tsl_project_free)
