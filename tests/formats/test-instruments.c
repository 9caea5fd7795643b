/* Tables as instruments save them: stray rows, columns that are no measurements, dates and maps. */
#include <math.h>

#include "data/tsl-doubt.h"
#include "tsl-scratch.h"

#define N_ROWS 200

static double measure(int row, int channel)
{
    return (row * row * (channel + 3) + 7 * row) % 101 + 0.5;
}

typedef void RowFunc(GString *text, int row);

/* `start` and `end` write what stands before and after the two measurements; either may be NULL. */
static const char *write_table(const char *top, RowFunc *start, RowFunc *end)
{
    g_autoptr(GString) text = g_string_new(top);

    for (int row = 0; row < N_ROWS; row++) {
        if (start)
            start(text, row);
        g_string_append_printf(text, "%g,%g", measure(row, 0), measure(row, 1));
        if (end)
            end(text, row);
        g_string_append_c(text, '\n');
    }
    return tsl_scratch_write("a.csv", text->str, -1);
}

static TslDataset *assert_measurements(const char *path, const TslReadOptions *options, double rate)
{
    TslDataset *dataset = tsl_must_read(path, options);

    tsl_assert_size(dataset, 2, 1, N_ROWS);
    for (int row = 0; row < N_ROWS; row++)
        g_assert_cmpfloat(tsl_value_at(dataset, 1, (size_t)row), ==, measure(row, 1));
    g_assert_cmpfloat_with_epsilon(dataset->rate, rate, 1e-3 * rate + 1e-12);
    return dataset;
}

static void in_seconds(GString *text, int row)
{
    g_string_append_printf(text, "%g,", row / 100.0);
}

static void counted_from_one(GString *text, int row)
{
    g_string_append_printf(text, "%d,", row + 1);
}

static void stamped(GString *text, int row)
{
    g_string_append_printf(text, ",1600000%06d", 4 * row);
}

static void set_back(GString *text, int row)
{
    g_string_append_printf(text, "%.3f,", 151000 + (row - (row > 90 ? 6 : 0)) / 250.0);
}

static void past_midnight(GString *text, int row)
{
    g_string_append_printf(text, row < 60 ? "23:59:%02d.%d," : "00:00:%02d.%d,",
                           (54 + row / 10) % 60, row % 10);
}

static void dotted_date(GString *text, int row)
{
    g_string_append_printf(text, "0%d.03.2020 %02d:00,", 1 + row / 24, row % 24);
}

static void american_date(GString *text, int row)
{
    g_string_append_printf(text, "3/%d/20 %d:00:00 %s,", 9 + row / 24, (row + 11) % 12 + 1,
                           row % 24 < 12 ? "AM" : "PM");
}

static void doubtful_date(GString *text, int row)
{
    g_string_append_printf(text, "%d/3/2020 %02d:00,", 1 + row / 24, row % 24);
}

