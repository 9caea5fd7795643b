#include <locale.h>
#include <math.h>

#include "formats/tsl-write.h"
#include "tsl-scratch.h"

typedef struct {
    const char *name;
    const char *text;
    const char *cause; /* of a refusal */
} Case;

/* Each holds the channels {1.5, -2.25, 1003, 0.5} and {10, 20.5, -30, 4}. */
static const Case same_numbers[] = {
    {"clean", "a,b\n1.5,10\n-2.25,20.5\n1003,-30\n0.5,4\n", NULL},
    {"no-header", "1.5,10\n-2.25,20.5\n1003,-30\n0.5,4", NULL},
    {"decimal-commas", "a;b\n1,5;10\n-2,25;20,5\n1.003;-30\n0,5;4\n", NULL},
    {"quoted-commas", "a,b\n\"1,5\",10\n\"-2,25\",\"20,5\"\n1003,-30\n\"0,5\",4\n", NULL},
    {"thousands", "a,b\n1.5,10\n\u22122.25,20.5\n\"1,003\",-30\n.5,+4\n", NULL},
    {"tabs", "a b\tc\n1,5\t10\n-2,25\t20,5\n1003\t-30\n0,5\t4\n", NULL},
    {"blanks", "# a b\n  1.5D0   10\n-2.25 \t20.5\n 1003  -3e1\n  0.5    4\n", NULL},
    {"bars", "a|b\n1.5|10\n-2.25|20.5\n1003|-30\n0.5|4\n", NULL},
    {"byte-order-mark", "\ufeff1.5,10\r\n-2.25,20.5\r\n1003,-30\r\n0.5,4\r\n", NULL},
    {"cr", "a,b\r1.5,10\r-2.25,20.5\r1003,-30\r0.5,4\r", NULL},
    {"trailing-commas", "a,b,\n1.5,10,\n-2.25,20.5,\n1003,-30\n0.5,4,\n,,\n", NULL},
    {"title", "A 5\" disc\n2024,\nGain,2\n\na,b\n1.5,10\n-2.25,20.5\n1003,-30\n0.5,4\n", NULL},
    {"footer", "a,b\n1.5,10\n-2.25,20.5\n\n1003,-30\n0.5,4\nTotal,4.5\nEnd of data\n", NULL},
    {"dashes", "a,b\n-,-\n1.5,10\n-2.25,20.5\n1003,-30\n0.5,4\n", NULL},
    {"wrapped-name", "\"a\nb\",c\n1.5,10\n-2.25,20.5\n1003,-30\n0.5,4\n", NULL},
    {"pandas", ",0,1\n0,1.5,10\n1,-2.25,20.5\n2,1003,-30\n3,0.5,4\n", NULL},
    {"text-column", "1.2.2024,1.5,10\n2.2.2024,-2.25,20.5\nx,1003,-30\ny,0.5,4\nSum,1,2\n", NULL},
    {"rows", "1.5,-2.25,1003,0.5\n10,20.5,-30,4\n", NULL},
    {"named-rows", "time,0,0.1,0.2,0.3\na,1.5,-2.25,1003,0.5\nb,10,20.5,-30,4\n", NULL},
};

static const Case refusals[] = {
    {"word", "a,b\n1,2\n3,oops\n5,6\n", "line 3, “oops” in column 2"},
    {"spoilt-first-row", "about 1.5,2\n3,4\n5,6\n", "line 1, “about 1.5”"},
    {"spoilt-last-row", "a,b\n1.5,2\n3,4\n5x,6\n", "line 4, “5x”"},
    {"cut-short", "1,2,3\n4,5,6\n7,8,9\n1,2", "Line 4"},
    {"long-row", "1,2\n3,4,5\n6,7\n8,9\n", "Line 2"},
    {"thousands-or-fraction", "a;b\n1,234;5\n2,345;6\n", "line 2, “1,234”"},
    {"one-column-or-two", "1,25\n3,05\n2,75\n", "line 2, “3,05”"},
    {"unquoted-decimal-commas", "a,b\n1,5,2,25\n3,5,4,75\n", "decimal marks"},
    {"mixed-marks", "1.5;2.5\n3,5;4.5\n5.5;6.5\n", "line 2, “3,5”"},
    {"units-in-cells", "1;5 mV\n7;6 mV\n3;7 mV\n", "“6 mV”"},
    {"stray-quote", "1,2\n3,4\"\n5,6\n", "Line 2 has a stray quote"},
    {"open-quote", "1,2\n\"3,4\n5,6\n", "Line 2 opens a quote"},
    {"two-tables", "a,b\n1,2\n3,4\n\nc,d\n5,6\n", "line 5"},
    {"other-separator", "1;2\n3;4\n5;6\n7 8\n", "Line 4"},
    {"break-after-gaps", "1,2,\n3,4,\n5,6,\noops\n1,2,3\n4,5,6\n7,8,9\n1,5,2\n", "Line 4"},
    {"too-large", "1,2\n1e999,4\n5,6\n", "cannot hold"},
    {"too-small", "1e-50,2\n3e-50,4\n0,6\n", "cannot hold"},
    {"header-only", "a,b\n", "no rows"},
    {"latin-1", "\xb5V,b\n1,2\n3,4\n", "--encoding"},
};

