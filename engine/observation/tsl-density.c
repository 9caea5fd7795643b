#include "observation/tsl-density.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-error.h"
#include "observation/tsl-draft.h"

#define N_SAMPLED ((size_t)50000)

/* Mean shift begins at this share of the sites, from the brightest, and takes in those that are
 * within so much of the white in each channel. */
#define BRIGHTEST 0.01
#define WINDOW 0.015
#define SHIFTS 6

/* Of the white: half a step of an 8-bit picture. Less is not told from no light at all. */
#define DIMMEST 0.002

static double light_at(const TslChannel *channel, size_t site)
{
    return channel->origin + (double)channel->values[site];
}

/* NaN where a channel is missing. */
static float brightness_at(const TslDataset *dataset, size_t site)
{
    double sum = 0;

    for (size_t row = 0; row < dataset->n_data; row++)
        sum += light_at(dataset->data[row], site) / dataset->data[row]->max;
    return (float)sum;
}

static bool is_near(const TslDataset *dataset, size_t site, const double *white)
{
    double square = 0;

    for (size_t row = 0; row < dataset->n_data; row++)
        square += pow(light_at(dataset->data[row], site) / white[row] - 1, 2);
    return square < WINDOW * WINDOW * (double)dataset->n_data;
}

static void find_white(const TslDataset *dataset, double *white)
{
    const size_t n_sites = tsl_grid_sites(dataset->grid);
    const size_t step = (n_sites / N_SAMPLED) | 1;
    g_autofree float *sample = g_new(float, n_sites / step + 1);
    size_t count = 0;

    for (size_t site = 0; site < n_sites; site += step) {
        sample[count] = brightness_at(dataset, site);
        count += isnan(sample[count]) ? 0 : 1;
    }

    const float least = tsl_quantile(sample, count, 1 - BRIGHTEST);
    for (int shift = 0; shift <= SHIFTS; shift++) {
        double sums[TSL_MAX_CHANNELS] = {0};

        count = 0;
        for (size_t site = 0; site < n_sites; site += step) {
            if (shift == 0 ? !(brightness_at(dataset, site) >= least)
                           : !is_near(dataset, site, white))
                continue;
            count++;
            for (size_t row = 0; row < dataset->n_data; row++)
                sums[row] += light_at(dataset->data[row], site);
        }
        for (size_t row = 0; row < dataset->n_data; row++)
            white[row] = sums[row] > 0 ? sums[row] / (double)count : white[row];
    }
}

TslDataset *tsl_take_densities(const TslDataset *dataset, double *white, GError **error)
{
    for (size_t row = 0; row < dataset->n_data; row++) {
        white[row] = dataset->data[row]->max;
        if (!(white[row] > 0)) {
            g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                        _("Channel “%s” has no value above 0, so it has no optical density."),
                        dataset->data[row]->name);
            return NULL;
        }
    }
    find_white(dataset, white);
    return tsl_densities_against(dataset, white, error);
}

TslDataset *tsl_densities_against(const TslDataset *dataset, const double *white, GError **error)
{
    g_autoptr(TslDataset) densities = tsl_dataset_new_like(dataset);

    for (size_t row = 0; row < dataset->n_data; row++) {
        const TslChannel *input = dataset->data[row];
        TslChannel *channel = tsl_dataset_add_channel_like(densities, input, error);

        if (!channel)
            return NULL;
        channel->origin = channel->white = 0;
#pragma omp parallel for
        for (size_t site = 0; site < channel->length; site++) {
            const float share = (float)(light_at(input, site) / white[row]);

            channel->values[site] = -log10f(share < (float)DIMMEST ? (float)DIMMEST : share);
        }
    }
    tsl_dataset_seal(densities);
    return g_steal_pointer(&densities);
}
