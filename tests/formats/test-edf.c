/* The files are laid out here from the standard, without the writer's help. */
#include <locale.h>
#include <math.h>
#include <string.h>

#include "tsl-scratch.h"

#define N_SIGNALS 5
#define N_RECORDS 3
#define ANNOTATION_SAMPLES 24

typedef struct {
    bool is_bdf;
    const char *variant, *n_records, *digital_max, *n_samples;
    double last_start; /* of the last record, where it is not 1.25 */
} Oddities;

/* Records last half a second. Fp1 is 0.1 uV a step, and Fp2 is inverted. */
static const struct {
    const char *label, *unit, *physical_min, *physical_max;
    int n_samples;
} signals[N_SIGNALS] = {
    {"Fp1", "\xb5V", "-200", "200", 4},  {"EDF Annotations", "", "-1", "1", ANNOTATION_SAMPLES},
    {"Fp2", "mV", "1000,0", "-1000", 4}, {"Pulse", "bpm", "0", "4000", 1},
    {"Status", "", "-2000", "2000", 4},
};

static void append_header(GString *file, const Oddities *odd)
{
    g_string_append_printf(file, "%-8s%-80s%-80s31.12.9923.59.58%-8d%-44s%-8s%-8s%-4d",
                           odd->is_bdf ? "\377BIOSEMI" : "0", "P-1 F X X", "Startdate X X X X",
                           256 * (1 + N_SIGNALS), odd->variant ? odd->variant : "EDF+C",
                           odd->n_records ? odd->n_records : "3", "0.5", N_SIGNALS);
    for (size_t field = 0; field < 10; field++) {
        for (size_t i = 0; i < N_SIGNALS; i++) {
            static const int widths[] = {16, 80, 8, 8, 8, 8, 8, 80, 8, 32};
            g_autofree char *count = g_strdup_printf("%d", signals[i].n_samples);
            const char *texts[] = {signals[i].label,
                                   "electrode",
                                   signals[i].unit,
                                   signals[i].physical_min,
                                   signals[i].physical_max,
                                   "-2000",
                                   odd->digital_max ? odd->digital_max : "2000",
                                   "HP:0.1Hz",
                                   odd->n_samples ? odd->n_samples : count,
                                   ""};

            g_string_append_printf(file, "%-*s", widths[field], texts[field]);
        }
    }
}

static const char *write_edf(Oddities odd)
{
    const int sample_size = odd.is_bdf ? 3 : 2;
    g_autoptr(GString) file = g_string_new(NULL);

    append_header(file, &odd);
    for (int record = 0; record < N_RECORDS; record++) {
        for (size_t i = 0; i < N_SIGNALS; i++) {
            char lists[3 * ANNOTATION_SAMPLES] = "";

            for (int j = 0; i != 1 && j < signals[i].n_samples; j++) {
                const uint32_t word = GUINT32_TO_LE((uint32_t)(100 * (4 * record + j) - 500));
                g_string_append_len(file, (const char *)&word, sample_size);
            }
            if (i != 1)
                continue;
            g_ascii_formatd(lists, sizeof lists, "%.2f",
                            record == 2 && odd.last_start > 0 ? odd.last_start
                                                              : 0.25 + 0.5 * record);
            g_strlcat(lists, record == 1 ? "\024\024|+1\0250.5\024blink\024é\024" : "\024\024",
                      sizeof lists);
            g_string_append_c(file, '+');
            g_string_append_len(file, g_strdelimit(lists, "|", '\0'),
                                sample_size * ANNOTATION_SAMPLES - 1);
        }
    }
    return tsl_scratch_write("a.edf", file->str, (gssize)file->len);
}

static void assert_events_and_start(const TslDataset *dataset)
{
    g_autofree char *start = g_date_time_format(dataset->start, "%F %T.%f");

    g_assert_cmpstr(start, ==, "1999-12-31 23:59:58.250000");
    g_assert_cmpuint(dataset->events->len, ==, 2);
    const TslEvent *event = &g_array_index(dataset->events, TslEvent, 1);
    g_assert_cmpfloat(event->onset, ==, 0.75);
    g_assert_cmpfloat(event->duration, ==, 0.5);
    g_assert_cmpstr(event->text, ==, "é");
}

