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
    size_t size;         /* 1, 2, 4 or 8 bytes; for floats 2, 4, 8 or that of a long double */
    double no_data;      /* the stored value that marks a missing one */
    double gain, offset; /* a value is gain x stored + offset; a gain of 0 leaves it as stored */
} TslSampleType;

#define TSL_SAMPLE_DOUBLE ((TslSampleType){.class = TSL_SAMPLE_FLOAT, .size = sizeof(double)})

/* Strides count samples. `data` need not be aligned. */
typedef struct {
    const void *data;
    TslSampleType type;
    size_t n_channels;
    size_t channel_stride, row_stride, column_stride;
    size_t slice_stride; /* 0 where a stack's slices follow each other as its rows do */
    bool is_bottom_up;   /* the lowest row of each slice comes first */
    unsigned bits;       /* of unsigned samples that do not fill their type; otherwise 0 */
} TslSamples;

bool tsl_sample_type_is_known(TslSampleType type);

/* Takes the mark of missing values from a header's text. Fails unless that is a number or NaN. */
bool tsl_sample_type_set_no_data(TslSampleType *type, const char *text);

/* Of a single stored number; NaN where it is missing. */
double tsl_sample_value(const void *stored, TslSampleType type);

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
