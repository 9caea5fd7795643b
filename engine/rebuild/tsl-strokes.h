/* Where the strokes of a page end. The labels tell ink, ghost and paper apart by their shades
 * alone; contours, as Canny finds them, then place each stroke's edge at its own half-way shade,
 * and tell sharp blots of ink from blurred ones that show through. */
#pragma once

#include <gio/gio.h>
#include <stdint.h>

#include "data/tsl-grid.h"

typedef struct {
    TslGrid grid;
    const float *depths; /* how much darker than its paper each pixel is */
    const uint8_t *labels;
    uint8_t paper_label, ink_label;
    size_t stroke; /* the usual width of one, in pixels */
} TslPage;

/* Sets `is_ink` to 1 or 0 at every pixel. Fails when memory is short, or on cancelling. */
bool tsl_trace_strokes(const TslPage *page, uint8_t *is_ink, GCancellable *cancellable,
                       GError **error);
