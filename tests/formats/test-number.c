/* The quick ways between numbers and text, against the C library. */
#include <math.h>

#include "formats/tsl-number.h"

#define N_DRAWS 50000

static const double edges[] = {0,    -0.0, 1,         0.1,    1e-4,       9.99999996e-5,
                               1e-5, 1e-9, 9999999.6, 1e7,    99.9999999, 1e15,
                               1e22, 1e23, 0.5,       1e-300, 5e-324,     -1.7e308};

static double draw(GRand *random, size_t index)
{
    if (index < G_N_ELEMENTS(edges))
        return edges[index];
    return g_rand_double_range(random, -10, 10) * pow(10, g_rand_int_range(random, -25, 25));
}

static void test_spelling(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    char expected[G_ASCII_DTOSTR_BUF_SIZE];

    for (size_t i = 0; i < N_DRAWS; i++) {
        const double value = draw(random, i);
        const double seven = tsl_format_digits(value, 7, text);

        g_assert_cmpstr(text, ==, g_ascii_formatd(expected, sizeof expected, "%.7g", value));
        g_assert_cmpfloat(seven, ==, g_ascii_strtod(text, NULL));
        g_assert_cmpstr(tsl_format_double(seven, text), ==,
                        g_ascii_formatd(expected, sizeof expected, "%.15g", seven));
        g_assert_cmpfloat(g_ascii_strtod(tsl_format_double(value, text), NULL), ==, value);
    }
    g_assert_true(isnan(tsl_round_to_digits((double)NAN, 3)));
    g_assert_true(isinf(tsl_round_to_digits(HUGE_VAL, 3)));
}

static void assert_read_exactly(const char *text)
{
    const double value = tsl_decimal_value(text);
    const double expected = g_ascii_strtod(text, NULL);

    g_assert_cmpfloat(value, ==, expected);
    g_assert_true(!signbit(value) == !signbit(expected));
}

static void test_reading(void)
{
    static const char *const forms[] = {"%.3f", "%.7g", "%.15g", "%.16g", "%.17g", "%+.5e"};
    static const char *const texts[] = {".5",
                                        "5.",
                                        "007",
                                        "18446744073709551617",
                                        "9007199254740993",
                                        "1e99999999999999999999",
                                        "0.1e-99999999999999999999"};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_read_exactly(texts[i]);
    for (size_t i = 0; i < N_DRAWS; i++)
        assert_read_exactly(
            g_ascii_formatd(text, sizeof text, forms[i % G_N_ELEMENTS(forms)], draw(random, i)));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/number/spelling", test_spelling);
    g_test_add_func("/number/reading", test_reading);
    return g_test_run();
}
