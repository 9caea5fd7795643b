#include "inference/tsl-simplex.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_fit.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "data/tsl-denoise.h"
#include "priors/tsl-dirichlet.h"

#define SQUARE (TSL_MAX_MATERIALS * TSL_MAX_MATERIALS)

/* The noise of a fraction. With less, the faces would be too sharp to be found by steps; with more,
 * single precision would not do. */
#define LEAST_DEVIATION 0.004
#define MOST_DEVIATION 5.0

#define DARKEST 1e-3 /* of the mean brightness */
#define MOST_PHOTON_SHARE 0.98
#define CLEAR 4.0 /* standard errors */
#define MOST_REGRESSED ((size_t)20000)

/* Below the best class by more, a class has no chance against any neighbours. */
#define HOPELESS (-60.0F)

/* Brightness is measured along the mean of the spectra, so that each has some. */
static void find_axes(const TslModel *model, TslSimplex *simplex)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autofree double *unit = tsl_matrix_copy(d, n, model->mixing);
    g_autofree double *bright = tsl_matrix_new(d, 1);
    g_autofree double *scatter = tsl_matrix_new(d, d);
    g_autofree double *vectors = tsl_matrix_new(d, d);
    g_autofree double *values = tsl_matrix_new(d, 1);

    g_assert(d > 0);
    for (size_t j = 0; j < n; j++)
        cblas_daxpy((int)d, 1 / (tsl_matrix_column_length(d, n, unit, j) + 1e-30), unit + j, (int)n,
                    bright, 1);
    cblas_dscal((int)d, 1 / (cblas_dnrm2((int)d, bright, 1) + 1e-30), bright, 1);
    for (size_t j = 0; j < n; j++) {
        const double brightness = fmax(cblas_ddot((int)d, bright, 1, unit + j, (int)n),
                                       0.01 * tsl_matrix_column_length(d, n, unit, j) + 1e-30);

        simplex->table.amounts[j] = (float)(1 / brightness);
        cblas_dscal((int)d, 1 / brightness, unit + j, (int)n);
        cblas_daxpy((int)d, -cblas_ddot((int)d, bright, 1, unit + j, (int)n), bright, 1, unit + j,
                    (int)n);
    }
    tsl_matrix_multiply(TSL_ABT, d, n, d, unit, unit, scatter);
    cblas_dger(CblasRowMajor, (int)d, (int)d, 1 + cblas_dasum((int)d, scatter, (int)d + 1), bright,
               1, bright, 1, scatter, (int)d);
    tsl_matrix_eigen(d, scatter, values, vectors);
    for (size_t i = 0; i < d * d; i++)
        simplex->axes[i] = i < d ? bright[i] : vectors[i % d * d + i / d];
    tsl_matrix_multiply(TSL_AB, n, d, n, simplex->axes, unit, simplex->vertices);
    for (size_t j = 0; j < n; j++)
        simplex->vertices[j] = 1;
    for (size_t a = 1; a < n; a++)
        simplex->log_volume += log(fmax(values[a], 1e-30)) / 2;
}

/* `errors` are the shares of the noise that each coordinate still has. */
static void set_covariance(TslSimplex *simplex, const double *errors)
{
    TslFractionTable *table = &simplex->table;
    const size_t n = table->n_sources;
    double mean = 1e-30;
    double most = 1e-30;

    g_assert(n > 0);
    for (size_t i = 0; i < n * n; i++) {
        double sum = i / n == i % n ? 1e-12 : 0;

        for (size_t a = 1; a < n; a++)
            sum += (double)table->fractions[i / n * n + a] * (errors ? errors[a] : 1) *
                   (double)table->fractions[i % n * n + a];
        table->covariance[i] = (float)sum;
        mean += i / n == i % n ? sum / (double)n : 0;
        most = fmax(most, sum);
    }
    table->least_spread = (float)(n > 1 ? LEAST_DEVIATION * LEAST_DEVIATION / mean : 1e-12);
    table->most_spread = (float)(MOST_DEVIATION * MOST_DEVIATION / most);
}