static void test_read(void)
{
    static const Oddities cases[] = {
        {0}, {.is_bdf = true}, {.n_records = "-1"}, {.variant = "EDF+D"}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TslDataset) dataset = tsl_must_read(write_edf(cases[i]), NULL);
        const TslChannel *pulse = tsl_channel_at(dataset, 2);

        tsl_assert_size(dataset, 2, 1, 12);
        g_assert_cmpfloat(dataset->rate, ==, 8);
        g_assert_cmpstr(dataset->data[0]->unit, ==, "µV");
        g_assert_cmpfloat(tsl_value_at(dataset, 0, 0), ==, -50);
        g_assert_cmpfloat(tsl_value_at(dataset, 0, 11), ==, 60);
        g_assert_cmpfloat(tsl_value_at(dataset, 1, 0), ==, 250);
        g_assert_cmpfloat(pulse->own_rate, ==, 2);
        g_assert_cmpuint(pulse->length, ==, 3);
        g_assert_cmpfloat(pulse->mean, ==, 1900);
        g_assert_cmpint(tsl_channel_at(dataset, 3)->role, ==, TSL_ROLE_OTHER);
        assert_events_and_start(dataset);
    }
}

static void test_refusals(void)
{
    tsl_assert_refused(write_edf((Oddities){.variant = "EDF+D", .last_start = 9}), NULL,
                       "gap after 1 s");
    tsl_assert_refused(write_edf((Oddities){.n_records = "99999999", .n_samples = "99999999"}),
                       NULL, "cut short");
    tsl_assert_refused(write_edf((Oddities){.n_records = "2"}), NULL, "header says 2");
    tsl_assert_refused(write_edf((Oddities){.digital_max = "-2000"}), NULL,
                       "“Fp1” no usable range");
    tsl_assert_cuts_after_refused(write_edf((Oddities){0}), "0       ");
    tsl_assert_cuts_refused(write_edf((Oddities){.is_bdf = true}), 0);
}

static void test_table_that_starts_alike(void)
{
    g_autoptr(TslDataset) dataset = tsl_must_read(
        tsl_scratch_write("a.txt", "0       7\n0.5     2\n1       5\n1.5     3\n", -1), NULL);

    g_assert_cmpstr(dataset->provenance->format, ==, "Text");
}

static size_t count_differing_bytes(const char *name, const TslDataset *original)
{
    g_autofree char *written = NULL;
    size_t size = 0;
    size_t count = 0;

    g_assert_true(g_file_get_contents(tsl_scratch_path(name), &written, &size, NULL));
    g_assert_cmpuint(size, ==, g_bytes_get_size(original->edf_file));
    for (size_t i = 0; i < size; i++)
        count += written[i] != ((const char *)g_bytes_get_data(original->edf_file, NULL))[i];
    return count;
}

static void test_revise(void)
{
    for (int is_bdf = 0; is_bdf <= 1; is_bdf++) {
        g_autoptr(TslDataset) input = tsl_must_read(write_edf((Oddities){.is_bdf = is_bdf}), NULL);
        g_autoptr(TslDataset) same = tsl_round_trip(input, TSL_FORMAT_EDF, "same");
        g_autoptr(TslDataset) nudged = tsl_shift_channel(input, 0, 0.1F);
        g_autoptr(TslDataset) nudged_back = tsl_round_trip(nudged, TSL_FORMAT_EDF, "nudged");

        g_assert_cmpstr(tsl_format_suffix(TSL_FORMAT_EDF, input), ==, is_bdf ? "bdf" : "edf");
        assert_events_and_start(same);
        g_assert_cmpuint(count_differing_bytes("same", input), ==, 0);
        /* One digital step changes the low byte of each of that channel's samples, and no other. */
        g_assert_cmpuint(count_differing_bytes("nudged", input), ==, 12);
        g_assert_cmpfloat_with_epsilon(tsl_value_at(nudged_back, 0, 0), -49.9, 1e-4);
    }
}

