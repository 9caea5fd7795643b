/* What a TIFF page says besides its pixels: pixel size, and a channel's name, unit and wavelength.
 */
#pragma once

#include <tiffio.h>

#include "data/tsl-dataset.h"

/* The value of a line key=value in the present page's description, as a new string; or NULL. */
char *tsl_tiff_find_note(TIFF *tiff, const char *key);

/* The present page's channels are those from `first` on. */
void tsl_tiff_read_notes(TIFF *tiff, TslDataset *dataset, size_t first);

void tsl_tiff_write_notes(TIFF *tiff, const TslDataset *dataset, const TslChannel *channel);
