#include "formats/tsl-number.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* All that a double holds exactly. One product or quotient with a whole number of up to 15 digits
 * is therefore rounded just as the C library would round it, in a tenth of the time. */
static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

#define MAX_POWER ((int)G_N_ELEMENTS(powers) - 1)

/* As %g has it. */
#define LEAST_PLAIN_EXPONENT (-4)

double tsl_decimal_value(const char *plain)
{
    const char *next = plain + (*plain == '-' || *plain == '+');
    const char *point = NULL;
    uint64_t digits = 0;
    int n_digits = 0;

    for (; g_ascii_isdigit(*next) || *next == '.'; next++) {
        point = *next == '.' ? next : point;
        digits = *next == '.' ? digits : 10 * digits + (uint64_t)(*next - '0');
        n_digits += n_digits > 0 || digits > 0;
    }
    const long written = *next == 'e' ? strtol(next + 1, NULL, 10) : 0;
    const long exponent = CLAMP(written, G_MININT, G_MAXINT) - (point ? next - point - 1 : 0);
    if (n_digits > DBL_DIG + 1 || digits >> DBL_MANT_DIG || exponent > MAX_POWER ||
        -exponent > MAX_POWER)
        return g_ascii_strtod(plain, NULL);

    const double size =
        exponent < 0 ? (double)digits / powers[-exponent] : (double)digits * powers[exponent];
    return *plain == '-' ? -size : size;
}

/* Spells `digits` times ten to the power of `-n_places` as %g does. */
static void spell(uint64_t digits, int n_places, char *text)
{
    char reversed[G_ASCII_DTOSTR_BUF_SIZE];
    int length = 0;

    for (; n_places > 0 && digits % 10 == 0; n_places--)
        digits /= 10;
    for (; digits > 0; digits /= 10)
        reversed[length++] = (char)('0' + digits % 10);

    const int exponent = length - 1 - n_places;
    const int n_after_point = exponent < LEAST_PLAIN_EXPONENT ? length - 1 : n_places;
    while (length <= n_after_point)
        reversed[length++] = '0';
    while (length > 0) {
        if (length == n_after_point)
            *text++ = '.';
        *text++ = reversed[--length];
    }
    *text = '\0';
    if (exponent < LEAST_PLAIN_EXPONENT)
        g_stpcpy(text,
                 (char[]){'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10), 0});
}

double tsl_format_digits(double value, int n_digits, char *text)
{
    const double size = fabs(value);
    int n_places = 0;

    while (n_digits <= DBL_DIG && n_places < MAX_POWER &&
           size * powers[n_places] < powers[n_digits - 1])
        n_places++;
    if (n_digits > DBL_DIG || n_places == MAX_POWER || !(rint(size) < powers[n_digits])) {
        const char form[] = {'%', '.', (char)('0' + n_digits / 10), (char)('0' + n_digits % 10),
                             'g', 0};
        return g_ascii_strtod(g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, form, value), NULL);
    }
    const double digits = rint(size * powers[n_places]);
    *text = '-';
    spell((uint64_t)digits, n_places, text + (value < 0));
    return copysign(digits / powers[n_places], value);
}

char *tsl_format_double(double value, char *text)
{
    if (tsl_format_digits(value, DBL_DIG, text) != value)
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

    char text[G_ASCII_DTOSTR_BUF_SIZE];

    return tsl_format_digits(value, n_digits, text);
}
