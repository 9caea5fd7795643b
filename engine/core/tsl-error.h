/* Failures that a user or a file can cause. Each message is one translated sentence. */
#pragma once

#include <glib.h>

#define TSL_ERROR (tsl_error_quark())

typedef enum {
    TSL_ERROR_FORMAT,   /* a file is damaged, ambiguous or of an unknown kind */
    TSL_ERROR_DATA,     /* the data were read but cannot be separated */
    TSL_ERROR_SETTINGS, /* a setting is malformed, or does not suit the others */
    TSL_ERROR_LIMIT,    /* past a stated limit, or more memory than there is */
} TslError;

GQuark tsl_error_quark(void);
