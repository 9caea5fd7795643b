/* EEGLAB's files, and other MAT files whose structs say what belongs together. */
#include <matio.h>
#include <string.h>

#include "tsl-scratch.h"

/* Two channels, of two epochs of three points. */
static float samples[] = {1, 10, 2, 20, 3, 30, 4, 40, 5, 50, 6, 60};

static matvar_t *make_number(const char *name, double value)
{
    return Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, (size_t[]){1, 1}, &value, 0);
}

static matvar_t *make_text(const char *name, const char *text)
{
    return Mat_VarCreate(name, MAT_C_CHAR, MAT_T_UINT8, 2, (size_t[]){1, strlen(text)},
                         (char *)text, 0);
}

static matvar_t *make_samples(int rank, size_t *lengths)
{
    return Mat_VarCreate("data", MAT_C_SINGLE, MAT_T_SINGLE, rank, lengths, samples, 0);
}

/* Takes the fields of each of `count` records in turn. */
static matvar_t *make_records(const char *name, size_t count, unsigned n_fields, matvar_t **fields)
{
    const char *names[16];

    for (size_t i = 0; i < n_fields; i++)
        names[i] = fields[i]->name;

    matvar_t *records = Mat_VarCreateStruct(name, 2, (size_t[]){1, count}, names, n_fields);

    for (size_t i = 0; i < count * n_fields; i++)
        Mat_VarSetStructFieldByIndex(records, i % n_fields, i / n_fields, fields[i]);
    return records;
}

static const char *write_variables(const char *name, enum mat_ft version, size_t count,
                                   matvar_t **variables)
{
    mat_t *file = Mat_CreateVer(tsl_scratch_path(name), NULL, version);

    for (size_t i = 0; i < count; i++) {
        g_assert_cmpint(Mat_VarWrite(file, variables[i], MAT_COMPRESSION_NONE), ==, 0);
        Mat_VarFree(variables[i]);
    }
    Mat_Close(file);
    return tsl_scratch_path(name);
}

static const char *write_set(matvar_t *data, bool is_one_struct, enum mat_ft version)
{
    matvar_t *fields[] = {
        data,
        make_number("nbchan", 2),
        make_number("pnts", 3),
        make_number("trials", 2),
        make_number("srate", 100),
        make_records("chanlocs", 2, 4,
                     (matvar_t *[]){make_text("labels", "Fz"), make_number("X", 3),
                                    make_number("Y", 0), make_number("Z", 4),
                                    make_text("labels", "T7"), make_number("X", 0),
                                    make_number("Y", 85), make_number("Z", 0)}),
        make_records("event", 2, 2,
                     (matvar_t *[]){make_text("type", "go"), make_number("latency", 2),
                                    make_number("type", 7), make_number("latency", 5.5)}),
    };

    return is_one_struct ? write_variables(
                               "a.set", version, 1,
                               (matvar_t *[]){make_records("EEG", 1, G_N_ELEMENTS(fields), fields)})
                         : write_variables("a.set", version, G_N_ELEMENTS(fields), fields);
}

static void assert_set(const char *path)
{
    g_autoptr(TslDataset) dataset = tsl_must_read(path, NULL);
    const TslEvent *events = &g_array_index(dataset->events, TslEvent, 0);

    g_assert_cmpstr(dataset->provenance->format, ==, "EEGLAB");
    g_assert_cmpint(dataset->grid.kind, ==, TSL_KIND_SIGNAL);
    tsl_assert_size(dataset, 2, 1, 6);
    g_assert_cmpfloat(dataset->rate, ==, 100);
    g_assert_cmpfloat(tsl_value_at(dataset, 1, 4), ==, 50);
    g_assert_cmpstr(dataset->data[1]->name, ==, "T7");
    g_assert_cmpfloat(dataset->data[1]->electrode.right, ==, -1);
    g_assert_cmpfloat(dataset->data[0]->electrode.front, ==, 0.6);
    g_assert_cmpuint(dataset->events->len, ==, 3);
    g_assert_cmpfloat(events[0].onset, ==, 0.01);
    g_assert_cmpstr(events[1].text, ==, "7");
    g_assert_cmpstr(events[2].text, ==, "boundary");
    g_assert_cmpfloat(events[2].onset, ==, 0.03);
}

