/* A file of named arrays, as MAT and NPZ are. One array is read; single numbers beside it may give
 * its sample rate, or the shape of the image that it holds flattened. */
#pragma once

#include "formats/tsl-array.h"

/* Describes a variable, and sets `size` to the bytes at `array->data`. Those stay until `file` is
 * closed. */
typedef bool TslLoadFunc(void *file, const char *name, TslArray *array, size_t *size,
                         GError **error);

typedef struct {
    void *file;
    TslLoadFunc *load;
    GPtrArray *arrays, *scalars; /* names; a struct's field is "struct.field" */
    size_t largest;              /* an index into `arrays` */
    double largest_size, second_size;
    size_t largest_item_size; /* in bytes */
} TslVariables;

TslVariables tsl_variables_make(void *file, TslLoadFunc *load);
void tsl_variables_clear(TslVariables *variables);

/* Notes a variable that holds numbers. */
void tsl_variables_add(TslVariables *variables, const char *name, double n_values,
                       size_t item_size);

TslDataset *tsl_variables_read(const TslVariables *variables, const TslInput *input,
                               GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslVariables, tsl_variables_clear)
