/* L-BFGS on an unmixing matrix W, in moves W <- (I + E) W, preconditioned by the curvature that
 * independent sources would have. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct TslRelativeLbfgs TslRelativeLbfgs;

TslRelativeLbfgs *tsl_relative_lbfgs_new(size_t n);
void tsl_relative_lbfgs_free(TslRelativeLbfgs *stepper);

/* What the sources y and their scores psi say at the present W. Diagonals are not read. */
typedef struct {
    double objective;         /* to be raised */
    const double *gradient;   /* of its negative: the mean of psi_i y_j */
    const double *curvatures; /* the mean of psi_i^2 y_j^2 */
    bool is_exact;            /* those are not estimated from squared scores */
} TslRelativeSlope;

/* Moves `unmixing`, or takes back half of the last move if that lowered the objective. Returns the
 * rise that is left to be had, as far as the preconditioner can tell. */
double tsl_relative_lbfgs_step(TslRelativeLbfgs *stepper, const TslRelativeSlope *slope,
                               double *unmixing);

/* Drops what it has learnt of the curvature, as the objective has become another. */
void tsl_relative_lbfgs_forget(TslRelativeLbfgs *stepper);
