#include "settings/tsl-given-mixing.h"

#include <math.h>

void tsl_settings_start_from(TslSettings *settings, size_t n_rows, size_t n_columns,
                             const double *mixing)
{
    g_autoptr(GString) text = g_string_new(NULL);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    for (size_t i = 0; i < n_rows * n_columns; i++) {
        if (i > 0)
            g_string_append_c(text, i % n_columns == 0 ? ';' : ',');
        g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.12g", mixing[i]));
    }
    settings->start = TSL_START_GIVEN;
    settings->given_mixing = g_intern_string(text->str);
}

double *tsl_given_mixing_parse(const char *text, size_t *n_rows, size_t *n_columns)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(double));

    *n_rows = *n_columns = 0;
    for (char *end = NULL; text; text = *end ? end + 1 : NULL) {
        const double entry = g_ascii_strtod(text, &end);

        if (end == text || !isfinite(entry) || (*end && *end != ',' && *end != ';'))
            return NULL;
        g_array_append_val(entries, entry);
        if (*end == ',')
            continue;
        *n_columns = *n_rows == 0 ? entries->len : *n_columns;
        if (entries->len != ++*n_rows * *n_columns)
            return NULL;
    }
    return g_array_steal(entries, NULL);
}
