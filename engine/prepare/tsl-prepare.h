/* The copy of a data set that is fitted. */
#pragma once

#include <gio/gio.h>

#include "prepare/tsl-preparation.h"

/* A sealed data set with the same `data` channels, filtered, masked and then cut down; it has no
 * other channels, events or truth. With nothing to do, a new reference to `dataset` itself. Fails
 * where a step does not suit the data. Any thread may call this. */
TslDataset *tsl_prepare(TslDataset *dataset, const TslPreparation *preparation,
                        GCancellable *cancellable, GError **error);
