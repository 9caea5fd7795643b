/* A map as instruments save it: two columns of positions that step over a grid. The rest of a row
 * is that pixel's spectrum; or else one wavelength and its value. */
#pragma once

#include "formats/table/tsl-heading.h"

/* The distinct values of a column, rising. */
typedef struct {
    size_t column;
    GArray *values; /* of double */
} TslLevels;

typedef struct {
    TslLevels across, down;
    TslLevels bands; /* without values where each row is a whole spectrum */
} TslRaster;

bool tsl_raster_find(const TslBody *body, const TslHeading *heading, TslRaster *raster);
void tsl_raster_clear(TslRaster *raster);

/* Images, with the positions as their axes. Pixels that no row gives are missing. */
TslDataset *tsl_raster_read(const TslRaster *raster, const TslBody *body, const TslHeading *heading,
                            const TslInput *input, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslRaster, tsl_raster_clear)
