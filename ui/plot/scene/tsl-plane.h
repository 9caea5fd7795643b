/* One picture or trace, and how its values become colours. */
#pragma once

#include "plot/scene/tsl-scene.h"

typedef enum {
    TSL_SHADING_GREY,     /* from black to white; in a signal, a trace */
    TSL_SHADING_HEAT,     /* the colours of tsl_colour_of_heat() */
    TSL_SHADING_LOG_HEAT, /* the same, by the logarithm */
    TSL_SHADING_LOG_GREY,
    TSL_SHADING_MARKS, /* for labels that are 0 or 1: paper or ink */
} TslShading;

#define TSL_MOST_LAYERS 8

/* One of the pictures whose lights add up to a coloured one. */
typedef struct {
    const float *values;
    TslRange range;
    TslCurve curve;
    TslColour tint;
} TslLayer;

/* It borrows from its scene. A tile shows the values, or else the labels. A lane shows a trace over
 * the labels. With neither, the place is kept for what is to come. */
typedef struct {
    TslGrid grid;
    const float *values;
    TslRange range;      /* of `values`, from dark to light; it may run backward */
    double origin, gain; /* a site reads as origin + gain * value */
    TslShading shading;
    /* These three refine TSL_SHADING_GREY in an image. */
    TslCurve curve;
    TslColourMap map;
    TslColour tint;
    TslLayer layers[TSL_MOST_LAYERS]; /* in place of the values */
    size_t n_layers;
    const float *before;      /* a trace that lies under this one, on the same scale; or NULL */
    const TslDataset *bundle; /* whose channels are all drawn in this lane; or NULL */
    const float *deviations;  /* a band around a trace, or NULL */
    const uint8_t *flags;     /* of TslFlag, to be marked; or NULL */
    const uint8_t *labels;
    const uint8_t *probabilities; /* classes x sites, or NULL */
    size_t n_classes;
    const TslScene *palette; /* that gives the classes their colours; NULL for the usual ones */
    /* Above 0, the grid is frequency by time, as TslResult has it. */
    size_t hop;
    double top_frequency;
    const float *spectrogram; /* lies under the rest, or NULL */
    TslRange spectrogram_range;
    bool is_source; /* drawn in the colour of the source with its index */
    char title[96];
    char symbol[8]; /* the number that may stand for the title, or empty */
    char note[48];  /* a unit or a score */
} TslPlane;

static inline bool tsl_plane_is_empty(const TslPlane *plane)
{
    return !plane->values && !plane->labels && plane->n_layers == 0 && !plane->bundle;
}

static inline TslLayer tsl_plane_to_layer(const TslPlane *plane, TslColour tint)
{
    return (TslLayer){plane->values, plane->range, plane->curve, tint};
}

static inline void tsl_plane_set_tone(TslPlane *plane, TslTone tone, bool is_dark)
{
    plane->range = tsl_tone_range(tone, plane->range);
    plane->curve = tone.curve == TSL_CURVE_AUTO && is_dark ? TSL_CURVE_ASINH : tone.curve;
    plane->map = tone.map;
}

static inline bool tsl_plane_is_logarithmic(const TslPlane *plane)
{
    return plane->shading == TSL_SHADING_LOG_HEAT || plane->shading == TSL_SHADING_LOG_GREY;
}

static inline bool tsl_plane_is_trace(const TslPlane *plane)
{
    return plane->grid.kind == TSL_KIND_SIGNAL && plane->values &&
           plane->shading == TSL_SHADING_GREY;
}

/* The plane's site at one of the data's. `height` is the place in a map of time and frequency, from
 * 0 at the bottom to 1. */
static inline size_t tsl_plane_site(const TslPlane *plane, size_t site, double height)
{
    if (plane->hop == 0)
        return site;
    return (size_t)lround(height * (double)plane->hop) * plane->grid.width +
           MIN((site + plane->hop / 2) / plane->hop, plane->grid.width - 1);
}
