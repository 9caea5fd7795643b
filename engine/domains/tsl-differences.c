/* Each site's difference to the next, over the root of 2. An image has two rows for each row of
 * pixels: the differences to the right, then those downward. */
#include <math.h>
#include <string.h>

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
                column >= count ||
                (is_downward ? (row / 2 + 1) % planes->tile.height
                             : (column + 1) % planes->tile.width) == 0 ||
                !tsl_planes_observes(planes, first + column) ||
                !tsl_planes_observes(planes, first + column + step);
    }
    tsl_planes_take_missing(differences, missing);
    return differences;
}

static bool lacks_past(const TslPlanes *planes, const size_t *lags, size_t site)
{
    /* A signal may drift far, so a value after a seam would pass for a huge jump. */
    bool lacks = !tsl_planes_observes(planes, site) ||
                 (planes->grid.height == 1 && site % planes->tile.width < N_TAPS);

    for (size_t tap = 0; planes->missing && tap < N_TAPS; tap++)
        lacks |= site >= lags[tap] && planes->missing[site - lags[tap]];
    return lacks;
}

/* The weights by which a site's earlier neighbours, `lags` back, predict it best in all planes. */
static void fit_predictor(const TslPlanes *planes, const size_t *lags, const uint8_t *missing,
                          double *weights)
{
    double moments[N_TAPS * N_TAPS] = {0};

    for (size_t p = 0; p < planes->n_planes; p++) {
        const float *values = tsl_plane(planes, p);
        for (size_t site = lags[N_TAPS - 1]; site < tsl_grid_sites(planes->grid); site += 3) {
            for (size_t a = 0; a < N_TAPS && !missing[site]; a++) {
                const double earlier = (double)values[site - lags[a]];
                weights[a] += earlier * (double)values[site];
                for (size_t b = 0; b <= a; b++)
                    moments[a * N_TAPS + b] +=
                        earlier * (double)values[site - lags[b]] * (a == b ? 1 + 1e-9 : 1);
            }
        }
    }
    if (tsl_matrix_cholesky(N_TAPS, moments, NULL))
        tsl_matrix_cholesky_solve(N_TAPS, moments, weights);
    else
        memset(weights, 0, N_TAPS * sizeof *weights);
}

/* What is left of each value after predicting it from earlier ones. */
static TslPlanes *take_residuals(const TslPlanes *planes)
{
    const TslGrid grid = planes->grid;
    const size_t back = grid.height > 1 ? MAX(grid.width, 3) : 3;
    const size_t lags[N_TAPS] = {1, back - 1, back, back + 1};
    double weights[N_TAPS] = {0};
    TslPlanes *residuals = tsl_planes_new(grid, planes->n_planes);
    uint8_t *missing = g_malloc(tsl_grid_sites(grid));

    for (size_t site = 0; site < tsl_grid_sites(grid); site++)
        missing[site] = lacks_past(planes, lags, site);
    fit_predictor(planes, lags, missing, weights);
    memcpy(residuals->values, planes->values, planes->n_planes * planes->stride * sizeof(float));
    for (size_t p = 0; p < planes->n_planes; p++)
        for (size_t tap = 0; tap < N_TAPS; tap++)
            for (size_t site = lags[tap]; site < tsl_grid_sites(grid); site++)
                tsl_plane(residuals, p)[site] -=
                    (float)weights[tap] * tsl_plane(planes, p)[site - lags[tap]];
    tsl_planes_take_missing(residuals, missing);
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
