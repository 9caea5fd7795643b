/* An input is the file. The library converts its header, and Teasel checks it and lays it out. */
#include "formats/nifti/tsl-nifti.h"
#include "tsl-fuzz.h"

static bool feed(const uint8_t *bytes, size_t size)
{
    g_autoptr(TslDataset) dataset = tsl_fuzz_read(tsl_read_nifti, "input", bytes, size, NULL);

    if (dataset) {
        tsl_fuzz_export(dataset, TSL_FORMAT_NIFTI);
        tsl_fuzz_export(dataset, TSL_FORMAT_FITS);
        tsl_fuzz_export(dataset, TSL_FORMAT_TIFF);
    }
    return dataset != NULL;
}

static void add_file(GPtrArray *seeds, const void *header, size_t size)
{
    GString *seed = g_string_new_len(header, (gssize)size);

    for (int byte = 0; byte < 100; byte++)
        g_string_append_c(seed, (char)(byte < 4 ? 0 : byte % 50));
    tsl_fuzz_add_seed(seeds, seed);
}

static void add_seeds(GPtrArray *seeds)
{
    const nifti_1_header first = {.sizeof_hdr = sizeof first,
                                  .dim = {4, 3, 2, 2, 2},
                                  .datatype = DT_INT16,
                                  .pixdim = {1, 2, 2, 5},
                                  .vox_offset = 352,
                                  .scl_slope = 2,
                                  .qform_code = 1,
                                  .magic = "n+1"};
    const nifti_2_header second = {.sizeof_hdr = sizeof second,
                                   .dim = {5, 1, 2, 2, 2, 2},
                                   .datatype = DT_FLOAT32,
                                   .vox_offset = 544,
                                   .sform_code = 1,
                                   .magic = "n+2"};

    add_file(seeds, &first, sizeof first);
    add_file(seeds, &second, sizeof second);
}

const TslFuzzTarget tsl_fuzz_nifti = {"nifti", feed, add_seeds};
