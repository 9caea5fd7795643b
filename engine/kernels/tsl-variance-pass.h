/* What passes to and from the kernel for sources with a variance of their own at each site. A site
 * is then Gaussian, with covariance mixing diag(variances) mixing' + noise. */
#pragma once

#include "kernels/tsl-sweep.h"

typedef struct {
    size_t n_dims, n_sources;
    const double *mixing; /* dims x sources */
    const double *offset;
    const double *noise_covariance;

    /* For derivatives, if `n_parameters` is above 0. They are by the mixing matrix, by `n_offsets`
     * (0 or dims) entries of the offset, and by the logarithm of each noise. */
    size_t n_parameters, n_offsets, n_noises;
    const double *noise_directions; /* noises x dims, each times the root of its variance */
    size_t n_skipped; /* runs of sites that the Hessian leaves out after each that it takes */
} TslVarianceTable;

/* Planes are `stride` apart. */
typedef struct {
    size_t length, stride;
    const float *values;
    const float *variances;
    const float *observed; /* one plane of 1 and 0 */
    /* Receive each source's posterior mean and variance; both may be NULL. */
    float *means, *spreads;
} TslVarianceSpan;

/* Nothing but doubles, so that totals add up as arrays. */
typedef struct {
    double cost;          /* the negative log-likelihood */
    double prior_cost;    /* with `means`: the mean of -ln N(f; 0, variances) under the posterior */
    double derivatives[]; /* of `cost`: the gradient, then the expected Hessian's lower triangle */
} TslVarianceTotals;

static inline size_t tsl_variance_scratch_size(const TslVarianceTable *table)
{
    const size_t n_directions = table->n_dims + table->n_sources + table->n_noises;

    return (table->n_parameters * (table->n_parameters + 3) / 2 +
            n_directions * (n_directions + table->n_dims + 1)) *
           TSL_MAX_LANES * sizeof(float);
}
