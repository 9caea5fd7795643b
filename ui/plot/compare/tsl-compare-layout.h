/* Where a comparison's pictures go. Images stand in a block for each column. Signals share one time
 * axis, with each source's lanes from all columns one under another. */
#pragma once

#include "plot/compare/tsl-comparison.h"
#include "plot/pictures/tsl-layout.h"

/* Under the pictures. */
#define TSL_COMPARE_LEGEND_HEIGHT (TSL_LINE + 6)

/* It has no headings, and the indexes of its cells count on through the columns. */
TslLayout tsl_compare_layout_make(const TslComparison *comparison, TslRect area);

static inline size_t tsl_compared_column(TslPlaneId id)
{
    return id.index / TSL_MAX_SOURCES;
}

static inline TslPlaneId tsl_compared_place(TslPlaneId id)
{
    return (TslPlaneId){id.row, id.index % TSL_MAX_SOURCES};
}