static void test_tops_and_clocks(void)
{
    static const struct {
        const char *top;
        RowFunc *start, *end;
        double rate;
        const char *name;
    } cases[] = {
        {"milliSec,a,b\n,200,200\n", in_seconds, NULL, 1e5, "b"},
        {"a,b,time\n0.0,0.0,0.0\n", NULL, stamped, 250, "b"},
        {"X0,0.0,0.0\nDelta_X,0.01,0.01\n**End**,,\nX_Value,a,b,Comment\n", in_seconds, NULL, 100,
         "b"},
        {"gain,range,offset\n2,10,0.5\n\ntime,a,b\n", in_seconds, NULL, 100, "b"},
        {"X,a,b,Start,Increment\nSequence,Volt,Volt,-1e-3,2e-6\n", counted_from_one, NULL, 5e5,
         "b"},
        {"# {\"device\": {\"sampling rate\": 1000, \"x\": 1}}\na,b\n", NULL, NULL, 1000, "b"},
        {"Sample interval,4 ms\na,b\n", NULL, NULL, 250, "b"},
        {"Sample rate: 2 MS/s\na,b\n", NULL, NULL, 0, "b"},
        {"\"a\",\"b\"\n", counted_from_one, NULL, 0, "b"},
        {"timestamps,a,b\n", set_back, NULL, 250, "b"},
        {"", past_midnight, NULL, 10, "2"},
        {"Datum,a,b\n", dotted_date, NULL, 1 / 3600.0, "b"},
        {"when,a,b\n", american_date, NULL, 1 / 3600.0, "b"},
        {"when,a,b\n", doubtful_date, NULL, 0, "b"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("Case %zu", i);

        g_autoptr(TslDataset) dataset = assert_measurements(
            write_table(cases[i].top, cases[i].start, cases[i].end), NULL, cases[i].rate);

        g_assert_cmpstr(dataset->data[1]->name, ==, cases[i].name);
    }
}

static void newest_first(GString *text, int row)
{
    g_string_append_printf(text, "01.%02d.%d,", 12 - row % 12, 2020 - row / 12);
}

static void test_newest_first(void)
{
    g_autoptr(TslDataset) dataset =
        assert_measurements(write_table("Datum,a,b\n", newest_first, NULL), NULL, 0);
    const TslChannel *axis = tsl_dataset_channel(dataset, 0);

    g_assert_cmpint(axis->role, ==, TSL_ROLE_AXIS);
    g_assert_cmpfloat(axis->values[0] - axis->values[12], ==, 366 * 86400);
}

static void with_bookkeeping(GString *text, int row)
{
    g_string_append_printf(text, ",%d,%d,%g,", row % 16, row % 40 == 3 ? 2 : 0, 5 + row * 0.25);
    if (row % 10 == 0)
        g_string_append_printf(text, "%g", measure(row, 2));
}

static void test_doubts(void)
{
    const char *path = write_table("a,b,packet,code,elapsed,power\n", NULL, with_bookkeeping);
    g_autoptr(TslDataset) dataset = assert_measurements(path, NULL, 0);
    g_autofree char *note = tsl_describe_doubts(dataset);
    g_autoptr(TslDataset) chosen =
        tsl_must_read(path, &(TslReadOptions){.roles = "1=off,4=data,5=axis"});
    g_autoptr(TslDataset) listed = tsl_must_read(path, &(TslReadOptions){.channels = "a,power"});
    g_autoptr(TslDataset) first = tsl_must_read(path, &(TslReadOptions){.rules = TSL_RULES_FIRST});

    tsl_assert_contains(
        note, "packet (a counter), code (a marker), elapsed (a clock), power (mostly empty).");
    tsl_assert_size(chosen, 2, 1, N_ROWS);
    g_assert_cmpstr(chosen->data[1]->name, ==, "code");
    g_assert_cmpint(tsl_channel_at(chosen, 4)->role, ==, TSL_ROLE_AXIS);
    g_assert_cmpstr(listed->data[1]->name, ==, "power");
    tsl_assert_size(first, 6, 1, N_ROWS);
    tsl_assert_refused(path, &(TslReadOptions){.roles = "7=off"}, "no column 7");
}

static void test_faint_counts_stay_on(void)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (int row = 0; row < N_ROWS; row++)
        g_string_append_printf(text, "%d,%d\n", (int)measure(row, 0), (int)measure(row, 1) % 4);

    g_autoptr(TslDataset) dataset = tsl_must_read(tsl_scratch_write("a.csv", text->str, -1), NULL);

    tsl_assert_size(dataset, 2, 1, N_ROWS);
}

static void with_remarks(GString *text, int row)
{
    g_string_append(text, row == 20 ? ",moved" : row == 49 ? "\n0.49,,,blink" : "");
}

static void with_stray_number(GString *text, int row)
{
    g_string_append(text, row == 20 ? ",5" : "");
}

static void test_remarks(void)
{
    g_autoptr(TslDataset) dataset =
        assert_measurements(write_table("time,a,b,note\n", in_seconds, with_remarks), NULL, 100);

    g_assert_cmpuint(dataset->events->len, ==, 1);
    g_assert_cmpstr(g_array_index(dataset->events, TslEvent, 0).text, ==, "blink");
    g_assert_cmpfloat(g_array_index(dataset->events, TslEvent, 0).onset, ==, 0.5);
    g_assert_cmpstr(tsl_channel_at(dataset, 3)->name, ==, "note");
    tsl_assert_refused(write_table("time,a,b\n", in_seconds, with_stray_number), NULL, "Line 22");
}

