#include "estimators/tsl-reading.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"

TslReading tsl_reading_begin(const TslModel *model, TslGrid grid, TslDetail detail,
                             TslSource *sources)
{
    const size_t n_sites = tsl_grid_sites(grid);

    for (size_t j = 0; j < model->n_sources; j++) {
        const size_t n_classes = model->sources[j].n_classes;
        sources[j].values = tsl_buffer_new(n_sites, sizeof(float));
        if (n_classes > 0)
            sources[j].labels = tsl_buffer_new(n_sites, 1);
        if (n_classes > 0 && (detail & TSL_DETAIL_PROBABILITIES))
            sources[j].probabilities = tsl_buffer_new(n_sites, n_classes);
    }
    return (TslReading){model, n_sites, sources};
}

static void find_best(const float *marginals, size_t n_classes, size_t length, int32_t *labels)
{
    float best[TSL_SPAN_LENGTH];

    memcpy(best, marginals, length * sizeof *best);
    memset(labels, 0, length * sizeof *labels);
    for (size_t k = 1; k < n_classes; k++) {
        for (size_t i = 0; i < length; i++) {
            const float marginal = marginals[k * TSL_SPAN_LENGTH + i];
            labels[i] += (marginal > best[i]) * ((int32_t)k - labels[i]);
            best[i] = marginal > best[i] ? marginal : best[i];
        }
    }
}

void tsl_reading_take(void *data, const int32_t *sites, size_t length, const float *outputs)
{
    const TslReading *reading = data;
    const float *marginals = outputs + reading->model->n_sources * TSL_SPAN_LENGTH;

    for (size_t j = 0; j < reading->model->n_sources; j++) {
        const TslSource source = reading->sources[j];
        const size_t n_classes = reading->model->sources[j].n_classes;
        int32_t labels[TSL_SPAN_LENGTH];

        find_best(marginals, n_classes, length, labels);
        for (size_t i = 0; i < length; i++) {
            if (sites[i] == TSL_NO_SITE)
                continue;
            source.values[sites[i]] = outputs[j * TSL_SPAN_LENGTH + i];
            source.labels[sites[i]] = (uint8_t)labels[i];
        }
        for (size_t k = 0; source.probabilities && k < n_classes; k++) {
            uint8_t *plane = source.probabilities + k * reading->n_sites;
            for (size_t i = 0; i < length; i++)
                if (sites[i] != TSL_NO_SITE)
                    plane[sites[i]] = (uint8_t)(marginals[k * TSL_SPAN_LENGTH + i] * 255 + 0.5F);
        }
        marginals += n_classes * TSL_SPAN_LENGTH;
    }
}

TslModel *tsl_read_labels(TslFit *fit, TslDecision decision, TslDetail detail, TslSource *sources)
{
    TslModel *model = tsl_model_copy(fit->model);

    tsl_model_normalise(model);
    g_autoptr(TslClassTable) table = tsl_class_table_new(model);
    TslReading reading = tsl_reading_begin(model, fit->grid, detail, sources);
    const TslPass pass = {
        .sweep = {table, decision, .read_only = true, (uint32_t)fit->settings.seed, fit->n_sweeps},
        .take_outputs = tsl_reading_take,
        .data = &reading,
        .cancellable = fit->cancellable,
    };
    tsl_label_field_sweep(fit->field, &pass);
    return model;
}

void tsl_read_linear(const TslPlanes *planes, const TslModel *model, TslSource *sources)
{
    const size_t n = model->n_sources;
    const size_t n_sites = tsl_grid_sites(planes->grid);
    g_autofree double *unmixing = tsl_model_unmixing(model);
    g_autoptr(TslPlanes) unmixed = tsl_planes_transform(planes, n, model->n_dims, unmixing);

    tsl_reading_begin(model, planes->grid, TSL_DETAIL_NONE, sources);
#pragma omp parallel for
    for (size_t j = 0; j < n; j++) {
        memcpy(sources[j].values, tsl_plane(unmixed, j), n_sites * sizeof(float));
        for (size_t site = 0; planes->missing && site < n_sites; site++)
            if (planes->missing[site])
                sources[j].values[site] = NAN;
    }
}
