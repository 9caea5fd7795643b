/* The recipe on the Mixer page, and the mixture that follows it off the main thread. Widgets watch
 * it and change it. The page owns it, and they borrow it. */
#pragma once

#include "examples/tsl-recipe.h"

#define TSL_TYPE_MIXING (tsl_mixing_get_type())
G_DECLARE_FINAL_TYPE(TslMixing, tsl_mixing, TSL, MIXING, GObject)

/* Signals:
 *   "changed" ()                the recipe is new.
 *   "mixed" ()                  the mixture is.
 *   "refused" (const char *)    why the recipe has gone back to the last that could be made. */

TslMixing *tsl_mixing_new(void);

/* As it was last asked for. */
const TslRecipe *tsl_mixing_get_recipe(TslMixing *self);
void tsl_mixing_set_recipe(TslMixing *self, const TslRecipe *recipe);

/* The latest that is ready, borrowed, and what it was made by. NULL before the first. */
TslDataset *tsl_mixing_get_mixture(TslMixing *self);
const TslRecipe *tsl_mixing_get_mixed_recipe(TslMixing *self);

/* Whether the mixture has yet to catch up with the recipe. */
bool tsl_mixing_is_busy(TslMixing *self);

/* Makes the file a source, and keeps large pictures to a size that mixes at once. */
void tsl_recipe_use_file(TslRecipe *recipe, size_t source, const char *path);
