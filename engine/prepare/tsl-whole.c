#include "prepare/tsl-whole.h"

#include <math.h>

#include "model/tsl-copy.h"
#include "prepare/tsl-prepare.h"
#include "solver/tsl-apply.h"

TslResult *tsl_apply_prepared(const TslResult *fitted, const size_t *rows, TslDataset *dataset,
                              const TslPreparation *preparation, TslDetail detail,
                              GCancellable *cancellable, GError **error)
{
    const bool is_filtered = tsl_preparation_filters(preparation);
    TslResult model = *fitted;
    g_autoptr(TslEstimate) estimate = tsl_estimate_copy(fitted->estimate, rows);

    g_return_val_if_fail(dataset->n_data == estimate->n_channels, NULL);

    /* A high-pass hid the channels' levels from the fit. They must not pass for sources. */
    for (size_t row = 0; preparation->high_pass > 0 && row < dataset->n_data; row++)
        if (!isnan(dataset->data[row]->mean))
            estimate->offset[row] = dataset->data[row]->mean;
    /* Nor must their drift, or it would go with a source that is removed. It is no faster than the
     * filter's period. */
    const double period = preparation->high_pass > 0 ? dataset->rate / preparation->high_pass : 0;
    if (period > 0 && period < (double)dataset->grid.width && model.settings.finds_drift) {
        model.settings.finds_drift = true;
        model.settings.least_knot_span = MAX(model.settings.least_knot_span, (int)period);
    }
    return tsl_apply(estimate, &model, dataset,
                     is_filtered ? TSL_APPLY_LINEAR : TSL_APPLY_POSTERIOR, detail, cancellable,
                     error);
}

TslResult *tsl_result_for_whole(TslResult *fitted, TslDataset *whole,
                                const TslPreparation *preparation, TslDetail detail,
                                GCancellable *cancellable, GError **error)
{
    if (fitted->dataset == whole)
        return tsl_result_ref(fitted);

    TslResult *result =
        tsl_apply_prepared(fitted, NULL, whole, preparation, detail, cancellable, error);
    if (result)
        tsl_result_copy_record(result, fitted);
    return result;
}

TslResult *tsl_result_after_filters(TslResult *result, const TslPreparation *preparation,
                                    GCancellable *cancellable, GError **error)
{
    const TslPreparation filters = {.high_pass = preparation->high_pass,
                                    .notch = preparation->notch,
                                    .has_plain_filters = preparation->has_plain_filters};

    if (!tsl_preparation_filters(preparation))
        return tsl_result_ref(result);

    g_autoptr(TslDataset) copy = tsl_prepare(result->dataset, &filters, cancellable, error);
    if (!copy)
        return NULL;

    g_autoptr(TslEstimate) model = tsl_estimate_copy(result->estimate, NULL);
    for (size_t row = 0; filters.high_pass > 0 && row < copy->n_data; row++)
        model->offset[row] = isnan(copy->data[row]->mean) ? 0 : copy->data[row]->mean;

    TslResult *filtered =
        tsl_apply(model, result, copy, TSL_APPLY_POSTERIOR, TSL_DETAIL_NONE, cancellable, error);
    if (filtered)
        tsl_result_copy_record(filtered, result);
    return filtered;
}
