/* From inputs to a document, off the main thread. Opening succeeds only once the
 * solver has accepted the data, so that what cannot be separated replaces nothing. */
#pragma once

#include <gio/gio.h>

#include "core/tsl-meter.h"
#include "document/tsl-document.h"

/* Until it is cancelled, `tell` hears on this thread how far the solver has come. */
void tsl_open(TslInputs *inputs, GCancellable *cancellable, TslMeterFunc tell,
              GAsyncReadyCallback callback, gpointer user_data);

/* A document that is paused at iteration 0, or shows a saved result. An error names the file and
 * the cause. */
TslDocument *tsl_open_finish(GAsyncResult *result, GError **error);
