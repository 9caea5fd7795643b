/* A figure on its own paper, reduced to fit any area. */
#pragma once

#include "plot/figure/tsl-figure.h"

TslPanel *tsl_preview_new(const TslFigure *figure);
