#include "plot/figure/tsl-packing.h"

#include <math.h>

#define N_TRIALS 48

/* The level under the first `n_placed`, between `x` and `x + width`. */
static double free_level(const TslRect *rects, size_t n_placed, double x, double width, double gap)
{
    double level = 0;

    for (size_t i = 0; i < n_placed; i++)
        if (rects[i].x < x + width + gap && x < rects[i].x + rects[i].width + gap)
            level = fmax(level, rects[i].y + rects[i].height + gap);
    return level;
}

/* Each goes as high as it can, and then as far to the left. */
static TslRect pack_within(TslRect *rects, size_t count, double gap, double width)
{
    TslRect whole = {0};

    for (size_t i = 0; i < count; i++) {
        TslRect *rect = &rects[i];

        rect->x = 0;
        rect->y = free_level(rects, i, 0, rect->width, gap);
        for (size_t j = 0; j < i; j++) {
            const double x = rects[j].x + rects[j].width + gap;
            const double y = free_level(rects, i, x, rect->width, gap);

            if (x + rect->width <= width && (y < rect->y || (y == rect->y && x < rect->x)))
                *rect = (TslRect){x, y, rect->width, rect->height};
        }
        whole.width = fmax(whole.width, rect->x + rect->width);
        whole.height = fmax(whole.height, rect->y + rect->height);
    }
    return whole;
}

TslRect tsl_pack(TslRect *rects, size_t count, double gap, double aspect)
{
    double widest = 0;
    double area = 0;

    for (size_t i = 0; i < count; i++) {
        widest = fmax(widest, rects[i].width);
        area += (rects[i].width + gap) * (rects[i].height + gap);
    }

    double best_width = widest;
    double least_cost = HUGE_VAL;
    for (int trial = 0; trial < N_TRIALS; trial++) {
        const double width = widest + 2 * sqrt(area * aspect) * trial / N_TRIALS;
        const TslRect whole = pack_within(rects, count, gap, width);
        /* The second term breaks ties in favour of less empty paper. */
        const double cost =
            fmax(whole.width / aspect, whole.height) + 0.3 * sqrt(whole.width * whole.height);

        if (cost < least_cost) {
            least_cost = cost;
            best_width = width;
        }
    }
    return pack_within(rects, count, gap, best_width);
}
