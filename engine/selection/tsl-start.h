/* Finds where an estimator should start. */
#pragma once

#include "selection/tsl-trial.h"

/* The steps of FastICA or GMM-PARAFAC toward the sources, as TslModel without a prior, in the
 * conventional order. The last is where they ended. `settings` has N and the prior resolved. */
GPtrArray *tsl_start_path(const TslTrialData *data, const TslSettings *settings);

typedef enum {
    TSL_START_FROM_PATH, /* other mixing matrices are tried too */
    TSL_START_FROM_RUN,  /* the mixing matrix stays, and whatever else still fits */
} TslStartOrigin;

/* A model with the settings' prior, whose sources keep their order and sign. It resolves each K
 * that is left open, and appends a TslTrial for each that it tried. */
TslModel *tsl_start_from(const TslTrialData *data, const TslModel *model, TslStartOrigin origin,
                         TslSettings *settings, GArray *trials);

bool tsl_leaves_classes_open(const TslSettings *settings);
