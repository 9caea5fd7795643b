#include "plot/figure/tsl-gif.h"

#include <cgif.h>
#include <errno.h>
#include <math.h>
#include <string.h>

#include "formats/tsl-output.h"
#include "plot/figure/tsl-quantiser.h"

struct TslGif {
    TslOutput *output;
    TslQuantiser *quantiser;
    CGIF *encoder;
    uint8_t *indices;
    size_t n_pixels;
    /* cgif writes no comments. The byte that ends the file is held back, to put one before it. */
    uint8_t held;
    size_t n_held;
};

static const uint32_t *pixels_of(cairo_surface_t *image)
{
    return (const uint32_t *)cairo_image_surface_get_data(image);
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
    uint8_t palette[3 * TSL_MOST_COLOURS];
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
    self->quantiser = tsl_quantiser_new();
    for (size_t i = 0; i < n_samples; i++)
        tsl_quantiser_learn(self->quantiser, pixels_of(samples[i]), self->n_pixels);
    config.numGlobalPaletteEntries = (uint16_t)tsl_quantiser_choose(self->quantiser, palette);
    self->encoder = cgif_newgif(&config);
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
    tsl_quantiser_free(self->quantiser);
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

    tsl_quantiser_map(self->quantiser, pixels_of(frame), self->n_pixels, self->indices);
    if (self->encoder && cgif_addframe(self->encoder, &config) != CGIF_OK)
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
