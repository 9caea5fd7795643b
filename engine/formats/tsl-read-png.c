/* PNG, upright: palettes are expanded, but there is no gamma and no rescaling. */
#include <png.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "formats/tsl-orientation.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-samples.h"

/* libpng leaves by longjmp, so everything to be freed lives here, in the caller's frame. */
typedef struct {
    const TslInput *input;
    GError **error;
    size_t position;
    png_structp png;
    png_infop info;
    uint8_t *pixels;
    TslGrid grid;
    unsigned bits; /* of a sample in the file, or of a palette's entries */
} Decoder;

static void on_error(png_structp png, const char *message)
{
    const Decoder *decoder = png_get_error_ptr(png);

    tsl_refuse_damaged(decoder->error, message);
    png_longjmp(png, 1);
}

/* Warnings concern colour profiles and other chunks that do not touch the values. */
static void on_warning(G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED const char *message)
{
}

static void on_read(png_structp png, png_bytep bytes, size_t size)
{
    Decoder *decoder = png_get_io_ptr(png);

    if (size > decoder->input->size - decoder->position)
        png_error(png, NULL);
    memcpy(bytes, decoder->input->bytes + decoder->position, size);
    decoder->position += size;
}

static bool decode(Decoder *decoder)
{
    png_structp png = decoder->png;
    png_infop info = decoder->info;

    png_set_read_fn(png, decoder, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    const TslGrid grid = {TSL_KIND_IMAGE, png_get_image_height(png, info),
                          png_get_image_width(png, info)};
    if (!tsl_grid_check(grid, png_get_channels(png, info), decoder->error))
        return false;
    decoder->grid = grid;

    const bool has_palette = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
    decoder->bits = has_palette ? 8 : png_get_bit_depth(png, info);
    if (has_palette)
        png_set_palette_to_rgb(png);
    png_set_packing(png);
    const int n_passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    const size_t row_size = png_get_rowbytes(png, info);
    if (!tsl_grid_check_room(grid, png_get_channels(png, info), grid.height * row_size,
                             decoder->error))
        return false;
    decoder->pixels = tsl_buffer_try_new(grid.height, row_size, decoder->error);
    if (!decoder->pixels)
        return false;
    for (int pass = 0; pass < n_passes; pass++) {
        for (size_t row = 0; row < grid.height; row++) {
            if (g_cancellable_set_error_if_cancelled(decoder->input->cancellable, decoder->error))
                return false;
            png_read_row(png, decoder->pixels + row * row_size, NULL);
        }
    }
    png_read_end(png, NULL);
    return true;
}

static bool try_decode(Decoder *decoder)
{
    if (setjmp(png_jmpbuf(decoder->png)))
        return false;
    return decode(decoder);
}

/* A colour key makes one grey or colour transparent, which an opacity says too. */
static bool add_keyed_opacity(const Decoder *decoder, TslDataset *dataset)
{
    const size_t n_colours = dataset->channels->len;
    png_color_16p key = NULL;

    if (n_colours % 2 == 0 || !png_get_tRNS(decoder->png, decoder->info, NULL, NULL, &key) || !key)
        return true;

    const float keys[] = {n_colours == 1 ? key->gray : key->red, key->green, key->blue};
    TslChannel *opacity = tsl_dataset_add_channel(dataset, "", "", TSL_ROLE_ALPHA, decoder->error);

    if (!opacity)
        return false;
    tsl_name_alpha(dataset, n_colours);
    opacity->white = tsl_dataset_channel(dataset, 0)->white;
    for (size_t i = 0; i < MIN(n_colours, G_N_ELEMENTS(keys)); i++)
        for (size_t site = 0; site < opacity->length; site++)
            if (tsl_dataset_channel(dataset, i)->values[site] != keys[i])
                opacity->values[site] = (float)opacity->white;
    return true;
}

/* PNG leaves out the six bytes that an Exif block starts with. */
static unsigned find_orientation(const Decoder *decoder)
{
    png_uint_32 size = 0;
    png_bytep exif = NULL;

    if (!png_get_eXIf_1(decoder->png, decoder->info, &size, &exif))
        return 0;

    g_autoptr(GByteArray) block = g_byte_array_new();

    g_byte_array_append(g_byte_array_append(block, (const uint8_t *)"Exif\0", sizeof "Exif\0"),
                        exif, size);
    return tsl_exif_orientation(block->data, block->len);
}

static TslDataset *make_dataset(const Decoder *decoder)
{
    const size_t n_channels = png_get_channels(decoder->png, decoder->info);
    const bool has_alpha = png_get_color_type(decoder->png, decoder->info) & PNG_COLOR_MASK_ALPHA;
    const bool is_wide = png_get_bit_depth(decoder->png, decoder->info) == 16;
    const TslSampleType type = {TSL_SAMPLE_UNSIGNED, .size = is_wide ? 2 : 1,
                                .swapped = is_wide && G_BYTE_ORDER == G_LITTLE_ENDIAN};
    TslSamples samples = tsl_samples_interleaved(decoder->pixels, type, decoder->grid, n_channels);

    samples.bits = decoder->bits;
    TslDataset *dataset = tsl_samples_to_dataset(&samples, decoder->input->name, decoder->grid,
                                                 decoder->input->cancellable, decoder->error);

    if (!dataset)
        return NULL;
    tsl_name_colours(dataset, 0, n_channels - has_alpha);
    if (has_alpha)
        tsl_name_alpha(dataset, n_channels - 1);
    dataset->pixel_size = tsl_pixel_size(
        TSL_PIXEL_METRES, 1.0 / png_get_x_pixels_per_meter(decoder->png, decoder->info),
        1.0 / png_get_y_pixels_per_meter(decoder->png, decoder->info));
    if (!tsl_reads_as_first_release(decoder->input) &&
        !(add_keyed_opacity(decoder, dataset) &&
          tsl_turn_upright(dataset, find_orientation(decoder), decoder->error)))
        g_clear_pointer(&dataset, tsl_dataset_unref);
    return dataset;
}

TslDataset *tsl_read_png(const TslInput *input, GError **error)
{
    Decoder decoder = {.input = input, .error = error};

    decoder.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &decoder, on_error, on_warning);
    decoder.info = png_create_info_struct(decoder.png);
    g_assert(decoder.info);

    TslDataset *dataset = try_decode(&decoder) ? make_dataset(&decoder) : NULL;
    png_destroy_read_struct(&decoder.png, &decoder.info, NULL);
    g_free(decoder.pixels);
    return dataset;
}
