#include "tsl-bench-inputs.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "examples/tsl-example.h"

#define RATE ((size_t)256)
#define SMOOTHNESS 0.8
#define NOISE 0.05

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

static void add_source(gsl_rng *random, TslDataset *dataset, size_t n_channels, const float *source)
{
    const size_t count = tsl_grid_sites(dataset->grid);
    const bool is_image = dataset->grid.kind == TSL_KIND_IMAGE;

    for (size_t row = 0; row < n_channels; row++) {
        float *values = tsl_dataset_channel(dataset, row)->values;
        const float weight = (float)gsl_ran_ugaussian(random);

        for (size_t i = 0; i < count; i++)
            values[i] += is_image ? powf(weight * source[i], 2) : weight * source[i];
    }
}

TslDataset *tsl_bench_mixture(TslBenchShape shape)
{
    const size_t count = tsl_grid_sites(shape.grid);
    const bool has_noise = shape.n_channels > shape.n_sources;
    TslDataset *dataset = tsl_dataset_new("Mixture", shape.grid);
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    g_autofree float *source = g_new0(float, count);

    dataset->rate = shape.grid.kind == TSL_KIND_SIGNAL ? RATE : 0;
    if (!tsl_dataset_add_channels(dataset, shape.n_channels, NULL))
        g_error("There is no memory for the mixture");
    for (size_t row = 0; row < shape.n_channels; row++)
        for (size_t i = 0; i < count; i++)
            tsl_dataset_channel(dataset, row)->values[i] =
                has_noise ? (float)gsl_ran_gaussian_ziggurat(random, NOISE) : 0;
    for (size_t column = 0; column < shape.n_sources; column++) {
        make_source(random, source, count);
        add_source(random, dataset, shape.n_channels, source);
    }
    gsl_rng_free(random);
    tsl_dataset_seal(dataset);
    return dataset;
}

TslDataset *tsl_bench_recording(size_t n_channels, size_t minutes)
{
    return tsl_bench_mixture(
        (TslBenchShape){{TSL_KIND_SIGNAL, 1, minutes * 60 * RATE}, n_channels, n_channels});
}
