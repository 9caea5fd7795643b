#include "tsl-bench-inputs.h"

#include <gsl/gsl_randist.h>

#include "examples/tsl-example.h"

#define RATE ((size_t)256)
#define SMOOTHNESS 0.8

TslDataset *tsl_bench_image(size_t side)
{
    TslExample example = *tsl_example_find("shapes", NULL);

    example.grid.width = example.grid.height = side;
    return tsl_example_dataset(&example, NULL);
}

static void make_source(gsl_rng *random, float *values, size_t count)
{
    double value = 0;
    double strength = 1;

    for (size_t i = 0; i < count; i++) {
        if (i % RATE == 0)
            strength = gsl_ran_lognormal(random, 0, 0.6);
        value = SMOOTHNESS * value + gsl_ran_gaussian_ziggurat(random, strength);
        values[i] = (float)value;
    }
}

TslDataset *tsl_bench_recording(size_t n_channels, size_t minutes)
{
    const size_t count = minutes * 60 * RATE;
    TslDataset *dataset = tsl_dataset_new("Recording", (TslGrid){TSL_KIND_SIGNAL, 1, count});
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    g_autofree float *source = g_new0(float, count);

    dataset->rate = RATE;
    if (!tsl_dataset_add_channels(dataset, n_channels, NULL))
        g_error("There is no memory for the recording");
    for (size_t column = 0; column < n_channels; column++) {
        make_source(random, source, count);
        for (size_t row = 0; row < n_channels; row++) {
            float *values = tsl_dataset_channel(dataset, row)->values;
            const float weight = (float)gsl_ran_ugaussian(random);

            for (size_t i = 0; i < count; i++)
                values[i] = (column > 0 ? values[i] : 0) + weight * source[i];
        }
    }
    gsl_rng_free(random);
    tsl_dataset_seal(dataset);
    return dataset;
}
