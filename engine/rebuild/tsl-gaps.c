#include "rebuild/tsl-gaps.h"

#include <gsl/gsl_linalg.h>
#include <math.h>
#include <string.h>

/* As a share of a channel's variance. It keeps the weights finite where a model has no noise. */
#define LEAST_NOISE 1e-6

static double find_precision(const TslResult *result, size_t row)
{
    const double deviation = result->dataset->data[row]->deviation;

    return deviation > 0
               ? 1 / fmax(result->estimate->noise[row], LEAST_NOISE * deviation * deviation)
               : 0;
}

/* The source's row of (I + A' P A)^-1 A' P, where P holds the present channels' precisions: the
 * best linear estimate for sources of unit variance. */
static void find_weights(const TslResult *result, size_t source, const bool *is_present,
                         double *weights)
{
    const TslEstimate *estimate = result->estimate;
    const size_t n = estimate->n_sources;
    g_autofree double *gram = g_new(double, (n * n));
    double solution[TSL_MAX_SOURCES] = {0};
    gsl_matrix_view matrix = gsl_matrix_view_array(gram, n, n);
    gsl_vector_view vector = gsl_vector_view_array(solution, n);

    gsl_matrix_set_identity(&matrix.matrix);
    for (size_t row = 0; row < estimate->n_channels; row++) {
        const double *mixing = estimate->mixing + row * n;

        weights[row] = is_present[row] ? find_precision(result, row) : 0;
        for (size_t i = 0; i < n * n; i++)
            gram[i] += weights[row] * mixing[i / n] * mixing[i % n];
    }
    solution[source] = 1;
    const bool is_solved = gsl_linalg_cholesky_decomp1(&matrix.matrix) == GSL_SUCCESS &&
                           gsl_linalg_cholesky_svx(&matrix.matrix, &vector.vector) == GSL_SUCCESS;
    for (size_t row = 0; row < estimate->n_channels; row++) {
        double sum = is_solved ? 0 : (double)NAN;

        for (size_t i = 0; i < n; i++)
            sum += solution[i] * estimate->mixing[row * n + i];
        weights[row] *= sum;
    }
}

float *tsl_fill_gaps(const TslResult *result, size_t source)
{
    const TslDataset *dataset = result->dataset;
    const size_t n_sites = tsl_grid_sites(dataset->grid);
    const float *values = result->sources[source].values;
    bool weighed[TSL_MAX_CHANNELS] = {0}; /* the channels that `weights` are for */
    double weights[TSL_MAX_CHANNELS] = {0};
    float *filled = NULL;

    for (size_t site = 0; site < n_sites; site++) {
        if (!isnan(values[site]))
            continue;

        bool is_present[TSL_MAX_CHANNELS];
        bool is_seen = false;
        for (size_t row = 0; row < dataset->n_data; row++) {
            is_present[row] = !isnan(dataset->data[row]->values[site]);
            is_seen |= is_present[row];
        }
        if (!is_seen)
            continue;
        if (memcmp(is_present, weighed, dataset->n_data) != 0)
            find_weights(result, source, memcpy(weighed, is_present, dataset->n_data), weights);

        double sum = 0;
        for (size_t row = 0; row < dataset->n_data; row++)
            if (is_present[row])
                sum += weights[row] * (dataset->data[row]->origin - result->estimate->offset[row] +
                                       (double)dataset->data[row]->values[site]);
        filled = filled ? filled : g_memdup2(values, n_sites * sizeof *values);
        filled[site] = (float)sum;
    }
    return filled;
}
