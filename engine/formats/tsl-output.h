/* A file being written. It grows under a hidden name beside its destination and takes the real
 * name only when whole. g_file_replace() does that only where the destination already exists. */
#pragma once

#include <gio/gio.h>

#include "data/tsl-dataset.h"

typedef struct TslOutput TslOutput;

TslOutput *tsl_output_new(const char *path, GCancellable *cancellable, GError **error);

/* Removes the file unless it was committed. */
void tsl_output_free(TslOutput *output);

/* Returns false once anything has failed or been cancelled; committing then says why. */
bool tsl_output_write(TslOutput *output, const void *bytes, size_t size);

/* For a library that writes by itself. Report its failure with tsl_output_fail(). */
int tsl_output_descriptor(const TslOutput *output);
void tsl_output_fail(TslOutput *output, int error_number);

/* Whether nothing has failed or been cancelled so far. */
bool tsl_output_is_good(const TslOutput *output);

bool tsl_output_commit(TslOutput *output, GError **error);

/* The data channels, on or off, borrowed. */
GPtrArray *tsl_output_channels(const TslDataset *dataset);

/* Bytes in a float that keeps the digits of them all: 4, or 8 where one has an origin. */
size_t tsl_output_float_size(const GPtrArray *channels);

/* Fills `row` with `count` of a channel's values from site `first`, as floats of that size. */
void tsl_output_fill(const TslChannel *channel, size_t first, size_t count, size_t float_size,
                     void *row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslOutput, tsl_output_free)
