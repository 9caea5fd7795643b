/* All that a user asks for: which data, how to read and prepare them, and the settings. The window
 * and the command line each make one, and a project stores it. Once its data have been read it is
 * not changed; another wish is a changed copy. */
#pragma once

#include "examples/tsl-recipe.h"
#include "formats/tsl-read.h"
#include "prepare/tsl-preparation.h"
#include "settings/tsl-settings.h"

typedef struct {
    /* The data come from one of these three, and the others are NULL. */
    GStrv paths;         /* owned */
    const char *example; /* the id of a built-in example; interned */
    TslRecipe *recipe;   /* owned */

    TslReadOptions reading;
    const char *spectra; /* the path of a table of known spectra; interned, or NULL */
    TslPreparation preparation;
    TslSettings settings;
} TslRequest;

TslRequest tsl_request_copy(const TslRequest *request);
void tsl_request_clear(TslRequest *request);

/* Where the only path is a recipe file, takes that recipe in its place, with its number of sources
 * unless the settings give one. */
bool tsl_request_follow_recipe(TslRequest *request, GError **error);
