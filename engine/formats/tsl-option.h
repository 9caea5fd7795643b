/* An option that is set by text, described once for the command line, the window and projects. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Pass `label`, `help` and `argument` through gettext. */
typedef struct {
    const char *name; /* without the dashes */
    const char *label;
    const char *help;
    const char *argument;       /* what the value looks like; NULL where there are choices */
    const char *const *choices; /* NULL-terminated, or NULL for free text */
} TslOptionInfo;

/* Sets a TSL_ERROR_SETTINGS that says what the option takes, and returns false. */
bool tsl_option_refuse(const TslOptionInfo *info, const char *text, GError **error);

/* Finds `text` among the choices. */
bool tsl_option_choose(const TslOptionInfo *info, const char *text, size_t *index, GError **error);

/* Whether all of `text` matches `pattern`, whose `count` groups are then read as whole numbers. */
bool tsl_option_scan(const char *pattern, const char *text, size_t count, size_t *numbers);
