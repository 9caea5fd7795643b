/* Steps that may fail, such as writing a file for each source, done side by side. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef bool TslStepFunc(const void *data, size_t index, GError **error);

/* No step starts after one has failed, and the error is that of the earliest that did. Each takes
 * `room` bytes while it runs; without memory for several, they take turns. */
bool tsl_do_each(TslStepFunc *step, const void *data, size_t count, size_t room, GError **error);
