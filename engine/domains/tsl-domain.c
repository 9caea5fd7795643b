#include "domains/tsl-domain.h"

#include "core/tsl-parallel.h"

static const TslDomainType values = {.redundancy = {1, 1}, .has_likelihood = true};

static const TslDomainType *const types[] = {
    [TSL_DOMAIN_VALUES] = &values,
    [TSL_DOMAIN_DIFFERENCES] = &tsl_domain_differences,
    [TSL_DOMAIN_TIME_FREQUENCY] = &tsl_domain_time_frequency,
    [TSL_DOMAIN_FREQUENCY] = &tsl_domain_frequency,
};

const TslDomainType *tsl_domain_type(TslDomain domain)
{
    return types[domain];
}

TslPlanes *tsl_domain_enter(const TslPriorParts *prior, TslPlanes *planes,
                            GCancellable *cancellable)
{
    const TslDomainType *type = types[prior->domain];

    /* A room's fit makes frames of its own. */
    return type->enter && !prior->is_convolutive ? type->enter(planes, prior, cancellable)
                                                 : tsl_planes_ref(planes);
}

void tsl_domain_leave(TslReturn *way, TslSource *sources)
{
    const TslDomainType *type = types[way->model->prior.domain];

    if (type->leave)
        type->leave(way, sources);
}

void tsl_domain_merge_rows(const TslReturn *way, size_t n_classes, TslSource *source)
{
    const TslGrid grid = way->grid;
    const size_t n_sites = tsl_grid_sites(grid);
    const size_t n_merged = n_sites / 2;
    TslSource pairs = {.labels = source->labels,
                       .probabilities = source->probabilities,
                       .variances = source->variances};

    source->labels = pairs.labels ? tsl_buffer_new(n_merged, 1) : NULL;
    source->probabilities = pairs.probabilities ? tsl_buffer_new(n_merged, n_classes) : NULL;
    source->variances = tsl_buffer_new(n_merged, sizeof(float));
    for (size_t site = 0; site < n_merged && tsl_goes_on(site, way->cancellable); site++) {
        const size_t first = site + site / grid.width * grid.width;
        const size_t second = first + grid.width;
        /* An edge or a tone need show in only one of the two. */
        const size_t louder = pairs.variances[second] > pairs.variances[first] ? second : first;
        source->variances[site] = (pairs.variances[first] + pairs.variances[second]) / 2;
        if (pairs.labels)
            source->labels[site] = pairs.labels[louder];
        for (size_t k = 0; pairs.probabilities && k < n_classes; k++)
            source->probabilities[k * n_merged + site] = pairs.probabilities[k * n_sites + louder];
    }
    tsl_source_clear(&pairs);
}
