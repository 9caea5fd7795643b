/* Strokes name sources and classes by their places in the result that there is without them. */
#pragma once

#include "inference/tsl-trial.h"

/* Puts a run's first model in that order, along with its settings and trials. With `keeps_sources`
 * only the classes are sorted. */
void tsl_order_for_strokes(const TslTrialData *data, const TslMethod *method, bool keeps_sources,
                           TslModel *model, TslSettings *settings, GArray *trials);
