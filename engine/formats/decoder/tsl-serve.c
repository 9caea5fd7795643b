/* Only teasel-decode links this file, and with it cfitsio, matio and libarchive. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include "formats/decoder/tsl-decoder.h"

enum {
    FORMAT = 1,
    PATH,
    OPTIONS
};

static TslReader *find_reader(const char *format)
{
#ifdef TSL_HAVE_FITS
    if (g_str_equal(format, "FITS"))
        return tsl_read_fits;
#endif
#ifdef TSL_HAVE_MAT
    if (g_str_equal(format, "MAT"))
        return tsl_read_mat;
#endif
    return g_str_equal(format, "NPZ") ? tsl_read_npz : NULL;
}

static TslDataset *decode(char **argv, TslProvenance *provenance, GError **error)
{
    g_autoptr(GMappedFile) file = tsl_map_file(argv[PATH], error);
    TslReadOptions options = {0};

    if (!file)
        return NULL;
    for (TslReadOption option = 0; option < TSL_N_READ_OPTIONS; option++)
        if (!tsl_read_options_parse(&options, option, argv[OPTIONS + option], error))
            return NULL;

    const TslInput input = {.path = argv[PATH],
                            .name = "",
                            .bytes = (const uint8_t *)g_mapped_file_get_contents(file),
                            .size = g_mapped_file_get_length(file),
                            .options = &options,
                            .provenance = provenance};
    return find_reader(argv[FORMAT])(&input, error);
}

int tsl_decoder_serve(int argc, char **argv)
{
    g_autoptr(TslProvenance) provenance = tsl_provenance_new();
    g_autoptr(GError) error = NULL;

    if (argc != OPTIONS + TSL_N_READ_OPTIONS || !find_reader(argv[FORMAT]))
        return EXIT_FAILURE;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    provenance->format = argv[FORMAT];

    g_autoptr(TslDataset) dataset = decode(argv, provenance, &error);
    g_autoptr(GVariant) report = tsl_report_new(dataset, error, provenance);
    const size_t size = g_variant_get_size(report);
    fwrite(&size, sizeof size, 1, stdout);
    fwrite(g_variant_get_data(report), size, 1, stdout);
    for (size_t i = 0; dataset && i < dataset->channels->len; i++)
        fwrite(tsl_dataset_channel(dataset, i)->values, sizeof(float),
               tsl_grid_sites(dataset->grid), stdout);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
