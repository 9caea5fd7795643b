/* A map is one page with a band for each channel. A stack, or a microscope's image, is a page for
 * each channel of each slice, described as ImageJ or OME does. Any other has a page a channel. */
#include <errno.h>

#include "core/tsl-limits.h"
#include "formats/tiff/tsl-geotiff.h"
#include "formats/tiff/tsl-hyperstack.h"
#include "formats/tiff/tsl-tiff-notes.h"
#include "formats/tsl-output.h"
#include "formats/tsl-write.h"

/* A classic TIFF file counts its bytes in 32 bits. This leaves room for its tags. */
#define MAX_CLASSIC_SIZE ((size_t)4000 << 20)

#define STRIP_LENGTH ((size_t)16384)

/* libtiff calls this straight after the failed write, while errno still has the cause. */
static int on_error(G_GNUC_UNUSED TIFF *tiff, void *output, G_GNUC_UNUSED const char *module,
                    G_GNUC_UNUSED const char *format, G_GNUC_UNUSED va_list arguments)
{
    tsl_output_fail(output, errno);
    return 1;
}

/* It reads its own directories back, and would remark on the tags that it does not know. */
static int on_warning(G_GNUC_UNUSED TIFF *tiff, G_GNUC_UNUSED void *data,
                      G_GNUC_UNUSED const char *module, G_GNUC_UNUSED const char *format,
                      G_GNUC_UNUSED va_list arguments)
{
    return 1;
}

typedef struct {
    TslOutput *output;
    TIFF *tiff;
    const TslDataset *dataset;
    const GPtrArray *channels;
    TslElement element;
    size_t n_bands; /* of a page */
    size_t n_pages;
} Writer;

static size_t count_strip_rows(const Writer *writer)
{
    const TslGrid slice = tsl_grid_slice(writer->dataset->grid);

    return CLAMP(STRIP_LENGTH / slice.width, 1, slice.height);
}

static void describe_contents(const Writer *writer, size_t page)
{
    const TslDataset *dataset = writer->dataset;
    const bool is_stack = tsl_grid_is_stack(dataset->grid);

    if (tsl_is_on_map(dataset) && !is_stack)
        tsl_geotiff_write(writer->tiff, dataset, writer->channels,
                          writer->element != TSL_ELEMENT_UINT8);
    else if (dataset->hyperstack == TSL_HYPERSTACK_NONE && !is_stack)
        tsl_tiff_write_notes(writer->tiff, dataset, writer->channels->pdata[page]);
    else if (page == 0 && dataset->hyperstack == TSL_HYPERSTACK_OME)
        tsl_ome_write(writer->tiff, dataset, writer->channels, writer->element);
    else if (page == 0)
        tsl_imagej_write(writer->tiff, dataset, writer->channels);
}

static bool write_directory(const Writer *writer, size_t page)
{
    static const uint16_t unspecified[TSL_MAX_CHANNELS] = {EXTRASAMPLE_UNSPECIFIED};
    const TslGrid slice = tsl_grid_slice(writer->dataset->grid);
    TIFF *tiff = writer->tiff;

    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)slice.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)slice.height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, (int)writer->n_bands);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * (int)tsl_element_size(writer->element));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 writer->element == TSL_ELEMENT_UINT8 ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_IEEEFP);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                 writer->n_bands > 1 ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    if (writer->n_bands > 1)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, (int)writer->n_bands - 1, unspecified);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, (uint32_t)count_strip_rows(writer));
    describe_contents(writer, page);
    return TIFFDeferStrileArrayWriting(tiff) && TIFFWriteCheck(tiff, false, "") &&
           TIFFWriteDirectory(tiff);
}

/* From the page before. TIFFSetDirectory() would walk there from the first, every time. */
static bool turn_to(const Writer *writer, size_t page)
{
    return page == 0 ? TIFFSetDirectory(writer->tiff, 0) : TIFFReadDirectory(writer->tiff);
}

static bool write_strip_table(const Writer *writer, size_t page)
{
    return turn_to(writer, page) && TIFFForceStrileArrayWriting(writer->tiff);
}

static bool write_strips(const Writer *writer, size_t page)
{
    const TslGrid slice = tsl_grid_slice(writer->dataset->grid);
    const size_t n_rows = count_strip_rows(writer);
    const size_t item_size = tsl_element_size(writer->element);
    g_autofree void *strip = g_malloc_n(n_rows * slice.width, item_size);
    bool good = turn_to(writer, page);
    uint32_t index = 0;

    for (size_t plane = page * writer->n_bands; plane < (page + 1) * writer->n_bands; plane++) {
        const TslChannel *channel = writer->channels->pdata[plane % writer->channels->len];
        const size_t top = plane / writer->channels->len * slice.height;

        for (size_t row = 0; good && row < slice.height && tsl_output_is_good(writer->output);
             row += n_rows) {
            const size_t count = MIN(n_rows, slice.height - row) * slice.width;

            tsl_output_fill(channel, (top + row) * slice.width, count, writer->element, strip);
            good =
                TIFFWriteRawStrip(writer->tiff, index++, strip, (tmsize_t)(count * item_size)) >= 0;
        }
    }
    return good && TIFFFlush(writer->tiff);
}

/* ImageJ reads one directory and takes all the planes to follow each other, so the directories are
 * written first. */
static void write_pages(const Writer *writer)
{
    static bool (*const passes[])(const Writer *, size_t) = {write_directory, write_strip_table,
                                                             write_strips};

    for (size_t pass = 0; pass < G_N_ELEMENTS(passes); pass++)
        for (size_t page = 0; page < writer->n_pages && tsl_output_is_good(writer->output); page++)
            if (!passes[pass](writer, page))
                tsl_output_fail(writer->output, errno);
}

bool tsl_write_tiff(const char *path, const TslDataset *dataset, GCancellable *cancellable,
                    GError **error)
{
    g_autoptr(TslOutput) output = tsl_output_new(path, cancellable, error);

    if (!output)
        return false;

    g_autoptr(GPtrArray) channels = tsl_output_channels(dataset);
    const size_t n_bands =
        tsl_is_on_map(dataset) && !tsl_grid_is_stack(dataset->grid) ? channels->len : 1;
    Writer writer = {output,
                     NULL,
                     dataset,
                     channels,
                     tsl_output_element(channels),
                     n_bands,
                     tsl_grid_count_slices(dataset->grid) * channels->len / n_bands};
    const bool is_big =
        channels->len * tsl_grid_sites(dataset->grid) * tsl_element_size(writer.element) >
        MAX_CLASSIC_SIZE;
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();

    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, output);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, NULL);
    writer.tiff =
        TIFFFdOpenExt(tsl_output_descriptor(output), path, is_big ? "w8c" : "wc", options);
    TIFFOpenOptionsFree(options);
    if (writer.tiff) {
        write_pages(&writer);
        TIFFCleanup(writer.tiff); /* which leaves the descriptor open */
    } else {
        tsl_output_fail(output, errno);
    }
    return tsl_output_commit(output, error);
}
