/* Numbers to text and back, the same in every locale. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Writes few digits that read back as `value` into `text`, which has room for
 * G_ASCII_DTOSTR_BUF_SIZE bytes, and returns it. */
char *tsl_format_double(double value, char *text);

/* The nearest number of so many significant digits, to undo the rounding of a division. */
double tsl_round_to_digits(double value, int n_digits);

/* Whether `text`, apart from blanks around it, is one finite number. */
bool tsl_parse_double(const char *text, double *value);
