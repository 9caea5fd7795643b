/* The Mixer's scatter plot, in which the columns of A are arrows to drag. */
#pragma once

#include "common/tsl-panel-view.h"
#include "mixer/tsl-mixing.h"

#define TSL_TYPE_ARROW_VIEW (tsl_arrow_view_get_type())
G_DECLARE_FINAL_TYPE(TslArrowView, tsl_arrow_view, TSL, ARROW_VIEW, TslPanelView)

void tsl_arrow_view_bind(TslArrowView *self, TslMixing *mixing);

/* The channels across and upward. One that the mixture lacks gives way to its last. */
void tsl_arrow_view_set_pair(TslArrowView *self, size_t across, size_t upward);
