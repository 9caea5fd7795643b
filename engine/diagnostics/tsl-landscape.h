/* The posterior of two sources, over the directions of A's two columns.
 *
 * The angles are taken in the plane of the channels' first two principal components, whitened.
 * There the prior of a direction is flat, and uncorrelated sources lie a right angle apart. At each
 * pair of angles the sources' laws take their most probable values. The noise is the run's, as far
 * as those laws leave room for it. Neighbours are left out: each site counts alone.
 *
 * Immutable and reference-counted. Angles are in degrees, and heights in nats. */
#pragma once

#include "model/tsl-result.h"

/* Nodes along each axis, from 0 up to 180 degrees, where it repeats. */
#define TSL_LANDSCAPE_NODES ((size_t)90)
#define TSL_CLOSE_UP_NODES ((size_t)9)

typedef struct TslLandscape TslLandscape;

typedef struct {
    double first, second;
} TslAngles;

typedef struct {
    TslAngles at;
    double height;
} TslMode;

/* The surroundings of an estimate, whose laws and noise are held. */
typedef struct {
    TslAngles centre;
    double reach; /* to each side: a few standard deviations */
    /* 0 at the highest. The first angle counts fastest, from centre - reach to centre + reach. */
    double heights[TSL_CLOSE_UP_NODES * TSL_CLOSE_UP_NODES];
} TslCloseUp;

bool tsl_has_landscape(const TslResult *result);

/* For a result that has one. NULL where the channels span no plane. */
TslLandscape *tsl_landscape_new(const TslResult *result);
TslLandscape *tsl_landscape_ref(TslLandscape *landscape);
void tsl_landscape_unref(TslLandscape *landscape);

/* Whether a new one for `result` would be the same. */
bool tsl_landscape_suits(const TslLandscape *landscape, const TslResult *result);

/* Large data are sampled. */
size_t tsl_landscape_count_sites(const TslLandscape *landscape);

/* Laid out as in a close-up, and 0 at the highest. */
const double *tsl_landscape_heights(const TslLandscape *landscape);

/* At the nearest node. */
double tsl_landscape_height_at(const TslLandscape *landscape, TslAngles angles);

/* Of TslMode, the highest first. Each has a twin with its angles swapped, which is not listed. */
const GArray *tsl_landscape_modes(const TslLandscape *landscape);

/* Between a matrix of channels x 2, in their units, and its place. */
TslAngles tsl_landscape_locate(const TslLandscape *landscape, const double *mixing);
void tsl_landscape_mixing_at(const TslLandscape *landscape, TslAngles angles, double *mixing);

/* `estimate` has the laws of the landscape's prior. */
TslCloseUp tsl_landscape_close_up(const TslLandscape *landscape, const TslEstimate *estimate);

/* The same two columns, turned by half turns and perhaps swapped, as near to `centre` as they get.
 */
TslAngles tsl_angles_near(TslAngles angles, TslAngles centre);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslLandscape, tsl_landscape_unref)
