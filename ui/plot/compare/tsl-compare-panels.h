/* What is drawn of a comparison. Each panel holds a reference to it. */
#pragma once

#include "plot/canvas/tsl-panel.h"
#include "plot/compare/tsl-compare-layout.h"

/* Sources, labels and the other rows, where tsl_compare_layout_make() puts them. */
TslPanel *tsl_compare_pictures_new(TslComparison *comparison);

/* Tables of the runs' scores and work, over a plot of A's way to the truth, or else to its end. */
TslPanel *tsl_compare_scores_new(TslComparison *comparison);

/* The runs' paths on one landscape. */
TslPanel *tsl_compare_posterior_new(TslComparison *comparison);

/* Of the first run that has a landscape; borrowed, or NULL. */
const TslScene *tsl_compare_find_landscape(const TslComparison *comparison);

/* Lines of plain text on what each column holds under the pointer; NULL outside the cells. */
char *tsl_compare_describe(const TslComparison *comparison, const TslLayout *layout,
                           TslPoint pointer);
