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

TslResult *tsl_result_new(TslDataset *dataset, TslPlan *plan, TslEstimate *estimate,
                          TslSource *sources)
{
    TslResult *result = g_atomic_rc_box_new0(TslResult);

    result->dataset = tsl_dataset_ref(dataset);
    result->plan = tsl_plan_ref(plan);
    result->settings = plan->settings;
    result->estimate = estimate;
    result->sources = sources;
    result->hidden_grid = dataset->grid;
    result->trials = g_array_new(FALSE, FALSE, sizeof(TslTrial));
    return result;
}

TslResult *tsl_result_splice(TslResult *later, TslResult *hidden, TslResult *earlier)
{
    const size_t n_sources = later->estimate->n_sources;
    TslResult *result = g_atomic_rc_box_dup(sizeof *later, later);

    tsl_dataset_ref(result->dataset);
    tsl_observation_ref(result->observation);
    tsl_plan_ref(result->plan);
    tsl_estimate_ref(result->estimate);
    g_array_ref(result->trials);
    if (result->domain_points)
        g_array_ref(result->domain_points);
    result->errors = NULL;
    result->warnings = g_strdupv(later->warnings);
    result->notes = g_strdupv(later->notes);
    result->lenders[0] = tsl_result_ref(hidden);
    result->lenders[1] = tsl_result_ref(earlier);
    result->sources = g_memdup2(hidden->sources, n_sources * sizeof(TslSource));
    for (size_t j = 0; j < n_sources; j++) {
        result->sources[j].values = earlier->sources[j].values;
        result->sources[j].deviations = earlier->sources[j].deviations;
        result->sources[j].spectrogram = earlier->sources[j].spectrogram;
        result->sources[j].sdr = earlier->sources[j].sdr;
    }
    return result;
}

const float *tsl_result_errors(const TslResult *result, size_t source)
{
    const size_t n_sites = tsl_grid_sites(result->dataset->grid);
    float **kept = &((TslResult *)result)->errors;

    if (!g_atomic_pointer_get(kept)) {
        float *errors = g_new(float, n_sites * result->estimate->n_sources);

        for (size_t j = 0; j < result->estimate->n_sources; j++) {
            const TslSource *found = &result->sources[j];
            const float *truth = result->dataset->truth->sources + found->truth_index * n_sites;

            for (size_t site = 0; site < n_sites; site++)
                errors[j * n_sites + site] =
                    found->values[site] - (float)found->truth_sign * truth[site];
        }
        if (!g_atomic_pointer_compare_and_exchange(kept, NULL, errors))
            g_free(errors);
    }
    return (const float *)g_atomic_pointer_get(kept) + source * n_sites;
}

size_t tsl_result_size(const TslResult *result)
{
    size_t size = 0;

    for (size_t j = 0; j < result->estimate->n_sources; j++) {
        const TslSource *source = &result->sources[j];
        const size_t n_maps =
            (size_t) !!source->entropies + !!source->variances + !!source->spectrogram;
        const size_t n_bytes = (size_t) !!source->labels + !!source->contours +
                               (source->probabilities ? result->estimate->sources[j].n_classes : 0);

        size +=
            tsl_grid_sites(result->dataset->grid) * sizeof(float) * (source->deviations ? 2 : 1) +
            tsl_grid_sites(result->hidden_grid) * (n_maps * sizeof(float) + n_bytes);
    }
    return size;
}

TslResult *tsl_result_ref(TslResult *result)
{
    return g_atomic_rc_box_acquire(result);
}

static void result_clear(gpointer data)
{
    TslResult *result = data;

    for (size_t j = 0; !result->lenders[0] && j < result->estimate->n_sources; j++)
        tsl_source_clear(&result->sources[j]);
    g_clear_pointer(&result->lenders[0], tsl_result_unref);
    g_clear_pointer(&result->lenders[1], tsl_result_unref);
    g_array_unref(result->trials);
    g_clear_pointer(&result->domain_points, g_array_unref);
    g_free(result->sources);
    g_free(result->errors);
    g_strfreev(result->warnings);
    g_strfreev(result->notes);
    tsl_estimate_unref(result->estimate);
    tsl_plan_unref(result->plan);
    g_clear_pointer(&result->observation, tsl_observation_unref);
    tsl_dataset_unref(result->dataset);
}

void tsl_result_unref(TslResult *result)
{
    g_atomic_rc_box_release_full(result, result_clear);
}
