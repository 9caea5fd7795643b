/* TIFF and BigTIFF, as stored. Every sample of every full-size page is a channel. */
#include <glib/gi18n-lib.h>
#include <tiffio.h>

#include "core/tsl-buffer.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-tiff-block.h"
#include "formats/tsl-tiff-notes.h"

typedef struct {
    const TslInput *input;
    TIFF *tiff;
    char *fault; /* libtiff's first complaint that matters */
} Decoder;

typedef struct {
    TslGrid grid;
    TslSampleType type;
    uint16_t bits;
    uint16_t photometric;
    size_t n_samples; /* of a pixel */
    size_t n_planes;  /* 1 where the samples are interleaved, else `n_samples` */
    bool tiled;
    uint32_t block_width, block_height; /* of a tile or a strip */
} Page;

G_GNUC_PRINTF(4, 0)
static int on_error(G_GNUC_UNUSED TIFF *tiff, void *data, G_GNUC_UNUSED const char *module,
                    const char *format, va_list arguments)
{
    Decoder *decoder = data;

    if (!decoder->fault)
        decoder->fault = g_strdup_vprintf(format, arguments);
    return 1;
}

/* Most warnings are about private tags, but these two codecs warn and then make pixels up. */
G_GNUC_PRINTF(4, 0)
static int on_warning(TIFF *tiff, void *data, const char *module, const char *format,
                      va_list arguments)
{
    if (module && (g_str_equal(module, "JPEGLib") || g_str_has_prefix(module, "Fax")))
        on_error(tiff, data, module, format, arguments);
    return 1;
}

static uint16_t get_short(TIFF *tiff, uint32_t tag, uint16_t fallback)
{
    TIFFGetFieldDefaulted(tiff, tag, &fallback);
    return fallback;
}

