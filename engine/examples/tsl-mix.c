#include "examples/tsl-mix.h"

#include <glib/gi18n-lib.h>
#include <gsl/gsl_randist.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_rng, gsl_rng_free)

bool tsl_mix(TslDataset *dataset, const TslMixer *mixer, GError **error)
{
    TslTruth *truth = dataset->truth;
    const size_t n_sites = tsl_grid_sites(dataset->grid);
    g_autoptr(gsl_rng) random = gsl_rng_alloc(gsl_rng_taus2);

    gsl_rng_set(random, mixer->seed);
    truth->mixing = g_memdup2(mixer->mixing, mixer->n_channels * truth->n_sources * sizeof(double));

    for (size_t row = 0; row < mixer->n_channels; row++) {
        const double *weights = mixer->mixing + row * truth->n_sources;
        g_autofree char *name = g_strdup_printf(_("Channel %zu"), row + 1);
        TslChannel *channel = tsl_dataset_add_channel(dataset, name, NULL, TSL_ROLE_DATA, error);

        if (!channel)
            return false;
        for (size_t site = 0; site < n_sites; site++) {
            double value = gsl_ran_gaussian_ziggurat(random, mixer->noise);
            for (size_t source = 0; source < truth->n_sources; source++)
                value += weights[source] * (double)truth->sources[source * n_sites + site];
            channel->values[site] = (float)value;
        }
    }
    tsl_dataset_seal(dataset);
    return true;
}
