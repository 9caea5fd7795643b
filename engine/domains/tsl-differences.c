/* Each site's difference to the next, over the root of 2. An image has two rows for each row of
 * pixels: the differences to the right, then those downward. */
#include <math.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "domains/tsl-coupled-solve.h"
#include "domains/tsl-domain.h"

#define N_TAPS ((size_t)4)

static TslPlanes *take_differences(const TslPlanes *planes)
{
    const TslGrid grid = planes->grid;
    const size_t n_axes = grid.kind == TSL_KIND_IMAGE ? 2 : 1;
    const size_t n_rows = n_axes * grid.height;
    TslPlanes *differences =
        tsl_planes_new((TslGrid){grid.kind, n_rows, grid.width}, planes->n_planes);
    uint8_t *missing = g_malloc_n(n_rows, grid.width);

#pragma omp parallel for
    for (size_t row = 0; row < n_rows; row++) {
        const bool is_downward = row % n_axes == 1;
        const size_t first = row / n_axes * grid.width;
        const size_t step = is_downward ? grid.width : 1;
        const size_t count = !is_downward ? grid.width - 1 : row + 1 < n_rows ? grid.width : 0;
        for (size_t p = 0; p < planes->n_planes; p++) {
            const float *from = tsl_plane(planes, p) + first;
            for (size_t column = 0; column < count; column++)
                tsl_plane(differences, p)[row * grid.width + column] =
                    (from[column + step] - from[column]) / (float)G_SQRT2;
        }
        for (size_t column = 0; column < grid.width; column++)
            missing[row * grid.width + column] =
                column >= count || !tsl_planes_observes(planes, first + column) ||
                !tsl_planes_observes(planes, first + column + step);
    }
    tsl_planes_take_missing(differences, missing);
    return differences;
}

/* The weights by which a pixel's earlier neighbours, `lags` back, predict it best. */
static void fit_predictor(const TslPlanes *planes, const size_t *lags, double *weights)
{
    double moments[N_TAPS * N_TAPS] = {0};

    for (size_t p = 0; p < planes->n_planes; p++) {
        const float *values = tsl_plane(planes, p);
        for (size_t site = lags[N_TAPS - 1]; site < tsl_grid_sites(planes->grid); site += 7) {
            for (size_t a = 0; a < N_TAPS; a++) {
                weights[a] += (double)(values[site] * values[site - lags[a]]);
                for (size_t b = 0; b <= a; b++)
                    moments[a * N_TAPS + b] += (double)values[site - lags[a]] *
                                               (double)values[site - lags[b]] *
                                               (a == b ? 1.0001 : 1);
            }
        }
    }
    if (tsl_matrix_cholesky(N_TAPS, moments, NULL))
        tsl_matrix_cholesky_solve(N_TAPS, moments, weights);
}

/* What is left of each value after predicting it from earlier ones. */
static TslPlanes *take_residuals(const TslPlanes *planes)
{
    const TslGrid grid = planes->grid;
    const size_t lags[N_TAPS] = {1, grid.width - 1, grid.width, grid.width + 1};
    const bool is_plane = grid.height > 1 && grid.width > 2;
    double weights[N_TAPS] = {is_plane ? 0 : 1};
    TslPlanes *residuals = tsl_planes_new(grid, planes->n_planes);

    if (is_plane)
        fit_predictor(planes, lags, weights);
    for (size_t p = 0; p < planes->n_planes; p++) {
        const float *values = tsl_plane(planes, p);
        float *residual = tsl_plane(residuals, p);
        for (size_t site = 0; site < tsl_grid_sites(grid); site++)
            residual[site] = values[site];
        for (size_t tap = 0; tap < (is_plane ? N_TAPS : 1); tap++)
            for (size_t site = lags[tap]; site < tsl_grid_sites(grid); site++)
                residual[site] -= (float)weights[tap] * values[site - lags[tap]];
    }
    tsl_planes_take_missing(residuals, g_memdup2(planes->missing, tsl_grid_sites(grid)));
    return residuals;
}

static TslPlanes *enter(const TslPlanes *planes, G_GNUC_UNUSED double rate, bool is_causal)
{
    return is_causal ? take_residuals(planes) : take_differences(planes);
}

/* The fit gave each edge a variance; the sources are the posterior mean under those. */
static void leave(TslReturn *way, TslSource *sources)
{
    const TslModel *model = way->model;
    const TslGrid grid = way->hidden_grid;
    const size_t n = model->n_sources;
    const size_t n_axes = grid.kind == TSL_KIND_IMAGE ? 2 : 1;
    const bool has_deviations = sources[0].deviations != NULL;
    g_autoptr(TslPlanes) observed = tsl_space_project(model->space, way->cancellable);
    g_autoptr(TslPlanes) rightward = tsl_planes_new(grid, n);
    g_autoptr(TslPlanes) downward = tsl_planes_new(grid, n);
    /* A step has twice the variance of its scaled difference, and an image has twice as many edges
     * as it has freedoms. */
    const float strength = 1 / (2 * (float)n_axes);

#pragma omp parallel for
    for (size_t j = 0; j < n; j++) {
        for (size_t row = 0; row < grid.height; row++) {
            const float *variances = sources[j].variances + n_axes * row * grid.width;
            for (size_t column = 0; column + 1 < grid.width; column++)
                tsl_plane(rightward, j)[row * grid.width + column] = strength / variances[column];
            for (size_t column = 0; row + 1 < grid.height && column < grid.width; column++)
                tsl_plane(downward, j)[row * grid.width + column] =
                    strength / variances[grid.width + column];
        }
        g_clear_pointer(&sources[j].values, tsl_buffer_free);
        g_clear_pointer(&sources[j].deviations, tsl_buffer_free);
        if (n_axes == 2)
            tsl_domain_merge_rows(way->grid, model->sources[j].n_classes, &sources[j]);
    }

    const TslCoupledProblem problem = {model, observed, rightward, downward, way->cancellable};
    tsl_coupled_solve(&problem, sources);
    if (has_deviations)
        tsl_coupled_deviations(&problem, sources);
}

const TslDomainType tsl_domain_differences = {enter, leave};
