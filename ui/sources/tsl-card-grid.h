/* A card for each source. */
#pragma once

#include <adwaita.h>

#include "diagnostics/tsl-traits.h"
#include "document/tsl-document.h"

#define TSL_TYPE_CARD_GRID (tsl_card_grid_get_type())
G_DECLARE_FINAL_TYPE(TslCardGrid, tsl_card_grid, TSL, CARD_GRID, AdwBin)

/* Signals:
 *   "described" ()    the sources' traits are new. */

typedef enum {
    TSL_ORDER_NUMBER,
    TSL_ORDER_SHARE,
    TSL_ORDER_RELIABILITY,
    TSL_ORDER_HINT,
    TSL_ORDER_MARKS,
} TslCardOrder;

void tsl_card_grid_bind(TslCardGrid *self, TslDocument *document);

/* Only the cards move. Each source keeps its number. */
void tsl_card_grid_sort(TslCardGrid *self, TslCardOrder order);
void tsl_card_grid_highlight(TslCardGrid *self, size_t source);

/* All zeros until the run is at rest and they have been found. */
TslTraits tsl_card_grid_get_traits(TslCardGrid *self, size_t source);
