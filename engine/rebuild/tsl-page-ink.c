#include "rebuild/tsl-page-ink.h"

#include <math.h>

#include "core/tsl-buffer.h"
#include "rebuild/tsl-strokes.h"

size_t tsl_side_of_row(const TslResult *result, size_t row)
{
    return tsl_observation_is_leaf(result->observation) && row >= result->observation->n_front;
}

size_t tsl_side_of_source(const TslResult *result, size_t source)
{
    const TslEstimate *estimate = result->estimate;
    size_t strongest = 0;
    double most = 0;

    for (size_t row = 0; tsl_observation_is_leaf(result->observation) && row < estimate->n_channels;
         row++) {
        const double weight = fabs(estimate->mixing[row * estimate->n_sources + source]) /
                              tsl_result_corrected(result)->data[row]->deviation;

        strongest = weight > most ? row : strongest;
        most = fmax(most, weight);
    }
    return tsl_side_of_row(result, strongest);
}

/* Finds which classes are paper and ink, and how much darker than that paper the channels' sum is;
 * 0 where one is missing. */
static void measure_depths(const TslResult *result, size_t source, float *depths, TslPage *page)
{
    const TslDataset *scan = tsl_result_corrected(result);
    const size_t side = tsl_side_of_source(result, source);
    const size_t n_sites = tsl_grid_sites(scan->grid);
    double sums[TSL_MAX_CLASSES] = {0};
    double counts[TSL_MAX_CLASSES] = {0};
    double lightest = HUGE_VAL;
    double darkest = -HUGE_VAL;

    for (size_t i = 0; i < scan->n_data; i++) {
        const TslChannel *channel = scan->data[i];
        const float mean = (float)(channel->mean - channel->origin);

        if (tsl_side_of_row(result, i) != side)
            continue;
        for (size_t site = 0; channel->deviation > 0 && site < n_sites; site++)
            depths[site] += mean - channel->values[site];
    }
    for (size_t site = 0; site < n_sites; site++) {
        if (!isnan(depths[site])) {
            sums[page->labels[site]] += (double)depths[site];
            counts[page->labels[site]]++;
        }
    }
    for (uint8_t k = 0; k < TSL_MAX_CLASSES; k++) {
        page->paper_label = sums[k] / counts[k] < lightest ? k : page->paper_label;
        page->ink_label = sums[k] / counts[k] > darkest ? k : page->ink_label;
        lightest = fmin(lightest, sums[k] / counts[k]);
        darkest = fmax(darkest, sums[k] / counts[k]);
    }
    for (size_t site = 0; site < n_sites; site++)
        depths[site] = isnan(depths[site]) ? 0 : depths[site] - (float)lightest;
}

uint8_t *tsl_find_page_ink(const TslResult *result, size_t source, GCancellable *cancellable,
                           GError **error)
{
    const TslDataset *scan = tsl_result_corrected(result);
    const size_t n_sites = tsl_grid_sites(scan->grid);
    g_autofree float *depths = tsl_buffer_try_new(n_sites, sizeof *depths, error);
    g_autofree uint8_t *is_ink = depths ? tsl_buffer_try_new(n_sites, 1, error) : NULL;
    const size_t row = tsl_side_of_source(result, source) * result->observation->n_front;
    TslPage page = {scan->grid, depths, .labels = result->sources[source].labels,
                    .stroke = result->observation->channels[row].stroke};

    if (!is_ink)
        return NULL;
    measure_depths(result, source, depths, &page);
    return tsl_trace_strokes(&page, is_ink, cancellable, error) ? g_steal_pointer(&is_ink) : NULL;
}
