/* A first mixing matrix, from a sample and with no prior. Each of these fits a method's `guess`,
 * and adds its steps to the trace. */
#pragma once

#include "inference/tsl-trial.h"

/* The model as it is made: the principal axes, or a fan of directions. */
TslModel *tsl_guess_axes(const TslTrialData *data, const TslSettings *settings);

/* By FastICA in the prior's domain; for more sources than dimensions, by GMM-PARAFAC. */
TslModel *tsl_guess_directions(const TslTrialData *data, const TslSettings *settings);

/* A few FastICA steps on the model's mixing matrix. `trace` may be NULL. */
void tsl_trial_ica(TslPlanes *planes, TslModel *model, GArray *trace, GCancellable *cancellable);