static void set_geometry(TslSimplex *simplex)
{
    TslFractionTable *table = &simplex->table;
    const size_t n = table->n_sources;
    double inverse[SQUARE];
    double precision[SQUARE] = {0};

    tsl_matrix_pseudo_inverse(n, n, simplex->vertices, inverse);
    if (n > 1)
        tsl_matrix_multiply(TSL_ATB, n, n - 1, n, simplex->vertices + n, simplex->vertices + n,
                            precision);
    for (size_t i = 0; i < n * n; i++) {
        table->fractions[i] = (float)inverse[i];
        table->precision[i] = (float)precision[i];
    }
    set_covariance(simplex, NULL);
}

static void set_noise(TslSimplex *simplex, const TslModel *model, GCancellable *cancellable)
{
    const TslPlanes *coordinates = simplex->coordinates;
    g_autofree double *covariance = tsl_model_noise_covariance(model);
    double brightness = 1e-30;

    simplex->noise =
        cblas_dasum((int)model->n_dims, covariance, (int)model->n_dims + 1) / (double)model->n_dims;
    for (size_t site = 0;
         site < tsl_grid_sites(coordinates->grid) && tsl_goes_on(site, cancellable); site++) {
        brightness += (double)MAX(coordinates->values[site], 0);
        simplex->present->values[site] = tsl_planes_observes(coordinates, site);
    }
    brightness /= (double)MAX(coordinates->n_observed, 1);

    const double floor = simplex->noise * (1 - model->photon_share);
    const double slope = simplex->noise * model->photon_share / brightness;

    simplex->table.noise = (float)floor;
    simplex->table.noise_slope = (float)slope;
    /* That is as bright as its own noise. */
    simplex->table.darkest =
        (float)fmax(slope / 2 + sqrt(slope * slope / 4 + floor), DARKEST * brightness);
}

TslSimplex *tsl_simplex_new(const TslModel *model, const TslPlanes *planes,
                            GCancellable *cancellable)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    const size_t n_classes = model->sources[0].n_classes;
    TslSimplex *simplex = g_new0(TslSimplex, 1);

    simplex->table.n_sources = n;
    simplex->table.n_dims = d;
    simplex->table.n_classes = MAX(n_classes, 1);
    simplex->table.counts_variability = model->prior.spectra_vary;
    simplex->axes = tsl_matrix_new(d, d);
    find_axes(model, simplex);
    set_geometry(simplex);
    simplex->coordinates = tsl_planes_new_like(planes, d);
    tsl_planes_transform_into(planes, d, simplex->axes, simplex->coordinates, cancellable);
    simplex->present = tsl_planes_new(planes->grid, 1);
    set_noise(simplex, model, cancellable);
    for (size_t k = 0; k < simplex->table.n_classes; k++) {
        double concentrations[TSL_MAX_MATERIALS];

        for (size_t j = 0; j < n; j++)
            concentrations[j] =
                k < n_classes ? fmax(model->sources[j].concentration[k], TSL_LEAST_CONCENTRATION)
                              : 1;
        tsl_dirichlet_tabulate(n, concentrations, &simplex->table.classes[k]);
    }
    return simplex;
}

void tsl_simplex_free(TslSimplex *simplex)
{
    tsl_planes_unref(simplex->coordinates);
    tsl_planes_unref(simplex->present);
    g_free(simplex->axes);
    g_free(simplex);
}

double tsl_simplex_photon_share(const TslSimplex *simplex)
{
    g_autoptr(TslPlanes) sample = tsl_planes_sample(simplex->coordinates, MOST_REGRESSED);
    g_autofree double *points = tsl_matrix_new(sample->n_observed + 1, 2);
    double brightness = 0;
    double line[2];
    double covariance[3];
    double squares = 0;
    size_t count = 0;

    for (size_t site = 0; site < tsl_grid_sites(sample->grid); site++) {
        if (!tsl_planes_observes(sample, site))
            continue;
        brightness += points[2 * count] = (double)sample->values[site];
        for (size_t a = simplex->table.n_sources; a < sample->n_planes; a++)
            points[2 * count + 1] += pow((double)tsl_plane(sample, a)[site], 2);
        count++;
    }
    if (count < 3)
        return 0;
    gsl_fit_linear(points, 2, points + 1, 2, count, &line[0], &line[1], &covariance[0],
                   &covariance[1], &covariance[2], &squares);

    const double growing = line[1] * brightness / (double)count;
    return growing > 0 && line[1] > CLEAR * sqrt(covariance[2])
               ? fmin(growing / (growing + fmax(line[0], 0)), MOST_PHOTON_SHARE)
               : 0;
}

