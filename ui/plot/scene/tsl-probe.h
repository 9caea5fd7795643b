/* The data and the fit at the site or in the region that the view points at. */
#pragma once

#include "plot/scene/tsl-scene.h"

/* Means over the probe; NaN where nothing was observed. */
typedef struct {
    double channels[TSL_MAX_CHANNELS];
    double sources[TSL_MAX_SOURCES];
} TslProbeValues;

/* The scene must have a probe. */
TslProbeValues tsl_probe_measure(const TslScene *scene);
