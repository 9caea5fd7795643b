/* One small palette for several pictures, in which large areas of one colour keep it exactly. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* A GIF file keeps the last of its 256 for pixels that do not change. */
#define TSL_MOST_COLOURS 255

typedef struct TslQuantiser TslQuantiser;

TslQuantiser *tsl_quantiser_new(void);
void tsl_quantiser_free(TslQuantiser *self);

/* Here and below a pixel is 0xRRGGBB, with anything in its top byte. */
void tsl_quantiser_learn(TslQuantiser *self, const uint32_t *pixels, size_t count);

/* Ends the learning. Fills `palette` with red, green and blue, and returns how many colours. */
size_t tsl_quantiser_choose(TslQuantiser *self, uint8_t palette[3 * TSL_MOST_COLOURS]);

/* To the nearest colours of that palette. */
void tsl_quantiser_map(TslQuantiser *self, const uint32_t *pixels, size_t count, uint8_t *indices);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslQuantiser, tsl_quantiser_free)
