#include "examples/tsl-synthesis.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>

/* The spread within a class, where neighbouring classes lie 1 apart. */
#define GRAIN 0.04

/* Of the deviations of neighbouring classes. */
#define LOUDNESS_RATIO 4.0

bool tsl_standardise(float *values, size_t n_sites)
{
    const double mean = gsl_stats_float_mean(values, 1, n_sites);
    const double deviation = gsl_stats_float_sd_with_fixed_mean(values, 1, n_sites, mean);

    for (size_t site = 0; site < n_sites; site++)
        values[site] = deviation > 0 ? (float)(((double)values[site] - mean) / deviation) : 0;
    return deviation > 0;
}

static double draw_value(const TslSynthesis *synthesis, uint8_t label, gsl_rng *random)
{
    return synthesis->sets_variance ? gsl_ran_gaussian_ziggurat(random, pow(LOUDNESS_RATIO, label))
                                    : label + gsl_ran_gaussian_ziggurat(random, GRAIN);
}

void tsl_synthesise(const TslSynthesis *synthesis, TslGrid grid, double rate, gsl_rng *random,
                    float *values, uint8_t *labels)
{
    const size_t n_sites = tsl_grid_sites(grid);

    if (synthesis->pattern) {
        synthesis->pattern(&(TslLabelMap){grid, synthesis->n_classes, labels}, synthesis->variant,
                           random);
        for (size_t site = 0; site < n_sites; site++)
            values[site] = (float)draw_value(synthesis, labels[site], random);
    } else {
        synthesis->waveform(&(TslTrack){n_sites, grid.width, rate, values}, synthesis->variant,
                            random);
    }
    tsl_standardise(values, n_sites);
}
