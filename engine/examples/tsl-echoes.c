#include "examples/tsl-echoes.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <string.h>

#define N_REFLECTIONS 120
#define LEAST_PARALLEL_LENGTH 500000

/* Seconds: for each unit by which a direct sound is weaker than 1, and to the first reflection. */
#define LATENESS 0.0015
#define FIRST_REFLECTION 0.004

/* Of all reflections together, against a direct sound of 1. */
#define ECHO_POWER 0.3

static void add_delayed(const float *sound, size_t length, double delay, double gain, float *heard)
{
    const size_t lag = (size_t)lround(fmax(delay, 0));

#pragma omp parallel for if (length > LEAST_PARALLEL_LENGTH)
    for (size_t site = lag; site < length; site++)
        heard[site] += (float)gain * sound[site - lag];
}

static void hear(const float *sound, const TslDataset *dataset, double gain, double seconds,
                 gsl_rng *random, float *heard)
{
    const size_t length = dataset->grid.width;
    const double size = sqrt(ECHO_POWER * 2 * log(1000) / N_REFLECTIONS);

    memset(heard, 0, length * sizeof *heard);
    add_delayed(sound, length, (1 - fabs(gain)) * LATENESS * dataset->rate, gain, heard);
    for (int i = 0; i < N_REFLECTIONS; i++) {
        const double part = (i + gsl_rng_uniform(random)) / N_REFLECTIONS;

        add_delayed(sound, length, (FIRST_REFLECTION + part * seconds) * dataset->rate,
                    gsl_ran_gaussian_ziggurat(random, size) * pow(1000, -part), heard);
    }
}

void tsl_add_echoes(TslDataset *dataset, double seconds, gsl_rng *random, GCancellable *cancellable)
{
    const TslTruth *truth = dataset->truth;
    const size_t length = dataset->grid.width;
    g_autofree float *other = g_new(float, length);

    for (size_t j = 0; j < truth->n_sources; j++) {
        float *first = truth->sources + j * length;
        g_autofree float *sound = g_memdup2(first, length * sizeof *sound);
        float scale = 1;

        for (size_t row = 0; row < dataset->channels->len; row++) {
            float *heard = row == 0 ? first : other;
            float *values = tsl_dataset_channel(dataset, row)->values;

            if (g_cancellable_is_cancelled(cancellable))
                return;
            hear(sound, dataset, truth->mixing[row * truth->n_sources + j], seconds, random, heard);
            if (row == 0)
                scale = (float)(1 / fmax(gsl_stats_float_sd(heard, 1, length), 1e-6));

            const float mean = (float)gsl_stats_float_mean(heard, 1, length);
            for (size_t site = 0; site < length; site++) {
                heard[site] = (heard[site] - mean) * scale;
                values[site] += heard[site];
            }
        }
    }
}
