/* Recipes in JSON: inside a project or a lesson, or as a file of their own. docs/mixer.md lists
 * the members, of which only "sources" is needed. */
#pragma once

#include "examples/tsl-recipe.h"
#include "formats/json/tsl-codec.h"

#define TSL_RECIPE_SUFFIX ".recipe"

/* The members of the present object. Paths are spelt from the folder of the file at `home`. */
void tsl_recipe_code(TslCodec *codec, TslRecipe *recipe, const char *home);

/* Reads one JSON object, which lies within the file at `home`. A failure changes nothing. */
bool tsl_recipe_parse(TslRecipe *recipe, const char *text, const char *home, GError **error);

/* The same from a file. An error names it. */
bool tsl_recipe_load(TslRecipe *recipe, const char *path, GError **error);

/* The text of a file that is to lie at `home`. */
char *tsl_recipe_to_json(const TslRecipe *recipe, const char *home);
