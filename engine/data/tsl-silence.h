/* Long stretches of a signal in which every channel rests. Sources that fall silent together are
 * not independent, and what is left there is noise, which would pull A toward its own axes. */
#pragma once

#include "data/tsl-dataset.h"

typedef struct {
    size_t first, end;
} TslStretch;

/* Of TslStretch; NULL where there is none. */
GArray *tsl_find_silence(const TslDataset *dataset);

size_t tsl_count_silent(const GArray *silence);
