/* The Mixer's sidebar: everything about a recipe but its matrix and its shuffling. */
#pragma once

#include <adwaita.h>

#include "mixer/tsl-mixing.h"

#define TSL_TYPE_RECIPE_PANE (tsl_recipe_pane_get_type())
G_DECLARE_FINAL_TYPE(TslRecipePane, tsl_recipe_pane, TSL, RECIPE_PANE, AdwBin)

void tsl_recipe_pane_bind(TslRecipePane *self, TslMixing *mixing);
