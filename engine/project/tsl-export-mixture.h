/* A mixture, its truth and its recipe, as files in a folder. */
#pragma once

#include "examples/tsl-recipe.h"
#include "export/tsl-export-dataset.h"

/* Writes mixture.* and true-sources.* in `format`, true-mixing.csv, mixture.recipe, and
 * true-labels.npy where there are labels: all of them or none. An earlier mixture there is a
 * failure unless `replaces`, and the recipe's own sources are never replaced. */
bool tsl_export_mixture(const TslRecipe *recipe, const TslDataset *mixture, TslFormat format,
                        const char *folder_path, bool replaces, GCancellable *cancellable,
                        GError **error);
