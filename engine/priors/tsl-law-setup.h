/* A prior with every parameter fixed by hand. */
#pragma once

#include "model/tsl-model.h"

typedef enum {
    TSL_KNOB_CLASSES,
    TSL_KNOB_ALPHA,
    TSL_KNOB_SPREAD, /* within a class, where neighbouring means lie 1 apart */
    TSL_KNOB_SMOOTHNESS,
    TSL_KNOB_EXPONENT,
    TSL_KNOB_DEGREES,
    TSL_KNOB_ORDER,
    TSL_KNOB_RADIUS, /* of a filter's poles or zeros */
    TSL_N_KNOBS,
} TslKnob;

/* `name` is fixed. Pass `label` and `help` through gettext. */
typedef struct {
    const char *name;
    const char *label;
    const char *help;
    double min, max, step;
    double usual;
} TslKnobInfo;

const TslKnobInfo *tsl_knob_info(TslKnob knob);

/* A plain value. */
typedef struct {
    TslPrior prior; /* never TSL_PRIOR_AUTO */
    TslPotential potential;
    double knobs[TSL_N_KNOBS];
    unsigned seed;
} TslLawSetup;

/* The prior, potential, order and the first source's K and alpha, as far as `settings` give them,
 * and within the knobs' ranges. */
TslLawSetup tsl_law_setup_from(const TslSettings *settings);

TslPriorParts tsl_law_setup_parts(const TslLawSetup *setup);
TslSourceModel tsl_law_setup_source(const TslLawSetup *setup, TslKind kind);
bool tsl_law_setup_uses(const TslLawSetup *setup, TslKnob knob);

/* Whether an image's labels are tied, and so are a chain that goes on from sample to sample. */
bool tsl_law_setup_is_chain(const TslLawSetup *setup);
