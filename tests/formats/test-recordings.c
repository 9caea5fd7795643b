/* BrainVision and WFDB, and the EDF files that are written from recordings. */
#include <math.h>
#include <string.h>

#include "formats/edf/tsl-edf.h"
#include "formats/tsl-reader.h"
#include "tsl-scratch.h"

static const char *write_brainvision(const char *common, const char *binary)
{
    g_autofree char *header = g_strdup_printf(
        "Brain Vision Data Exchange Header File Version 1.0\r\n; a comment\r\n[Common Infos]\r\n"
        "DataFile=old name.eeg\r\nMarkerFile=a.vmrk\r\nDataFormat=BINARY\r\nNumberOfChannels=2\r\n"
        "SamplingInterval=4000\r\n%s\r\n[Binary Infos]\r\nBinaryFormat=INT_16\r\n%s\r\n"
        "[Channel Infos]\r\nCh1=T7,,0.5,\xb5V\r\nCh2=a\\1b,,,mV\r\n[Coordinates]\r\nCh1=1,-90,0\r\n"
        "Ch2=0,0,0\r\n[Comment]\r\nfree text\r\n",
        common, binary);

    tsl_scratch_write("a.vmrk",
                      "Brain Vision Data Exchange Marker File, Version 1.0\n[Marker Infos]\n"
                      "Mk1=New Segment,,1,1,0,20200131235958250000\nMk40=Stimulus,S  1,3,2,0\n",
                      -1);
    tsl_scratch_write("a.eeg", "\1\0\2\0\3\0\4\0\xfb\xff\6\0", 12);
    return tsl_scratch_write("a.vhdr", header, -1);
}

static void test_renamed_brainvision(void)
{
    g_autofree char *header = NULL;

    write_brainvision("DataOrientation=MULTIPLEXED", "");
    g_assert_true(g_file_get_contents(tsl_scratch_path("a.vhdr"), &header, NULL, NULL));
    tsl_scratch_write("renamed.vhdr", header, -1);
    tsl_scratch_write("renamed.eeg", "\1\0\2\0\3\0\4\0", 8);

    g_autoptr(TslDataset) dataset = tsl_must_read(tsl_scratch_path("renamed.vhdr"), NULL);
    tsl_assert_size(dataset, 2, 1, 2);
}

static void test_brainvision(void)
{
    static const char *const parts[] = {"a.vhdr", "a.eeg", "a.vmrk"};

    write_brainvision("DataOrientation=MULTIPLEXED", "");
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autoptr(TslDataset) dataset = tsl_must_read(tsl_scratch_path(parts[i]), NULL);
        const TslEvent *event = &g_array_index(dataset->events, TslEvent, 0);

        tsl_assert_size(dataset, 2, 1, 3);
        g_assert_cmpfloat(dataset->rate, ==, 250);
        g_assert_cmpfloat(tsl_value_at(dataset, 0, 2), ==, -2.5);
        g_assert_cmpfloat(tsl_value_at(dataset, 1, 1), ==, 4);
        g_assert_cmpstr(dataset->data[0]->unit, ==, "µV");
        g_assert_cmpstr(dataset->data[1]->name, ==, "a,b");
        g_assert_cmpfloat_with_epsilon(dataset->data[0]->electrode.right, -1, 1e-9);
        g_assert_cmpfloat(dataset->data[1]->electrode.up, ==, 0);
        g_assert_cmpint(g_date_time_get_microsecond(dataset->start), ==, 250000);
        g_assert_cmpuint(dataset->events->len, ==, 1);
        g_assert_cmpstr(event->text, ==, "Stimulus/S  1");
        g_assert_cmpfloat(event->onset, ==, 0.008);
        g_assert_cmpfloat(event->duration, ==, 0.008);
    }
}

static void test_brainvision_layouts(void)
{
    g_autoptr(TslDataset) dataset = tsl_must_read(
        write_brainvision("DataOrientation=VECTORIZED", "UseBigEndianOrder=YES"), NULL);

    g_assert_cmpfloat(tsl_value_at(dataset, 1, 0), ==, 1024);
    tsl_assert_refused(write_brainvision("DataPoints=4", ""), NULL, "describes 16 bytes");
    tsl_assert_refused(write_brainvision("DataFormat=ASCII", ""), NULL, "binary");
    tsl_assert_refused(write_brainvision("NumberOfChannels=4", ""), NULL, "has 12");
}

static void test_wfdb(void)
{
    /* 1, -2, then -2048 for a gap, and 2047; and in a file of its own, bytes about 128. */
    tsl_scratch_write("a.dat", "\x01\xf0\xfe\x00\x78\xff", 6);
    tsl_scratch_write("b.dat", "..\x7f\x85", 4);
    tsl_scratch_write("a.hea",
                      "# a comment\na 3 360/1000(0) 2 13:05:0.5 25/4/1989\n"
                      "a.dat 212 0 11 1 0 0 0 lead II\na.dat 212 10(7)/uV 11 1\nb.dat 80+2\n",
                      -1);
    for (size_t i = 0; i < 2; i++) {
        g_autoptr(TslDataset) dataset =
            tsl_must_read(tsl_scratch_path(i ? "a.dat" : "a.hea"), NULL);

        tsl_assert_size(dataset, 3, 1, 2);
        g_assert_cmpfloat(dataset->rate, ==, 360);
        g_assert_cmpint(g_date_time_get_day_of_month(dataset->start), ==, 25);
        g_assert_cmpstr(dataset->data[0]->name, ==, "lead II");
        g_assert_cmpstr(dataset->data[0]->unit, ==, "mV");
        g_assert_cmpfloat_with_epsilon(tsl_value_at(dataset, 0, 0), 0, 1e-9);
        g_assert_true(isnan(tsl_value_at(dataset, 0, 1)));
        g_assert_cmpfloat_with_epsilon(tsl_value_at(dataset, 1, 0), -0.9, 1e-6);
        g_assert_cmpfloat_with_epsilon(tsl_value_at(dataset, 1, 1), 204, 1e-4);
        g_assert_cmpfloat_with_epsilon(tsl_value_at(dataset, 2, 1), 0.025, 1e-8);
    }
}

