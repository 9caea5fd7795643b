#include <math.h>
#include <string.h>

#include "tsl-scratch.h"

static const uint8_t counting[24] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11,
                                     12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23};

static const char *write_npy(int version, const char *type, const char *order, const char *shape,
                             const void *data, size_t size)
{
    g_autofree char *header = g_strdup_printf(
        "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", type, order, shape);
    const uint32_t length = GUINT32_TO_LE((uint32_t)strlen(header));
    g_autoptr(GString) file = g_string_new("\x93NUMPY");

    g_string_append_len(file, ((const char[]){(char)version, 0}), 2);
    g_string_append_len(file, (const char *)&length, version == 1 ? 2 : 4);
    g_string_append(file, header);
    g_string_append_len(file, data, (gssize)size);
    return tsl_scratch_write("array.npy", file->str, (gssize)file->len);
}

static void test_types(void)
{
    static const struct {
        const char *type;
        const char bytes[8];
        double value;
    } cases[] = {
        {"|b1", "\x01", 1},
        {"|u1", "\xfe", 254},
        {"|i1", "\xfe", -2},
        {"<u2", "\x01\x80", 32769},
        {">i2", "\xff\xfe", -2},
        {">u4", "\xff\xff\xff\xfe", 4294967294},
        {"<i4", "\xfe\xff\xff\xff", -2},
        {">u8", "\x80", 0x1p63},
        {"<i8", "\xfe\xff\xff\xff\xff\xff\xff\xff", -2},
        {"<f2", "\x00\xc1", -2.5},
        {">f2", "\x00\x01", 0x1p-24},
        {">f4", "\x3f\xc0", 1.5},
        {">f8", "\xbf\xf8", -1.5},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const int version = 1 + (int)(i % 3);
        g_autoptr(TslDataset) dataset = tsl_must_read(
            write_npy(version, cases[i].type, "False", "1,", cases[i].bytes, 8), NULL);

        g_assert_cmpfloat(tsl_value_at(dataset, 0, 0), ==, cases[i].value);
    }
}

static void test_layouts(void)
{
    static const struct {
        const char *order, *shape;
        TslReadOptions options;
        size_t n_channels, height, width;
        double value; /* of the last channel at site 1 */
    } cases[] = {
        {"False", "2, 12", {0}, 2, 1, 12, 13},
        {"False", "12, 2", {0}, 2, 1, 12, 3},
        {"True", "12, 2", {0}, 2, 1, 12, 13},
        {"False", "2, 3, 4", {0}, 2, 3, 4, 13},
        {"False", "4, 3, 2", {0}, 2, 4, 3, 3},
        {"True", "2, 3, 4", {0}, 2, 3, 4, 7},
        {"False", "2, 3, 4", {.has_channel_axis = true, .channel_axis = 1}, 3, 2, 4, 9},
        {"True", "4, 6", {.as = TSL_READ_AS_IMAGE}, 1, 4, 6, 4},
        {"False", "6, 4", {.shape = {2, 2}}, 6, 2, 2, 21},
        {"True", "6, 4", {.shape = {2, 3}}, 4, 2, 3, 19},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *path = write_npy(1, "|u1", cases[i].order, cases[i].shape, counting, 24);
        g_autoptr(TslDataset) dataset = tsl_must_read(path, &cases[i].options);

        tsl_assert_size(dataset, cases[i].n_channels, cases[i].height, cases[i].width);
        g_assert_cmpfloat(tsl_value_at(dataset, dataset->n_data - 1, 1), ==, cases[i].value);
    }
}

static void test_far_from_zero(void)
{
    const double reals[] = {1e12 + 0.25, 1e12 + 0.5, HUGE_VAL};
    const int64_t integers[] = {((int64_t)1 << 62) + 1, ((int64_t)1 << 62) + 4};
    g_autoptr(TslDataset) real =
        tsl_must_read(write_npy(1, "=f8", "False", "3,", reals, sizeof reals), NULL);
    g_autoptr(TslDataset) whole =
        tsl_must_read(write_npy(1, "=i8", "False", "2,", integers, sizeof integers), NULL);

    g_assert_cmpfloat(tsl_value_at(real, 0, 1), ==, reals[1]);
    g_assert_cmpuint(real->data[0]->n_missing, ==, 1);
    g_assert_cmpfloat(whole->data[0]->values[1] - whole->data[0]->values[0], ==, 3);
}

static void test_refusals(void)
{
    static const struct {
        const char *type, *shape, *cause;
    } cases[] = {
        {"<c8", "2,", "complex"},
        {"<U3", "2,", "text"},
        {"|u1", "", "dimension 0"},
        {"|u1", "2, 2, 2, 3", "--channel-axis"},
        {"|u1", "1, 2, 2, 2, 3", "dimension 5"},
        {"|u1", "4, 4", "--channel-axis"},
        {"|u1", "83, 86", "--as image"},
        {"|u1", "83, 86, 204", "--channel-axis"},
        {"|u1", "0, 4", "no values"},
        {"|u1", "3, 4000000, 4000000", "limit"},
        {"|u1", "3, 9999999999999999999999", "limit"},
        {"|u1", "25,", "cut short"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        tsl_assert_refused(write_npy(1, cases[i].type, "False", cases[i].shape, counting, 24), NULL,
                           cases[i].cause);
    tsl_assert_refused(write_npy(1, "=f8", "False", "2,", (double[]){0, 1e200}, 16), NULL,
                       "cannot hold");
    tsl_assert_cuts_refused(write_npy(2, "|u1", "False", "24,", counting, 24), 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/npy/types", test_types);
    g_test_add_func("/npy/layouts", test_layouts);
    g_test_add_func("/npy/far-from-zero", test_far_from_zero);
    g_test_add_func("/npy/refusals", test_refusals);
    return g_test_run();
}
