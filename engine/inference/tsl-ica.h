/* Symmetric FastICA with the ln cosh contrast, on the first dimensions of some planes. */
#pragma once

#include <gio/gio.h>

#include "model/tsl-model.h"

typedef struct TslIca TslIca;

/* Starts from the rotation that is nearest to the model's unmixing. */
TslIca *tsl_ica_new(TslPlanes *planes, const TslModel *model, GCancellable *cancellable);
void tsl_ica_free(TslIca *ica);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslIca, tsl_ica_free)

const TslPlanes *tsl_ica_planes(const TslIca *ica);

/* One fixed-point step. Returns the largest angle that a row wanted to turn by, in radians. */
double tsl_ica_step(TslIca *ica);

/* The steps can rest midway between two sources. This is Tichavský, Koldovský and Oja's test: it
 * turns each pair by 45 degrees where that is less Gaussian. Returns whether any was turned. */
bool tsl_ica_leave_saddles(TslIca *ica);

/* How far from Gaussian the sources were before the last step. */
double tsl_ica_negentropy(const TslIca *ica);

/* Sets the model's mixing matrix, for sources of unit variance. */
void tsl_ica_get_mixing(const TslIca *ica, TslModel *model);
