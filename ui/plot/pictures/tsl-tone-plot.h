/* The histogram on which the contrast of a picture is set. */
#pragma once

#include "plot/scene/tsl-plot.h"

/* The histogram spans this much of the suggested range, which runs from 0 to 1. */
#define TSL_TONE_SPAN ((TslRange){-0.5, 2})

/* Of the view's `solo`, which is a source or else stands for the input. */
extern const TslPlot tsl_plot_tone;

TslTone *tsl_display_tone(TslDisplay *display, TslPlaneId id);