static void test_one_file(void)
{
    assert_set(write_set(make_samples(3, (size_t[]){2, 3, 2}), true, MAT_FT_MAT5));
    assert_set(write_set(make_samples(3, (size_t[]){2, 3, 2}), false, MAT_FT_MAT5));
    assert_set(write_set(make_samples(3, (size_t[]){2, 3, 2}), true, MAT_FT_MAT73));
}

static void test_pair(void)
{
    const char *path = write_set(make_text("data", "C:\\old\\name.fdt"), true, MAT_FT_MAT5);

    tsl_assert_refused(path, NULL, "name.fdt");
    assert_set(tsl_scratch_write("a.fdt", samples, sizeof samples));
    assert_set(path);
    tsl_scratch_write("a.fdt", samples, sizeof samples - sizeof samples[0]);
    tsl_assert_refused(path, NULL, "describes 48 bytes");
}

static void test_own_rate(void)
{
    for (int has_own = 0; has_own < 2; has_own++) {
        g_autoptr(TslDataset) dataset = tsl_must_read(
            write_variables(
                "a.mat", MAT_FT_MAT5, 2,
                (matvar_t *[]){
                    make_records("audio", 1, 1, (matvar_t *[]){make_number("fs", 44100)}),
                    make_records("eeg", 1, 2,
                                 (matvar_t *[]){make_samples(2, (size_t[]){2, 6}),
                                                make_number(has_own ? "fs" : "gain", 250)})}),
            NULL);

        g_assert_cmpfloat(dataset->rate, ==, has_own ? 250 : 0);
    }
}

static void test_version_4(void)
{
    const char *path =
        write_variables("a.mat", MAT_FT_MAT4, 2,
                        (matvar_t *[]){make_number("fs", 8), make_samples(2, (size_t[]){2, 6})});
    g_autoptr(TslDataset) dataset = tsl_must_read(path, NULL);
    g_autofree char *bytes = tsl_scratch_load(path);

    tsl_assert_size(dataset, 2, 1, 6);
    g_assert_cmpfloat(tsl_value_at(dataset, 1, 4), ==, 50);
    g_assert_cmpfloat(dataset->rate, ==, 8);
    tsl_assert_refused(tsl_scratch_write("cut.mat", bytes, 90), NULL, "cut short");
}

static void test_bare_epochs(void)
{
    const char *path = write_variables("a.mat", MAT_FT_MAT5, 1,
                                       (matvar_t *[]){make_samples(3, (size_t[]){2, 3, 2})});
    g_autoptr(TslDataset) run = tsl_must_read(path, &(TslReadOptions){TSL_READ_AS_SIGNAL});
    g_autoptr(TslDataset) pages = tsl_make_dataset((TslGrid){TSL_KIND_IMAGE, 2, 3}, 2, samples);

    tsl_assert_size(run, 2, 1, 6);
    g_assert_cmpfloat(tsl_value_at(run, 1, 4), ==, 50);
    g_assert_true(tsl_export_dataset(pages, TSL_FORMAT_NPY, tsl_scratch_path("a.npy"), NULL, NULL));

    g_autoptr(TslDataset) array =
        tsl_must_read(tsl_scratch_path("a.npy"), &(TslReadOptions){TSL_READ_AS_SIGNAL});

    tsl_assert_size(array, 2, 1, 6);
    g_assert_cmpfloat(tsl_value_at(array, 1, 4), ==, samples[10]);
}

/* Rows, columns, slices, then the channels. */
static void test_stack(void)
{
    g_autoptr(TslDataset) stack =
        tsl_must_read(write_variables("a.mat", MAT_FT_MAT5, 1,
                                      (matvar_t *[]){make_samples(4, (size_t[]){3, 1, 2, 2})}),
                      &(TslReadOptions){.has_channel_axis = true, .channel_axis = 3});

    tsl_assert_size(stack, 2, 6, 1);
    g_assert_cmpuint(stack->grid.slices.height, ==, 3);
    g_assert_cmpfloat(tsl_value_at(stack, 1, 3), ==, 50);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/eeglab/one-file", test_one_file);
    g_test_add_func("/eeglab/pair", test_pair);
    g_test_add_func("/eeglab/own-rate", test_own_rate);
    g_test_add_func("/eeglab/version-4", test_version_4);
    g_test_add_func("/eeglab/bare-epochs", test_bare_epochs);
    g_test_add_func("/eeglab/stack", test_stack);
    return g_test_run();
}
