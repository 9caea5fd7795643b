/* The ink of a page whose paper was fitted as its offset. */
#pragma once

#include "model/tsl-result.h"

/* A new plane with 1 on the ink and 0 elsewhere, by one source's labels. Fails when memory is
 * short. */
uint8_t *tsl_find_page_ink(const TslResult *result, size_t source, GCancellable *cancellable,
                           GError **error);

/* 1 for the back of a leaf, and otherwise 0. */
size_t tsl_side_of_row(const TslResult *result, size_t row);
size_t tsl_side_of_source(const TslResult *result, size_t source);
