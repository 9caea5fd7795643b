/* What is installed with the program. A program in its build folder uses what was built there. */
#pragma once

#include <gio/gio.h>

/* New, or NULL where the program has been copied away from its schema. */
GSettings *tsl_installation_get_settings(void);

/* The manual's first page. */
GFile *tsl_installation_get_manual(void);
