/* Where a picture shows each point of another: mirrored, turned, scaled and shifted. Points are
 * complex numbers, x + i y in pixels, with y downward. */
#pragma once

#include <complex.h>
#include <gio/gio.h>
#include <math.h>

#include "data/tsl-grid.h"

/* About the grid's centre, p goes to (1 + twist) p + shift. All zeros leave every point alone. */
typedef struct {
    double complex shift;
    double complex twist;
    bool is_mirrored; /* left and right, before that */
} TslWarp;

static inline bool tsl_warp_moves(TslWarp warp)
{
    return warp.shift != 0 || warp.twist != 0 || warp.is_mirrored;
}

static inline bool tsl_warp_equal(TslWarp a, TslWarp b)
{
    return a.shift == b.shift && a.twist == b.twist && a.is_mirrored == b.is_mirrored;
}

static inline double complex tsl_point(double x, double y)
{
    return x + y * (double complex)I;
}

static inline double complex tsl_grid_centre(TslGrid grid)
{
    return tsl_point((double)grid.width - 1, (double)grid.height - 1) / 2;
}

/* Of a point that is given from the centre. */
static inline double complex tsl_warp_point(TslWarp warp, double complex point)
{
    return (1 + warp.twist) * (warp.is_mirrored ? -conj(point) : point) + warp.shift;
}

/* Clockwise. */
static inline double tsl_warp_degrees(TslWarp warp)
{
    return carg(1 + warp.twist) * 180 / G_PI;
}

static inline double tsl_warp_scale(TslWarp warp)
{
    return cabs(1 + warp.twist);
}

TslWarp tsl_warp_invert(TslWarp warp);

/* The farthest apart that the two take any pixel. */
double tsl_warp_distance(TslWarp a, TslWarp b, TslGrid grid);

/* The site on the grid that is nearest to where it takes `site`. */
size_t tsl_warp_nearest_site(TslWarp warp, TslGrid grid, size_t site);

/* The same, at no cost where it does not move. */
static inline size_t tsl_warp_site(TslWarp warp, TslGrid grid, size_t site)
{
    return tsl_warp_moves(warp) ? tsl_warp_nearest_site(warp, grid, site) : site;
}

/* Bilinear, at a place that is given from the top left; NaN beyond the edges. */
static inline float tsl_interpolate(TslGrid grid, const float *values, double complex place)
{
    const double x = creal(place);
    const double y = cimag(place);

    if (!(x >= 0 && y >= 0 && x < (double)grid.width - 1 && y < (double)grid.height - 1))
        return NAN;

    const float *at = values + (size_t)(int)y * grid.width + (size_t)(int)x;
    const float across = (float)(x - (int)x);
    const float upper = at[0] + across * (at[1] - at[0]);
    const float lower = at[grid.width] + across * (at[grid.width + 1] - at[grid.width]);
    return upper + (float)(y - (int)y) * (lower - upper);
}

typedef struct {
    double band;        /* the share of the frequencies that is kept */
    bool mirrors_edges; /* or else what lies beyond them is missing */
} TslResampling;

#define TSL_WHOLE_BAND ((TslResampling){.band = 1})

/* Each site of `output` gets the value of `input` where the warp takes it, by Lanczos's kernel. It
 * is missing where the nearest pixel is. */
void tsl_warp_resample(TslWarp warp, TslGrid grid, TslResampling how, const float *input,
                       float *output, GCancellable *cancellable);
