#include "formats/tiff/tsl-tiff-page.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "formats/tiff/tsl-tiff-block.h"

G_GNUC_PRINTF(4, 0)
static int on_error(G_GNUC_UNUSED TIFF *tiff, void *data, G_GNUC_UNUSED const char *module,
                    const char *format, va_list arguments)
{
    TslTiffFile *file = data;

    if (!file->fault)
        file->fault = g_strdup_vprintf(format, arguments);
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

bool tsl_tiff_open(TslTiffFile *file, const TslInput *input, GError **error)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();

    file->input = input;
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, file);
    file->tiff = TIFFOpenExt(input->path, "r", options);
    TIFFOpenOptionsFree(options);
    return file->tiff || tsl_refuse_damaged(error, file->fault);
}

void tsl_tiff_file_clear(TslTiffFile *file)
{
    g_clear_pointer(&file->tiff, TIFFClose);
    g_free(file->fault);
}

uint16_t tsl_tiff_short(TIFF *tiff, uint32_t tag, uint16_t fallback)
{
    TIFFGetFieldDefaulted(tiff, tag, &fallback);
    return fallback;
}

uint32_t tsl_tiff_long(TIFF *tiff, uint32_t tag)
{
    uint32_t value = 0;

    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

GBytes *tsl_tiff_get_private(TIFF *tiff, uint32_t tag, TIFFDataType type)
{
    const TIFFField *field = TIFFFindField(tiff, tag, type);
    const void *values = NULL;
    uint32_t count = 0;

    if (!field || TIFFFieldReadCount(field) != TIFF_VARIABLE2 ||
        !TIFFGetField(tiff, tag, &count, &values) || !values || count == 0)
        return NULL;
    return g_bytes_new(values, count * (size_t)TIFFDataWidth(type));
}

void tsl_tiff_set_private(TIFF *tiff, uint32_t tag, TIFFDataType type, const void *values,
                          size_t size)
{
    const TIFFFieldInfo field = {tag,          TIFF_VARIABLE2, TIFF_VARIABLE2, type,
                                 FIELD_CUSTOM, true,           true,           (char *)"private"};

    TIFFMergeFieldInfo(tiff, &field, 1);
    TIFFSetField(tiff, tag, (uint32_t)(size / (size_t)TIFFDataWidth(type)), values);
}

static bool describe_samples(TIFF *tiff, TslTiffPage *page, GError **error)
{
    const uint16_t format = tsl_tiff_short(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const TslSampleClass class = format == SAMPLEFORMAT_IEEEFP ? TSL_SAMPLE_FLOAT
                                 : format == SAMPLEFORMAT_INT  ? TSL_SAMPLE_SIGNED
                                                               : TSL_SAMPLE_UNSIGNED;
    const uint16_t bits = page->bits;

    page->type = tsl_tiff_sample_type(class, bits);
    if (format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP)
        return tsl_refuse_complex(error);
    if (bits == 0 || (bits > 32 && bits != 64) ||
        (class == TSL_SAMPLE_FLOAT && bits != 16 && bits != 32 && bits != 64))
        return tsl_refuse(error, _("Its kind of %u-bit samples cannot be read."), bits);

    if (page->photometric == PHOTOMETRIC_YCBCR &&
        tsl_tiff_short(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_JPEG &&
        page->n_planes == 1) {
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        page->photometric = PHOTOMETRIC_RGB;
    }
    /* In these the samples are subsampled, of mixed sign, or a camera's raw mosaic. */
    if (page->photometric > PHOTOMETRIC_SEPARATED)
        return tsl_refuse(error, _("Its colour space cannot be read; save it as RGB or grey."));
    return true;
}

bool tsl_tiff_describe_page(TIFF *tiff, TslTiffPage *page, GError **error)
{
    const uint32_t width = tsl_tiff_long(tiff, TIFFTAG_IMAGEWIDTH);
    const uint32_t height = tsl_tiff_long(tiff, TIFFTAG_IMAGELENGTH);
    const size_t n_samples = tsl_tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    const bool planar = tsl_tiff_short(tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    const bool tiled = TIFFIsTiled(tiff);

    *page = (TslTiffPage){
        .grid = {TSL_KIND_IMAGE, height, width},
        .bits = tsl_tiff_short(tiff, TIFFTAG_BITSPERSAMPLE, 1),
        .photometric = tsl_tiff_short(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
        .n_samples = n_samples,
        .n_planes = planar ? n_samples : 1,
        .tiled = tiled,
        .block_width = tiled ? tsl_tiff_long(tiff, TIFFTAG_TILEWIDTH) : width,
        .block_height = tsl_tiff_long(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP),
    };
    if (!tsl_grid_check(page->grid, n_samples, error))
        return false;
    if (page->block_width == 0 || page->block_height == 0)
        return tsl_refuse_damaged(error, NULL);
    return describe_samples(tiff, page, error);
}

/* Returns the bytes that it read, or -1. An absent block gives zeros. */
static tmsize_t read_block(TIFF *tiff, const TslTiffPage *page, uint32_t index, bool is_absent,
                           uint8_t *bytes, tmsize_t capacity)
{
    if (!is_absent)
        return (page->tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index, bytes,
                                                                          capacity);
    memset(bytes, 0, (size_t)capacity);
    return capacity;
}

bool tsl_tiff_read_plane(TslTiffFile *file, const TslTiffPage *page, uint16_t plane,
                         uint8_t *pixels, uint8_t *unwritten, GError **error)
{
    TIFF *tiff = file->tiff;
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
    g_clear_pointer(&file->fault, g_free);
    for (size_t y = 0; y < grid.height; y += page->block_height) {
        for (size_t x = 0; x < grid.width; x += page->block_width) {
            if (g_cancellable_set_error_if_cancelled(file->input->cancellable, error))
                return false;
            const uint32_t index = page->tiled
                                       ? TIFFComputeTile(tiff, (uint32_t)x, (uint32_t)y, 0, plane)
                                       : TIFFComputeStrip(tiff, (uint32_t)y, plane);
            const bool is_absent = unwritten && TIFFGetStrileOffset(tiff, index) == 0;
            const tmsize_t size = read_block(tiff, page, index, is_absent, bytes, capacity);
            block.n_rows = MIN(page->block_height, grid.height - y);
            block.n_samples = MIN(page->block_width, grid.width - x) * n_interleaved;
            if (size < 0 || (size_t)size < block.n_rows * block.row_size || file->fault)
                return tsl_refuse_damaged(error, file->fault);
            for (size_t row = y; is_absent && row < y + block.n_rows; row++)
                memset(unwritten + row * grid.width + x, 1, block.n_samples / n_interleaved);
            tsl_tiff_block_unpack(&block, page->type, pixels + (y * grid.width + x) * pixel_size,
                                  grid.width * pixel_size);
        }
    }
    return true;
}
