/* Starts for more sources than dimensions, where no linear estimate tells the sources apart. */
#pragma once

#include "selection/tsl-multistart.h"

/* Enters starts into the multistart. It resolves each K that is left open, in the multistart's
 * settings too, and appends a TslTrial for each that it tried. */
void tsl_underdetermined_starts(TslMultistart *multistart, const TslModel *reference,
                                bool tries_lines, TslSettings *settings, GArray *trials);

/* Up to this many sources, three classes each are cheap to treat together. */
#define TSL_MOST_SOURCES_MEASURED ((size_t)5)

/* For a quick fit with classes, in the same domain, that stands by a fit without. */
TslSettings tsl_lending_settings(const TslSettings *settings);
