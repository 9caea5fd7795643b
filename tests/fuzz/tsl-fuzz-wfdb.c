/* An input is the header, which also serves as the file of samples. */
#include "tsl-fuzz.h"

static bool feed(const uint8_t *bytes, size_t size)
{
    g_autoptr(TslDataset) dataset =
        tsl_fuzz_read(tsl_read_wfdb, tsl_fuzz_write("a.hea", bytes, size), bytes, size, NULL);

    if (dataset)
        tsl_fuzz_export(dataset, TSL_FORMAT_CSV);
    return dataset != NULL;
}

static void add_seeds(GPtrArray *seeds)
{
    static const char *const headers[] = {
        "a 2 360/10(0) 5 13:05:0.5 25/4/1989\na.hea 212 200 11 1 0 0 0 II\na.hea 212 9(7)/uV\n",
        "# note\na 1\na.hea 24+3\n",
        "a 1 1e3\na.hea 61x1:0 -2.5\n",
        "a 1 8 4\na.hea 80\n",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        tsl_fuzz_add_seed(seeds, g_string_new(headers[i]));
}

const TslFuzzTarget tsl_fuzz_wfdb = {"wfdb", feed, add_seeds};
