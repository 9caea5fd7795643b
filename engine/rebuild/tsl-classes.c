#include "rebuild/tsl-classes.h"

#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "data/tsl-scale.h"
#include "solver/tsl-maps.h"

size_t tsl_class_head(const TslClassChoice *choices, size_t n_classes, size_t k)
{
    size_t head = k;

    for (size_t i = 0; i < n_classes; i++) {
        if (choices[head].merged_into == 0 || choices[head].merged_into > n_classes)
            return head;
        head = choices[head].merged_into - 1U;
    }
    return k; /* they go round in a circle */
}

bool tsl_classes_are_chosen(const TslClassChoice *choices)
{
    for (size_t k = 0; k < TSL_MAX_CLASSES; k++)
        if (choices[k].name || choices[k].has_colour || choices[k].merged_into)
            return true;
    return false;
}

bool tsl_classes_are_merged(const TslClassChoice *choices, size_t n_classes)
{
    for (size_t k = 0; k < n_classes; k++)
        if (tsl_class_head(choices, n_classes, k) != k)
            return true;
    return false;
}

void tsl_merge_classes(const TslClassChoice *choices, size_t source, TslResult *result)
{
    const size_t n_sites = tsl_grid_sites(result->hidden_grid);
    const size_t n_classes = result->estimate->sources[source].n_classes;
    TslSource *planes = &result->sources[source];
    const bool had_contours = planes->contours != NULL;
    const bool had_entropies = planes->entropies != NULL;

    for (size_t k = 0; planes->labels && k < n_classes; k++) {
        const size_t head = tsl_class_head(choices, n_classes, k);

        for (size_t site = 0; head != k && site < n_sites; site++) {
            uint8_t *chances = planes->probabilities ? planes->probabilities + site : NULL;

            planes->labels[site] = planes->labels[site] == k ? (uint8_t)head : planes->labels[site];
            if (!chances)
                continue;
            chances[head * n_sites] =
                (uint8_t)MIN(chances[head * n_sites] + chances[k * n_sites], UINT8_MAX);
            chances[k * n_sites] = 0;
        }
    }
    g_clear_pointer(&planes->contours, tsl_buffer_free);
    g_clear_pointer(&planes->entropies, tsl_buffer_free);
    tsl_add_maps(result->hidden_grid, n_classes, had_contours, had_entropies, planes, NULL);
}

size_t tsl_count_label_maps(const TslResult *result)
{
    if (result->hop > 0 || !result->sources[0].labels)
        return 0;
    return result->plan->prior.shares_labels ? 1 : result->estimate->n_sources;
}

double tsl_site_size(const TslDataset *dataset, const char **unit)
{
    const TslPixelSize pixel = dataset->pixel_size;
    const bool is_volume = tsl_grid_depth(dataset->grid) > 1 && dataset->grid.slices.spacing > 0 &&
                           pixel.unit == TSL_PIXEL_METRES;

    if (dataset->grid.kind == TSL_KIND_SIGNAL) {
        *unit = "s";
        return dataset->rate > 0 ? 1 / dataset->rate : 0;
    }
    *unit = is_volume ? "m³" : pixel.unit == TSL_PIXEL_DEGREES ? "deg²" : "m²";
    if (!tsl_has_scale(dataset))
        return 0;
    return pixel.width * pixel.height *
           (is_volume ? pixel.width * dataset->grid.slices.spacing : 1);
}

void tsl_count_classes(const TslResult *result, size_t source, size_t *counts)
{
    const TslSource *planes = &result->sources[source];

    memset(counts, 0, TSL_MAX_CLASSES * sizeof *counts);
    for (size_t site = 0; site < tsl_grid_sites(result->dataset->grid); site++)
        counts[planes->labels[site] % TSL_MAX_CLASSES] += isnan(planes->values[site]) ? 0 : 1;
}

void tsl_average_classes(const TslResult *result, size_t source, size_t row, double *means)
{
    const TslChannel *channel = result->dataset->data[row];
    const TslSource *planes = &result->sources[source];
    double sums[TSL_MAX_CLASSES] = {0};
    double counts[TSL_MAX_CLASSES] = {0};

    for (size_t site = 0; site < tsl_grid_sites(result->dataset->grid); site++) {
        if (isnan(channel->values[site]) || isnan(planes->values[site]))
            continue;
        sums[planes->labels[site] % TSL_MAX_CLASSES] += (double)channel->values[site];
        counts[planes->labels[site] % TSL_MAX_CLASSES]++;
    }
    for (size_t k = 0; k < TSL_MAX_CLASSES; k++)
        means[k] = counts[k] > 0 ? channel->origin + sums[k] / counts[k] : (double)NAN;
}
