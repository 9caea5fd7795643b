/* A file being written. It grows under a hidden name beside its destination and takes the real
 * name only when whole. g_file_replace() does that only where the destination already exists. */
#pragma once

#include <gio/gio.h>

#include "data/tsl-dataset.h"
#include "data/tsl-element.h"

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

/* What keeps the digits of them all: bytes for labels, doubles where one has an origin. */
TslElement tsl_output_element(const GPtrArray *channels);
size_t tsl_element_size(TslElement element);

/* Fills `row` with `count` of a channel's values from site `first`. */
void tsl_output_fill(const TslChannel *channel, size_t first, size_t count, TslElement element,
                     void *row);

/* Takes `size` bytes of values, which it may change. Returns false to stop. */
typedef bool TslRunFunc(void *data, void *values, size_t size);

/* Passes on the values of `channels`, one after another, a short run at a time. */
void tsl_output_runs(const GPtrArray *channels, TslGrid grid, bool is_bottom_up, TslRunFunc *take,
                     void *data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslOutput, tsl_output_free)
