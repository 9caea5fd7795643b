/* From a model that was fitted on a prepared copy back to data as they were read. Any thread may
 * call these. */
#pragma once

#include <gio/gio.h>

#include "model/tsl-result.h"
#include "prepare/tsl-preparation.h"

/* `fitted` came from tsl_prepare(`whole`, `preparation`). The new result covers `whole`, and keeps
 * the run's status, trials and warnings. Where nothing was prepared, it is `fitted` itself. */
TslResult *tsl_result_for_whole(TslResult *fitted, TslDataset *whole,
                                const TslPreparation *preparation, TslDetail detail,
                                GCancellable *cancellable, GError **error);

/* Runs the model of `fitted` on `dataset`, whose data channel i is the model's `rows[i]`; NULL
 * keeps the order. The prior does not describe what a filter took out, so after one the sources are
 * only unmixed. */
TslResult *tsl_apply_prepared(const TslResult *fitted, const size_t *rows, TslDataset *dataset,
                              const TslPreparation *preparation, TslDetail detail,
                              GCancellable *cancellable, GError **error);

/* A result for the whole input is unmixed from it as it is, where a drift may hide all else. This
 * one is for the input after the preparation's filters. */
TslResult *tsl_result_after_filters(TslResult *result, const TslPreparation *preparation,
                                    GCancellable *cancellable, GError **error);
