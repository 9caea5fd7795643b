#include "plot/scene/tsl-tone.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* The shares of an image's pixels that may saturate at each end; and of a dark one's, which go
 * black and white. */
#define TAIL 0.005
#define DARK_FLOOR 0.05
#define DARK_TAIL 0.001
/* In a dark picture, the median lies within this part of the range. */
#define DARK_MEDIAN 0.1
/* How much steeper than a line each curve begins, before it is scaled to end at 1. */
#define LOG_GAIN 100.0
#define ASINH_GAIN 8.0

static size_t common_divisor(size_t a, size_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

size_t tsl_sampling_step(TslGrid grid, size_t n_wanted)
{
    size_t step = (tsl_grid_sites(grid) + n_wanted - 1) / n_wanted;

    /* A step that shares a factor with the width would keep to a few columns. */
    while (common_divisor(step, grid.width) > 1)
        step++;
    return step;
}

/* Of double. */
static GArray *take_sample(TslGrid grid, const float *values, size_t n_wanted)
{
    const size_t step = tsl_sampling_step(grid, n_wanted);
    GArray *sample = g_array_sized_new(FALSE, FALSE, sizeof(double), (guint)n_wanted);

    for (size_t site = 0; values && site < tsl_grid_sites(grid); site += step) {
        const double value = (double)values[site];
        if (isfinite(value))
            g_array_append_val(sample, value);
    }
    return sample;
}

/* The values with these shares of the sample below and above them. */
static TslRange trim(GArray *sample, double below, double above)
{
    const size_t n = sample->len;

    if (n == 0)
        return (TslRange){G_MAXDOUBLE, -G_MAXDOUBLE};

    const double low = gsl_stats_select((double *)sample->data, 1, n, (size_t)(below * (double)n));
    return (TslRange){
        low, gsl_stats_select((double *)sample->data, 1, n, n - 1 - (size_t)(above * (double)n))};
}

TslRange tsl_measure_range(TslGrid grid, const float *values, size_t n_wanted, double tail)
{
    g_autoptr(GArray) sample = take_sample(grid, values, n_wanted);

    return trim(sample, tail, tail);
}

TslContrast tsl_measure_contrast(TslGrid grid, const float *values, size_t n_wanted)
{
    g_autoptr(GArray) sample = take_sample(grid, values, n_wanted);
    const TslRange usual = trim(sample, TAIL, TAIL);
    const TslRange dark = trim(sample, DARK_FLOOR, DARK_TAIL);
    const bool is_dark = dark.high > dark.low && trim(sample, 0.5, 0).low - usual.low <
                                                     DARK_MEDIAN * (dark.high - usual.low);

    return (TslContrast){is_dark ? dark : usual, is_dark};
}

TslRange tsl_tone_range(TslTone tone, TslRange suggested)
{
    const double length = suggested.high - suggested.low;

    return (TslRange){suggested.low + tone.black * length, suggested.high + tone.white * length};
}

double tsl_curve_apply(TslCurve curve, double part)
{
    if (curve == TSL_CURVE_LOG)
        return log1p(LOG_GAIN * part) / log1p(LOG_GAIN);
    return curve == TSL_CURVE_ASINH ? asinh(ASINH_GAIN * part) / asinh(ASINH_GAIN) : part;
}

TslColour tsl_map_colour(TslColourMap map, TslColour tint, double light)
{
    switch (map) {
    case TSL_MAP_INVERTED:
        return (TslColour){1 - light, 1 - light, 1 - light, 1};
    case TSL_MAP_TINT:
        return (TslColour){light * tint.red, light * tint.green, light * tint.blue, 1};
    case TSL_MAP_STAIN:
        return (TslColour){pow(tint.red, light), pow(tint.green, light), pow(tint.blue, light), 1};
    case TSL_MAP_HEAT:
        return tsl_colour_of_heat(light);
    case TSL_MAP_OCEAN:
        return tsl_colour_between(
            (const uint32_t[]){0x2a0a50, 0x38538c, 0x20908c, 0x60c860, 0xfae828}, light);
    case TSL_MAP_DIVERGING:
        return tsl_colour_between(
            (const uint32_t[]){0x1a4c90, 0x78b0d8, 0xf5f5f5, 0xec9474, 0xa01426}, light);
    default:
        return (TslColour){light, light, light, 1};
    }
}
