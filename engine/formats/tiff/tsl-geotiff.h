/* GeoTIFF's place on the Earth, and GDAL's tags for missing values and the names of bands. */
#pragma once

#include "formats/tiff/tsl-tiff-page.h"

/* Keys and their values, from the GeoTIFF standard. */
enum {
    TSL_GEO_KEY_MODEL = 1024,
    TSL_GEO_KEY_RASTER = 1025,
    TSL_GEO_KEY_GEOGRAPHIC = 2048,
    TSL_GEO_KEY_PROJECTED = 3072,
    TSL_GEO_KEY_PROJECTED_CITATION = 3073,
    TSL_GEO_KEY_LINEAR_UNIT = 3076,
    TSL_GEO_MODEL_PROJECTED = 1,
    TSL_GEO_MODEL_GEOGRAPHIC = 2,
    TSL_GEO_RASTER_AREA = 1,
    TSL_GEO_METRE = 9001,
    TSL_GEO_USER_DEFINED = 32767,
    TSL_GEO_TEXT_TAG = 34737,
};

/* Whether the present page is one of GDAL's kind, whose blocks may be left unwritten. */
bool tsl_geotiff_is_present(TIFF *tiff);

/* Leaves `type` as it is where the present page has no mark for missing values. */
void tsl_geotiff_read_no_data(TIFF *tiff, TslSampleType *type);

/* The placement, the pixel size, and the bands' descriptions and scales, where the present page has
 * them. */
bool tsl_geotiff_read(const TslTiffFile *file, TslDataset *dataset, GError **error);

/* For a page whose samples are `channels`. */
void tsl_geotiff_write(TIFF *tiff, const TslDataset *dataset, const GPtrArray *channels,
                       bool has_floats);
