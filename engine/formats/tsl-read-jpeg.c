/* JPEG, upright, as grey, RGB or amounts of the four inks. */
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#include "core/tsl-buffer.h"
#include "formats/tsl-orientation.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-samples.h"
#include "formats/tsl-units.h"

#define EXIF_MARKER (JPEG_APP0 + 1)

/* libjpeg leaves by longjmp, so everything to be freed lives here, in the caller's frame. */
typedef struct {
    const TslInput *input;
    GError **error;
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    uint8_t *pixels;
    TslGrid grid;
} Decoder;

static void on_error(j_common_ptr jpeg)
{
    Decoder *decoder = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];

    jpeg->err->format_message(jpeg, message);
    tsl_refuse_damaged(decoder->error, message);
    longjmp(decoder->escape, 1);
}

/* After most warnings, truncation among them, libjpeg goes on with made-up pixels. */
static void on_message(j_common_ptr jpeg, int level)
{
    const Decoder *decoder = jpeg->client_data;
    const int code = jpeg->err->msg_code;
    /* Spare bytes among the headers are padding; among the pixels they show damage. */
    const bool is_padding = code == JWRN_EXTRANEOUS_DATA && decoder->grid.height == 0;

    if (level < 0 && !is_padding && code != JWRN_JFIF_MAJOR && code != JWRN_NOT_SEQUENTIAL)
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    Decoder *decoder = jpeg->client_data;

    if (g_cancellable_set_error_if_cancelled(decoder->input->cancellable, decoder->error))
        longjmp(decoder->escape, 1);
}

static bool decode(Decoder *decoder)
{
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;

    jpeg_create_decompress(jpeg);
    jpeg->progress = &decoder->progress;
    jpeg_mem_src(jpeg, decoder->input->bytes, decoder->input->size);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    decoder->grid = (TslGrid){TSL_KIND_IMAGE, jpeg->image_height, jpeg->image_width};
    const size_t n_channels = (size_t)jpeg->num_components;
    if (!tsl_grid_check_room(decoder->grid, n_channels, tsl_grid_sites(decoder->grid) * n_channels,
                             decoder->error))
        return false;

    jpeg_start_decompress(jpeg);
    const size_t row_size = decoder->grid.width * (size_t)jpeg->output_components;
    decoder->pixels = tsl_buffer_try_new(decoder->grid.height, row_size, decoder->error);
    if (!decoder->pixels)
        return false;
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = decoder->pixels + jpeg->output_scanline * row_size;
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    return true;
}

static bool try_decode(Decoder *decoder)
{
    if (setjmp(decoder->escape))
        return false;
    return decode(decoder);
}

static TslPixelSize get_pixel_size(const struct jpeg_decompress_struct *jpeg)
{
    const double metres = jpeg->density_unit == 1   ? TSL_INCH
                          : jpeg->density_unit == 2 ? TSL_CENTIMETRE
                                                    : 0;

    return tsl_pixel_size(TSL_PIXEL_METRES, metres / jpeg->X_density, metres / jpeg->Y_density);
}

/* Adobe's programs store each ink as the light that it leaves, and mark the file as theirs. */
static bool interpret(const struct jpeg_decompress_struct *jpeg, TslDataset *dataset,
                      GError **error)
{
    unsigned orientation = 0;

    for (size_t i = 0;
         jpeg->out_color_space == JCS_CMYK && jpeg->saw_Adobe_marker && i < dataset->channels->len;
         i++)
        tsl_channel_invert(tsl_dataset_channel(dataset, i));
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker && orientation == 0;
         marker = marker->next)
        orientation = tsl_exif_orientation(marker->data, marker->data_length);
    return tsl_turn_upright(dataset, orientation, error);
}

TslDataset *tsl_read_jpeg(const TslInput *input, GError **error)
{
    Decoder decoder = {.input = input, .error = error, .progress.progress_monitor = on_progress};
    TslDataset *dataset = NULL;

    decoder.jpeg.err = jpeg_std_error(&decoder.errors);
    decoder.jpeg.client_data = &decoder;
    decoder.errors.error_exit = on_error;
    decoder.errors.emit_message = on_message;

    if (try_decode(&decoder)) {
        const TslSampleType type = {.class = TSL_SAMPLE_UNSIGNED, .size = 1};
        const TslSamples samples = tsl_samples_interleaved(decoder.pixels, type, decoder.grid,
                                                           (size_t)decoder.jpeg.output_components);
        dataset =
            tsl_samples_to_dataset(&samples, input->name, decoder.grid, input->cancellable, error);
    }
    if (dataset) {
        tsl_name_colours(dataset, 0, dataset->channels->len);
        dataset->pixel_size = get_pixel_size(&decoder.jpeg);
        if (!tsl_reads_as_first_release(input) && !interpret(&decoder.jpeg, dataset, error))
            g_clear_pointer(&dataset, tsl_dataset_unref);
    }
    jpeg_destroy_decompress(&decoder.jpeg);
    g_free(decoder.pixels);
    return dataset;
}
