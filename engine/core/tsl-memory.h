/* How much memory there is. Linux lends more than it has and then kills the borrower, so large
 * needs are checked beforehand. Any thread may call these. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    TSL_MEMORY_FOR_DATA, /* the message calls them "it", to follow their name */
    TSL_MEMORY_FOR_RUN,
} TslMemoryUse;

/* Bytes that this process can still take: the least that the machine, its limits on address space
 * and data, and its control groups leave. SIZE_MAX where nothing is known. */
size_t tsl_memory_available(void);

/* The same by the /proc and /sys folders under `root`. */
size_t tsl_memory_available_under(const char *root);

/* The processors' worth of time that the control groups under `root` allow; infinite without a
 * limit. It lives here with the rest of what those groups say. */
double tsl_processor_quota_under(const char *root);

/* Fails, with both figures, unless `needed` more bytes are there. */
bool tsl_memory_check(double needed, TslMemoryUse use, GError **error);
