#include "plot/figure/tsl-shown-result.h"

#include "model/tsl-copy.h"
#include "model/tsl-match.h"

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
