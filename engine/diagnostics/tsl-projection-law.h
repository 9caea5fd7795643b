/* The law that a prior gives to the channels as seen along one direction, noise included. */
#pragma once

#include "priors/tsl-potential.h"
#include "settings/tsl-prior.h"

/* A plain value: classes, or where there are none a potential. */
typedef struct {
    size_t n_classes;
    double mean[TSL_MAX_CLASSES], variance[TSL_MAX_CLASSES], weight[TSL_MAX_CLASSES];
    TslDensity density;
    double scale;  /* negative where the potential is mirrored */
    double height; /* the log-likelihood of the values that it was fitted to, with the priors */
} TslProjectionLaw;

#define TSL_MOST_SHAPES 6

/* The laws to choose among. */
typedef struct {
    TslPriorParts prior;
    TslHyperparameters hyper;
    size_t n_classes;
    size_t n_shapes;
    TslDensity shapes[TSL_MOST_SHAPES];
} TslLawFamily;

/* For a prior with classes or a potential. */
TslLawFamily tsl_law_family_make(const TslPriorParts *prior, const TslHyperparameters *hyper,
                                 size_t n_classes);

/* The most probable law for values of zero mean and unit variance. */
TslProjectionLaw tsl_projection_law_fit(const TslLawFamily *family, const double *values,
                                        size_t count);

double tsl_projection_log_density(const TslProjectionLaw *law, double value);

/* Of two independent sources' values, whose noise has this covariance. Potentials leave it out. */
double tsl_projection_pair_log_density(const TslProjectionLaw *const laws[2], double covariance,
                                       const double values[2]);
