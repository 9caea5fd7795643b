#include "plot/figure/tsl-shown-result.h"

#include <math.h>

#include "model/tsl-copy.h"
#include "model/tsl-match.h"
#include "prepare/tsl-prepare.h"
#include "solver/tsl-apply.h"

TslResult *tsl_result_arrange_as(TslResult *result, const TslEstimate *shown)
{
    g_autofree TslPlacement *arrangement =
        tsl_match_sources(result->dataset, shown, result->estimate, NULL);

    if (tsl_arrangement_changes_nothing(arrangement, shown->n_sources))
        return tsl_result_ref(result);

    TslResult *arranged = tsl_result_copy(result);
    tsl_arrange_result(arrangement, arranged);
    return arranged;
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

    TslResult *filtered =
        tsl_apply(model, result, copy, TSL_APPLY_POSTERIOR, TSL_DETAIL_NONE, cancellable, error);
    if (filtered)
        tsl_result_copy_record(filtered, result);
    return filtered;
}
