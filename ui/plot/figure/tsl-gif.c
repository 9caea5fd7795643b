#include "plot/figure/tsl-gif.h"

#include <cgif.h>
#include <errno.h>
#include <libimagequant.h>
#include <math.h>
#include <string.h>

#include "formats/tsl-output.h"

/* The last of 256 is for pixels that do not change. */
#define MOST_COLOURS 255

#define COLOUR_BITS 0xffffffU

struct TslGif {
    TslOutput *output;
    liq_attr *quantiser;
    liq_result *colours;
    uint8_t *known; /* for each 0xRRGGBB, one more than its index; 0 until it has been met */
    CGIF *encoder;
    uint8_t *indices;
    size_t n_pixels;
    /* cgif writes no comments. The byte that ends the file is held back, to put one before it. */
    uint8_t held;
    size_t n_held;
};

static uint32_t *pixels_of(cairo_surface_t *image)
{
    return (uint32_t *)cairo_image_surface_get_data(image);
}

static void convert_row(liq_color *colours, int row, int width, void *image)
{
    const uint32_t *pixels = (const uint32_t *)image + (size_t)row * (size_t)width;

    for (int i = 0; i < width; i++)
        colours[i] = (liq_color){(uint8_t)(pixels[i] >> 16), (uint8_t)(pixels[i] >> 8),
                                 (uint8_t)pixels[i], UINT8_MAX};
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(liq_image, liq_image_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(liq_histogram, liq_histogram_destroy)

/* Here and below, libimagequant fails only where memory is short, and takes NULL as a failure. */
static liq_image *wrap(const TslGif *self, uint32_t *pixels, int width, int height)
{
    return liq_image_create_custom(self->quantiser, convert_row, pixels, width, height, 0);
}

/* Frames share most of their colours, and looking each up anew would triple the time. */
static bool find_indices(TslGif *self, const uint32_t *pixels)
{
    g_autoptr(GArray) unmet = g_array_new(FALSE, FALSE, sizeof *pixels);

    for (size_t i = 0; i < self->n_pixels; i++) {
        if (self->known[pixels[i] & COLOUR_BITS] == 0) {
            self->known[pixels[i] & COLOUR_BITS] = 1;
            g_array_append_val(unmet, pixels[i]);
        }
    }

    uint32_t *colours = (uint32_t *)(void *)unmet->data;
    g_autoptr(liq_image) line = unmet->len > 0 ? wrap(self, colours, (int)unmet->len, 1) : NULL;
    if (unmet->len > 0 &&
        liq_write_remapped_image(self->colours, line, self->indices, self->n_pixels) != LIQ_OK)
        return false;
    for (size_t i = 0; i < unmet->len; i++)
        self->known[colours[i] & COLOUR_BITS] = (uint8_t)(self->indices[i] + 1);
    for (size_t i = 0; i < self->n_pixels; i++)
        self->indices[i] = (uint8_t)(self->known[pixels[i] & COLOUR_BITS] - 1);
    return true;
}

/* Returns how many colours it has, or 0. */
static uint16_t choose_palette(TslGif *self, cairo_surface_t *const *samples, size_t n_samples,
                               uint8_t *palette)
{
    g_autoptr(liq_histogram) histogram = liq_histogram_create(self->quantiser);

    liq_set_max_colors(self->quantiser, MOST_COLOURS);
    for (size_t i = 0; i < n_samples; i++) {
        g_autoptr(liq_image) image =
            wrap(self, pixels_of(samples[i]), cairo_image_surface_get_width(samples[i]),
                 cairo_image_surface_get_height(samples[i]));

        if (liq_histogram_add_image(histogram, self->quantiser, image) != LIQ_OK)
            return 0;
    }
    if (liq_histogram_quantize(histogram, self->quantiser, &self->colours) != LIQ_OK)
        return 0;
    /* Dither would flicker, and would spoil the areas that stay the same. */
    liq_set_dithering_level(self->colours, 0);

    const liq_palette *chosen = liq_get_palette(self->colours);
    for (size_t i = 0; i < chosen->count; i++)
        memcpy(palette + 3 * i, &chosen->entries[i], 3);
    return (uint16_t)chosen->count;
}

/* The output remembers a failure, and cgif need not know of it. */
static int on_write(void *data, const uint8_t *bytes, size_t size)
{
    TslGif *self = data;

    if (size > 0) {
        tsl_output_write(self->output, &self->held, self->n_held);
        tsl_output_write(self->output, bytes, size - 1);
        self->held = bytes[size - 1];
        self->n_held = 1;
    }
    return 0;
}

TslGif *tsl_gif_new(const char *path, cairo_surface_t *const *samples, size_t n_samples,
                    GCancellable *cancellable, GError **error)
{
    TslOutput *output = tsl_output_new(path, cancellable, error);

    if (!output)
        return NULL;

    TslGif *self = g_new0(TslGif, 1);
    uint8_t palette[3 * MOST_COLOURS];
    CGIF_Config config = {
        .pGlobalPalette = palette,
        .attrFlags = CGIF_ATTR_IS_ANIMATED,
        .width = (uint16_t)cairo_image_surface_get_width(samples[0]),
        .height = (uint16_t)cairo_image_surface_get_height(samples[0]),
        .pWriteFn = on_write,
        .pContext = self,
    };

    self->output = output;
    self->n_pixels = (size_t)config.width * config.height;
    self->indices = g_malloc(self->n_pixels);
    self->known = g_malloc0(COLOUR_BITS + 1);
    self->quantiser = liq_attr_create();
    config.numGlobalPaletteEntries = choose_palette(self, samples, n_samples, palette);
    self->encoder = self->colours ? cgif_newgif(&config) : NULL;
    if (!self->encoder)
        tsl_output_fail(output, ENOMEM);
    return self;
}

static void close_encoder(TslGif *self)
{
    if (self->encoder && cgif_close(g_steal_pointer(&self->encoder)) != CGIF_OK)
        tsl_output_fail(self->output, ENOMEM);
}

void tsl_gif_free(TslGif *self)
{
    close_encoder(self);
    tsl_output_free(self->output);
    g_clear_pointer(&self->colours, liq_result_destroy);
    liq_attr_destroy(self->quantiser);
    g_free(self->known);
    g_free(self->indices);
    g_free(self);
}

bool tsl_gif_add(TslGif *self, cairo_surface_t *frame, double seconds)
{
    CGIF_FrameConfig config = {
        .pImageData = self->indices,
        .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
        .delay = (uint16_t)lround(100 * seconds),
    };

    if (self->encoder &&
        (!find_indices(self, pixels_of(frame)) || cgif_addframe(self->encoder, &config) != CGIF_OK))
        tsl_output_fail(self->output, ENOMEM);
    return tsl_output_is_good(self->output);
}

/* Blocks of text, each after its length, up to an empty one. */
static void write_comment(TslOutput *output, const char *comment)
{
    uint8_t length = 0;

    tsl_output_write(output, "\x21\xfe", 2);
    do {
        comment += length;
        length = (uint8_t)MIN(strlen(comment), UINT8_MAX);
        tsl_output_write(output, &length, 1);
        tsl_output_write(output, comment, length);
    } while (length > 0);
}

bool tsl_gif_finish(TslGif *self, const char *comment, GError **error)
{
    close_encoder(self);
    write_comment(self->output, comment);
    tsl_output_write(self->output, &self->held, self->n_held);
    return tsl_output_commit(self->output, error);
}
