/* How the values of a picture become light: its contrast, curve and colour map. */
#pragma once

#include "data/tsl-grid.h"
#include "plot/canvas/tsl-theme.h"

typedef struct {
    double low, high;
} TslRange;

typedef enum {
    TSL_CURVE_AUTO, /* asinh for a dark picture, and otherwise linear */
    TSL_CURVE_LINEAR,
    TSL_CURVE_LOG,
    TSL_CURVE_ASINH,
} TslCurve;

typedef enum {
    TSL_MAP_GREY,
    TSL_MAP_INVERTED,
    TSL_MAP_TINT, /* from black to a colour of its own */
    TSL_MAP_HEAT,
    TSL_MAP_OCEAN,
    TSL_MAP_DIVERGING,
    TSL_MAP_STAIN, /* what TSL_MAP_TINT is for a stain: from white to its colour */
} TslColourMap;

/* What the values suggest. */
typedef struct {
    TslRange range;
    bool is_dark; /* most of it is background, far below a few bright places */
} TslContrast;

/* What the user made of that; all zeros change nothing. */
typedef struct {
    double black, white; /* how far each end was moved, in lengths of the suggested range */
    TslCurve curve;
    TslColourMap map;
    bool is_left_out; /* of the composite */
} TslTone;

/* The step between sites that visits at most `n_wanted` of them, evenly over the grid. */
size_t tsl_sampling_step(TslGrid grid, size_t n_wanted);

/* The range of about `n_wanted` values, without the share `tail` at each end. Its low end is above
 * its high end where there is none. */
TslRange tsl_measure_range(TslGrid grid, const float *values, size_t n_wanted, double tail);

/* For an image. */
TslContrast tsl_measure_contrast(TslGrid grid, const float *values, size_t n_wanted);

TslRange tsl_tone_range(TslTone tone, TslRange suggested);

/* From a place in the range to the share of full light, both from 0 to 1. */
double tsl_curve_apply(TslCurve curve, double part);

TslColour tsl_map_colour(TslColourMap map, TslColour tint, double light);
