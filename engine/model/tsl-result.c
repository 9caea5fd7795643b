#include "model/tsl-result.h"

#include "core/tsl-parallel.h"

TslResult *tsl_result_new(TslDataset *dataset, TslEstimate *estimate, TslSource *sources)
{
    TslResult *result = g_atomic_rc_box_new0(TslResult);

    result->dataset = tsl_dataset_ref(dataset);
    result->estimate = estimate;
    result->sources = sources;
    return result;
}

TslResult *tsl_result_ref(TslResult *result)
{
    return g_atomic_rc_box_acquire(result);
}

static void result_clear(gpointer data)
{
    TslResult *result = data;

    for (size_t j = 0; j < result->estimate->n_sources; j++) {
        tsl_buffer_free(result->sources[j].values);
        tsl_buffer_free(result->sources[j].labels);
        tsl_buffer_free(result->sources[j].probabilities);
    }
    g_free(result->sources);
    g_strfreev(result->warnings);
    tsl_estimate_unref(result->estimate);
    tsl_dataset_unref(result->dataset);
}

void tsl_result_unref(TslResult *result)
{
    g_atomic_rc_box_release_full(result, result_clear);
}
