/* Sources that absorb light in a colour picture have colours of their own. */
#pragma once

#include "plot/scene/tsl-scene.h"

bool tsl_scene_is_stained(const TslScene *scene);

/* The light that so much of a stain lets through, on the scale of tsl_scene_amounts(). */
TslColour tsl_stain_colour(const TslScene *scene, size_t source, double amount);

/* Gives the theme's first sources the colours of the scene's stains, if it has any. */
void tsl_theme_take_stains(TslTheme *theme, const TslScene *scene);
