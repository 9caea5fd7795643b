/* While a run is stepped by parts: the part that was just updated, with its formula. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_PART_BAR (tsl_part_bar_get_type())
G_DECLARE_FINAL_TYPE(TslPartBar, tsl_part_bar, TSL, PART_BAR, AdwBin)

void tsl_part_bar_bind(TslPartBar *self, TslDocument *document);
