#include "plot/figure/tsl-packing.h"

#include <math.h>
#include <string.h>

#define N_TRIALS 48
#define CLEARLY_BETTER 0.97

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

/* The frame's height, and a charge for empty paper. */
static double cost_of(TslRect whole, double aspect)
{
    return fmax(whole.width / aspect, whole.height) + sqrt(whole.width * whole.height);
}

static TslRect pack_in_order(TslRect *rects, size_t count, double gap, double aspect)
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
        const double cost = cost_of(pack_within(rects, count, gap, width), aspect);

        if (cost < least_cost) {
            least_cost = cost;
            best_width = width;
        }
    }
    return pack_within(rects, count, gap, best_width);
}

static void move(TslRect *rects, size_t from, size_t to)
{
    const TslRect moved = rects[from];

    for (; from != to; from = from < to ? from + 1 : from - 1)
        rects[from] = rects[from < to ? from + 1 : from - 1];
    rects[to] = moved;
}

/* A tall one that comes late leaves a hole beside it, so it may go straight after the first. */
TslRect tsl_pack(TslRect *rects, size_t count, double gap, double aspect)
{
    const TslRect plain = pack_in_order(rects, count, gap, aspect);
    size_t tallest = 1;

    if (count < 3)
        return plain;
    for (size_t i = 2; i < count; i++)
        tallest = rects[i].height > rects[tallest].height ? i : tallest;

    g_autofree TslRect *others = g_memdup2(rects, count * sizeof *rects);
    move(others, tallest, 1);

    const TslRect other = pack_in_order(others, count, gap, aspect);
    if (cost_of(other, aspect) > CLEARLY_BETTER * cost_of(plain, aspect))
        return plain;
    move(others, 1, tallest);
    memcpy(rects, others, count * sizeof *rects);
    return other;
}
