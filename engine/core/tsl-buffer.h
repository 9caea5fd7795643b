/* The allocator of everything that grows with the data. A buffer holds zeros, and is aligned for
 * the kernels. Any thread may call these. */
#pragma once

#include <glib.h>

#define TSL_ALIGNMENT 64

/* Where the memory has been checked for beforehand. */
void *tsl_buffer_new(size_t count, size_t item_size);

/* For a count that the data gave: fails where the other would abort. */
void *tsl_buffer_try_new(size_t count, size_t item_size, GError **error);

/* g_free() does too, but may hold up other threads while it frees a large one. */
void tsl_buffer_free(void *buffer);
