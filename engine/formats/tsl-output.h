/* A file being written. It grows under a hidden name beside its destination and takes the real
 * name only when whole. g_file_replace() does that only where the destination already exists. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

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

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslOutput, tsl_output_free)
