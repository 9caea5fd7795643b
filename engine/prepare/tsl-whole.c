#include "prepare/tsl-whole.h"

#include <math.h>

#include "model/tsl-copy.h"
#include "solver/tsl-apply.h"

TslResult *tsl_apply_prepared(const TslResult *fitted, const size_t *rows, TslDataset *dataset,
                              const TslPreparation *preparation, TslDetail detail,
                              GCancellable *cancellable, GError **error)
{
    const bool is_filtered = tsl_preparation_filters(preparation);
    g_autoptr(TslEstimate) estimate = tsl_estimate_copy(fitted->estimate, rows);

    g_return_val_if_fail(dataset->n_data == estimate->n_channels, NULL);

    /* A high-pass hid the channels' levels from the fit. They must not pass for sources. */
    for (size_t row = 0; preparation->high_pass > 0 && row < dataset->n_data; row++)
        if (!isnan(dataset->data[row]->mean))
            estimate->offset[row] = dataset->data[row]->mean;
    return tsl_apply(estimate, fitted, dataset,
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
