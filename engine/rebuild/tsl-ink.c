#include "rebuild/tsl-ink.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-error.h"
#include "core/tsl-parallel.h"
#include "rebuild/tsl-page-ink.h"
#include "rebuild/tsl-rebuild.h"

#define MASK_WHITE 255

/* Whether the source has a label for each pixel's value, which ink needs. */
static bool can_ink(const TslResult *result, size_t source)
{
    return result->dataset->grid.kind == TSL_KIND_IMAGE && result->sources[source].labels &&
           result->settings.domain != TSL_DOMAIN_DIFFERENCES;
}

static bool has_paper(const TslResult *result)
{
    return result->observation && result->observation->paper_span > 0;
}

static size_t count_sides(const TslResult *result)
{
    return tsl_observation_is_leaf(result->observation) ? 2 : 1;
}

bool tsl_result_shows_ink(const TslResult *result)
{
    const TslDataset *scan = result->dataset;
    const size_t n_colours = 3;

    return (has_paper(result) || (scan->n_data <= n_colours && scan->data[0]->white > 0)) &&
           result->estimate->n_sources == count_sides(result) && can_ink(result, 0);
}

/* NaN where a channel is missing. */
static double shade_at(const TslDataset *scan, size_t site)
{
    double sum = 0;

    for (size_t i = 0; i < scan->n_data; i++)
        sum += scan->data[i]->origin + (double)scan->data[i]->values[site];
    return sum;
}

typedef struct {
    uint8_t label; /* of the darkest class */
    double edge;   /* the shade half way from that class to the lightest */
} Ink;

static Ink find_ink(const TslDataset *scan, const uint8_t *labels, GCancellable *cancellable)
{
    double sums[TSL_MAX_CLASSES] = {0};
    size_t counts[TSL_MAX_CLASSES] = {0};
    double darkest = HUGE_VAL;
    double lightest = -HUGE_VAL;
    uint8_t label = 0;

    for (size_t site = 0; site < tsl_grid_sites(scan->grid) && tsl_goes_on(site, cancellable);
         site++) {
        const double shade = shade_at(scan, site);

        if (isnan(shade))
            continue;
        sums[labels[site]] += shade;
        counts[labels[site]]++;
    }
    for (uint8_t k = 0; k < TSL_MAX_CLASSES; k++) {
        if (counts[k] == 0)
            continue;

        const double mean = sums[k] / (double)counts[k];
        label = mean < darkest ? k : label;
        darkest = fmin(darkest, mean);
        lightest = fmax(lightest, mean);
    }
    return (Ink){label, (darkest + lightest) / 2};
}

/* A fit may give the soft edges of strokes to the ghost's class. This takes them back. */
static void spread_from(const TslDataset *scan, size_t start, double edge, float *mask,
                        GArray *pending, GCancellable *cancellable)
{
    const size_t width = scan->grid.width;

    g_array_append_val(pending, start);
    for (size_t count = 1; pending->len > 0 && tsl_goes_on(count, cancellable); count++) {
        const size_t site = g_array_index(pending, size_t, pending->len - 1);
        const size_t neighbours[] = {
            site % width > 0 ? site - 1 : site,
            site % width + 1 < width ? site + 1 : site,
            site >= width ? site - width : site,
            site + width < tsl_grid_sites(scan->grid) ? site + width : site,
        };

        g_array_set_size(pending, pending->len - 1);
        mask[site] = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++) {
            if (mask[neighbours[i]] != 0 && shade_at(scan, neighbours[i]) < edge) {
                mask[neighbours[i]] = 0;
                g_array_append_val(pending, neighbours[i]);
            }
        }
    }
}

