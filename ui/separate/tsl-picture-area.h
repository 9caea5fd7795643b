/* The tiles or lanes, with zooming, panning, scrolling and the read-out under the pointer. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_PICTURE_AREA (tsl_picture_area_get_type())
G_DECLARE_FINAL_TYPE(TslPictureArea, tsl_picture_area, TSL, PICTURE_AREA, AdwBin)

void tsl_picture_area_bind(TslPictureArea *self, TslDocument *document);

/* Marks the sample that is being heard; NaN for none. */
void tsl_picture_area_set_playhead(TslPictureArea *self, double place);

/* The sites that each tile or lane shows. */
TslCrop tsl_picture_area_get_part(TslPictureArea *self);

/* About the middle of what is shown. A factor of 0 shows all of the data. */
void tsl_picture_area_zoom(TslPictureArea *self, double factor);
