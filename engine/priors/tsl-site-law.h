/* Laws without labels, which give one source a variance at each site of the prior's domain. */
#pragma once

#include <gio/gio.h>
#include <gsl/gsl_rng.h>
#include <math.h>

#include "model/tsl-model.h"

/* What is known of one source. */
typedef struct {
    const TslPlanes *planes; /* for the grid, and for which sites are observed */
    const float *means;
    const float *spreads; /* posterior variances; NULL for none */
} TslSourceMoments;

typedef struct {
    const TslPriorParts *prior;
    bool learns;
    bool learns_alpha;
    bool learns_order;
    bool is_underdetermined; /* the sources outnumber the dimensions */
    gsl_rng *random; /* if not NULL, `means` is a draw, and the variances are drawn given it */
    GCancellable *cancellable; /* may be NULL; once cancelled, the variances may stay unfilled */
} TslLawStep;

typedef struct {
    double log_density; /* of the root mean squares, summed over the observed sites */
    double gain;        /* about how many nats learning gains */
} TslLawFindings;

/* Each fills `variances`, and may improve the law's parameters in `source`. A source whose power is
 * not yet known is given first parameters.
 *
 * Under a potential, f / scale has the potential's law, where
 *     scale^2 = gain (e^-alpha power + (1 - e^-alpha) mean square of the neighbours).
 * Under a filter, the variance at each frequency is the filter's spectrum. */
TslLawFindings tsl_variance_law_update(const TslLawStep *step, const TslSourceMoments *moments,
                                       TslSourceModel *source, float *variances);
TslLawFindings tsl_filter_law_update(const TslLawStep *step, const TslSourceMoments *moments,
                                     TslSourceModel *source, float *variances);

static inline TslLawFindings tsl_site_law_update(const TslLawStep *step,
                                                 const TslSourceMoments *moments,
                                                 TslSourceModel *source, float *variances)
{
    return (tsl_prior_has_potential(step->prior) ? tsl_variance_law_update : tsl_filter_law_update)(
        step, moments, source, variances);
}

/* How much of a step on the law's Gaussians to take. They are flatter than a lopsided law's wall,
 * so a whole step would overshoot. */
double tsl_site_law_step_share(const TslPriorParts *prior);

/* The filter's spectrum at `length` frequencies from 0 toward half the sample rate. */
void tsl_filter_spectrum(TslLaw law, size_t order, const double *filter, size_t length,
                         double *spectrum);

/* Of positive numbers. One logarithm serves many. */
static inline double tsl_sum_logarithms(const float *values, size_t count)
{
    double product = 1;
    double sum = 0;

    for (size_t first = 0; first < count; first += 4) {
        double four = 1;

        for (size_t i = first; i < MIN(first + 4, count); i++)
            four *= (double)values[i];
        product *= four;
        if (product < 1e-120 || product > 1e120) {
            sum += log(product);
            product = 1;
        }
    }
    return sum + log(product);
}
