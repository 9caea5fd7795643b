/* A sample of the sites, as points in the space of the channels, in the prior's domain. */
#pragma once

#include "plot/scene/tsl-scene.h"

/* Of double: each point's channels times `weights`, summed. It is NaN where one is missing. The
 * points are the same, in the same order, in every call. */
GArray *tsl_points_project(const TslScene *scene, const double *weights);

/* About zero, holding all but the farthest few of `values`. */
TslRange tsl_points_reach(const GArray *values);
