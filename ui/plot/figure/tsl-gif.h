/* An animated GIF file that loops. It appears whole or not at all. */
#pragma once

#include <cairo.h>
#include <gio/gio.h>
#include <stdbool.h>

typedef struct TslGif TslGif;

/* The palette is made for `samples`. These and the frames are as tsl_figure_render() gives them,
 * and all of one size. */
TslGif *tsl_gif_new(const char *path, cairo_surface_t *const *samples, size_t n_samples,
                    GCancellable *cancellable, GError **error);
void tsl_gif_free(TslGif *self);

/* Returns false once anything has failed or been cancelled; finishing then says why. */
bool tsl_gif_add(TslGif *self, cairo_surface_t *frame, double seconds);

bool tsl_gif_finish(TslGif *self, const char *comment, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslGif, tsl_gif_free)
