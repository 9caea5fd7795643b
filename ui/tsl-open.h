/* From files or an example to a document, off the main thread. Opening succeeds only once the
 * solver has accepted the data, so that what cannot be separated replaces nothing. */
#pragma once

#include <gio/gio.h>

#include "examples/tsl-example.h"
#include "tsl-document.h"

/* `files` holds the GFile objects that are the channels of one data set. */
void tsl_open_files(GListModel *files, GCancellable *cancellable, GAsyncReadyCallback callback,
                    gpointer user_data);

void tsl_open_example(const TslExample *example, GCancellable *cancellable,
                      GAsyncReadyCallback callback, gpointer user_data);

/* A document that is paused at iteration 0. An error names the file and the cause. */
TslDocument *tsl_open_finish(GAsyncResult *result, GError **error);
