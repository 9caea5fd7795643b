#include "selection/tsl-memory-estimate.h"

#include <math.h>

#include "domains/tsl-domain.h"
#include "estimators/tsl-fit.h"

#define PLANE TSL_PLANE_BYTES
#define LABEL TSL_LABEL_BYTES

#define USUAL_CLASSES 3

/* Up to a huge page of padding on each of a source's buffers. */
#define SLACK_PER_SOURCE 8e6

/* A result's planes at each site of the prior's domain, as they are first read. */
static double measure_planes(const TslProblemShape *shape, const TslMethod *method,
                             bool has_uncertainty)
{
    const bool has_posterior = !method->gives_only_values;
    const bool has_labels = shape->n_classes > 0;
    const bool has_variances =
        has_posterior && (!has_labels || !tsl_prior_has_means(&shape->prior));

    return (double)shape->n_sources *
               (PLANE * (1 + has_variances + (has_posterior && has_uncertainty)) +
                LABEL * has_labels) +
           LABEL * shape->n_classes * has_uncertainty;
}

static void add_results(const TslProblemShape *shape, const TslMethod *method, TslDetail detail,
                        double redundancy, TslMemoryEstimate *need)
{
    const bool has_uncertainty = detail & (TSL_DETAIL_UNCERTAINTY | TSL_DETAIL_PROBABILITIES);
    const double n = (double)shape->n_sources;
    const double planes = measure_planes(shape, method, has_uncertainty);
    const double maps = n * (PLANE * (has_uncertainty && shape->n_classes > 0) +
                             LABEL * shape->prior.follows_neighbours);

    need->result = planes + maps;
    switch (shape->prior.domain) {
    case TSL_DOMAIN_DIFFERENCES: /* conjugate gradients find the sources again */
        need->reading = n * (10 * PLANE + LABEL) + maps - need->result;
        break;
    case TSL_DOMAIN_TIME_FREQUENCY:
        need->result += PLANE * n;
        need->reading = redundancy * planes - need->result +
                        fmax(redundancy * need->reading, shape->n_busy * (planes / n + PLANE));
        break;
    case TSL_DOMAIN_FREQUENCY:
        need->result -= PLANE * n;
        need->reading += PLANE * (n + 2 * shape->n_busy);
        break;
    default:
        break;
    }
}

/* Laplace's approximation keeps its draws, and describes each. */
static double measure_draws(const TslProblemShape *shape)
{
    return shape->settings->estimator == TSL_ESTIMATOR_LAPLACE
               ? (double)(TSL_LAPLACE_DRAWS * shape->n_sources *
                          (sizeof(TslSourceModel) + sizeof(TslSourceEstimate)))
               : 0;
}

TslMemoryEstimate tsl_memory_estimate(TslGrid grid, size_t n_dims, const TslSettings *settings,
                                      const TslMethod *method, TslDetail detail)
{
    const TslProblemShape shape = tsl_problem_shape(settings, grid.kind, n_dims, USUAL_CLASSES);
    const TslScheme *scheme = tsl_scheme_for(settings);
    const double n_sites = (double)tsl_grid_sites(grid);
    const double redundancy = tsl_domain_type(shape.prior.domain)->redundancy[grid.kind];

    method = method ? method : tsl_method_for(&shape);

    TslMemoryEstimate need = method->measure(&shape);
    if (scheme->measure)
        scheme->measure(&shape, redundancy * n_sites, &need);
    /* A volume's messages take half a word more, for the neighbours across slices. */
    if (tsl_grid_ties(grid).across > 0 && shape.prior.ties_neighbours)
        need.fit += TSL_PLANE_BYTES * ceil(shape.n_classes / 2);
    need.fit += LABEL; /* marks the missing sites */
    add_results(&shape, method, detail, redundancy, &need);
    return (TslMemoryEstimate){
        .fit = need.fit * redundancy * n_sites + measure_draws(&shape),
        .begun = need.begun * redundancy * n_sites,
        .work = need.work * redundancy * n_sites,
        .reading = need.reading * n_sites,
        .result = need.result * n_sites,
        .slack = TSL_LEAST_SLACK + SLACK_PER_SOURCE * (double)shape.n_sources,
    };
}

double tsl_memory_peak(TslMemoryEstimate need, TslReadout readout)
{
    const double earlier = need.result * ((double)readout.n_results - 1 - (double)readout.n_held);
    const double peak = need.fit + earlier + fmax(need.work, need.result + need.reading);

    /* A small run has neither large samples nor padding. */
    return peak + fmin(need.slack, fmax(peak, 0));
}

bool tsl_begins_anew(const TslPlan *plan)
{
    return !plan->method->follows_changes || tsl_scheme_for(&plan->settings)->measure;
}
