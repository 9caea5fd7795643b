/* What a page's samples mean: colours, a palette's indices, opacity, or darkness. */
#pragma once

#include "formats/tiff/tsl-tiff-page.h"

/* For the present page, whose channels start at `first`. */
bool tsl_tiff_interpret(TIFF *tiff, const TslTiffPage *page, TslDataset *dataset, size_t first,
                        GError **error);
