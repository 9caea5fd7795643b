/* A picture at halved sizes, each made when it is first asked for, with the warp that it is seen
 * through. */
#pragma once

#include "data/tsl-warp.h"

#define TSL_MAX_LEVELS 16

/* All but the first plane are zeros to begin with. */
typedef struct {
    TslGrid grid;
    const float *values; /* borrowed; NaN where missing */
    TslWarp warp;
    float *halves[TSL_MAX_LEVELS];
} TslPyramid;

void tsl_pyramid_clear(TslPyramid *pyramid);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslPyramid, tsl_pyramid_clear)

typedef struct {
    size_t height, width;
    const float *values;
    double pitch;          /* of its pixels, in the picture's */
    double complex centre; /* of the picture, in its pixels */
} TslLevel;

/* The picture itself is level 0. */
TslLevel tsl_pyramid_level(TslPyramid *pyramid, size_t level);

/* Where a level shows the point that lies `point` of its pixels from the reference's centre. */
static inline double complex tsl_level_place(const TslLevel *level, TslWarp warp,
                                             double complex point)
{
    return level->centre + tsl_warp_point(warp, point * level->pitch) / level->pitch;
}
