#include "domains/tsl-coupled-solve.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"

#define MAX_STEPS 300
#define TOLERANCE 1e-4 /* of the preconditioned residual, against the first */
#define DEVIATION_ROUNDS 4

/* Sources have about unit variance, which settles what neither data nor edges do. */
#define LEVEL_PRECISION 0.1F

typedef struct {
    const TslCoupledProblem *problem;
    const float *precision; /* that one observed site gives its sources, n x n */
    TslPlanes *solution, *residual, *direction, *product, *diagonal;
    float step, memory;
} Solver;

/* Newly allocated, n x n: mixing' (noise + `extra` mixing mixing')^-1 mixing. */
static double *data_precision(const TslModel *model, double extra)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autofree double *noise = tsl_model_noise_covariance(model);
    g_autofree double *signal = tsl_matrix_new(d, d);
    g_autofree double *gains = tsl_matrix_new(n, d);
    double *precision = tsl_matrix_new(n, n);

    tsl_matrix_multiply(TSL_ABT, d, n, d, model->mixing, model->mixing, signal);
    for (size_t i = 0; i < d * d; i++)
        noise[i] += extra * signal[i];
    tsl_model_weigh_data(model, noise, gains, precision);
    return precision;
}

static size_t span_end(const Solver *solver, size_t span)
{
    return MIN((span + 1) * TSL_SPAN_LENGTH, tsl_grid_sites(solver->solution->grid));
}

/* Adds the pull of the edges that join sites `step` apart. */
static void add_edges(const float *restrict weights, const float *restrict values, size_t step,
                      size_t first, size_t end, size_t n_sites, float *restrict product)
{
    for (size_t site = first; site < MIN(end, n_sites - MIN(step, n_sites)); site++)
        product[site] += weights[site] * (values[site] - values[site + step]);
    for (size_t site = MAX(first, step); site < end; site++)
        product[site] += weights[site - step] * (values[site] - values[site - step]);
}

/* product = posterior precision x direction. Totals their dot product. */
static void multiply_task(const void *data, size_t span, G_GNUC_UNUSED void *scratch,
                          double *totals)
{
    const Solver *solver = data;
    const TslCoupledProblem *problem = solver->problem;
    const TslGrid grid = solver->solution->grid;
    const size_t n = solver->solution->n_planes;
    const size_t first = span * TSL_SPAN_LENGTH;
    const size_t end = span_end(solver, span);
    const uint8_t *missing = problem->observed->missing;

    tsl_kernels()->transform(solver->precision, n, tsl_planes_view(solver->direction, n, span),
                             tsl_span_length(grid, span), solver->product->values + first,
                             solver->product->stride);
    for (size_t j = 0; j < n; j++) {
        const float *direction = tsl_plane(solver->direction, j);
        float *product = tsl_plane(solver->product, j);
        for (size_t site = first; missing && site < end; site++)
            product[site] = missing[site] ? 0 : product[site];
        for (size_t site = first; site < end; site++)
            product[site] += LEVEL_PRECISION * direction[site];
        add_edges(tsl_plane(problem->rightward, j), direction, 1, first, end, tsl_grid_sites(grid),
                  product);
        add_edges(tsl_plane(problem->downward, j), direction, grid.width, first, end,
                  tsl_grid_sites(grid), product);
        *totals += tsl_dot(end - first, direction + first, product + first);
    }
}

/* Steps along the direction, and leaves the preconditioned residual in `product`. */
static void step_task(const void *data, size_t span, G_GNUC_UNUSED void *scratch, double *totals)
{
    const Solver *solver = data;
    const size_t first = span * TSL_SPAN_LENGTH;
    const size_t end = span_end(solver, span);
    const float step = solver->step;

    for (size_t j = 0; j < solver->solution->n_planes; j++) {
        const float *direction = tsl_plane(solver->direction, j);
        const float *diagonal = tsl_plane(solver->diagonal, j);
        float *solution = tsl_plane(solver->solution, j);
        float *residual = tsl_plane(solver->residual, j);
        float *product = tsl_plane(solver->product, j);
#pragma omp simd
        for (size_t site = first; site < end; site++) {
            solution[site] += step * direction[site];
            residual[site] -= step * product[site];
            product[site] = residual[site] / diagonal[site];
        }
        *totals += tsl_dot(end - first, residual + first, product + first);
    }
}

static void turn_task(const void *data, size_t span, G_GNUC_UNUSED void *scratch,
                      G_GNUC_UNUSED double *totals)
{
    const Solver *solver = data;
    const size_t end = span_end(solver, span);
    const float memory = solver->memory;

    for (size_t j = 0; j < solver->solution->n_planes; j++) {
        const float *product = tsl_plane(solver->product, j);
        float *direction = tsl_plane(solver->direction, j);
        for (size_t site = span * TSL_SPAN_LENGTH; site < end; site++)
            direction[site] = product[site] + memory * direction[site];
    }
}

static double run(const Solver *solver, TslTaskFunc task)
{
    double total = 0;

    tsl_parallel_run(&(TslTasks){task, solver, tsl_count_spans(solver->solution->grid), 0, 1,
                                 solver->problem->cancellable},
                     &total);
    return total;
}

