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
    /* Where an axis is a flattened image: its height and width, or zeros. --shape overrides it. */
    TslShape image;
    /* There a flattened image runs down its columns, a cube has its bands last, and slices come
     * after rows and columns. */
    bool is_matlab;
} TslArray;

/* Describes an NPY file's array. `size` is set to the number of bytes at `array->data`. */
bool tsl_npy_parse(const TslInput *input, TslArray *array, size_t *size, GError **error);

/* Fails unless an image of this shape has `n_sites` pixels. */
bool tsl_shape_check(TslShape shape, size_t n_sites, GError **error);

/* Reads the array as the input's options say. `size` is the number of bytes at `array->data`. */
TslDataset *tsl_array_to_dataset(const TslArray *array, size_t size, const TslInput *input,
                                 GError **error);
