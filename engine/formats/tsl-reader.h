/* What the readers share. A reader is one function, and one row in the table in tsl-read.c. */
#pragma once

#include "formats/tsl-read.h"

typedef struct {
    const char *path;
    const char *name;     /* for the data set */
    const uint8_t *bytes; /* the whole file */
    size_t size;          /* at least 1 */
    const TslReadOptions *options;
    GCancellable *cancellable;
} TslInput;

/* Returns a data set that is not yet sealed. An error gives the cause; the caller adds the name. */
typedef TslDataset *TslReader(const TslInput *input, GError **error);

TslReader tsl_read_jpeg;
TslReader tsl_read_npy;
TslReader tsl_read_png;
TslReader tsl_read_sound;
TslReader tsl_read_table;
TslReader tsl_read_tiff;

/* Sets a TSL_ERROR_FORMAT and returns false. */
bool tsl_refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same for a file that ends early or that a library found fault with. `detail` may be NULL. */
bool tsl_refuse_damaged(GError **error, const char *detail);

/* Room for `count` items whose number a file gave. Fails, where g_malloc() would abort. */
void *tsl_reader_alloc(size_t count, size_t item_size, GError **error);

/* Names the `n_colours` channels from `first` on: grey, RGB or CMYK. */
void tsl_name_colours(TslDataset *dataset, size_t first, size_t n_colours);

void tsl_name_alpha(TslDataset *dataset, size_t index);
