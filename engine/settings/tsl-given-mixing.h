/* A mixing matrix inside settings, which own no memory: as interned text, with commas between the
 * entries of a row and semicolons between rows. */
#pragma once

#include "settings/tsl-settings.h"

/* Makes the run start from this matrix, of data channels x sources in the channels' units. */
void tsl_settings_start_from(TslSettings *settings, size_t n_rows, size_t n_columns,
                             const double *mixing);

/* Newly allocated; NULL unless `text` is a matrix of finite numbers. */
double *tsl_given_mixing_parse(const char *text, size_t *n_rows, size_t *n_columns);
