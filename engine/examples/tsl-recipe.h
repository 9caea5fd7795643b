/* All that it takes to make a mixture again: its sources, the matrix, the noise and a seed. */
#pragma once

#include <gio/gio.h>

#include "examples/tsl-built-in.h"
#include "settings/tsl-settings.h"

/* Of sources, and of channels. */
#define TSL_RECIPE_MAX 16

/* Of the noise and of an entry of the matrix, where sources have unit variance. */
#define TSL_RECIPE_MAX_WEIGHT 1e6

#define TSL_RECIPE_MAX_MISALIGNMENT 100.0
#define TSL_RECIPE_MAX_ECHO 5.0

/* One of these is NULL. */
typedef struct {
    const TslBuiltIn *built_in;
    const char *path; /* interned; the mean of the file's channels is the source */
} TslIngredient;

/* A plain value: copy it by assignment. */
typedef struct {
    TslMedium medium; /* where the sources leave it open */
    /* A picture's longer side, or a number of samples. Files are never enlarged to it. With 0,
     * the files or the medium decide. */
    size_t size;
    size_t n_sources;
    TslIngredient sources[TSL_RECIPE_MAX];
    size_t n_channels;
    double mixing[TSL_RECIPE_MAX][TSL_RECIPE_MAX]; /* by channel, then source */
    double noise;                                  /* standard deviation in each channel */
    size_t seed;
    bool is_shuffled;    /* the same sites, noise and all, in a random order */
    double misalignment; /* pixels by which each picture after the first is shifted */
    double echo;         /* of sounds in a room: the seconds in which it falls by 60 dB; or 0 */
} TslRecipe;

/* Two built-in sources in two channels. */
TslRecipe tsl_recipe_default(TslMedium medium);

/* Sets both counts, adds built-in sources as needed, and gives A columns that lie well apart. */
void tsl_recipe_resize(TslRecipe *recipe, size_t n_channels, size_t n_sources);

/* Translated, or a file's name. */
char *tsl_ingredient_name(TslIngredient ingredient);

/* Whether a stock that was gathered for one recipe serves the other. */
bool tsl_recipe_has_same_stock(const TslRecipe *recipe, const TslRecipe *other);

/* The number of sources, and CGM where all of them have classes. */
TslSettings tsl_recipe_settings(const TslRecipe *recipe);

/* The sealed mixture with its truth. `stock` is from tsl_stock_gather(). Fails when memory is
 * short. */
TslDataset *tsl_recipe_mix(const TslRecipe *recipe, const TslDataset *stock,
                           GCancellable *cancellable, GError **error);

/* Gathers and mixes. */
TslDataset *tsl_recipe_dataset(const TslRecipe *recipe, GCancellable *cancellable, GError **error);
