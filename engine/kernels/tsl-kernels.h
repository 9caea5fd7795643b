/* The vector kernels: one source, built for each instruction set and chosen at run time.
 *
 * A kernel works on one span of sites on one thread. Data lie in planes of floats, `stride` apart,
 * aligned to TSL_ALIGNMENT and padded with zeros to a multiple of TSL_PADDING. */
#pragma once

#include "kernels/tsl-fraction-pass.h"
#include "kernels/tsl-mean-field-pass.h"
#include "kernels/tsl-room-pass.h"
#include "kernels/tsl-sweep.h"
#include "kernels/tsl-variance-pass.h"

typedef struct {
    const float *values;
    size_t n_planes;
    size_t stride;
} TslPlaneView;

typedef struct {
    const char *name;

    /* Label updates; see tsl-sweep.h. `totals` may be NULL. */
    void (*sweep_grid)(const TslSweep *sweep, const TslSpan *span, void *scratch,
                       TslSweepTotals *totals);
    void (*sweep_chain)(const TslSweep *sweep, const TslSpan *span, void *scratch,
                        TslSweepTotals *totals);

    /* See tsl-mean-field-pass.h. */
    void (*sweep_mean_field)(const TslMeanFieldTable *table, const TslMeanFieldSpan *span,
                             void *scratch, TslMeanFieldTotals *totals);

    /* See tsl-variance-pass.h. */
    void (*solve_sites)(const TslVarianceTable *table, const TslVarianceSpan *span, void *scratch,
                        TslVarianceTotals *totals);

    /* See tsl-room-pass.h. The first takes one step of the unmixing and returns the cells' summed
     * log-likelihood before it; without scales, it applies the unmixing as it is. Either way the
     * outputs end with a mean power of 1. */
    double (*steer_sources)(const TslRoomBlock *block, void *scratch);
    void (*factorise)(const TslFactorisation *model, size_t n_rounds);
    /* See tsl-fraction-pass.h. `totals` may be NULL. */
    void (*infer_fractions)(const TslFractionTable *table, const TslFractionSpan *span,
                            void *scratch, double *totals);

    /* output = matrix input, for a matrix of `n_rows` x the input's planes. */
    void (*transform)(const float *matrix, size_t n_rows, TslPlaneView input, size_t length,
                      float *output, size_t output_stride);
    /* Adds left right' to `sums`. */
    void (*correlate)(TslPlaneView left, TslPlaneView right, size_t length, double *sums);
    /* Adds the lower triangle of view view' to `sums`, in double precision throughout. */
    void (*square_exactly)(TslPlaneView view, size_t length, double *sums);
    /* Replaces values by their tanh, and adds the sums of 1 - tanh^2 and of ln cosh. */
    void (*squash)(float *values, size_t length, double *slope, double *contrast);
    /* Entry k of each is the sum of the product of that degree in which b occurs k times. */
    void (*sum_powers)(const float *a, const float *b, size_t length, double *third,
                       double *fourth);
    /* A plane rotation, as BLAS's srot. */
    void (*turn)(float *a, float *b, size_t length, float cosine, float sine);
} TslKernels;

/* The fastest that this processor runs. */
const TslKernels *tsl_kernels(void);

/* All that this processor runs, fastest first; NULL past the last. */
const TslKernels *tsl_kernels_nth(size_t index);
