/* Power spectra. Those of sound have a logarithmic axis of frequency. */
#pragma once

#include "data/tsl-power.h"
#include "plot/scene/tsl-scene.h"

/* On one scale, in decibels below the highest peak of all. */
void tsl_power_plot_draw(TslCanvas *canvas, const TslDataset *dataset,
                         const TslPowerSpectrum *spectra, const TslColour *colours, size_t count,
                         TslRect area);
