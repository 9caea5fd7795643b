#include "rebuild/tsl-amounts.h"

#include <gsl/gsl_cblas.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "model/tsl-copy.h"

/* The factors with which the sources come nearest to summing to 1. One that this would leave out
 * gets the factor that takes its largest value to 1. */
static void fit_sum(const TslResult *result, double *factors)
{
    const size_t n = result->estimate->n_sources;
    g_autofree double *gram = tsl_matrix_new(n, n);
    double largest[TSL_MAX_SOURCES] = {0};

    for (size_t site = 0; site < tsl_grid_sites(result->dataset->grid); site++) {
        for (size_t a = 0; a < n && !isnan(result->sources[0].values[site]); a++) {
            const double value = fabs((double)result->sources[a].values[site]);

            factors[a] += value;
            largest[a] = MAX(largest[a], value);
            for (size_t b = 0; b <= a; b++)
                gram[a * n + b] += value * fabs((double)result->sources[b].values[site]);
        }
    }

    const bool is_solved = tsl_matrix_cholesky(n, gram, NULL);
    if (is_solved)
        tsl_matrix_cholesky_solve(n, gram, factors);
    for (size_t j = 0; j < n; j++)
        if (!is_solved || !(factors[j] > 0))
            factors[j] = largest[j] > 0 ? 1 / largest[j] : 1;
}

static TslInterval stretch(TslInterval interval, double factor)
{
    return (TslInterval){interval.low * factor, interval.high * factor};
}

static void scale_parameters(TslEstimate *estimate, size_t j, double factor)
{
    TslSourceEstimate *source = &estimate->sources[j];

    for (size_t row = 0; row < estimate->n_channels; row++) {
        const size_t entry = row * estimate->n_sources + j;

        estimate->mixing[entry] /= factor;
        estimate->unmixing[j * estimate->n_channels + row] *= factor;
        if (estimate->mixing_intervals)
            estimate->mixing_intervals[entry] =
                stretch(estimate->mixing_intervals[entry], 1 / factor);
    }
    for (size_t row = 0; row < estimate->n_channels * estimate->n_draws; row++)
        estimate->draws[row * estimate->n_sources + j] /= factor;
    source->power *= factor * factor;
    source->noise *= factor * factor;
    for (size_t k = 0; k < source->n_classes; k++) {
        TslClass *class = &source->classes[k];

        class->mean *= factor;
        class->variance *= factor * factor;
        class->mean_interval = stretch(class->mean_interval, factor);
        class->variance_interval = stretch(class->variance_interval, factor * factor);
    }
}

/* A site without any light has the same of each. */
static void scale_site(TslResult *result, size_t site, const double *factors, bool sums_to_one)
{
    const size_t n = result->estimate->n_sources;
    double total = sums_to_one ? 0 : 1;

    for (size_t j = 0; sums_to_one && j < n; j++)
        total += factors[j] * fabs((double)result->sources[j].values[site]);
    for (size_t j = 0; j < n; j++) {
        const TslSource *source = &result->sources[j];

        source->values[site] =
            (float)(total == 0 ? 1 / (double)n : (double)source->values[site] * factors[j] / total);
        if (source->deviations)
            source->deviations[site] =
                (float)fmin((double)source->deviations[site] * factors[j] / total,
                            sums_to_one ? 0.5 : HUGE_VAL);
    }
}

TslResult *tsl_result_in_amounts(TslResult *result)
{
    const TslAmounts amounts = result->settings.amounts;
    const size_t n = result->estimate->n_sources;
    double factors[TSL_MAX_SOURCES] = {0};

    if (amounts == TSL_AMOUNTS_STANDARD || result->plan->prior.law != TSL_LAW_NON_NEGATIVE ||
        result->estimate->step.is_start)
        return tsl_result_ref(result);

    TslResult *scaled = tsl_result_copy(result);
    if (amounts == TSL_AMOUNTS_FRACTIONS)
        fit_sum(result, factors);
    for (size_t j = 0; j < n; j++) {
        const double *column = result->estimate->mixing + j;

        if (amounts == TSL_AMOUNTS_INPUT)
            factors[j] = fmax(
                fabs(column[n * cblas_idamax((int)result->estimate->n_channels, column, (int)n)]),
                1e-30);
        scale_parameters(scaled->estimate, j, factors[j]);
    }
    for (size_t site = 0; site < tsl_grid_sites(result->dataset->grid); site++)
        if (!isnan(result->sources[0].values[site]))
            scale_site(scaled, site, factors, amounts == TSL_AMOUNTS_FRACTIONS);
    return scaled;
}
