/* The order and sign of the sources and the order of their classes, which the data leave open. */
#pragma once

#include "model/tsl-model.h"
#include "model/tsl-result.h"

/* Where one source of the arranged model comes from. */
typedef struct {
    size_t source;
    int sign;
    size_t n_classes; /* that `classes` is for; any other number of them only follows the sign */
    size_t classes[TSL_MAX_CLASSES];
} TslPlacement;

/* Newly allocated, one placement for each source of a normalised model. Sources go by the variance
 * that they explain (unless `keep_order`), each column's largest entry is positive, and classes go
 * by mean. Known spectra stay first, as they were given. */
TslPlacement *tsl_arrangement_conventional(const TslModel *model, bool keep_order);

/* Likewise, but one that changes nothing. */
TslPlacement *tsl_arrangement_as_is(const TslModel *model);

/* Gives each source the place and sign of its match in `reference`, and sorts its classes. */
void tsl_arrange_like(TslModel *model, const TslModel *reference);

void tsl_arrange_model(const TslPlacement *arrangement, TslModel *model);

/* A new estimate, arranged. */
TslEstimate *tsl_arrange_estimate(const TslPlacement *arrangement, const TslEstimate *estimate);

/* For a result that nobody else has seen yet. */
void tsl_arrange_result(const TslPlacement *arrangement, TslResult *result);

/* Puts the values of the per-source settings in the arranged order. */
void tsl_arrange_settings(const TslPlacement *arrangement, size_t n_sources, TslSettings *settings);

void tsl_arrange_trials(const TslPlacement *arrangement, size_t n_sources, GArray *trials);

bool tsl_arrangement_changes_nothing(const TslPlacement *arrangement, size_t n_sources);
