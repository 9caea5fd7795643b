/* Where noise makes up much of the steps between pixels, a fit to those steps turns A toward the
 * noise's axes. The means of blocks of pixels have the same A, less noise and larger steps. */
#pragma once

#include "diagnostics/tsl-halves.h"

typedef struct {
    TslPlanes *values; /* the means; NULL where the picture is left as it is */
    size_t side;       /* of a block */
} TslReduction;

/* Halves a picture for as long as that makes it smoother or leaves it smooth, and enough pixels are
 * left. */
TslReduction tsl_reduce(const TslTrialData *data, size_t n_sources);
void tsl_reduction_clear(TslReduction *reduction);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslReduction, tsl_reduction_clear)

/* Whether its shapes are broad, and its `own` halves agree far better with each other than with the
 * `others`. */
bool tsl_reduction_refutes(const TslReduction *reduction, const TslHalves *own,
                           const TslHalves *others);

/* A new model without a prior, whose columns are fitted to the reduction, and locked. They have the
 * order and signs of those in `like`. */
TslModel *tsl_fit_reduction(const TslTrialData *data, const TslReduction *reduction,
                            const TslSettings *settings, const TslModel *like);
