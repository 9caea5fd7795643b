#include "inference/tsl-posterior-output.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "inference/tsl-label-field.h"

void tsl_posterior_output_allocate(const TslModel *model, TslGrid grid, TslDetail detail,
                                   TslSource *sources)
{
    const size_t n_sites = tsl_grid_sites(grid);
    const bool has_classes = model->sources[0].n_classes > 0;

    for (size_t j = 0; j < model->n_sources; j++) {
        TslSource *source = &sources[j];
        source->values = tsl_buffer_new(n_sites, sizeof(float));
        if (detail & TSL_DETAIL_UNCERTAINTY)
            source->deviations = tsl_buffer_new(n_sites, sizeof(float));
        if (has_classes)
            source->labels = tsl_buffer_new(n_sites, 1);
        if (has_classes && (detail & (TSL_DETAIL_PROBABILITIES | TSL_DETAIL_UNCERTAINTY)))
            source->probabilities = tsl_buffer_new(n_sites, model->sources[j].n_classes);
        if ((!has_classes && model->prior.law != TSL_LAW_NON_NEGATIVE) ||
            !tsl_prior_has_means(&model->prior))
            source->variances = tsl_buffer_new(n_sites, sizeof(float));
    }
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

static void scatter_bytes(const int32_t *values, const int32_t *sites, size_t length,
                          uint8_t *plane)
{
    for (size_t i = 0; i < length; i++)
        if (sites[i] != TSL_NO_SITE)
            plane[sites[i]] = (uint8_t)values[i];
}

static void take_labels(const TslPosteriorOutput *output, size_t j, const int32_t *sites,
                        size_t length, const float *marginals)
{
    const TslSource *source = &output->sources[j];
    const TslSourceModel *model = &output->models[j];
    int32_t bytes[TSL_SPAN_LENGTH];
    float logarithms[TSL_SPAN_LENGTH];

    find_best(marginals, model->n_classes, length, bytes);
    scatter_bytes(bytes, sites, length, source->labels);
    for (size_t k = 0; source->probabilities && k < model->n_classes; k++) {
        for (size_t i = 0; i < length; i++)
            bytes[i] = (int32_t)(marginals[k * TSL_SPAN_LENGTH + i] * 255 + 0.5F);
        scatter_bytes(bytes, sites, length, source->probabilities + k * output->n_sites);
    }
    if (!source->variances)
        return;

    /* The geometric mean, since class variances lie orders of magnitude apart. */
    memset(logarithms, 0, sizeof logarithms);
    for (size_t k = 0; k < model->n_classes; k++) {
        const float logarithm = logf((float)model->variance[k]);
        for (size_t i = 0; i < length; i++)
            logarithms[i] += marginals[k * TSL_SPAN_LENGTH + i] * logarithm;
    }
    for (size_t i = 0; i < length; i++)
        logarithms[i] = expf(logarithms[i]);
    tsl_scatter(logarithms, sites, length, source->variances);
}

void tsl_posterior_output_take(void *data, const int32_t *sites, size_t length,
                               const float *outputs)
{
    const TslPosteriorOutput *output = data;
    const float *marginals = outputs + output->n_outputs * TSL_SPAN_LENGTH;

    for (size_t j = 0; j < output->n_sources; j++) {
        const float *means = outputs + j * TSL_SPAN_LENGTH;
        if (output->n_outputs > 0)
            tsl_scatter(means, sites, length, output->sources[j].values);
        if (output->n_outputs > output->n_sources) {
            const float *squares = means + output->n_sources * TSL_SPAN_LENGTH;
            float deviations[TSL_SPAN_LENGTH];
            for (size_t i = 0; i < length; i++)
                deviations[i] = sqrtf(MAX(squares[i] - means[i] * means[i], 0));
            tsl_scatter(deviations, sites, length, output->sources[j].deviations);
        }
        take_labels(output, j, sites, length, marginals);
        marginals += output->shares_labels ? 0 : output->models[j].n_classes * TSL_SPAN_LENGTH;
    }
}

void tsl_read_shared_labels(const TslModel *model, const TslPlanes *marginals, TslSource *sources)
{
    const size_t n_sites = tsl_grid_sites(marginals->grid);
    const TslPosteriorOutput output = {1, model->sources, 0, n_sites, sources, true};

#pragma omp parallel for
    for (size_t first = 0; first < n_sites; first += TSL_SPAN_LENGTH) {
        const size_t length = MIN(TSL_SPAN_LENGTH, n_sites - first);
        float chances[TSL_MAX_CLASSES * TSL_SPAN_LENGTH];
        int32_t sites[TSL_SPAN_LENGTH];

        for (size_t i = 0; i < length; i++)
            sites[i] = (int32_t)(first + i);
        for (size_t k = 0; k < marginals->n_planes; k++)
            memcpy(chances + k * TSL_SPAN_LENGTH, tsl_plane(marginals, k) + first,
                   length * sizeof(float));
        take_labels(&output, 0, sites, length, chances);
    }
    tsl_share_labels(model, n_sites, sources);
}

void tsl_share_labels(const TslModel *model, size_t n_sites, TslSource *sources)
{
    for (size_t j = 1; j < model->n_sources; j++) {
        memcpy(sources[j].labels, sources[0].labels, n_sites);
        if (sources[j].probabilities)
            memcpy(sources[j].probabilities, sources[0].probabilities,
                   n_sites * model->sources[0].n_classes);
    }
}

typedef struct {
    const TslPlanes *planes;
    const TslModel *model;
    const float *unmixing;
    TslSource *sources;
} Unmixing;

static void unmix_task(const void *data, size_t span, void *scratch, G_GNUC_UNUSED double *totals)
{
    const Unmixing *pass = data;
    const TslPlanes *planes = pass->planes;
    const size_t first = span * TSL_SPAN_LENGTH;
    const size_t count = MIN(TSL_SPAN_LENGTH, tsl_grid_sites(planes->grid) - first);

    tsl_kernels()->transform(pass->unmixing, pass->model->n_sources,
                             tsl_planes_view(planes, pass->model->n_dims, span),
                             tsl_span_length(planes->grid, span), scratch, TSL_SCRATCH_STRIDE);
    for (size_t j = 0; j < pass->model->n_sources; j++) {
        float *values = pass->sources[j].values + first;

        memcpy(values, (float *)scratch + j * TSL_SCRATCH_STRIDE, count * sizeof(float));
        for (size_t i = 0; planes->missing && i < count; i++)
            if (planes->missing[first + i])
                values[i] = NAN;
    }
}

void tsl_read_linear(const TslPlanes *planes, const TslModel *model, TslSource *sources,
                     GCancellable *cancellable)
{
    const size_t n = model->n_sources;
    g_autofree double *unmixing = tsl_model_unmixing(model);
    g_autofree float *floats = tsl_matrix_to_floats(n * model->n_dims, unmixing);

    for (size_t j = 0; j < n; j++)
        sources[j].values = tsl_buffer_new(tsl_grid_sites(planes->grid), sizeof(float));
    tsl_parallel_run(&(TslTasks){unmix_task, &(Unmixing){planes, model, floats, sources},
                                 tsl_count_spans(planes->grid),
                                 .scratch_size = n * TSL_SCRATCH_STRIDE * sizeof(float),
                                 .cancellable = cancellable},
                     NULL);
}

typedef struct {
    const TslScaling *scalings;
    size_t n_sites;
    TslSource *sources;
} Rescaling;

static void rescale(float *values, size_t first, size_t end, double shift, double scale)
{
    const float factor = (float)(1 / scale);
    const float subtrahend = (float)shift;

    for (size_t site = first; values && site < end; site++)
        values[site] = (values[site] - subtrahend) * factor;
}

static void rescale_task(const void *data, size_t index, G_GNUC_UNUSED void *scratch,
                         G_GNUC_UNUSED double *totals)
{
    const Rescaling *job = data;
    const size_t n_spans = tsl_divide_up(job->n_sites, TSL_SPAN_LENGTH);
    const TslSource *source = &job->sources[index / n_spans];
    const TslScaling scaling = job->scalings[index / n_spans];
    const size_t first = index % n_spans * TSL_SPAN_LENGTH;
    const size_t end = MIN(first + TSL_SPAN_LENGTH, job->n_sites);

    rescale(source->values, first, end, scaling.shift, scaling.scale);
    rescale(source->deviations, first, end, 0, scaling.scale);
    rescale(source->variances, first, end, 0, scaling.scale * scaling.scale);
}

void tsl_posterior_output_rescale(const TslScaling *scalings, size_t n_sources, TslGrid grid,
                                  TslSource *sources, GCancellable *cancellable)
{
    tsl_parallel_run(&(TslTasks){rescale_task,
                                 &(Rescaling){scalings, tsl_grid_sites(grid), sources},
                                 n_sources * tsl_count_spans(grid), .cancellable = cancellable},
                     NULL);
}

void tsl_read_kept_sources(const TslModel *model, const TslPlanes *means, const TslPlanes *spreads,
                           const TslPlanes *marginals, TslDetail detail, TslSource *sources,
                           GCancellable *cancellable)
{
    const size_t n = model->n_sources;
    const size_t n_outputs = detail & TSL_DETAIL_UNCERTAINTY ? 2 * n : n;
    TslPosteriorOutput output = {n,       model->sources, n_outputs, tsl_grid_sites(means->grid),
                                 sources, false};
    g_autofree float *outputs =
        g_malloc0_n(n_outputs + marginals->n_planes, TSL_SPAN_LENGTH * sizeof(float));

    tsl_posterior_output_allocate(model, means->grid, detail, sources);
    for (size_t first = 0; first < output.n_sites && !tsl_must_stop(cancellable);
         first += TSL_SPAN_LENGTH) {
        const size_t length = MIN(TSL_SPAN_LENGTH, output.n_sites - first);
        int32_t sites[TSL_SPAN_LENGTH];
        for (size_t i = 0, site = first; i < length; i++, site++) {
            sites[i] = (int32_t)site;
            for (size_t o = 0; o < n_outputs; o++) {
                const float mean = tsl_plane(means, o < n ? o : o - n)[site];
                outputs[o * TSL_SPAN_LENGTH + i] =
                    o < n ? mean : mean * mean + tsl_plane(spreads, o - n)[site];
            }
            for (size_t m = 0; m < marginals->n_planes; m++)
                outputs[(n_outputs + m) * TSL_SPAN_LENGTH + i] = tsl_plane(marginals, m)[site];
        }
        tsl_posterior_output_take(&output, sites, length, outputs);
    }
}