static TslDataset *read_text(const char *text, const TslReadOptions *options)
{
    return tsl_must_read(tsl_scratch_write("table.csv", text, -1), options);
}

static void test_same_numbers(const void *data)
{
    static const double expected[2][4] = {{1.5, -2.25, 1003, 0.5}, {10, 20.5, -30, 4}};
    g_autoptr(TslDataset) dataset = read_text(((const Case *)data)->text, NULL);

    tsl_assert_size(dataset, 2, 1, 4);
    for (size_t channel = 0; channel < 2; channel++)
        for (size_t site = 0; site < 4; site++)
            g_assert_cmpfloat(tsl_value_at(dataset, channel, site), ==, expected[channel][site]);
}

static void test_refusal(const void *data)
{
    const Case *refusal = data;

    tsl_assert_refused(tsl_scratch_write("table.csv", refusal->text, -1), NULL, refusal->cause);
}

static void test_names_and_units(void)
{
    g_autoptr(TslDataset) two_rows = read_text("Time;Lead\nms;[µV]\n0;7\n4;2\n8;5\n", NULL);
    g_autoptr(TslDataset) one_row = read_text("time (s),Lead [mV]\n0,7\n2,2\n4,5\n", NULL);
    g_autoptr(TslDataset) spectrum = read_text("dye,nm\n7,420\n2,430\n5,440\n", NULL);

    g_assert_cmpstr(two_rows->data[0]->name, ==, "Lead");
    g_assert_cmpstr(two_rows->data[0]->unit, ==, "µV");
    g_assert_cmpfloat(two_rows->rate, ==, 250);
    g_assert_cmpuint(spectrum->n_data, ==, 1);
    g_assert_cmpstr(one_row->data[0]->name, ==, "Lead");
    g_assert_cmpstr(one_row->data[0]->unit, ==, "mV");
    g_assert_cmpfloat(one_row->rate, ==, 0.5);
}

static void test_axes(void)
{
    static const struct {
        const char *text;
        double rate;
    } cases[] = {
        {"0 7\n0.004 2\n0.008 5\n0.012 1\n", 250},
        {"12:00:59.5,7\n12:01:00.0,2\n12:01:00.5,5\n", 2},
        {"2024-02-29T23:59:59Z,7\n2024-03-01T00:00:01Z,2\n", 0.5},
        {"timestamp (s),a\n1700000000.00,7\n1700000000.01,2\n1700000000.02,5\n", 100},
        {"% Sample rate = 2 kHz\n0,7\n1,2\n2,5\n3,1\n", 2000},
        {"time,a\n0,7\n0.1,2\n0.2,5\n0.9,1\n", 0},
        {"wavelength,a\n400.0,7\n400.5,2\n401.0,5\n", 0},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TslDataset) dataset = read_text(cases[i].text, NULL);

        g_test_message("case %zu", i);
        g_assert_cmpuint(dataset->n_data, ==, 1);
        g_assert_cmpint(tsl_channel_at(dataset, 0)->role, ==, TSL_ROLE_AXIS);
        g_assert_cmpfloat_with_epsilon(dataset->rate, cases[i].rate, 1e-3);
    }
}

static void test_missing_values(void)
{
    g_autoptr(TslDataset) wide = read_text("a,b\n,1\n2,NaN\n,\n#N/A,3\n-inf,-\n6,0\n", NULL);
    g_autoptr(TslDataset) narrow = read_text("a\n3\n\n1\n", NULL);

    tsl_assert_size(wide, 2, 1, 6);
    g_assert_cmpuint(wide->data[0]->n_missing, ==, 4);
    g_assert_cmpuint(wide->data[1]->n_missing, ==, 3);
    g_assert_cmpfloat(tsl_value_at(wide, 1, 3), ==, 3);
    tsl_assert_size(narrow, 1, 1, 3);
    g_assert_true(isnan(tsl_value_at(narrow, 0, 1)));
}

