#include "plot/figure/tsl-shown-result.h"

#include <math.h>

#include "model/tsl-copy.h"
#include "prepare/tsl-prepare.h"
#include "project/tsl-choices.h"
#include "solver/tsl-apply.h"

/* The squared distance between a column of one estimate and `sign` times one of another. */
static double distance(const TslEstimate *one, size_t column, const TslEstimate *other,
                       size_t other_column, double sign)
{
    double sum = 0;

    for (size_t row = 0; row < one->n_channels; row++)
        sum += pow(one->mixing[row * one->n_sources + column] -
                       sign * other->mixing[row * one->n_sources + other_column],
                   2);
    return sum;
}

TslResult *tsl_result_arrange_as(TslResult *result, TslEstimate *shown)
{
    const TslEstimate *own = result->estimate;
    TslSourceChoice flips[TSL_MAX_SOURCES] = {0};
    size_t origins[TSL_MAX_SOURCES] = {0};
    bool is_taken[TSL_MAX_SOURCES] = {0};
    bool is_in_order = true;

    for (size_t place = 0; place < own->n_sources; place++) {
        double least = NAN;
        bool is_flipped = false;

        for (size_t source = 0; source < own->n_sources; source++) {
            const double upright = distance(shown, place, own, source, 1);
            const double flipped = distance(shown, place, own, source, -1);

            if (is_taken[source] || fmin(upright, flipped) >= least)
                continue;
            least = fmin(upright, flipped);
            origins[place] = source;
            is_flipped = flipped < upright;
        }
        flips[origins[place]].is_flipped = is_flipped;
        is_taken[origins[place]] = true;
        is_in_order &= origins[place] == place;
    }

    g_autoptr(TslResult) flipped = tsl_result_flip(result, flips);
    if (is_in_order)
        return g_steal_pointer(&flipped);

    TslResult *sorted = tsl_result_copy(flipped);
    g_autofree TslSource *sources = g_memdup2(sorted->sources, own->n_sources * sizeof *sources);

    for (size_t place = 0; place < own->n_sources; place++) {
        sorted->sources[place] = sources[origins[place]];
        sorted->settings.alpha[place] = result->settings.alpha[origins[place]];
        sorted->settings.n_classes[place] = result->settings.n_classes[origins[place]];
    }
    tsl_estimate_unref(sorted->estimate);
    sorted->estimate = tsl_estimate_ref(shown);
    return sorted;
}

TslResult *tsl_result_after_filters(TslResult *result, const TslPreparation *preparation,
                                    GCancellable *cancellable, GError **error)
{
    const TslPreparation filters = {.high_pass = preparation->high_pass,
                                    .notch = preparation->notch};

    if (!tsl_preparation_filters(preparation))
        return tsl_result_ref(result);

    g_autoptr(TslDataset) copy = tsl_prepare(result->dataset, &filters, cancellable, error);
    if (!copy)
        return NULL;

    g_autoptr(TslEstimate) model = tsl_estimate_copy(result->estimate, NULL);
    for (size_t row = 0; filters.high_pass > 0 && row < copy->n_data; row++)
        model->offset[row] = isnan(copy->data[row]->mean) ? 0 : copy->data[row]->mean;

    TslResult *filtered = tsl_apply(model, &result->settings, copy, TSL_APPLY_POSTERIOR,
                                    TSL_DETAIL_NONE, cancellable, error);
    if (filtered)
        tsl_result_copy_record(filtered, result);
    return filtered;
}
