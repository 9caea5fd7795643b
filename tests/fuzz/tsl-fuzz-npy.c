/* An input is a line of options, then the file. */
#include <string.h>

#include "tsl-fuzz.h"

#define N_VALUES 24

static bool feed(const uint8_t *bytes, size_t size)
{
    g_autoptr(TslDataset) dataset = tsl_fuzz_read_with_options(tsl_read_npy, bytes, size);

    return dataset != NULL;
}

static void add_seeds(GPtrArray *seeds)
{
    static const struct {
        const char *options;
        char version;
        const char *type, *is_fortran, *shape;
    } cases[] = {
        {"", 1, "<f4", "False", "2, 3, 4"},
        {"", 2, ">f8", "True", "12, 2"},
        {"", 3, "<f2", "False", "24,"},
        {"as=image", 1, "|b1", "False", "4L, 6L"},
        {"channel-axis=1", 1, ">i2", "True", "2, 3, 4"},
        {"shape=3x4", 1, "<u8", "False", "2, 12"},
        {"as=signal", 1, "=i4", "False", "3, 8"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *header =
            g_strdup_printf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n",
                            cases[i].type, cases[i].is_fortran, cases[i].shape);
        const char length[4] = {(char)strlen(header)};
        GString *seed = g_string_new(NULL);

        g_string_printf(seed, "%s\n\x93NUMPY%c%c", cases[i].options, cases[i].version, 0);
        g_string_append_len(seed, length, cases[i].version == 1 ? 2 : 4);
        g_string_append(seed, header);
        for (int byte = 0; byte < N_VALUES * g_ascii_digit_value(cases[i].type[2]); byte++)
            g_string_append_c(seed, (char)(0x3f + byte % 3));
        tsl_fuzz_add_seed(seeds, seed);
    }
}

const TslFuzzTarget tsl_fuzz_npy = {"npy", feed, add_seeds};
