/* A recipe's sources, made or read, and brought onto one grid. */
#pragma once

#include "examples/tsl-recipe.h"

/* A data set without channels, whose truth has the standardised sources and no matrix. It has
 * labels where every source has. Pictures are scaled down and cropped about their centres to the
 * least width and height; sounds take the lowest rate, and signals the least length. */
TslDataset *tsl_stock_gather(const TslRecipe *recipe, GCancellable *cancellable, GError **error);