static void test_options(void)
{
    const TslReadOptions comma = {.decimal = TSL_DECIMAL_COMMA};
    const TslReadOptions point = {.decimal = TSL_DECIMAL_POINT};
    const TslReadOptions whole_lines = {.separator = '\n'};
    const TslReadOptions columns = {.has_channel_axis = true, .channel_axis = 1};
    g_autoptr(TslDataset) fraction = read_text("1,250;5\n2,500;6\n", &comma);
    g_autoptr(TslDataset) thousands = read_text("1,250;5\n2,500;6\n", &point);
    g_autoptr(TslDataset) single = read_text("1,25\n3,05\n", &whole_lines);
    g_autoptr(TslDataset) wide = read_text("5,2,3\n4,9,6\n", &columns);
    g_autoptr(TslDataset) picture =
        read_text("5,2,3\n4,9,6\n", &(TslReadOptions){.as = TSL_READ_AS_IMAGE});
    g_autoptr(TslDataset) latin =
        read_text("\xb5V,b\n1,2\n3,4\n", &(TslReadOptions){.encoding = "cp1252"});

    g_assert_cmpfloat(tsl_value_at(fraction, 0, 0), ==, 1.25);
    g_assert_cmpfloat(tsl_value_at(thousands, 0, 0), ==, 1250);
    g_assert_cmpfloat(tsl_value_at(single, 0, 0), ==, 1.25);
    tsl_assert_size(wide, 3, 1, 2);
    tsl_assert_size(picture, 1, 2, 3);
    g_assert_cmpfloat(tsl_value_at(picture, 0, 4), ==, 9);
    g_assert_cmpstr(latin->data[0]->name, ==, "µV");
}

static void test_unnamed_columns(void)
{
    g_autoptr(TslDataset) dataset = read_text("0 7 3\n0.004 2 9\n0.008 5 1\n0.012 1 4\n", NULL);

    g_assert_cmpstr(tsl_channel_at(dataset, 0)->name, ==, "time");
    g_assert_cmpstr(dataset->data[0]->name, ==, "1");
    g_assert_cmpstr(dataset->data[1]->name, ==, "2");
}

static void test_shape(void)
{
    const char *text = "a,b\n5,0\n2,1\n3,0\n4,1\n9,1\n6,0\n";
    g_autoptr(TslDataset) dataset = read_text(text, &(TslReadOptions){.shape = {2, 3}});

    tsl_assert_size(dataset, 2, 2, 3);
    g_assert_cmpfloat(tsl_value_at(dataset, 0, 3), ==, 4);
    tsl_assert_refused(tsl_scratch_path("table.csv"), &(TslReadOptions){.shape = {2, 2}}, "have 6");
}

static void test_locale(void)
{
    if (!tsl_enter_german_locale())
        return;
    test_same_numbers(&same_numbers[0]);

    const TslColumn column = {"a", TSL_ELEMENT_DOUBLE, .values = (const double[]){1.5}};
    g_assert_true(tsl_write_csv(tsl_scratch_path("out.csv"), &column, 1, 1, NULL, NULL));
    g_autofree char *text = tsl_scratch_load(tsl_scratch_path("out.csv"));
    g_assert_cmpstr(text, ==, "a\n1.5\n");
    setlocale(LC_NUMERIC, "C");
}

/* Longer than the blocks that are written, and than the chunks that are checked for UTF-8. */
static void test_long(void)
{
    const size_t n_rows = 150001;
    g_autofree double *numbers = g_new(double, n_rows);
    g_autofree const char **words = g_new(const char *, n_rows);
    const TslColumn columns[] = {{"a", TSL_ELEMENT_DOUBLE, .values = numbers},
                                 {"b", .texts = words}};
    const char *path = tsl_scratch_path("long.csv");

    for (size_t row = 0; row < n_rows; row++) {
        numbers[row] = (double)(row * row % 65521) + 0.5;
        words[row] = "€€€€€€€€€€€€€€€€€€€€";
    }
    g_assert_true(tsl_write_csv(path, columns, 2, n_rows, NULL, NULL));

    g_autoptr(TslDataset) dataset = tsl_must_read(path, NULL);
    g_autofree char *text = tsl_scratch_load(path);

    tsl_assert_size(dataset, 1, 1, n_rows);
    for (size_t row = 0; row < n_rows; row++)
        g_assert_cmpfloat(tsl_value_at(dataset, 0, row), ==, numbers[row]);

    g_autoptr(TslDataset) converted = tsl_must_read(path, &(TslReadOptions){.encoding = "utf-8"});

    tsl_assert_same_values(converted->data[0], dataset->data[0]);
    text[1000000] = '\xff';
    tsl_assert_refused(tsl_scratch_write("spoilt.csv", text, -1), NULL, "--encoding");
}

static void add_cases(const char *group, const Case *cases, size_t n_cases, GTestDataFunc test)
{
    for (size_t i = 0; i < n_cases; i++) {
        g_autofree char *path = g_strdup_printf("/table/%s/%s", group, cases[i].name);
        g_test_add_data_func(path, &cases[i], test);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    add_cases("same-numbers", same_numbers, G_N_ELEMENTS(same_numbers), test_same_numbers);
    add_cases("refused", refusals, G_N_ELEMENTS(refusals), test_refusal);
    g_test_add_func("/table/names-and-units", test_names_and_units);
    g_test_add_func("/table/axes", test_axes);
    g_test_add_func("/table/missing-values", test_missing_values);
    g_test_add_func("/table/options", test_options);
    g_test_add_func("/table/unnamed-columns", test_unnamed_columns);
    g_test_add_func("/table/shape", test_shape);
    g_test_add_func("/table/locale", test_locale);
    g_test_add_func("/table/long", test_long);
    return g_test_run();
}
