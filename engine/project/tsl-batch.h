/* A model on many other recordings, each with a folder of results that is named after it. */
#pragma once

#include "project/tsl-project.h"

/* Immutable and reference-counted. */
typedef struct {
    GStrv paths;  /* the files of one recording */
    char *name;   /* of the first, to show */
    char *folder; /* for its results */
} TslBatchItem;

/* A new array of TslBatchItem. Where the model's channels came from several files, as many `inputs`
 * in a row make one recording, provided that none is left over. The folders lie in `folder`; no two
 * are the same, and none holds an input. */
GPtrArray *tsl_batch_plan(const TslProject *project, const char *const *inputs, const char *folder);

TslBatchItem *tsl_batch_item_ref(TslBatchItem *item);
void tsl_batch_item_unref(TslBatchItem *item);

/* As the project's own were read, but the channels are left for the model to pick. */
TslReadOptions tsl_batch_reading(const TslProject *project);
