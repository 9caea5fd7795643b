/* The empty window: the examples with their thumbnails, and a way to open files. */
#pragma once

#include <adwaita.h>

#define TSL_TYPE_GALLERY (tsl_gallery_get_type())
G_DECLARE_FINAL_TYPE(TslGallery, tsl_gallery, TSL, GALLERY, AdwBin)
