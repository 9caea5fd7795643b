#include "examples/tsl-mix.h"

#include <glib/gi18n-lib.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-buffer.h"
#include "core/tsl-parallel.h"
#include "core/tsl-random.h"
#include "data/tsl-warp.h"
#include "examples/tsl-echoes.h"

/* A copy of one generator gives every plane the same order. */
static void shuffle(const gsl_rng *random, void *plane, size_t n_sites, size_t item_size)
{
    g_autoptr(gsl_rng) copy = gsl_rng_clone(random);

    gsl_ran_shuffle(copy, plane, n_sites, item_size);
}

static void shuffle_sites(const TslDataset *dataset, const gsl_rng *random,
                          GCancellable *cancellable)
{
    const TslTruth *truth = dataset->truth;
    const size_t n_sites = tsl_grid_sites(dataset->grid);

    for (size_t row = 0; row < dataset->channels->len && !g_cancellable_is_cancelled(cancellable);
         row++)
        shuffle(random, tsl_dataset_channel(dataset, row)->values, n_sites, sizeof(float));
    for (size_t source = 0; source < truth->n_sources && !g_cancellable_is_cancelled(cancellable);
         source++) {
        shuffle(random, truth->sources + source * n_sites, n_sites, sizeof(float));
        if (truth->labels)
            shuffle(random, truth->labels + source * n_sites, n_sites, 1);
    }
}

/* Each goes its own way, by steps of the golden angle, and its corners turn a third as far. */
static void misalign(TslDataset *dataset, size_t row, double pixels, GCancellable *cancellable)
{
    const double complex way = cexp(tsl_point(0, (double)row * G_PI * (3 - sqrt(5))));
    const double turn =
        (row % 2 ? pixels : -pixels) / 3 / fmax(cabs(tsl_grid_centre(dataset->grid)), 1);
    const TslWarp warp = {pixels * way, cexp(tsl_point(0, turn)) - 1};
    TslChannel *channel = tsl_dataset_channel(dataset, row);
    g_autofree float *aligned = g_memdup2(channel->values, channel->length * sizeof *aligned);

    tsl_warp_resample(tsl_warp_invert(warp), dataset->grid, (TslResampling){1, true}, aligned,
                      channel->values, cancellable);
}

bool tsl_mix(TslDataset *dataset, const TslMixer *mixer, GError **error)
{
    TslTruth *truth = dataset->truth;
    const size_t n_sites = tsl_grid_sites(dataset->grid);

    truth->mixing = g_memdup2(mixer->mixing, mixer->n_channels * truth->n_sources * sizeof(double));

    for (size_t row = 0; row < mixer->n_channels; row++) {
        const double *weights = mixer->mixing + row * truth->n_sources;
        g_autofree char *name = g_strdup_printf("Channel %zu", row + 1);
        g_autofree char *translated = g_strdup_printf(_("Channel %zu"), row + 1);
        TslChannel *channel = tsl_dataset_add_channel(dataset, name, NULL, TSL_ROLE_DATA, error);

        if (!channel)
            return false;
        channel->translated_name = g_intern_string(translated);
        for (size_t site = 0; site < n_sites; site++) {
            double value = gsl_ran_gaussian_ziggurat(mixer->random, mixer->noise);
            for (size_t source = 0; mixer->echo == 0 && source < truth->n_sources; source++)
                value += weights[source] * (double)truth->sources[source * n_sites + site];
            channel->values[site] = (float)value;
            if (!tsl_goes_on(site, mixer->cancellable) &&
                g_cancellable_set_error_if_cancelled(mixer->cancellable, error))
                return false;
        }
        if (row > 0 && mixer->misalignment > 0)
            misalign(dataset, row, mixer->misalignment, mixer->cancellable);
    }
    if (mixer->echo > 0)
        tsl_add_echoes(dataset, mixer->echo, mixer->random, mixer->cancellable);
    if (mixer->shuffles)
        shuffle_sites(dataset, mixer->random, mixer->cancellable);
    if (g_cancellable_set_error_if_cancelled(mixer->cancellable, error))
        return false;
    tsl_dataset_seal(dataset);
    return true;
}

bool tsl_truth_allocate(TslDataset *dataset, size_t n_sources, bool has_labels, GError **error)
{
    const size_t count = n_sources * tsl_grid_sites(dataset->grid);
    TslTruth *truth = dataset->truth = g_new0(TslTruth, 1);

    truth->n_sources = n_sources;
    truth->sources = tsl_buffer_try_new(count, sizeof(float), error);
    if (truth->sources && has_labels)
        truth->labels = tsl_buffer_try_new(count, 1, error);
    return truth->sources && (truth->labels || !has_labels);
}
