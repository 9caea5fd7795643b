/* The annotation signals of EDF+: the time at which each record starts, and events. */
#pragma once

#include "data/tsl-dataset.h"
#include "formats/edf/tsl-edf.h"

/* Adds the events to a data set whose rate is known, and sets `delay` to the seconds from the
 * header's start time to the first sample. Fails where the recording has a gap. */
bool tsl_annotations_read(const TslEdf *edf, TslDataset *dataset, double *delay, GError **error);

/* The annotations of each record, as an array of GBytes. */
GPtrArray *tsl_annotations_write(const TslDataset *dataset, size_t n_records, double duration);
