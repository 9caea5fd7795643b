#include "tsl-scenes.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "examples/tsl-synthesis.h"

#define SOFTNESS 0.4F
#define ZOOM ((size_t)4)

void tsl_test_paint_leaves(TslGrid grid, gsl_rng *random, float *values)
{
    for (int leaf = 0; leaf < 400; leaf++) {
        const double radius = leaf == 0 ? HUGE_VAL : gsl_ran_pareto(random, 1.5, 3);
        const double x = gsl_ran_flat(random, 0, (double)grid.width);
        const double y = gsl_ran_flat(random, 0, (double)grid.height);
        const double level = gsl_ran_ugaussian(random);
        const double slope = gsl_ran_gaussian(random, 0.03);
        for (size_t site = 0; site < tsl_grid_sites(grid); site++) {
            const size_t row = site / grid.width;
            const double across = (double)(site % grid.width) - x;
            if (pow(across, 2) + pow((double)row - y, 2) < radius * radius)
                values[site] = (float)(level + slope * across);
        }
    }
    /* A lens softens the edges. */
    for (size_t site = 1; site < tsl_grid_sites(grid); site++)
        values[site] += SOFTNESS * values[site - 1];
    for (size_t site = grid.width; site < tsl_grid_sites(grid); site++)
        values[site] += SOFTNESS * values[site - grid.width];
}

void tsl_test_paint_broad_leaves(TslGrid grid, gsl_rng *random, float *values)
{
    const TslGrid small = TSL_IMAGE(grid.height / ZOOM + 2, grid.width / ZOOM + 2);
    g_autofree float *leaves = g_new0(float, tsl_grid_sites(small));

    tsl_test_paint_leaves(small, random, leaves);
    for (size_t site = 0; site < tsl_grid_sites(grid); site++)
        for (size_t i = 0; i < ZOOM * ZOOM; i++)
            values[site] += leaves[(site / grid.width + i / ZOOM) / ZOOM * small.width +
                                   (site % grid.width + i % ZOOM) / ZOOM];
}

TslDataset *tsl_test_make(TslProblem problem, TslMakeSource *make)
{
    const size_t n_sites = tsl_grid_sites(problem.grid);
    g_autoptr(gsl_rng) random = tsl_test_random(problem.seed);
    float *sources = g_malloc0_n(problem.n_sources * n_sites, sizeof(float));

    for (size_t j = 0; j < problem.n_sources; j++) {
        float *source = sources + j * n_sites;
        make(problem.grid, random, source);
        tsl_standardise(source, n_sites);
    }
    return tsl_test_mix(problem, sources, NULL);
}
