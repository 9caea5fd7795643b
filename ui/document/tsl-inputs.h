/* The data behind a document: what was asked for, and what reading and preparing made of it.
 * Reference-counted; once loaded it is immutable, and any thread may read it. */
#pragma once

#include "project/tsl-project.h"

typedef struct {
    TslProject *project; /* has a result only where it was loaded from `project_path` */
    char *project_path;  /* or NULL */
    GStrv moved;         /* new places of that project's files, or NULL */
    bool is_revision;    /* of the data that are open, which it replaces within the same project */

    /* Set by loading, as far as it gets. */
    TslProvenance *provenance;
    TslDataset *whole;
    TslDataset *copy;           /* that is fitted; `whole` itself where nothing is prepared */
    size_t rank;                /* of the copy */
    GArray *powers, *contrasts; /* as TslScene has them */
} TslInputs;

/* Takes `project`. */
TslInputs *tsl_inputs_new(TslProject *project);
TslInputs *tsl_inputs_new_saved(const char *project_path);

/* `files` holds GFile objects: one project, or the channels of one data set. They must be local. */
TslInputs *tsl_inputs_new_for_files(GListModel *files, GError **error);

TslInputs *tsl_inputs_ref(TslInputs *inputs);
void tsl_inputs_unref(TslInputs *inputs);

/* Slow: call it once, off the main thread. */
bool tsl_inputs_load(TslInputs *inputs, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslInputs, tsl_inputs_unref)
