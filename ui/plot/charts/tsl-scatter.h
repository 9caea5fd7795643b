/* Where the arrows of the scatter plot are, for a hand that moves them. */
#pragma once

#include "plot/scene/tsl-axes.h"

typedef struct {
    TslAxes axes;
    TslPoint mean; /* where the arrows begin, in the axes' units */
} TslScatterFrame;

/* As the plot would be drawn in `area`. */
TslScatterFrame tsl_scatter_measure(const TslScene *scene, const TslTheme *theme, TslRect area);

TslPoint tsl_scatter_tip(const TslScene *scene, const TslScatterFrame *frame, size_t source);

/* Fills in the column that points at `tip`. Its entries for the other channels stay. */
void tsl_scatter_aim(const TslScene *scene, const TslScatterFrame *frame, size_t source,
                     TslPoint tip, double *column);
