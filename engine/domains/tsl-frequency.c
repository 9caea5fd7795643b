/* Cosine coefficients of the whole grid, in which a stationary source is nearly independent.
 * Missing values enter as the channel's mean. */
#include <math.h>
#include <string.h>

#include "core/tsl-parallel.h"
#include "domains/tsl-cosine.h"
#include "domains/tsl-domain.h"

static TslPlanes *enter(const TslPlanes *planes, G_GNUC_UNUSED const TslPriorParts *prior,
                        GCancellable *cancellable)
{
    TslPlanes *coefficients = tsl_planes_new(planes->grid, planes->n_planes);

    memcpy(coefficients->values, planes->values, planes->n_planes * planes->stride * sizeof(float));
#pragma omp parallel for
    for (size_t p = 0; p < planes->n_planes; p++)
        tsl_cosine_transform(planes->grid, TSL_FORWARD, tsl_plane(coefficients, p), cancellable);
    return coefficients;
}

static void leave(TslReturn *way, TslSource *sources)
{
    const size_t n_sites = tsl_grid_sites(way->grid);

#pragma omp parallel for
    for (size_t j = 0; j < way->model->n_sources; j++) {
        float *deviations = sources[j].deviations;
        double variance = 0;
        tsl_cosine_transform(way->grid, TSL_BACKWARD, sources[j].values, way->cancellable);
        g_clear_pointer(&sources[j].variances, tsl_buffer_free);
        for (size_t site = 0; deviations && site < n_sites; site++)
            variance += (double)(deviations[site] * deviations[site]) / (double)n_sites;
        for (size_t site = 0; deviations && site < n_sites; site++)
            deviations[site] = (float)sqrt(variance);
    }
}

const TslDomainType tsl_domain_frequency = {enter, leave, .redundancy = {1, 1},
                                            .has_likelihood = true};