static TslPlanes *find_diagonal(const TslCoupledProblem *problem, const double *precision)
{
    const TslGrid grid = problem->observed->grid;
    const size_t n = problem->model->n_sources;
    TslPlanes *diagonal = tsl_planes_new(grid, n);

#pragma omp parallel for
    for (size_t j = 0; j < n; j++) {
        const float *rightward = tsl_plane(problem->rightward, j);
        const float *downward = tsl_plane(problem->downward, j);
        for (size_t site = 0;
             site < tsl_grid_sites(grid) && tsl_goes_on(site, problem->cancellable); site++)
            tsl_plane(diagonal, j)[site] =
                (tsl_planes_observes(problem->observed, site) ? (float)precision[j * n + j] : 0) +
                LEVEL_PRECISION + rightward[site] + downward[site] +
                (site > 0 ? rightward[site - 1] : 0) +
                (site >= grid.width ? downward[site - grid.width] : 0);
    }
    return diagonal;
}

void tsl_coupled_solve(const TslCoupledProblem *problem, TslSource *sources)
{
    const TslModel *model = problem->model;
    const TslGrid grid = problem->observed->grid;
    const size_t n = model->n_sources;
    g_autofree double *unmixing = tsl_model_unmixing(model);
    g_autofree double *precision = data_precision(model, 0);
    g_autofree float *floats = tsl_matrix_to_floats(n * n, precision);
    g_autofree float *nothing = g_malloc0_n(n * n, sizeof(float));
    g_autoptr(TslPlanes) direction = tsl_planes_new(grid, n);
    g_autoptr(TslPlanes) solution = tsl_planes_new(grid, n);
    g_autoptr(TslPlanes) residual = tsl_planes_new(grid, n);
    g_autoptr(TslPlanes) product = tsl_planes_new(grid, n);
    g_autoptr(TslPlanes) diagonal = find_diagonal(problem, precision);
    Solver solver = {problem, nothing, solution, residual, direction, product, diagonal, 1, 0};

    /* The first step goes to the linear estimate, where the data pull nowhere. */
    tsl_planes_transform_into(problem->observed, model->n_dims, unmixing, direction,
                              problem->cancellable);
    run(&solver, multiply_task);
    double size = run(&solver, step_task);
    const double enough = TOLERANCE * size;
    solver.precision = floats;
    for (int step = 0; step < MAX_STEPS && size > enough; step++) {
        run(&solver, turn_task);
        const double curvature = run(&solver, multiply_task);
        /* Only rounding is left, where the model is all but singular. */
        if (!(curvature > 0))
            break;
        solver.step = (float)(size / curvature);
        const double next_size = run(&solver, step_task);
        solver.memory = (float)(next_size / size);
        size = next_size;
    }
    for (size_t j = 0; j < n; j++) {
        sources[j].values = tsl_buffer_new(tsl_grid_sites(grid), sizeof(float));
        if (!tsl_must_stop(problem->cancellable))
            memcpy(sources[j].values, tsl_plane(solution, j), tsl_grid_sites(grid) * sizeof(float));
    }
}

/* The precision that a neighbour passes on through an edge: the two in series. What it heard from
 * this site is taken to be a quarter of what it knows beyond its own data. */
static void pass_on(size_t count, const float *restrict weights, const float *restrict neighbours,
                    float own, float *restrict sums)
{
    for (size_t i = 0; i < count; i++) {
        const float surplus = neighbours[i] - own;
        const float rest = own + 0.75F * (surplus + fabsf(surplus)) / 2;

        sums[i] += weights[i] * rest / (weights[i] + rest);
    }
}

/* Updates what one row knows of source `j`. `sums` is scratch. */
static void inform_row(const TslCoupledProblem *problem, size_t j, size_t row, float own,
                       float *sums, float *plane)
{
    const TslGrid grid = problem->observed->grid;
    const size_t width = grid.width;
    const float *rightward = tsl_plane(problem->rightward, j) + row * width;
    const float *downward = tsl_plane(problem->downward, j) + row * width;
    float *known = plane + row * width;

    for (size_t column = 0; column < width; column++)
        sums[column] = LEVEL_PRECISION +
                       (tsl_planes_observes(problem->observed, row * width + column) ? own : 0);
    pass_on(width - 1, rightward, known, own, sums + 1);
    pass_on(width - 1, rightward, known + 1, own, sums);
    if (row > 0)
        pass_on(width, downward - width, known - width, own, sums);
    if (row + 1 < grid.height)
        pass_on(width, downward, known + width, own, sums);
    memcpy(known, sums, width * sizeof *known);
}

void tsl_coupled_deviations(const TslCoupledProblem *problem, TslSource *sources)
{
    const TslGrid grid = problem->observed->grid;
    const size_t n_sites = tsl_grid_sites(grid);
    const size_t n = problem->model->n_sources;
    g_autofree double *explained = data_precision(problem->model, 1);

#pragma omp parallel for
    for (size_t j = 0; j < n; j++) {
        /* What a site's data tell of this source while the others are unknown. */
        const float own =
            (float)(explained[j * n + j] / fmax(1 - explained[j * n + j], TSL_LEAST_NOISE));
        float *known = sources[j].deviations = tsl_buffer_new(n_sites, sizeof(float));
        g_autofree float *sums = g_new(float, grid.width);

        for (int round = 0; round < DEVIATION_ROUNDS; round++)
            for (size_t row = 0; row < grid.height && !tsl_must_stop(problem->cancellable); row++)
                inform_row(problem, j, row, own, sums, known);
        for (size_t site = 0; site < n_sites && tsl_goes_on(site, problem->cancellable); site++)
            known[site] = 1 / sqrtf(known[site]);
    }
}
