/* Sliders for the slice of a stack and the channel of a folded tile, where there are such. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_SLICE_BAR (tsl_slice_bar_get_type())
G_DECLARE_FINAL_TYPE(TslSliceBar, tsl_slice_bar, TSL, SLICE_BAR, AdwBin)

/* It follows and changes the view of `document`, which is borrowed. */
void tsl_slice_bar_bind(TslSliceBar *self, TslDocument *document, bool has_bands);

/* Call it once the document has a scene. */
void tsl_slice_bar_update(TslSliceBar *self);