static uint32_t get_long(TIFF *tiff, uint32_t tag)
{
    uint32_t value = 0;

    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static bool describe_samples(TIFF *tiff, Page *page, GError **error)
{
    const uint16_t format = get_short(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const TslSampleClass class = format == SAMPLEFORMAT_IEEEFP ? TSL_SAMPLE_FLOAT
                                 : format == SAMPLEFORMAT_INT  ? TSL_SAMPLE_SIGNED
                                                               : TSL_SAMPLE_UNSIGNED;
    const uint16_t bits = page->bits;

    page->type = tsl_tiff_sample_type(class, bits);
    if (format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP)
        return tsl_refuse(error, _("It holds complex numbers; save their real parts or sizes."));
    if (bits == 0 || (bits > 32 && bits != 64) ||
        (class == TSL_SAMPLE_FLOAT && bits != 16 && bits != 32 && bits != 64))
        return tsl_refuse(error, _("Its kind of %u-bit samples cannot be read."), bits);

    if (page->photometric == PHOTOMETRIC_YCBCR &&
        get_short(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_JPEG &&
        page->n_planes == 1) {
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        page->photometric = PHOTOMETRIC_RGB;
    }
    /* In these the samples are subsampled, of mixed sign, or a camera's raw mosaic. */
    if (page->photometric > PHOTOMETRIC_SEPARATED)
        return tsl_refuse(error, _("Its colour space cannot be read; save it as RGB or grey."));
    return true;
}

static bool describe_page(TIFF *tiff, Page *page, GError **error)
{
    const uint32_t width = get_long(tiff, TIFFTAG_IMAGEWIDTH);
    const uint32_t height = get_long(tiff, TIFFTAG_IMAGELENGTH);
    const size_t n_samples = get_short(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    const bool planar = get_short(tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    const bool tiled = TIFFIsTiled(tiff);

    *page = (Page){
        .grid = {TSL_KIND_IMAGE, height, width},
        .bits = get_short(tiff, TIFFTAG_BITSPERSAMPLE, 1),
        .photometric = get_short(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
        .n_samples = n_samples,
        .n_planes = planar ? n_samples : 1,
        .tiled = tiled,
        .block_width = tiled ? get_long(tiff, TIFFTAG_TILEWIDTH) : width,
        .block_height = get_long(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP),
    };
    if (!tsl_grid_check(page->grid, n_samples, error))
        return false;
    if (page->block_width == 0 || page->block_height == 0)
        return tsl_refuse_damaged(error, NULL);
    return describe_samples(tiff, page, error);
}

/* Fills `pixels` with one plane, which holds either all the samples or one of them. */
static bool read_plane(Decoder *decoder, const Page *page, uint16_t plane, uint8_t *pixels,
                       GError **error)
{
    TIFF *tiff = decoder->tiff;
    const TslGrid grid = page->grid;
    const size_t n_interleaved = page->n_samples / page->n_planes;
    const size_t pixel_size = n_interleaved * page->type.size;
    const tmsize_t capacity = page->tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    g_autofree uint8_t *bytes = tsl_buffer_try_new((size_t)capacity, 1, error);
    TslTiffBlock block = {.bytes = bytes,
                          .row_size = (page->block_width * n_interleaved * page->bits + 7) / 8,
                          .bits = page->bits};

    if (!bytes)
        return false;
    /* libtiff also reports bad values of optional tags, which it then ignores. */
    g_clear_pointer(&decoder->fault, g_free);
    for (size_t y = 0; y < grid.height; y += page->block_height) {
        for (size_t x = 0; x < grid.width; x += page->block_width) {
            if (g_cancellable_set_error_if_cancelled(decoder->input->cancellable, error))
                return false;
            const tmsize_t size =
                page->tiled ? TIFFReadTile(tiff, bytes, (uint32_t)x, (uint32_t)y, 0, plane)
                            : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, (uint32_t)y, plane),
                                                   bytes, capacity);
            block.n_rows = MIN(page->block_height, grid.height - y);
            block.n_samples = MIN(page->block_width, grid.width - x) * n_interleaved;
            if (size < 0 || (size_t)size < block.n_rows * block.row_size || decoder->fault)
                return tsl_refuse_damaged(error, decoder->fault);
            tsl_tiff_block_unpack(&block, page->type, pixels + (y * grid.width + x) * pixel_size,
                                  grid.width * pixel_size);
        }
    }
    return true;
}

/* Turns the last channel, which holds indices, into red, and adds green and blue. */
static bool expand_palette(uint16_t *const map[3], TslDataset *dataset, GError **error)
{
    const size_t first = dataset->channels->len - 1;
    TslChannel *indices = g_ptr_array_index(dataset->channels, first);

    for (size_t colour = 1; colour <= 3; colour++) {
        TslChannel *channel =
            colour == 3 ? indices : tsl_dataset_add_channel(dataset, "", "", TSL_ROLE_DATA, error);
        if (!channel)
            return false;
        channel->white = UINT16_MAX;
        for (size_t site = 0; site < tsl_grid_sites(dataset->grid); site++)
            channel->values[site] = map[colour % 3][(size_t)indices->values[site]];
    }
    tsl_name_colours(dataset, first, 3);
    return true;
}

/* Gives the page's channels, which start at `first`, their meaning. */
static bool interpret_page(TIFF *tiff, const Page *page, TslDataset *dataset, size_t first,
                           GError **error)
{
    uint16_t *map[3] = {NULL};
    uint16_t n_extra = 0;
    const uint16_t *extra = NULL;

    if (page->photometric == PHOTOMETRIC_PALETTE) {
        if (page->n_samples != 1 || page->bits > 16 || page->type.class != TSL_SAMPLE_UNSIGNED ||
            !TIFFGetField(tiff, TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]))
            return tsl_refuse(error, _("Its colour space cannot be read; save it as RGB or grey."));
        return expand_palette(map, dataset, error);
    }
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &n_extra, &extra);
    size_t n_alpha = 0;
    for (size_t i = 0; i < n_extra && n_extra < page->n_samples; i++) {
        if (extra[i] == EXTRASAMPLE_ASSOCALPHA || extra[i] == EXTRASAMPLE_UNASSALPHA) {
            tsl_name_alpha(dataset, first + page->n_samples - n_extra + i);
            n_alpha++;
        }
    }
    const size_t n_colours = page->n_samples - n_alpha;
    const bool is_rgb = page->photometric == PHOTOMETRIC_RGB && n_colours == 3;
    const bool is_cmyk = page->photometric == PHOTOMETRIC_SEPARATED && n_colours == 4;
    if (first == 0 && (is_rgb || is_cmyk))
        tsl_name_colours(dataset, first, n_colours);
    return true;
}

static bool append_page(Decoder *decoder, const Page *page, TslDataset *dataset, GError **error)
{
    const size_t first = dataset->channels->len;
    const size_t n_interleaved = page->n_samples / page->n_planes;
    g_autofree uint8_t *pixels =
        tsl_buffer_try_new(tsl_grid_sites(page->grid), n_interleaved * page->type.size, error);
    TslSamples samples = tsl_samples_interleaved(pixels, page->type, page->grid, n_interleaved);

    if (!pixels)
        return false;
    samples.bits = page->bits;
    for (size_t plane = 0; plane < page->n_planes; plane++)
        if (!read_plane(decoder, page, (uint16_t)plane, pixels, error) ||
            !tsl_samples_append(&samples, dataset, decoder->input->cancellable, error))
            return false;
    tsl_tiff_read_notes(decoder->tiff, dataset, first);
    return interpret_page(decoder->tiff, page, dataset, first, error);
}

static bool is_thumbnail_or_mask(TIFF *tiff)
{
    return get_long(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

static bool check_same_size(TslGrid first, TslGrid other, GError **error)
{
    if (first.height == other.height && first.width == other.width)
        return true;
    g_autofree char *first_size = tsl_grid_describe(first);
    g_autofree char *other_size = tsl_grid_describe(other);
    return tsl_refuse(error, _("Its pages differ in size: %s and %s."), first_size, other_size);
}

/* Walks the pages without decoding them, so that a stack past the limits is refused at once. */
static bool survey_pages(Decoder *decoder, TslGrid *grid, GError **error)
{
    size_t n_channels = 0;
    size_t work_size = 0;

    while (true) {
        Page page;

        if (!is_thumbnail_or_mask(decoder->tiff)) {
            if (!describe_page(decoder->tiff, &page, error) ||
                (n_channels > 0 && !check_same_size(*grid, page.grid, error)))
                return false;
            *grid = page.grid;
            work_size = MAX(work_size, tsl_grid_sites(page.grid) * page.n_samples / page.n_planes *
                                           page.type.size);
            n_channels += page.photometric == PHOTOMETRIC_PALETTE ? 3 : page.n_samples;
        }
        if (TIFFLastDirectory(decoder->tiff))
            return tsl_grid_check_room(*grid, n_channels, work_size, error);
        if (!TIFFReadDirectory(decoder->tiff))
            return tsl_refuse_damaged(error, decoder->fault);
    }
}

static TslDataset *read_pages(Decoder *decoder, GError **error)
{
    TslGrid grid = {0};

    if (!survey_pages(decoder, &grid, error))
        return NULL;

    g_autoptr(TslDataset) dataset = tsl_dataset_new(decoder->input->name, grid);
    for (int more = TIFFSetDirectory(decoder->tiff, 0); more;
         more = TIFFReadDirectory(decoder->tiff)) {
        Page page;

        if (!is_thumbnail_or_mask(decoder->tiff) && (!describe_page(decoder->tiff, &page, error) ||
                                                     !check_same_size(grid, page.grid, error) ||
                                                     !append_page(decoder, &page, dataset, error)))
            return NULL;
    }
    return g_steal_pointer(&dataset);
}

TslDataset *tsl_read_tiff(const TslInput *input, GError **error)
{
    Decoder decoder = {.input = input};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    TslDataset *dataset = NULL;

    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, &decoder);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, &decoder);
    decoder.tiff = TIFFOpenExt(input->path, "r", options);
    TIFFOpenOptionsFree(options);

    if (decoder.tiff) {
        dataset = read_pages(&decoder, error);
        TIFFClose(decoder.tiff);
    } else {
        tsl_refuse_damaged(error, decoder.fault);
    }
    g_free(decoder.fault);
    return dataset;
}
