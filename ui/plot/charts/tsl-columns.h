/* Columns of the mixing matrix, drawn over the channels. */
#pragma once

#include "plot/scene/tsl-axes.h"

/* Whether the channels are bands of a spectrum, or too many to tell apart. */
bool tsl_columns_are_spectra(const TslScene *scene);

/* A line for each of `count` sources, over the wavelengths or else the channels' numbers. */
void tsl_columns_draw_spectra(TslCanvas *canvas, const TslScene *scene, size_t first, size_t count,
                              TslRect area);

/* A bar for each channel, and the names of the strongest. */
void tsl_column_draw_bars(TslCanvas *canvas, const TslScene *scene, size_t source, TslRect area);
