/* The kernels of the instruction set that is being built. */
#pragma once

#include <glib.h>

#include "kernels/tsl-kernels.h"

/* Gives each build of a kernel its own symbol, such as tsl_transform_avx2. */
#define TSL_KERNEL(name) G_PASTE(tsl_##name##_, TSL_INSTRUCTION_SET)

void TSL_KERNEL(sweep_grid)(const TslSweep *sweep, const TslSpan *span, void *scratch,
                            TslSweepTotals *totals);
void TSL_KERNEL(sweep_chain)(const TslSweep *sweep, const TslSpan *span, void *scratch,
                             TslSweepTotals *totals);
void TSL_KERNEL(sweep_mean_field)(const TslMeanFieldTable *table, const TslMeanFieldSpan *span,
                                  void *scratch, TslMeanFieldTotals *totals);
void TSL_KERNEL(solve_sites)(const TslVarianceTable *table, const TslVarianceSpan *span,
                             void *scratch, TslVarianceTotals *totals);
double TSL_KERNEL(steer_sources)(const TslRoomBlock *block, void *scratch);
void TSL_KERNEL(factorise)(const TslFactorisation *model, size_t n_rounds);
void TSL_KERNEL(infer_fractions)(const TslFractionTable *table, const TslFractionSpan *span,
                                 void *scratch, double *totals);
void TSL_KERNEL(transform)(const float *matrix, size_t n_rows, TslPlaneView input, size_t length,
                           float *output, size_t output_stride);
void TSL_KERNEL(correlate)(TslPlaneView left, TslPlaneView right, size_t length, double *sums);
void TSL_KERNEL(square_exactly)(TslPlaneView view, size_t length, double *sums);
void TSL_KERNEL(squash)(float *values, size_t length, double *slope, double *contrast);
void TSL_KERNEL(sum_powers)(const float *a, const float *b, size_t length, double *third,
                            double *fourth);
void TSL_KERNEL(turn)(float *a, float *b, size_t length, float cosine, float sine);
