/* The order and sign of the sources and the order of their classes, which the data leave open. */
#pragma once

#include "model/tsl-model.h"
#include "model/tsl-result.h"

/* Where one source of the arranged model comes from. */
typedef struct {
    size_t source;
    int sign;
    size_t classes[TSL_MAX_CLASSES];
} TslPlacement;

/* Newly allocated, one placement for each source of a normalised model. Sources go by the variance
 * that they explain (unless `keep_order`), each column's largest entry is positive, and classes go
 * by mean. Known spectra stay first, as they were given. */
TslPlacement *tsl_arrangement_conventional(const TslModel *model, bool keep_order);

/* Gives each source the place and sign of its match in `reference`, and sorts its classes. */
void tsl_arrange_like(TslModel *model, const TslModel *reference);

void tsl_arrange_model(const TslPlacement *arrangement, TslModel *model);

/* Arranges the planes that were read from `model` before it was arranged itself. Its labels have
 * `n_hidden_sites`. */
void tsl_arrange_sources(const TslPlacement *arrangement, const TslModel *model,
                         size_t n_hidden_sites, TslSource *sources);
