/* What the plots over the iterations share. */
#pragma once

#include "plot/scene/tsl-axes.h"

/* Consecutive estimates that end with the present one; never empty. It borrows from a scene. */
typedef struct {
    TslEstimate *const *estimates;
    size_t count;
    size_t n_known; /* more than `count` in an animation, where the axes suit those to come too */
    TslRange iterations;
    const GArray *stages;
} TslHistory;

typedef bool (*TslComparable)(const TslEstimate *earlier, const TslEstimate *present);
typedef double (*TslQuantity)(const TslEstimate *estimate, size_t index);

static inline bool tsl_have_same_shape(const TslEstimate *earlier, const TslEstimate *present)
{
    return earlier->n_sources == present->n_sources;
}

/* The latest stretch of the run whose estimates can all be compared with the present one. */
TslHistory tsl_history_latest(const TslScene *scene, TslComparable comparable);

/* Draws the axes, with the steps across and their stages marked. */
TslAxes tsl_history_draw_axes(TslCanvas *canvas, TslRect area, TslHistory history, TslAxis y);

/* Widens `range` to take in a quantity's every value. */
void tsl_history_measure(TslHistory history, TslQuantity quantity, size_t index, TslRange *range);

/* Of one of a few runs or chains. */
TslColour tsl_colour_of_run(const TslTheme *theme, size_t run);

/* A line through the values, with a dot on the present one. */
void tsl_history_draw(TslCanvas *canvas, const TslAxes *axes, TslHistory history,
                      TslQuantity quantity, size_t index, TslColour colour);
