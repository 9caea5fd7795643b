/* Short names for runs that are compared. */
#pragma once

#include "settings/tsl-settings.h"

/* What sets run `index` apart from the others, such as "CGM, Alpha 0.5". No two titles are the
 * same. Translated and newly allocated. */
char *tsl_run_title(const TslSettings *const *runs, size_t n_runs, size_t index);
