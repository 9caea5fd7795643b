#include "solver/tsl-memory-estimate.h"

#include <math.h>
#include <omp.h>

#include "domains/tsl-domain.h"
#include "kernels/tsl-sweep.h"
#include "methods/tsl-route.h"

/* Bytes at each site. */
#define PLANE 4.0
#define LABEL 1.0

#define USUAL_CLASSES 3
#define N_CHAINS 4

/* Up to a huge page of padding on each of a source's buffers. */
#define SLACK_PER_SOURCE 8e6

typedef struct {
    TslPriorParts prior;
    TslEstimator estimator;
    bool is_image; /* in the prior's domain */
    double n_dims, n_sources;
    double n_classes; /* of all sources */
    double n_joint;
    double n_busy; /* sources that are worked on at once */
} Shape;

static Shape find_shape(TslGrid grid, size_t n_dims, const TslSettings *settings)
{
    const int n_threads = settings->n_threads > 0 ? settings->n_threads : omp_get_num_procs();
    const TslPriorParts prior = tsl_prior_parts(settings);
    Shape shape = {prior,
                   settings->estimator,
                   grid.kind == TSL_KIND_IMAGE || prior.domain == TSL_DOMAIN_TIME_FREQUENCY,
                   (double)n_dims,
                   settings->n_sources,
                   .n_joint = 1,
                   .n_busy = MIN(settings->n_sources, n_threads)};

    for (int j = 0; shape.prior.law == TSL_LAW_CLASSES && j < settings->n_sources; j++) {
        const int asked =
            settings->n_classes[j] == TSL_AUTO ? USUAL_CLASSES : settings->n_classes[j];
        const double n_classes = shape.prior.n_classes > 0 ? (double)shape.prior.n_classes : asked;

        shape.n_classes += n_classes;
        shape.n_joint *= n_classes;
    }
    if (shape.prior.law == TSL_LAW_NON_NEGATIVE && shape.prior.shares_labels)
        shape.n_classes = shape.n_sources * shape.n_sources;
    return shape;
}

/* A label field holds its own copy of the values, and the sites' numbers. Between sweeps, an
 * image's holds a message for each class at each site, and a signal's the ends of each segment. */
static TslMemoryEstimate measure_field(const Shape *shape, double n_dims, double n_classes,
                                       double n_joint)
{
    const double begun = PLANE * (n_dims + 1);
    const double messages = !shape->prior.ties_neighbours ? 0
                            : shape->is_image             ? PLANE * n_classes
                                              : 2 * PLANE * n_joint / (double)TSL_SEGMENT_LENGTH;

    return (TslMemoryEstimate){begun + messages, begun,
                               .work = fmax(PLANE * n_dims - messages, messages / 8)};
}

static TslMemoryEstimate measure_route(const Shape *shape, TslRoute route)
{
    const double d = shape->n_dims;
    const double n = shape->n_sources;
    const bool smooths =
        shape->prior.ties_neighbours || shape->prior.domain == TSL_DOMAIN_FREQUENCY;
    const double tying = PLANE * shape->n_busy * (!smooths ? 1 : n > d ? 6 : 4);
    const TslMemoryEstimate joint = measure_field(shape, d, shape->n_classes, shape->n_joint);
    const TslMemoryEstimate single =
        measure_field(shape, 1, shape->n_classes / n, shape->n_classes / n);
    const TslMemoryEstimate purities = measure_field(shape, n, n, n);
    const bool has_fields = shape->n_classes > 0;
    double held = 0;

    switch (route) {
    case TSL_ROUTE_JOINT_LABELS:
        return joint;
    case TSL_ROUTE_SHARED_LABELS:
        return measure_field(shape, d, shape->n_classes / n, shape->n_classes / n);
    case TSL_ROUTE_SITE_VARIANCES:
        held = PLANE * (d + 1 + 3 * n);
        return (TslMemoryEstimate){held, held, .work = tying};
    case TSL_ROUTE_EXPLICIT_SOURCES: /* which start from the joint labels' */
        held = PLANE * (d + 2 * n + shape->n_classes);
        return (TslMemoryEstimate){held, held,
                                   .work = joint.fit + (PLANE + LABEL) * n + shape->n_classes};
    case TSL_ROUTE_SEPARATE_FIELDS:
        held = PLANE * (d + 2 * n);
        return (TslMemoryEstimate){held + n * has_fields * single.fit,
                                   held + n * has_fields * single.begun,
                                   .work = has_fields ? 0 : tying + PLANE * shape->n_busy,
                                   .reading = has_fields ? 0 : tying};
    default:
        held = PLANE * (2 * d + n) + has_fields * purities.fit;
        return (TslMemoryEstimate){held, held, .work = PLANE * (d + n)};
    }
}

