/* What the Mixer's panels are drawn from. */
#pragma once

#include "examples/tsl-recipe.h"
#include "plot/canvas/tsl-panel.h"
#include "plot/scene/tsl-axes.h"

/* An arrow of the scatter plot is this many times its column. */
#define TSL_ARROW_LENGTH 2.0

typedef struct {
    TslRecipe recipe;
    TslDataset *mixture; /* made by it */
    size_t pair[2];      /* the scatter plot's channels */
    double reach;        /* of its axes, to either side of zero */
    double playhead;     /* the sample that is being heard, or NaN */
} TslMixtureScene;

/* `description` has no data or settings yet. The panel's are a copy of `scene`, and its recipe. */
TslPanel *tsl_mixture_panel_new(const TslMixtureScene *scene, TslPanel description);

/* The sources, and the channels with their equations. */
TslPanel *tsl_mixture_pictures_new(const TslMixtureScene *scene);

/* One channel against another, with the columns as arrows. */
TslPanel *tsl_mixture_scatter_new(const TslMixtureScene *scene);

/* Where that panel puts its axes in `area`. */
TslAxes tsl_mixture_scatter_axes(const TslMixtureScene *scene, const TslTheme *theme, TslRect area);
TslPoint tsl_mixture_arrow_tip(const TslMixtureScene *scene, const TslAxes *axes, size_t source);