static void test_lost_sample_keeps_its_place(void)
{
    g_autoptr(TslDataset) dataset = tsl_must_read(
        tsl_scratch_write(
            "a.csv", "t,a,note\n0,4,\n1,2,\n2,7,\n3,,lead off\n4,1,\n5,8,\n6,3,\n7,9,\n8,2,\n", -1),
        NULL);

    tsl_assert_size(dataset, 1, 1, 9);
    g_assert_true(isnan(tsl_value_at(dataset, 0, 3)));
}

static void test_skip_rows_and_rate(void)
{
    const char *path = write_table("a \"stray; title\na,b\n1.5,2.5\n9.5,9.5\n", NULL, NULL);
    g_autoptr(TslDataset) dataset = assert_measurements(
        path, &(TslReadOptions){.has_skip_rows = true, .skip_rows = 4, .rate = 50}, 50);
    const GArray *preview = dataset->provenance->preview;

    g_assert_cmpstr(dataset->data[1]->name, ==, "b");
    g_assert_cmpstr(g_array_index(preview, TslPreviewLine, 2).cells[0], ==, "9.5");
    g_assert_false(g_array_index(preview, TslPreviewLine, 2).is_sample);
    g_assert_true(g_array_index(preview, TslPreviewLine, 3).is_sample);
    tsl_assert_refused(path, &(TslReadOptions){TSL_READ_AS_IMAGE, .rate = 50}, "for signals");
}

/* Four positions across and three down, scanned to and fro, with four wavenumbers. */
static const char *write_map(const char *top, bool is_long)
{
    g_autoptr(GString) text = g_string_new(top);

    for (int site = 0; site < 12; site++) {
        const int y = site / 4;
        const int x = y % 2 ? 3 - site % 4 : site % 4;

        for (int band = 0; band < 4; band++) {
            if (is_long || band == 0)
                g_string_append_printf(text, "\n%d\t%d", 5 * x, 5 * y);
            if (is_long)
                g_string_append_printf(text, "\t%d", 600 + 100 * band);
            g_string_append_printf(text, "\t%d.5", 100 * band + 10 * y + x);
        }
    }
    return tsl_scratch_write("a.txt", text->str, -1);
}

static void test_maps(void)
{
    for (int is_long = 0; is_long < 2; is_long++) {
        const char *path = write_map(
            is_long ? "#X\t\t#Y\t\t#Wave\t\t#Intensity" : "\t\t600\t700\t800\t900", is_long);
        g_autoptr(TslDataset) map = tsl_must_read(path, NULL);
        g_autoptr(TslDataset) back = tsl_round_trip(map, TSL_FORMAT_CSV, "b.csv");

        tsl_assert_size(map, 4, 3, 4);
        g_assert_cmpfloat(tsl_value_at(map, 2, 4 + 3), ==, 213.5);
        g_assert_cmpfloat(map->data[2]->wavelength, ==, 800);
        tsl_assert_size(back, 4, 3, 4);
    }

    g_autoptr(TslDataset) trials = tsl_must_read(write_map("time\ttrial\ta\tb\tc\td", false), NULL);

    g_assert_cmpint(trials->grid.kind, ==, TSL_KIND_SIGNAL);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/instruments/tops-and-clocks", test_tops_and_clocks);
    g_test_add_func("/instruments/doubts", test_doubts);
    g_test_add_func("/instruments/faint-counts", test_faint_counts_stay_on);
    g_test_add_func("/instruments/remarks", test_remarks);
    g_test_add_func("/instruments/lost-sample", test_lost_sample_keeps_its_place);
    g_test_add_func("/instruments/skip-rows-and-rate", test_skip_rows_and_rate);
    g_test_add_func("/instruments/maps", test_maps);
    g_test_add_func("/instruments/newest-first", test_newest_first);
    return g_test_run();
}
