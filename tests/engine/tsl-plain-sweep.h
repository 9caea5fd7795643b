/* The sweeps in plain double-precision arithmetic, one site at a time, to check and time the vector
 * kernels against. */
#pragma once

#include "model/tsl-model.h"

typedef struct {
    const TslModel *model;
    const TslPlanes *planes;
    size_t n_sites, n_joint, n_marginals;
    size_t first_marginal[TSL_MAX_JOINT_SOURCES];
    TslClassLaw *laws;
    uint8_t *messages; /* sites x marginals x directions */

    /* What the last sweep found. */
    double log_likelihood;
    double agreements[TSL_MAX_JOINT_SOURCES];
    double alpha_slope[TSL_MAX_JOINT_SOURCES];
    double *sums;    /* joint classes x features of x */
    double *outputs; /* sources then marginals, x sites; only if the caller allocates it */
} TslPlain;

TslPlain tsl_plain_make(const TslModel *model, const TslPlanes *planes);
void tsl_plain_clear(TslPlain *plain);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslPlain, tsl_plain_clear)

/* Zero at a missing site. */
double tsl_plain_log_likelihood(const TslPlain *plain, size_t site, size_t joint_class);

/* The probability of a chain's step from one joint class to another. */
double tsl_plain_transition(const TslPlain *plain, size_t from, size_t to);

/* Belief propagation over the even pixels, then the odd ones. */
void tsl_plain_sweep_image(TslPlain *plain);

/* Forward-backward over the whole signal, with the full transition matrix. */
void tsl_plain_sweep_chain(TslPlain *plain);
