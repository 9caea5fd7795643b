/* Separable filters of an image, made of steps that each combine a value with one further along. */
#pragma once

#include "data/tsl-grid.h"

#define TSL_MAX_LINE_STEPS 32

typedef enum {
    TSL_LINE_MEAN,
    TSL_LINE_MAX,
    TSL_LINE_MIN,
} TslLineOperation;

/* All zeros do nothing. */
typedef struct {
    size_t n_steps;
    TslLineOperation operations[TSL_MAX_LINE_STEPS];
    size_t shifts[TSL_MAX_LINE_STEPS];
} TslLineFilter;

/* The largest or least value up to `radius` away. */
TslLineFilter tsl_line_filter_extreme(TslLineOperation operation, size_t radius);

/* A triangle that reaches 2^`octaves` - 1 sites either way. */
TslLineFilter tsl_line_filter_blur(size_t octaves);

/* Filters along the rows and then along the columns, in place. The edges' values are repeated
 * beyond them. No value may be missing. */
void tsl_line_filter_run(const TslLineFilter *filter, TslGrid grid, float *values);
