/* A slider for one parameter of a prior. It shows itself only where the prior has that parameter.
 */
#pragma once

#include <adwaita.h>

#include "priors/tsl-sampler.h"

#define TSL_TYPE_KNOB_ROW (tsl_knob_row_get_type())
G_DECLARE_FINAL_TYPE(TslKnobRow, tsl_knob_row, TSL, KNOB_ROW, GtkBox)

/* `sampler` is borrowed. */
GtkWidget *tsl_knob_row_new(TslSampler *sampler, TslKnob knob);