static bool draw_ink(const TslResult *result, size_t source, TslChannel *mask,
                     GCancellable *cancellable, GError **error)
{
    const uint8_t *labels = result->sources[source].labels;

    if (!can_ink(result, source)) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                    _("Source %zu cannot tell ink from paper. That needs a picture, and a prior "
                      "with classes on its values, such as CGM."),
                    source + 1);
        return false;
    }

    if (has_paper(result)) {
        g_autofree uint8_t *is_ink = tsl_find_page_ink(result, source, cancellable, error);

        for (size_t site = 0; is_ink && site < mask->length; site++)
            mask->values[site] = is_ink[site] ? 0 : mask->values[site];
        return is_ink != NULL;
    }

    const TslDataset *scan = tsl_observation_has_warps(result->observation)
                                 ? tsl_result_corrected(result)
                                 : result->dataset;
    const Ink ink = find_ink(scan, labels, cancellable);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(size_t));
    /* Sites are left pending only by a cancellation. */
    for (size_t site = 0;
         site < mask->length && pending->len == 0 && tsl_goes_on(site, cancellable); site++)
        if (labels[site] == ink.label)
            spread_from(scan, site, ink.edge, mask->values, pending, cancellable);
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
}

static bool append_mask(const TslResult *result, const bool *inked, size_t side, TslDataset *masks,
                        GCancellable *cancellable, GError **error)
{
    const TslChannel *scan = result->dataset->data[side > 0 ? result->observation->n_front : 0];
    TslChannel *mask = tsl_dataset_add_channel(masks, side > 0 ? "ink of the back" : "ink", NULL,
                                               TSL_ROLE_DATA, error);

    if (!mask)
        return false;
    mask->white = MASK_WHITE;
    mask->own_height = scan->own_height;
    mask->own_width = scan->own_width;
    for (size_t site = 0; site < mask->length; site++)
        mask->values[site] = MASK_WHITE;
    for (size_t source = 0; source < result->estimate->n_sources; source++)
        if (inked[source] && tsl_side_of_source(result, source) == side &&
            !draw_ink(result, source, mask, cancellable, error))
            return false;
    return true;
}

TslDataset *tsl_ink_mask(const TslResult *result, const bool *inked, GCancellable *cancellable,
                         GError **error)
{
    g_autoptr(TslDataset) masks = tsl_dataset_new_like(result->dataset);

    for (size_t side = 0; side < count_sides(result); side++)
        if (!append_mask(result, inked, side, masks, cancellable, error))
            return NULL;
    tsl_dataset_seal(masks);
    return g_steal_pointer(&masks);
}

/* A channel that states no white has its lightest value for paper. */
static bool append_on_white(TslDataset *page, const TslChannel *channel, const float *mask,
                            TslWarp warp, GError **error)
{
    const float paper =
        (float)((channel->white > 0 ? channel->white : channel->max) - channel->origin);
    TslChannel *copy = tsl_dataset_add_channel_like(page, channel, error);

    const TslWarp back = tsl_warp_invert(warp);

    for (size_t site = 0; copy && site < copy->length; site++)
        copy->values[site] =
            mask[tsl_warp_site(back, page->grid, site)] == 0 ? channel->values[site] : paper;
    return copy != NULL;
}

static TslDataset *put_on_white(const TslResult *result, const TslDataset *scan,
                                const TslDataset *masks, GCancellable *cancellable, GError **error)
{
    g_autoptr(TslDataset) page = tsl_dataset_new_like(scan);

    for (size_t i = 0, row = 0; i < scan->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(scan, i);

        if (channel->role != TSL_ROLE_DATA || channel->is_off) {
            tsl_dataset_share_channel(page, channel);
            continue;
        }
        if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
            !append_on_white(page, channel, masks->data[tsl_side_of_row(result, row)]->values,
                             tsl_observation_shift(result->observation, row), error))
            return NULL;
        row++;
    }
    tsl_dataset_seal(page);
    return g_steal_pointer(&page);
}

TslDataset *tsl_clean_with_mask(const TslResult *result, const bool *removed,
                                const TslDataset *masks, GCancellable *cancellable, GError **error)
{
    g_autoptr(TslDataset) scan = removed ? tsl_remove_sources(result, removed, cancellable, error)
                                         : tsl_dataset_ref(result->dataset);

    return scan && masks ? put_on_white(result, scan, masks, cancellable, error)
                         : g_steal_pointer(&scan);
}

TslDataset *tsl_clean(const TslResult *result, const bool *removed, const bool *inked,
                      GCancellable *cancellable, GError **error)
{
    g_autoptr(TslDataset) masks = inked ? tsl_ink_mask(result, inked, cancellable, error) : NULL;

    return masks || !inked ? tsl_clean_with_mask(result, removed, masks, cancellable, error) : NULL;
}
