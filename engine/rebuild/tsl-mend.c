#include "rebuild/tsl-mend.h"

#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "model/tsl-copy.h"
#include "observation/tsl-density.h"
#include "prepare/tsl-whole.h"

/* As corrected; for a glitch that was left missing, A f + b. */
static float find_repaired(const TslResult *result, size_t row, size_t own_site)
{
    const size_t site =
        tsl_warp_site(tsl_warp_invert(tsl_observation_shift(result->observation, row)),
                      result->dataset->grid, own_site);
    const TslEstimate *estimate = result->estimate;
    const TslChannel *corrected = tsl_result_corrected(result)->data[row];
    double value = estimate->offset[row] - corrected->origin;

    if (!isnan(corrected->values[site]))
        return corrected->values[site];
    for (size_t j = 0; j < estimate->n_sources; j++)
        value += estimate->mixing[row * estimate->n_sources + j] *
                 (double)result->sources[j].values[site];
    return (float)value;
}

static bool append_mended(const TslResult *result, size_t row, TslMending mending,
                          TslDataset *mended, GError **error)
{
    const TslChannel *input = result->dataset->data[row];
    const TslChannel *seen = tsl_result_observed(result)->data[row];
    const TslChannelFlaws flaws = tsl_observation_flaws(result->observation, row);

    if (!(mending.repairs && flaws.flags) && !(mending.filters && flaws.offset)) {
        tsl_dataset_share_channel(mended, input);
        return true;
    }

    TslChannel *channel = tsl_dataset_add_channel_like(mended, input, error);
    for (size_t site = 0; channel && site < input->length; site++) {
        const float offset = flaws.offset ? flaws.offset[site] : 0;
        const bool is_flagged = flaws.flags && flaws.flags[site];

        if (is_flagged && mending.repairs)
            channel->values[site] =
                find_repaired(result, row, site) + (mending.filters ? 0 : offset);
        else
            channel->values[site] =
                seen->values[site] - (mending.filters && !is_flagged ? offset : 0);
        if (seen != input)
            channel->values[site] =
                (float)(result->observation->white[row] * pow(10, -(double)channel->values[site]) -
                        channel->origin);
    }
    return channel != NULL;
}

static TslDataset *mend_dataset(const TslResult *result, TslMending mending, GError **error)
{
    const TslDataset *input = result->dataset;
    g_autoptr(TslDataset) mended = tsl_dataset_new_like(input);

    for (size_t i = 0, row = 0; i < input->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(input, i);

        if (row == input->n_data || channel != input->data[row])
            tsl_dataset_share_channel(mended, channel);
        else if (!append_mended(result, row++, mending, mended, error))
            return NULL;
    }
    tsl_dataset_seal(mended);
    return g_steal_pointer(&mended);
}

static void *copy_plane(const void *plane, size_t size)
{
    return plane ? memcpy(tsl_buffer_new(size, 1), plane, size) : NULL;
}

static TslObservation *list_unmended(const TslObservation *found, TslMending mending)
{
    const size_t n_sites = tsl_grid_sites(found->corrected->grid);
    TslObservation *left = tsl_observation_new(found->corrected);
    TslChannelFlaws *channels = left->channels;

    *left = *found;
    left->channels = channels;
    left->densities = NULL;
    left->white = g_memdup2(found->white, found->corrected->n_data * sizeof *found->white);
    if (mending.repairs)
        left->n_glitches = left->n_clipped = 0;
    for (size_t row = 0; row < found->corrected->n_data; row++) {
        const TslChannelFlaws flaws = found->channels[row];

        memcpy(channels[row].warps, flaws.warps, sizeof flaws.warps);
        if (!mending.filters) {
            channels[row] = flaws;
            channels[row].offset = copy_plane(flaws.offset, n_sites * sizeof(float));
        }
        channels[row].flags = mending.repairs ? NULL : copy_plane(flaws.flags, n_sites);
    }
    return left;
}

static TslResult *replace_input(const TslResult *result, TslDataset *dataset,
                                TslObservation *observation)
{
    TslResult *copy = tsl_result_copy(result);

    tsl_dataset_unref(copy->dataset);
    g_clear_pointer(&copy->observation, tsl_observation_unref);
    copy->dataset = dataset;
    copy->observation = observation;
    return copy;
}

/* A filtered copy has only the data channels; the others, and the events, are the input's. */
static TslResult *filter(TslResult *result, const TslPreparation *preparation,
                         GCancellable *cancellable, GError **error)
{
    g_autoptr(TslResult) filtered =
        tsl_result_after_filters(result, preparation, cancellable, error);
    const TslDataset *input = result->dataset;

    if (!filtered || filtered == result)
        return g_steal_pointer(&filtered);

    TslDataset *whole = tsl_dataset_new_like(input);
    for (size_t i = 0, row = 0; i < input->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(input, i);
        const bool is_data = row < input->n_data && channel == input->data[row];

        tsl_dataset_share_channel(whole, is_data ? filtered->dataset->data[row++] : channel);
    }
    tsl_dataset_seal(whole);
    return replace_input(filtered, whole, tsl_observation_ref(filtered->observation));
}

TslResult *tsl_result_mend(TslResult *result, TslMending mending, GCancellable *cancellable,
                           GError **error)
{
    g_autoptr(TslResult) mended = NULL;

    if ((mending.repairs && tsl_observation_has_flags(result->observation)) ||
        (mending.filters && tsl_observation_has_offset(result->observation))) {
        TslDataset *dataset = mend_dataset(result, mending, error);

        if (!dataset)
            return NULL;
        mended = replace_input(result, dataset, list_unmended(result->observation, mending));
        if (mended->observation->white && !(mended->observation->densities = tsl_densities_against(
                                                dataset, mended->observation->white, error)))
            return NULL;
    } else {
        mended = tsl_result_ref(result);
    }
    return mending.filters ? filter(mended, &mending.preparation, cancellable, error)
                           : g_steal_pointer(&mended);
}
