/* Stored numbers of any type and layout, to channels of floats. */
#pragma once

#include <gio/gio.h>

#include "data/tsl-dataset.h"

typedef enum {
    TSL_SAMPLE_UNSIGNED,
    TSL_SAMPLE_SIGNED,
    TSL_SAMPLE_FLOAT,
} TslSampleClass;

typedef struct {
    TslSampleClass class;
    bool swapped; /* in the other byte order than this machine's */
    bool has_no_data;
    size_t size;    /* 1, 2, 4 or 8 bytes; for floats 2, 4, 8 or that of a long double */
    double no_data; /* the value that marks a missing one */
} TslSampleType;

#define TSL_SAMPLE_DOUBLE ((TslSampleType){.class = TSL_SAMPLE_FLOAT, .size = sizeof(double)})

/* Strides count samples. `data` need not be aligned. */
typedef struct {
    const void *data;
    TslSampleType type;
    size_t n_channels;
    size_t channel_stride, row_stride, column_stride;
    unsigned bits; /* of unsigned samples that do not fill their type; otherwise 0 */
} TslSamples;

bool tsl_sample_type_is_known(TslSampleType type);

/* The usual layout: the channels of one site together, and the sites row by row. */
TslSamples tsl_samples_interleaved(const void *data, TslSampleType type, TslGrid grid,
                                   size_t n_channels);

/* Adds data channels, named by their numbers. Wide values far from zero get an origin; values
 * that a float cannot hold even so are refused. */
bool tsl_samples_append(const TslSamples *samples, TslDataset *dataset, GCancellable *cancellable,
                        GError **error);

/* A new data set that holds only `samples`. */
TslDataset *tsl_samples_to_dataset(const TslSamples *samples, const char *name, TslGrid grid,
                                   GCancellable *cancellable, GError **error);