typedef struct {
    const TslSimplex *simplex;
    const TslPlanes *weights;
    TslPlanes *output; /* the evidence, or with weights the amounts; NULL for sums */
} Pass;

static double take_off_best(const TslFractionSpan *span, size_t n_classes)
{
    float best[TSL_SPAN_LENGTH];
    double sum = 0;

    memcpy(best, span->output, span->length * sizeof *best);
    for (size_t k = 1; k < n_classes; k++)
        for (size_t i = 0; i < span->length; i++)
            best[i] = MAX(best[i], span->output[k * span->stride + i]);
    for (size_t k = 0; k < n_classes; k++) {
        float *evidence = span->output + k * span->stride;

        for (size_t i = 0; i < span->length; i++)
            evidence[i] = MAX(evidence[i] - best[i], HOPELESS);
    }
    for (size_t i = 0; i < span->length; i++)
        sum += (double)best[i];
    return sum;
}

static void pass_task(const void *data, size_t index, void *scratch, double *totals)
{
    const Pass *pass = data;
    const TslFractionTable *table = &pass->simplex->table;
    const TslPlanes *coordinates = pass->simplex->coordinates;
    const size_t first = index * TSL_SPAN_LENGTH;
    float *output = pass->output ? pass->output->values + first : NULL;
    const TslFractionSpan span = {
        .length = tsl_span_length(coordinates->grid, index),
        .stride = coordinates->stride,
        .coordinates = coordinates->values + first,
        .present = pass->simplex->present->values + first,
        .weights = pass->weights ? pass->weights->values + first : NULL,
        .output = output,
    };

    tsl_kernels()->infer_fractions(table, &span, scratch, output ? NULL : totals);
    if (output && !pass->weights)
        *totals += take_off_best(&span, table->n_classes);
}

static void run_pass(const Pass *pass, size_t n_totals, double *totals, GCancellable *cancellable)
{
    tsl_parallel_run(&(TslTasks){pass_task, pass, tsl_count_spans(pass->simplex->present->grid),
                                 tsl_fraction_scratch_size(&pass->simplex->table), n_totals,
                                 cancellable},
                     totals);
}

double tsl_simplex_weigh(const TslSimplex *simplex, TslPlanes *evidence, GCancellable *cancellable)
{
    double sum = 0;

    run_pass(&(Pass){simplex, .output = evidence}, 1, &sum, cancellable);
    return sum;
}

double *tsl_simplex_sum(const TslSimplex *simplex, const TslPlanes *weights,
                        GCancellable *cancellable)
{
    const size_t n_totals = tsl_fraction_totals(&simplex->table).n_totals;
    double *totals = tsl_matrix_new(n_totals, 1);

    run_pass(&(Pass){simplex, weights, NULL}, n_totals, totals, cancellable);
    return totals;
}

void tsl_simplex_denoise(TslSimplex *simplex)
{
    double errors[TSL_MAX_MATERIALS];

#pragma omp parallel for schedule(dynamic)
    for (size_t a = 0; a < simplex->table.n_sources; a++)
        errors[a] = tsl_denoise(simplex->coordinates, a, simplex->noise);
    set_covariance(simplex, errors);
}

TslPlanes *tsl_simplex_read(const TslSimplex *simplex, const TslPlanes *weights,
                            GCancellable *cancellable)
{
    TslPlanes *amounts = tsl_planes_new_like(weights, 2 * simplex->table.n_sources);

    run_pass(&(Pass){simplex, weights, amounts}, 0, NULL, cancellable);
    return amounts;
}
