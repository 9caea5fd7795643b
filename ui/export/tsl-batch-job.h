/* One recording of a batch: read, separated by a model and written, on a worker thread. */
#pragma once

#include "project/tsl-batch.h"

typedef struct {
    TslFormat format; /* TSL_N_FORMATS for the one that suits the input */
    TslExportExtras extras;
    bool replaces;
} TslBatchOptions;

/* Takes `model`, which has a result. */
void tsl_batch_job_start(TslProject *model, TslBatchItem *item, TslBatchOptions options,
                         GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);

/* New sentences on what is doubtful or was lost, which may be empty; NULL after a failure. */
char *tsl_batch_job_finish(GAsyncResult *result, GError **error);
