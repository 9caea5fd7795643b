/* Potentials, and the laws exp(-potential(t)) that they define. */
#pragma once

#include <gsl/gsl_rng.h>

#include "settings/tsl-settings.h"

/* A bounded potential is given a law only this far from zero. */
#define TSL_BOUNDED_RANGE 4.0

typedef struct {
    double (*cost)(double t, double shape); /* least, and 0, at t = 0 */
    /* Where the law is a mixture of Gaussians N(0, v): a draw of v given t. May be NULL. */
    double (*draw_variance)(double t, double shape, gsl_rng *random);
    double first_shape, min_shape, max_shape; /* all 0 without a shape */
    bool is_bounded;
    bool is_lopsided;
} TslPotentialInfo;

const TslPotentialInfo *tsl_potential_info(TslPotential potential);

typedef struct {
    const TslPotentialInfo *info;
    double shape;
    bool is_folded; /* a lopsided potential applies to |t| */
    double log_normaliser;
    double mean, mean_square, mean_cost;
} TslDensity;

TslDensity tsl_density_make(TslPotential potential, double shape, bool is_folded);

double tsl_density_cost(const TslDensity *density, double t);

double tsl_density_at(const TslDensity *density, double t);

/* The variance of the centred Gaussian whose potential has the same slope at t. */
double tsl_density_variance(const TslDensity *density, double t);

/* Fills `draws` with independent draws of t. */
void tsl_density_draw(const TslDensity *density, gsl_rng *random, size_t count, float *draws);
