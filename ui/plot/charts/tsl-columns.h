/* Columns of the mixing matrix, drawn over the channels. */
#pragma once

#include "plot/scene/tsl-axes.h"

/* Whether the channels are bands of a spectrum, or too many to tell apart. */
bool tsl_columns_are_spectra(const TslScene *scene);

/* Whether they are the spectra of non-negative sources, in more bands than a photograph has. */
bool tsl_columns_are_materials(const TslScene *scene);

/* A line for each of `count` sources, over the wavelengths or else the channels' numbers, with its
 * interval as a band and the truth in dashes. */
void tsl_columns_draw_spectra(TslCanvas *canvas, const TslScene *scene, size_t first, size_t count,
                              TslRect area);

/* A bar for each channel, and the names of the strongest. */
void tsl_column_draw_bars(TslCanvas *canvas, const TslScene *scene, size_t source, TslRect area);

/* Axes with the channels across, at their wavelengths or else their numbers. */
typedef struct {
    TslAxes axes;
    size_t count;
    double numbers[TSL_MAX_CHANNELS], places[TSL_MAX_CHANNELS];
} TslBands;

void tsl_bands_draw_axes(TslCanvas *canvas, const TslDataset *dataset, TslRect area, TslAxis y,
                         TslBands *bands);

/* `values` has one for each channel. A line breaks where channels are switched off. */
void tsl_bands_draw_line(TslCanvas *canvas, const TslBands *bands, const double *values,
                         TslColour colour, double width);
void tsl_bands_draw_dots(TslCanvas *canvas, const TslBands *bands, const double *values,
                         TslColour colour);
