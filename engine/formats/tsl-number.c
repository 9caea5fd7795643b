#include "formats/tsl-number.h"

#include <math.h>
#include <string.h>

char *tsl_format_double(double value, char *text)
{
    g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, "%.15g", value);
    if (g_ascii_strtod(text, NULL) != value)
        g_ascii_dtostr(text, G_ASCII_DTOSTR_BUF_SIZE, value);
    return text;
}

bool tsl_parse_double(const char *text, double *value)
{
    char *end = NULL;

    *value = g_ascii_strtod(text, &end);
    return end > text && end[strspn(end, " \t\r\n")] == '\0' && isfinite(*value);
}

double tsl_round_to_digits(double value, int n_digits)
{
    g_autofree char *form = g_strdup_printf("%%.%dg", n_digits);
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, form, value), NULL);
}
