#include <matio.h>

#include "tsl-scratch.h"

#define N_COUNTED 8000

/* Of the first variable's first dimension, in a file of version 5. */
#define LENGTH_OFFSET 160

typedef struct {
    enum mat_ft version;
    enum matio_compression compression;
} Flavour;

static const Flavour flavours[] = {
    {MAT_FT_MAT5, MAT_COMPRESSION_NONE},
    {MAT_FT_MAT5, MAT_COMPRESSION_ZLIB},
    {MAT_FT_MAT73, MAT_COMPRESSION_NONE},
};

/* Its values count up from `first`. A `depth` of 0 leaves that axis out. */
static matvar_t *make_array(const char *name, size_t height, size_t width, size_t depth, int first)
{
    int16_t values[N_COUNTED];

    for (int i = 0; i < N_COUNTED; i++)
        values[i] = (int16_t)(first + i);
    return Mat_VarCreate(name, MAT_C_INT16, MAT_T_INT16, depth ? 3 : 2,
                         (size_t[]){height, width, depth}, values, 0);
}

/* Takes the NULL-terminated variables. */
static const char *write_mat(Flavour flavour, matvar_t **variables)
{
    const char *path = tsl_scratch_path("a.mat");
    mat_t *file = Mat_CreateVer(path, NULL, flavour.version);

    for (; *variables; variables++) {
        g_assert_cmpint(Mat_VarWrite(file, *variables, flavour.compression), ==, 0);
        Mat_VarFree(*variables);
    }
    Mat_Close(file);
    return path;
}

static void test_versions(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(flavours); i++) {
        const char *path =
            write_mat(flavours[i], (matvar_t *[]){make_array("Fs", 1, 1, 0, 250),
                                                  make_array("x", 2, 50, 0, -7), NULL});
        g_autoptr(TslDataset) dataset = tsl_must_read(path, NULL);

        tsl_assert_size(dataset, 2, 1, 50);
        g_assert_cmpfloat(tsl_value_at(dataset, 1, 1), ==, -4);
        g_assert_cmpfloat(dataset->rate, ==, 250);
        tsl_assert_cuts_after_refused(path, "MATLAB 5.0 MAT");
    }
}

static void test_choice(void)
{
    const char *path = write_mat(flavours[1], (matvar_t *[]){make_array("x", 2, 50, 0, 0),
                                                             make_array("y", 40, 3, 0, 0), NULL});
    g_autoptr(TslDataset) chosen = tsl_must_read(path, &(TslReadOptions){.variable = "y"});
    g_autoptr(TslProvenance) provenance = tsl_provenance_new();

    tsl_assert_size(chosen, 3, 1, 40);
    g_assert_cmpuint(chosen->provenance->channel_axis, ==, 1);
    tsl_assert_refused(path, NULL, "--variable: x, y");
    tsl_assert_refused(path, &(TslReadOptions){.variable = "z"}, "can be x, y");
    g_assert_null(tsl_read_noting((const char *[]){path, NULL}, NULL, provenance, NULL, NULL));
    g_assert_cmpstrv(provenance->variables, ((const char *[]){"x", "y", NULL}));
    g_assert_true(tsl_read_option_applies(provenance, TSL_READ_OPTION_VARIABLE));
}

static void test_flattened(void)
{
    const char *path = write_mat(flavours[1], (matvar_t *[]){make_array("bands", 8, 1, 0, 0),
                                                             make_array("nRow", 1, 1, 0, 2),
                                                             make_array("nCol", 1, 1, 0, 6),
                                                             make_array("Y", 20, 12, 0, 0), NULL});
    g_autoptr(TslDataset) hinted = tsl_must_read(path, NULL);
    g_autoptr(TslDataset) told = tsl_must_read(path, &(TslReadOptions){.shape = {3, 4}});

    /* The pixel to the right of the first comes a whole column later. */
    tsl_assert_size(hinted, 20, 2, 6);
    g_assert_cmpfloat(tsl_value_at(hinted, 0, 1), ==, 2 * 20);
    tsl_assert_size(told, 20, 3, 4);
    g_assert_cmpfloat(tsl_value_at(told, 5, 1), ==, 3 * 20 + 5);
    g_assert_cmpfloat(tsl_value_at(told, 5, 4), ==, 20 + 5);
    tsl_assert_refused(path, &(TslReadOptions){.shape = {5, 5}}, "makes 25 pixels");
}

static void test_more_bands_than_rows(void)
{
    const char *path =
        write_mat(flavours[0], (matvar_t *[]){make_array("cube", 17, 18, 25, 0), NULL});
    g_autoptr(TslDataset) dataset = tsl_must_read(path, NULL);

    tsl_assert_size(dataset, 25, 17, 18);
}

static void test_struct(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(flavours); i++) {
        matvar_t *fields[] = {make_array("srate", 1, 1, 0, 128), make_array("data", 3, 30, 0, 0),
                              NULL};
        matvar_t *record =
            Mat_VarCreate("EEG", MAT_C_STRUCT, MAT_T_STRUCT, 2, (size_t[]){1, 1}, fields, 0);
        g_autoptr(TslDataset) dataset =
            tsl_must_read(write_mat(flavours[i], (matvar_t *[]){record, NULL}), NULL);

        tsl_assert_size(dataset, 3, 1, 30);
        g_assert_cmpstr(dataset->provenance->variable, ==, "EEG.data");
        g_assert_cmpfloat(dataset->rate, ==, 128);
    }
}

static void assert_damage_refused(Flavour flavour, size_t offset)
{
    const char *path = write_mat(flavour, (matvar_t *[]){make_array("x", 2, 2000, 0, 0), NULL});
    g_autofree char *bytes = NULL;
    size_t size = 0;

    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    bytes[offset] ^= 0x40;
    tsl_assert_refused(tsl_scratch_write("a.mat", bytes, (gssize)size), NULL, "damaged");
}

static void test_refusals(void)
{
    double parts[] = {1, 2};
    matvar_t *complex = Mat_VarCreate("z", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, (size_t[]){1, 2},
                                      &(mat_complex_split_t){parts, parts}, MAT_F_COMPLEX);

    tsl_assert_refused(write_mat(flavours[0], (matvar_t *[]){complex, NULL}), NULL, "complex");
    assert_damage_refused(flavours[0], LENGTH_OFFSET);
    assert_damage_refused(flavours[0], LENGTH_OFFSET + 3); /* which claims terabytes */
    assert_damage_refused(flavours[1], 2000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/mat/versions", test_versions);
    g_test_add_func("/mat/choice", test_choice);
    g_test_add_func("/mat/flattened", test_flattened);
    g_test_add_func("/mat/more-bands-than-rows", test_more_bands_than_rows);
    g_test_add_func("/mat/struct", test_struct);
    g_test_add_func("/mat/refusals", test_refusals);
    return g_test_run();
}
