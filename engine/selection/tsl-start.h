/* Finds where an estimator begins. Every step that moves A on the way is added to the trace. */
#pragma once

#include "methods/tsl-methods.h"

/* The first mixing matrix, as `--start` asks for it, without a prior. `settings` has N and the
 * prior resolved. */
TslModel *tsl_start_guess(const TslTrialData *data, const TslMethod *method,
                          const TslSettings *settings);

typedef struct {
    TslModel *model;    /* with the settings' prior */
    TslModel *unfitted; /* the same start, before any fit on a sample */
} TslStartingPoint;

/* From a guess, or else from a run, whose mixing matrix stays with whatever else still fits. The
 * sources keep their order and sign. It resolves each K that is left open, and appends a TslTrial
 * for each that it tried. */
TslStartingPoint tsl_start_from(const TslTrialData *data, const TslModel *model, bool is_guess,
                                TslSettings *settings, GArray *trials);

bool tsl_leaves_classes_open(const TslSettings *settings);