static void test_range_outgrown(void)
{
    g_autoptr(TslDataset) input = tsl_must_read(write_edf((Oddities){0}), NULL);
    g_autoptr(TslDataset) raised = tsl_shift_channel(input, 1, 5000.5F);
    g_autoptr(TslDataset) back = tsl_round_trip(raised, TSL_FORMAT_EDF, "raised.edf");

    for (size_t site = 0; site < 12; site++) {
        g_assert_cmpfloat(tsl_value_at(back, 0, site), ==, tsl_value_at(input, 0, site));
        g_assert_cmpfloat_with_epsilon(tsl_value_at(back, 1, site), tsl_value_at(raised, 1, site),
                                       0.1);
    }
}

static void test_new_file(void)
{
    for (int is_bdf = 0; is_bdf <= 1; is_bdf++) {
        g_autoptr(TslDataset) input = tsl_must_read(write_edf((Oddities){.is_bdf = is_bdf}), NULL);

        g_clear_pointer(&input->edf_file, g_bytes_unref);
        g_autoptr(TslDataset) back = tsl_round_trip(input, TSL_FORMAT_EDF, "new");
        g_autofree char *losses = tsl_format_describe_losses(TSL_FORMAT_EDF, input);
        tsl_assert_size(back, 2, 1, 12);
        g_assert_cmpstr(back->provenance->format, ==, is_bdf ? "BDF" : "EDF");
        g_assert_cmpstr(back->data[0]->unit, ==, "uV");
        g_assert_cmpfloat_with_epsilon(tsl_value_at(back, 0, 4), -10, 0.001);
        assert_events_and_start(back);
        tsl_assert_contains(losses, "channels: Pulse.");
        g_assert_cmpstr(tsl_channel_at(back, 2)->name, ==, "Status");
    }
}

/* A prime number of samples must not be padded to whole seconds. */
static void test_any_length(void)
{
    static const double rates[] = {250, 256, 44100, 12.8};
    float values[1009];

    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = sinf((float)i);
    g_autoptr(TslDataset) dataset =
        tsl_make_dataset((TslGrid){TSL_KIND_SIGNAL, 1, 1009}, 1, values);
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        dataset->rate = rates[i];
        g_autoptr(TslDataset) back = tsl_round_trip(dataset, TSL_FORMAT_EDF, "a.edf");

        tsl_assert_size(back, 1, 1, 1009);
        g_assert_cmpfloat_with_epsilon(back->rate / rates[i], 1, 1e-5);
        g_assert_cmpfloat_with_epsilon(tsl_value_at(back, 0, 1008), sin(1008), 2e-5);
    }
}

static void test_unfit_values(void)
{
    static const struct {
        float values[2];
        const char *cause;
    } cases[] = {{{1, NAN}, "missing"}, {{0, 1e12F}, "cannot hold"}, {{0, 1e-12F}, "cannot hold"}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TslDataset) dataset =
            tsl_make_dataset((TslGrid){TSL_KIND_SIGNAL, 1, 2}, 1, cases[i].values);
        GError *error = NULL;

        dataset->rate = 1;
        g_assert_false(
            tsl_export_dataset(dataset, TSL_FORMAT_EDF, tsl_scratch_path("a"), NULL, &error));
        tsl_assert_failure(&error, cases[i].cause);
    }
}

static void test_locale(void)
{
    if (!tsl_enter_german_locale())
        return;
    test_read();
    test_range_outgrown();
    test_new_file();
    setlocale(LC_NUMERIC, "C");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/edf/read", test_read);
    g_test_add_func("/edf/refusals", test_refusals);
    g_test_add_func("/edf/table-that-starts-alike", test_table_that_starts_alike);
    g_test_add_func("/edf/revise", test_revise);
    g_test_add_func("/edf/range-outgrown", test_range_outgrown);
    g_test_add_func("/edf/new-file", test_new_file);
    g_test_add_func("/edf/any-length", test_any_length);
    g_test_add_func("/edf/unfit-values", test_unfit_values);
    g_test_add_func("/edf/locale", test_locale);
    return g_test_run();
}
