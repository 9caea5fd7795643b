/* Joint diagonalisation of lagged covariances and of third and fourth cumulants, by Jacobi's
 * rotations: SOBI and Comon's ICA under one contrast. It assumes no law, keeps the sources
 * uncorrelated, and gives each pair its best angle of all. So it is seldom sharp, and seldom far
 * off. */
#pragma once

#include <gio/gio.h>

#include "data/tsl-planes.h"

typedef struct TslDiagonaliser TslDiagonaliser;

/* On the first `n` planes, from the rotation that is nearest to `unmixing`. */
TslDiagonaliser *tsl_diagonaliser_new(const TslPlanes *planes, size_t n, const double *unmixing);
void tsl_diagonaliser_free(TslDiagonaliser *diagonaliser);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslDiagonaliser, tsl_diagonaliser_free)

/* Turns each pair once. Returns the largest angle, in radians. */
double tsl_diagonaliser_sweep(TslDiagonaliser *diagonaliser, GCancellable *cancellable);

/* How far the sources are from white Gaussian noise. */
double tsl_diagonaliser_contrast(const TslDiagonaliser *diagonaliser);

/* With rows of unit length. */
void tsl_diagonaliser_get_unmixing(const TslDiagonaliser *diagonaliser, double *unmixing);

/* Sweeps from `unmixing` until little moves, and replaces it. */
void tsl_diagonalise(const TslPlanes *planes, size_t n, double *unmixing,
                     GCancellable *cancellable);
