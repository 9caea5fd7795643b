#include "methods/tsl-route.h"

#include "data/tsl-factors.h"

/* The joint routes cost about the fourth power of the dimensions. */
#define CHEAP_JOINT_DIMS 10

static bool keeps_sources(const TslSettings *settings)
{
    const TslPriorParts prior = tsl_prior_parts(settings);

    return prior.follows_neighbours || (prior.law == TSL_LAW_CLASSES && settings->is_textbook);
}

bool tsl_needs_joint_route(const TslSettings *settings, size_t n_dims)
{
    return (size_t)settings->n_sources > n_dims || keeps_sources(settings) ||
           tsl_prior_parts(settings).shares_labels || settings->estimator == TSL_ESTIMATOR_GIBBS ||
           settings->estimator == TSL_ESTIMATOR_LAPLACE ||
           settings->estimator == TSL_ESTIMATOR_GMM_PARAFAC;
}

TslRoute tsl_route_for(const TslPriorParts *prior, const TslSettings *settings, size_t n_dims,
                       double n_joint)
{
    if (prior->law == TSL_LAW_NON_NEGATIVE)
        return TSL_ROUTE_PURE_SITES;
    if (prior->shares_labels)
        return TSL_ROUTE_SHARED_LABELS;
    if (!tsl_needs_joint_route(settings, n_dims) &&
        (n_joint > TSL_CHEAP_JOINT_CLASSES || n_dims > CHEAP_JOINT_DIMS))
        return TSL_ROUTE_SEPARATE_FIELDS;
    if (prior->law != TSL_LAW_CLASSES)
        return TSL_ROUTE_SITE_VARIANCES;
    return keeps_sources(settings) ? TSL_ROUTE_EXPLICIT_SOURCES : TSL_ROUTE_JOINT_LABELS;
}

TslRoute tsl_route_of(const TslResult *result)
{
    const TslPriorParts prior = tsl_prior_parts(&result->settings);
    const size_t n_sources = result->estimate->n_sources;
    const bool drops_dims =
        result->rank > n_sources && tsl_factors_fix_noise(result->rank, n_sources);
    double n_joint = 1;

    for (size_t j = 0; j < n_sources; j++)
        n_joint *= (double)MAX(result->estimate->sources[j].n_classes, 1);
    return tsl_route_for(&prior, &result->settings, drops_dims ? n_sources : result->rank, n_joint);
}
