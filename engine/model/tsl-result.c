#include "model/tsl-result.h"

#include "core/tsl-parallel.h"

void tsl_source_clear(TslSource *source)
{
    tsl_buffer_free(source->values);
    tsl_buffer_free(source->deviations);
    tsl_buffer_free(source->labels);
    tsl_buffer_free(source->probabilities);
    tsl_buffer_free(source->entropies);
    tsl_buffer_free(source->contours);
    tsl_buffer_free(source->variances);
    tsl_buffer_free(source->spectrogram);
    *source = (TslSource){0};
}

TslResult *tsl_result_new(TslDataset *dataset, TslEstimate *estimate, TslSource *sources)
{
    TslResult *result = g_atomic_rc_box_new0(TslResult);

    result->dataset = tsl_dataset_ref(dataset);
    result->estimate = estimate;
    result->sources = sources;
    result->hidden_grid = dataset->grid;
    result->trials = g_array_new(FALSE, FALSE, sizeof(TslTrial));
    return result;
}

TslResult *tsl_result_ref(TslResult *result)
{
    return g_atomic_rc_box_acquire(result);
}

static void result_clear(gpointer data)
{
    TslResult *result = data;

    for (size_t j = 0; j < result->estimate->n_sources; j++)
        tsl_source_clear(&result->sources[j]);
    g_array_unref(result->trials);
    g_clear_pointer(&result->domain_points, g_array_unref);
    g_free(result->sources);
    g_strfreev(result->warnings);
    tsl_estimate_unref(result->estimate);
    tsl_dataset_unref(result->dataset);
}

void tsl_result_unref(TslResult *result)
{
    g_atomic_rc_box_release_full(result, result_clear);
}
