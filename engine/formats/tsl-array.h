/* Which axes of a bare array are channels, rows and columns. */
#pragma once

#include "formats/tsl-reader.h"
#include "formats/tsl-samples.h"

#define TSL_ARRAY_MAX_AXES 32

typedef struct {
    const void *data;
    TslSampleType type;
    size_t n_axes;
    size_t shape[TSL_ARRAY_MAX_AXES];
    bool column_major; /* the first axis varies fastest */
} TslArray;

/* Reads the array as the input's options say. `size` is the number of bytes at `array->data`. */
TslDataset *tsl_array_to_dataset(const TslArray *array, size_t size, const TslInput *input,
                                 GError **error);
