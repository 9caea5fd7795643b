/* Headers for writing EDF and BDF. */
#pragma once

#include "data/tsl-dataset.h"
#include "formats/edf/tsl-edf.h"

/* Samples in a record such that whole records hold the data set, without padding, and their
 * duration fits its field. 0 where there is no such number. */
size_t tsl_edf_choose_record_length(const TslDataset *dataset);

/* The seconds that such a record lasts, as the header's field rounds them. */
double tsl_edf_record_duration(const TslDataset *dataset, size_t record_length);

/* Makes a signal's values its digital ones. Fails unless `channel` holds whole numbers that fit. */
bool tsl_edf_keep_codes(uint8_t *header, size_t n_signals, size_t signal,
                        const TslChannel *channel);

/* A header of EDF+ or BDF+ for `channels`, then a signal of `annotations_size` bytes at least. The
 * channels' ranges are left for tsl_edf_fit_range(). */
GByteArray *tsl_edf_make_header(const TslDataset *dataset, const GPtrArray *channels,
                                size_t record_length, size_t annotations_size);

/* Sets a signal's physical range to cover `min` to `max`, rounded outwards to fit the fields. Fails
 * where they are too narrow for that. */
bool tsl_edf_fit_range(uint8_t *header, size_t n_signals, size_t signal, double min, double max);
