/* One recording of a batch: read, separated by a model and written, on a worker thread. */
#pragma once

#include "project/tsl-batch.h"

typedef struct {
    TslFormat format; /* TSL_N_FORMATS for the one that suits the input */
    TslExportExtras extras;
    bool replaces;
} TslBatchOptions;

/* It owns its parts. */
typedef struct {
    TslProject *model; /* has a result */
    TslBatchItem *item;
    TslBatchOptions options;
    char *remarks; /* once it is done: sentences on what is doubtful or was lost, if anything */
} TslBatchJob;

/* For a TslJob. */
bool tsl_batch_job_work(gpointer data, GCancellable *cancellable, GError **error);
void tsl_batch_job_free(gpointer data);