static void test_wfdb_refusals(void)
{
    static const char *const cases[][2] = {
        {"a 1 360 9\na.dat 16\n", "describes 18 bytes"},
        {"a 2 360\na.dat 16\n", "damaged"},
        {"a 1\na.dat 310\n", "format 310"},
        {"a 1\na.dat 16x2\n", "differ in rate"},
        {"a/2 1 360 9\n", "several segments"},
        {"a 1\ngone.dat 16\n", "gone.dat"},
    };

    tsl_scratch_write("a.dat", "\1\0\2\0", 4);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        tsl_assert_refused(tsl_scratch_write("a.hea", cases[i][0], -1), NULL, cases[i][1]);
}

/* A signal in microvolts, a trigger, and an event at the last sample. */
static TslDataset *make_recording(size_t length, double rate)
{
    TslDataset *dataset = tsl_dataset_new("made", (TslGrid){TSL_KIND_SIGNAL, 1, length});
    TslChannel *signal = tsl_dataset_add_channel(dataset, "Cz", "\u03bcV", TSL_ROLE_DATA, NULL);
    TslChannel *status = tsl_dataset_add_channel(dataset, "Status", "", TSL_ROLE_DATA, NULL);

    for (size_t site = 0; site < length; site++) {
        signal->values[site] = sinf((float)site);
        status->values[site] = site % 50 == 7 ? 253 : 0;
    }
    tsl_mark_trigger(status);
    dataset->rate = rate;
    tsl_add_event(dataset, (double)(length - 1) / rate, 0, "last");
    tsl_dataset_seal(dataset);
    return dataset;
}

/* Strict readers hold each record's onset to the header's duration, to 100 ns. */
static void assert_onsets_agree(const TslDataset *written)
{
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(written->edf_file, &size);
    g_autoptr(TslEdf) edf = tsl_edf_new(bytes, size, NULL);

    for (size_t record = 0; record < edf->n_records; record++)
        g_assert_cmpfloat_with_epsilon(g_ascii_strtod((const char *)tsl_edf_record(edf, record) +
                                                          edf->signals[edf->n_signals - 1].offset,
                                                      NULL),
                                       (double)record * edf->duration, 1e-9);
}

static void test_new_edf(void)
{
    static const struct {
        size_t length;
        double rate;
    } cases[] = {{2501, 256}, {2503, 360}, {3003, 512}, {100005, 360}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TslDataset) made = make_recording(cases[i].length, cases[i].rate);
        g_autoptr(TslDataset) back = tsl_round_trip(made, TSL_FORMAT_EDF, "a.edf");

        assert_onsets_agree(back);
        g_assert_null(back->start);
        g_assert_cmpstr(back->data[0]->unit, ==, "uV");
        g_assert_cmpfloat_with_epsilon(g_array_index(back->events, TslEvent, 0).onset * back->rate,
                                       (double)cases[i].length - 1, 1e-3);
        tsl_assert_same_values(tsl_channel_at(back, 1), tsl_channel_at(made, 1));
    }
}

static void test_blank_edf_signal(void)
{
    g_autoptr(TslDataset) made =
        tsl_make_dataset((TslGrid){TSL_KIND_SIGNAL, 1, 2}, 2, (float[]){1, 5, 2, 9});

    made->rate = 2;

    g_autoptr(TslDataset) whole = tsl_round_trip(made, TSL_FORMAT_EDF, "a.edf");
    g_autofree uint8_t *bytes =
        g_memdup2(g_bytes_get_data(whole->edf_file, NULL), g_bytes_get_size(whole->edf_file));

    for (TslEdfField field = TSL_EDF_PHYSICAL_MIN; field <= TSL_EDF_DIGITAL_MAX; field++)
        tsl_edf_set(bytes, 3, field, 1, "0");

    g_autoptr(TslDataset) dataset = tsl_must_read(
        tsl_scratch_write("b.edf", bytes, (gssize)g_bytes_get_size(whole->edf_file)), NULL);

    tsl_assert_size(dataset, 1, 1, 2);
    g_assert_cmpint(tsl_channel_at(dataset, 1)->role, ==, TSL_ROLE_OTHER);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/recordings/brainvision", test_brainvision);
    g_test_add_func("/recordings/renamed-brainvision", test_renamed_brainvision);
    g_test_add_func("/recordings/brainvision-layouts", test_brainvision_layouts);
    g_test_add_func("/recordings/wfdb", test_wfdb);
    g_test_add_func("/recordings/wfdb-refusals", test_wfdb_refusals);
    g_test_add_func("/recordings/new-edf", test_new_edf);
    g_test_add_func("/recordings/blank-edf-signal", test_blank_edf_signal);
    return g_test_run();
}
