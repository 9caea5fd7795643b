/* The simplex whose vertices are a model's spectra, and passes of the fraction kernel over it. */
#pragma once

#include <gio/gio.h>

#include "model/tsl-model.h"

/* Below 1 a Dirichlet law piles up at the face, which expectation propagation follows only so far.
 * But a limit of 1 itself would leave every error on one side, and the simplex too wide. */
#define TSL_LEAST_CONCENTRATION 0.5

typedef struct {
    TslFractionTable table;
    double *axes; /* dims x dims: row a gives coordinate a of x */
    /* n x n. Column j holds the coordinates of vertex j, whose brightness is 1. */
    double vertices[TSL_MAX_MATERIALS * TSL_MAX_MATERIALS];
    double log_volume;
    double noise;           /* a coordinate's variance at the mean brightness */
    TslPlanes *coordinates; /* of every site */
    TslPlanes *present;     /* 1 at each observed site */
} TslSimplex;

/* A model without classes has one, in which all fractions are equally likely. */
TslSimplex *tsl_simplex_new(const TslModel *model, const TslPlanes *planes,
                            GCancellable *cancellable);
void tsl_simplex_free(TslSimplex *simplex);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslSimplex, tsl_simplex_free)

/* The share of the noise that grows with the brightness, as photon noise does. It is judged by what
 * lies off the simplex, and is 0 unless that is clear. */
double tsl_simplex_photon_share(const TslSimplex *simplex);

/* Fills each class's plane with its log-likelihood, less the best class's. Returns the sum of what
 * was taken off. */
double tsl_simplex_weigh(const TslSimplex *simplex, TslPlanes *evidence, GCancellable *cancellable);

/* Newly allocated totals, laid out as tsl_fraction_totals() says, given the classes' weights. */
double *tsl_simplex_sum(const TslSimplex *simplex, const TslPlanes *weights,
                        GCancellable *cancellable);

/* Lets neighbours take noise out of the coordinates. The simplex is then fit only to be read. */
void tsl_simplex_denoise(TslSimplex *simplex);

/* The posterior means of the amounts, then their deviations. */
TslPlanes *tsl_simplex_read(const TslSimplex *simplex, const TslPlanes *weights,
                            GCancellable *cancellable);
