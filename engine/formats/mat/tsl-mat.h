/* What the readers of plain MAT files and of EEGLAB's share. */
#pragma once

#include <matio.h>

#include "formats/tsl-array.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(mat_t, Mat_Close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(matvar_t, Mat_VarFree)

/* An open file, and the variables that were loaded from it. */
typedef struct {
    mat_t *file;
    GHashTable *loaded; /* from a name to its matvar_t */
} TslMat;

/* Loads "name" or "struct.field". The result is borrowed, and NULL where there is none. */
matvar_t *tsl_mat_load(TslMat *mat, const char *name);

/* `variable` may be NULL in these two. `size` is set to the bytes at `array->data`. */
double tsl_mat_count(const matvar_t *variable);
bool tsl_mat_describe(const matvar_t *variable, TslArray *array, size_t *size, GError **error);

/* `prefix` is that of the names of the data set's fields: "EEG." or "". */
TslDataset *tsl_read_eeglab(TslMat *mat, const char *prefix, const TslInput *input, GError **error);
