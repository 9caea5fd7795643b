#include <errno.h>

#include "formats/tsl-output.h"
#include "formats/tsl-tiff-notes.h"
#include "formats/tsl-write.h"

/* A classic TIFF file counts its bytes in 32 bits. This leaves room for its tags. */
#define MAX_CLASSIC_SIZE ((size_t)4000 << 20)

/* libtiff calls this straight after the failed write, while errno still has the cause. */
static int on_error(G_GNUC_UNUSED TIFF *tiff, void *output, G_GNUC_UNUSED const char *module,
                    G_GNUC_UNUSED const char *format, G_GNUC_UNUSED va_list arguments)
{
    tsl_output_fail(output, errno);
    return 1;
}

static void write_page(TslOutput *output, TIFF *tiff, const TslDataset *dataset,
                       const TslChannel *channel, size_t float_size)
{
    const TslGrid grid = dataset->grid;
    g_autofree void *row = g_malloc_n(grid.width, float_size);

    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)grid.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)grid.height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * (int)float_size);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff, 0));
    tsl_tiff_write_notes(tiff, dataset, channel);
    for (size_t y = 0; y < grid.height && tsl_output_is_good(output); y++) {
        tsl_output_fill(channel, y * grid.width, grid.width, float_size, row);
        if (TIFFWriteScanline(tiff, row, (uint32_t)y, 0) < 0)
            tsl_output_fail(output, errno);
    }
    if (!TIFFWriteDirectory(tiff))
        tsl_output_fail(output, errno);
}

bool tsl_write_tiff(const char *path, const TslDataset *dataset, GCancellable *cancellable,
                    GError **error)
{
    g_autoptr(TslOutput) output = tsl_output_new(path, cancellable, error);

    if (!output)
        return false;

    g_autoptr(GPtrArray) channels = tsl_output_channels(dataset);
    const size_t float_size = tsl_output_float_size(channels);
    const bool is_big =
        channels->len * tsl_grid_sites(dataset->grid) * float_size > MAX_CLASSIC_SIZE;
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, output);
    TIFF *tiff = TIFFFdOpenExt(tsl_output_descriptor(output), path, is_big ? "w8" : "w", options);
    TIFFOpenOptionsFree(options);

    for (size_t i = 0; tiff && i < channels->len && tsl_output_is_good(output); i++)
        write_page(output, tiff, dataset, channels->pdata[i], float_size);
    if (tiff)
        TIFFCleanup(tiff); /* which leaves the descriptor open */
    else
        tsl_output_fail(output, errno);
    return tsl_output_commit(output, error);
}
