/* Finds where an estimator should start, by trying several starts on a sample of the data. */
#pragma once

#include "estimators/tsl-fit.h"

typedef struct {
    TslModel *model;
    GPtrArray *path; /* of TslModel: FastICA's steps toward it, from the principal components */
} TslStart;

void tsl_start_clear(TslStart *start);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslStart, tsl_start_clear)

/* The sources come in the conventional order. `settings` has the number of sources resolved. */
TslStart tsl_start_find(const TslSpace *space, TslPlanes *planes, const TslSettings *settings,
                        GCancellable *cancellable);

/* A start for other settings that keeps the mixing matrix, and the classes that still fit. */
TslModel *tsl_start_from(const TslModel *model, TslPlanes *planes, const TslSettings *settings,
                         GCancellable *cancellable);
