#include "prepare/tsl-ink.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-error.h"
#include "prepare/tsl-rebuild.h"

#define MASK_WHITE 255

bool tsl_source_can_ink(const TslResult *result, size_t source)
{
    return result->dataset->grid.kind == TSL_KIND_IMAGE && result->sources[source].labels &&
           result->settings.domain != TSL_DOMAIN_DIFFERENCES;
}

static uint8_t find_darkest_class(const TslDataset *scan, const uint8_t *labels)
{
    double sums[TSL_MAX_CLASSES] = {0};
    size_t counts[TSL_MAX_CLASSES] = {0};
    double least = INFINITY;
    uint8_t darkest = 0;

    for (size_t i = 0; i < scan->n_data; i++) {
        const TslChannel *channel = scan->data[i];

        for (size_t site = 0; site < channel->length; site++) {
            if (isnan(channel->values[site]))
                continue;
            sums[labels[site]] += channel->origin + (double)channel->values[site];
            counts[labels[site]]++;
        }
    }
    for (uint8_t k = 0; k < TSL_MAX_CLASSES; k++) {
        if (counts[k] > 0 && sums[k] / (double)counts[k] < least) {
            least = sums[k] / (double)counts[k];
            darkest = k;
        }
    }
    return darkest;
}

static bool draw_ink(const TslResult *result, size_t source, TslChannel *mask, GError **error)
{
    const uint8_t *labels = result->sources[source].labels;

    if (!tsl_source_can_ink(result, source)) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                    _("Source %zu cannot tell ink from paper. That needs a picture, and a prior "
                      "with classes on its values, such as CGM."),
                    source + 1);
        return false;
    }

    const uint8_t ink = find_darkest_class(result->dataset, labels);
    for (size_t site = 0; site < mask->length; site++)
        if (labels[site] == ink)
            mask->values[site] = 0;
    return true;
}

TslDataset *tsl_ink_mask(const TslResult *result, const bool *inked, GError **error)
{
    g_autoptr(TslDataset) dataset = tsl_dataset_new_like(result->dataset);
    TslChannel *mask = tsl_dataset_add_channel(dataset, "ink", NULL, TSL_ROLE_DATA, error);

    if (!mask)
        return NULL;
    mask->white = MASK_WHITE;
    for (size_t site = 0; site < mask->length; site++)
        mask->values[site] = MASK_WHITE;
    for (size_t source = 0; source < result->estimate->n_sources; source++)
        if (inked[source] && !draw_ink(result, source, mask, error))
            return NULL;
    tsl_dataset_seal(dataset);
    return g_steal_pointer(&dataset);
}

/* A channel that states no white has its lightest value for paper. */
static bool append_on_white(TslDataset *page, const TslChannel *channel, const float *mask,
                            GError **error)
{
    const float paper =
        (float)((channel->white > 0 ? channel->white : channel->max) - channel->origin);
    TslChannel *copy = tsl_dataset_add_channel_like(page, channel, error);

    for (size_t site = 0; copy && site < copy->length; site++)
        copy->values[site] = mask[site] == 0 ? channel->values[site] : paper;
    return copy != NULL;
}

static TslDataset *put_on_white(const TslDataset *scan, const float *mask, GError **error)
{
    g_autoptr(TslDataset) page = tsl_dataset_new_like(scan);

    for (size_t i = 0; i < scan->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(scan, i);

        if (channel->role != TSL_ROLE_DATA || channel->is_off)
            tsl_dataset_share_channel(page, channel);
        else if (!append_on_white(page, channel, mask, error))
            return NULL;
    }
    tsl_dataset_seal(page);
    return g_steal_pointer(&page);
}

TslDataset *tsl_clean(const TslResult *result, const bool *removed, const bool *inked,
                      GCancellable *cancellable, GError **error)
{
    g_autoptr(TslDataset) scan = removed ? tsl_remove_sources(result, removed, cancellable, error)
                                         : tsl_dataset_ref(result->dataset);

    if (!scan || !inked)
        return g_steal_pointer(&scan);

    g_autoptr(TslDataset) mask = tsl_ink_mask(result, inked, error);
    return mask ? put_on_white(scan, mask->data[0]->values, error) : NULL;
}