/* At each site of the prior's domain. */
static TslMemoryEstimate measure_fit(const Shape *shape, const TslSettings *settings)
{
    const double values = PLANE * shape->n_dims;

    if (shape->estimator == TSL_ESTIMATOR_FASTICA)
        return (TslMemoryEstimate){.fit = values, .begun = values};
    if (shape->estimator == TSL_ESTIMATOR_GMM_PARAFAC)
        return (TslMemoryEstimate){.fit = 2 * values + PLANE, .begun = 2 * values + PLANE};

    TslMemoryEstimate need = measure_route(
        shape, tsl_route_for(&shape->prior, settings, (size_t)shape->n_dims, shape->n_joint));
    if (shape->estimator == TSL_ESTIMATOR_GIBBS) {
        const double shared = shape->n_classes > 0 ? 0 : values;

        need.fit = shared + N_CHAINS * (need.fit - shared) +
                   PLANE * (3 * shape->n_sources + shape->n_classes);
        need.begun = shared + N_CHAINS * (need.begun - shared);
        /* It reads one chain's sources for each draw that it keeps. */
        need.work += (3 * PLANE + LABEL) * shape->n_sources + shape->n_classes;
    }
    return need;
}

/* A result's planes at each site of the prior's domain, as they are first read. */
static double measure_planes(const Shape *shape, bool has_uncertainty)
{
    const TslLaw law = shape->prior.law;
    const bool has_labels = shape->n_classes > 0;
    const bool has_variances =
        (!has_labels && law != TSL_LAW_NON_NEGATIVE) || shape->prior.domain != TSL_DOMAIN_VALUES;

    if (shape->estimator == TSL_ESTIMATOR_FASTICA)
        return PLANE * shape->n_sources;
    const bool has_deviations = has_uncertainty && law != TSL_LAW_NON_NEGATIVE;
    return shape->n_sources * (PLANE * (1 + has_variances + has_deviations) + LABEL * has_labels) +
           LABEL * shape->n_classes * has_uncertainty;
}

static void add_results(const Shape *shape, TslDetail detail, double redundancy,
                        TslMemoryEstimate *need)
{
    const bool has_uncertainty = detail & (TSL_DETAIL_UNCERTAINTY | TSL_DETAIL_PROBABILITIES);
    const double n = shape->n_sources;
    const double planes = measure_planes(shape, has_uncertainty);
    const double maps = n * (PLANE * (has_uncertainty && shape->n_classes > 0) +
                             LABEL * shape->prior.follows_neighbours);

    need->result = planes + maps;
    switch (shape->prior.domain) {
    case TSL_DOMAIN_DIFFERENCES: /* conjugate gradients find the sources again */
        need->reading = n * (10 * PLANE + LABEL) + maps - need->result;
        break;
    case TSL_DOMAIN_TIME_FREQUENCY:
        need->result += PLANE * n;
        need->reading = redundancy * (need->reading + planes) - need->result +
                        shape->n_busy * (planes / n + PLANE);
        break;
    case TSL_DOMAIN_FREQUENCY:
        need->result -= PLANE * n;
        need->reading += PLANE * (n + 2 * shape->n_busy);
        break;
    default:
        if (shape->estimator == TSL_ESTIMATOR_JMAP && shape->n_classes == 0)
            need->reading += PLANE * n;
    }
}

TslMemoryEstimate tsl_memory_estimate(TslGrid grid, size_t n_dims, const TslSettings *settings,
                                      TslDetail detail)
{
    const Shape shape = find_shape(grid, n_dims, settings);
    const double n_sites = (double)tsl_grid_sites(grid);
    const double redundancy = tsl_domain_redundancy(shape.prior.domain, grid.kind);
    TslMemoryEstimate need = measure_fit(&shape, settings);

    need.fit += LABEL; /* marks the missing sites */
    add_results(&shape, detail, redundancy, &need);
    return (TslMemoryEstimate){
        need.fit * redundancy * n_sites,  need.begun * redundancy * n_sites,
        need.work * redundancy * n_sites, need.result * n_sites,
        need.reading * n_sites,           TSL_LEAST_SLACK + SLACK_PER_SOURCE * shape.n_sources};
}

double tsl_memory_peak(TslMemoryEstimate need, TslReadout readout)
{
    const double earlier = need.result * ((double)readout.n_results - 1 - (double)readout.n_held);
    const double peak = need.fit + earlier + fmax(need.work, need.result + need.reading);

    /* A small run has neither large samples nor padding. */
    return peak + fmin(need.slack, fmax(peak, 0));
}

bool tsl_need_begins_anew(const TslSettings *settings)
{
    const TslPriorParts prior = tsl_prior_parts(settings);

    return prior.law == TSL_LAW_NONE || prior.law == TSL_LAW_NON_NEGATIVE || prior.shares_labels ||
           settings->estimator == TSL_ESTIMATOR_GIBBS;
}
