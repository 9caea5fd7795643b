#include "inference/tsl-non-negative-fit.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"

#define DESCENT_ROUNDS 60

/* Purity to the twelfth power: a site that is a tenth something else counts a quarter. */
static float weigh_purity(float purity)
{
    const float cube = purity > 0.01F ? purity * purity * purity : 0;

    return cube * cube * cube * cube;
}

static TslPlanes *unmix_linearly(const TslPlanes *planes, const TslModel *model)
{
    g_autofree double *unmixing = tsl_model_unmixing(model);
    TslPlanes *sources = tsl_planes_transform(planes, model->n_sources, model->n_dims, unmixing);

    for (size_t i = 0; i < sources->n_planes * sources->stride; i++)
        sources->values[i] = MAX(sources->values[i], 0);
    return sources;
}

/* Replaces sources by each one's share of their sum. */
static void purify(TslPlanes *sources)
{
    g_autofree float *totals = g_new0(float, sources->stride);

    for (size_t j = 0; j < sources->n_planes; j++)
        for (size_t site = 0; site < sources->stride; site++)
            totals[site] += tsl_plane(sources, j)[site];
    for (size_t j = 0; j < sources->n_planes; j++)
        for (size_t site = 0; site < sources->stride; site++)
            tsl_plane(sources, j)[site] /= totals[site] + 1e-20F;
}

double tsl_non_negative_turn(const TslPlanes *planes, const TslPlanes *smooth, size_t n_locked,
                             TslModel *model)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autoptr(TslPlanes) weights = unmix_linearly(smooth, model);
    g_autofree double *sums = tsl_matrix_new(d, n);
    double turned = 0;

    purify(weights);
    for (size_t i = 0; i < n * weights->stride; i++)
        weights->values[i] = weigh_purity(weights->values[i]);
    for (size_t span = 0; span < tsl_count_spans(planes->grid); span++)
        tsl_kernels()->correlate(tsl_planes_view(planes, d, span),
                                 tsl_planes_view(weights, n, span),
                                 tsl_span_length(planes->grid, span), sums);
    for (size_t j = n_locked; j < n; j++) {
        const double length = tsl_matrix_column_length(d, n, sums, j);
        for (size_t a = 0; a < d && length > 0; a++) {
            turned += pow(sums[a * n + j] / length - model->mixing[a * n + j], 2);
            model->mixing[a * n + j] = sums[a * n + j] / length;
        }
    }
    return turned;
}

/* Coordinate descent on one span. `slopes` holds mixing' (x - mixing sources). */
static void descend(size_t n, const float *gram, size_t length, TslPlanes *slopes, size_t first,
                    TslPlanes *sources)
{
    float moves[TSL_SPAN_LENGTH];

    for (size_t i = 0, j = 0; i < DESCENT_ROUNDS * n; i++, j = j + 1 < n ? j + 1 : 0) {
        const float *slope = tsl_plane(slopes, j) + first;
        const float reach = 1 / (gram[j * n + j] + 1e-20F);
        float *source = tsl_plane(sources, j) + first;
        for (size_t site = 0; site < length; site++) {
            moves[site] = MAX(reach * slope[site], -source[site]);
            source[site] += moves[site];
        }
        for (size_t k = 0; k < n; k++)
            for (size_t site = 0; site < length; site++)
                tsl_plane(slopes, k)[first + site] -= gram[k * n + j] * moves[site];
    }
}

static TslPlanes *find_residuals(const TslPlanes *planes, const TslPlanes *sources,
                                 const TslModel *model)
{
    TslPlanes *residuals =
        tsl_planes_transform(sources, model->n_dims, model->n_sources, model->mixing);

    for (size_t i = 0; i < model->n_dims * planes->stride; i++)
        residuals->values[i] = planes->values[i] - residuals->values[i];
    return residuals;
}

TslPlanes *tsl_non_negative_unmix(const TslPlanes *planes, const TslModel *model)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autofree double *transposed = tsl_matrix_new(n, d);
    g_autofree double *gram = tsl_matrix_new(n, n);
    TslPlanes *sources = unmix_linearly(planes, model);

    for (size_t i = 0; i < d * n; i++)
        transposed[i % n * d + i / n] = model->mixing[i];
    tsl_matrix_multiply(TSL_AB, n, d, n, transposed, model->mixing, gram);

    g_autofree float *floats = tsl_matrix_to_floats(n * n, gram);
    g_autoptr(TslPlanes) residuals = find_residuals(planes, sources, model);
    g_autoptr(TslPlanes) slopes = tsl_planes_transform(residuals, n, d, transposed);
#pragma omp parallel for schedule(dynamic)
    for (size_t span = 0; span < tsl_count_spans(planes->grid); span++)
        descend(n, floats, tsl_span_length(planes->grid, span), slopes, span * TSL_SPAN_LENGTH,
                sources);
    return sources;
}

double tsl_non_negative_misfit(const TslPlanes *planes, const TslPlanes *sources,
                               const TslModel *model, size_t *worst)
{
    g_autoptr(TslPlanes) residuals = find_residuals(planes, sources, model);
    double total = 0;
    double largest = -1;

    for (size_t site = 0; site < tsl_grid_sites(planes->grid); site++) {
        double square = 0;
        for (size_t a = 0; a < model->n_dims; a++)
            square += pow((double)tsl_plane(residuals, a)[site], 2);
        total += square;
        if (worst && square > largest) {
            largest = square;
            *worst = site;
        }
    }
    return total;
}
