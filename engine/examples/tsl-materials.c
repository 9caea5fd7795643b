#include "examples/tsl-materials.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "priors/tsl-prior-draw.h"

#define ALPHA 1.8
#define SWEEPS 60
#define FIRST_NANOMETRES 400.0
#define LAST_NANOMETRES 1000.0

static double bump(double place, double centre, double width)
{
    return exp(-pow((place - centre) / width, 2) / 2);
}

/* Each has a broad peak in a place of its own, and a narrow dip anywhere. */
static double *draw_spectra(size_t m, size_t n, gsl_rng *random)
{
    double *spectra = tsl_matrix_new(m, n);

    for (size_t j = 0; j < n; j++) {
        const double peak = ((double)j + gsl_ran_flat(random, 0.3, 0.7)) / (double)n;
        const double dip = gsl_rng_uniform(random);
        const double level = gsl_ran_flat(random, 0.2, 0.4);

        for (size_t band = 0; band < m; band++) {
            const double place = (double)band / (double)(m - 1);

            spectra[band * n + j] = (level + 0.6 * bump(place, peak, 0.6 / (double)n)) *
                                    (1 - 0.4 * bump(place, dip, 0.04));
        }
    }
    return spectra;
}

static void draw_amounts(const TslMaterials *materials, TslGrid grid, gsl_rng *random,
                         TslTruth *truth)
{
    const size_t n = materials->n_materials;
    const size_t n_sites = tsl_grid_sites(grid);
    TslSourceModel field = {.n_classes = MIN(n + 1, TSL_MAX_CLASSES), .alpha = ALPHA};

    for (size_t k = 0; k < field.n_classes; k++)
        field.weight[k] = 1 / (double)field.n_classes;
    for (size_t site = 0; site < n_sites; site++)
        truth->labels[site] = (uint8_t)gsl_rng_uniform_int(random, field.n_classes);
    tsl_prior_draw_labels(&field, grid, SWEEPS, random, truth->labels);
    for (size_t site = 0; site < n_sites; site++) {
        const double brightness = exp(gsl_ran_gaussian_ziggurat(random, materials->shading));
        double concentrations[TSL_MAX_SOURCES];
        double fractions[TSL_MAX_SOURCES];

        for (size_t j = 0; j < n; j++)
            concentrations[j] = j == truth->labels[site] ? materials->purity : 1;
        gsl_ran_dirichlet(random, n, concentrations, fractions);
        for (size_t j = 0; j < n; j++)
            truth->sources[j * n_sites + site] = (float)(brightness * fractions[j]);
    }
    for (size_t j = 1; j < n; j++)
        memcpy(truth->labels + j * n_sites, truth->labels, n_sites);
}

static void scale_to_unit_variance(size_t n_bands, size_t n_sites, TslTruth *truth)
{
    for (size_t j = 0; j < truth->n_sources; j++) {
        float *amounts = truth->sources + j * n_sites;
        const double deviation = gsl_stats_float_sd(amounts, 1, n_sites);

        for (size_t site = 0; site < n_sites; site++)
            amounts[site] /= (float)deviation;
        for (size_t band = 0; band < n_bands; band++)
            truth->mixing[band * truth->n_sources + j] *= deviation;
    }
}

static void fill_band(const TslMaterials *materials, const TslTruth *truth, size_t band,
                      gsl_rng *random, TslChannel *channel)
{
    const size_t n = truth->n_sources;

    for (size_t site = 0; site < channel->length; site++) {
        double light = 0;

        for (size_t j = 0; j < n; j++)
            light +=
                truth->mixing[band * n + j] * (double)truth->sources[j * channel->length + site];
        channel->values[site] =
            (float)(materials->photons > 0
                        ? gsl_ran_poisson(random, materials->photons * light) / materials->photons
                        : light + gsl_ran_gaussian_ziggurat(random, materials->noise));
    }
}

bool tsl_draw_materials(const TslMaterials *materials, gsl_rng *random, TslDataset *dataset,
                        GError **error)
{
    const size_t m = materials->n_bands;
    const size_t n = materials->n_materials;
    const size_t n_sites = tsl_grid_sites(dataset->grid);
    TslTruth *truth = dataset->truth = g_new(TslTruth, 1);

    *truth = (TslTruth){n, draw_spectra(m, n, random), g_malloc_n(n * n_sites, sizeof(float)),
                        g_malloc_n(n, n_sites)};
    draw_amounts(materials, dataset->grid, random, truth);
    scale_to_unit_variance(m, n_sites, truth);
    dataset->wavelength_unit = g_strdup("nm");
    for (size_t band = 0; band < m; band++) {
        g_autofree char *name = g_strdup_printf("%zu", band + 1);
        TslChannel *channel = tsl_dataset_add_channel(dataset, name, NULL, TSL_ROLE_DATA, error);

        if (!channel)
            return false;
        channel->wavelength = FIRST_NANOMETRES +
                              (LAST_NANOMETRES - FIRST_NANOMETRES) * (double)band / (double)(m - 1);
        fill_band(materials, truth, band, random, channel);
    }
    tsl_dataset_seal(dataset);
    return true;
}
