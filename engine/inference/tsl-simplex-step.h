/* Newton's step for the spectra and the concentrations, with the amounts integrated out. The
 * curvature is the sum of the scores' outer products (Berndt, Hall, Hall and Hausman, 1974). */
#pragma once

#include <gsl/gsl_rng.h>

#include "inference/tsl-simplex.h"

/* A Gaussian approximation to the posterior, about the model that a pass was made with. Its
 * parameters are the kernel's scores', with the logarithm of a concentration's excess over the
 * least. */
typedef struct {
    size_t n_parameters;
    double *gradient;
    double *factor; /* Cholesky's, of the curvature; NULL where there is none */
    double *step;   /* to the mode */
    double *lifts;  /* (dims - n) x n: how far each vertex should move off the simplex */
    bool is_free[TSL_MAX_MATERIALS * (TSL_MAX_MATERIALS + TSL_MAX_CLASSES)];
    /* Of an entry of each column of A that lies off the simplex, for unit noise. */
    double column_variances[TSL_MAX_MATERIALS];
    double gain; /* in nats */
} TslSimplexStep;

/* From the totals of tsl_simplex_sum(). The first `n_held` spectra stay where they are. */
TslSimplexStep *tsl_simplex_step_new(const TslSimplex *simplex, const TslModel *model,
                                     const double *totals, size_t n_held);
void tsl_simplex_step_free(TslSimplexStep *step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslSimplexStep, tsl_simplex_step_free)

/* Moves a copy of that model by `share` of the step. With `random`, it adds `spread` times a draw
 * of the posterior's error. Returns the share that was taken, since no step may be too long. */
double tsl_simplex_step_take(const TslSimplexStep *step, const TslSimplex *simplex, double share,
                             gsl_rng *random, double spread, TslModel *model);
