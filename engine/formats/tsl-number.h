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

/* Spells a value to `n_digits` significant digits, from 1 to 17, as %g does; only a near tie may
 * round the other way. Returns the value that `text` reads back as. */
double tsl_format_digits(double value, int n_digits, char *text);

/* What g_ascii_strtod() makes of a sign, digits, a point and an exponent with a small e. */
double tsl_decimal_value(const char *plain);
