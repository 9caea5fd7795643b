#include "settings/tsl-prior.h"

#include "settings/tsl-estimator-table.h"

TslPriorParts tsl_prior_parts(const TslSettings *settings)
{
    const TslEstimatorInfo *estimator = tsl_estimator_info(settings);
    const TslPrior named = settings->prior == TSL_PRIOR_AUTO ? TSL_PRIOR_CGM : settings->prior;
    TslPriorParts prior = tsl_prior_table[named].prior->parts;

    if (settings->is_room == true) {
        prior = tsl_prior_table[named == TSL_PRIOR_ENERGY ? named : TSL_PRIOR_STUDENT].prior->parts;
        prior.domain = TSL_DOMAIN_TIME_FREQUENCY;
        prior.owns_domain = prior.is_convolutive = true;
        return prior;
    }
    if (estimator->ignores_prior)
        prior = (TslPriorParts){.law = TSL_LAW_NONE, .owns_domain = estimator->ignores_domain};
    else if (settings->is_non_negative == true)
        return (TslPriorParts){.law = TSL_LAW_NON_NEGATIVE,
                               .ties_neighbours =
                                   settings->shares_labels != false && named != TSL_PRIOR_IGM,
                               .shares_labels = settings->shares_labels != false,
                               .owns_domain = true,
                               .spectra_vary = settings->spectra_vary == true};

    if (tsl_prior_has_classes(&prior)) {
        prior.shares_labels = settings->shares_labels == true && !prior.owns_domain;
        prior.is_textbook =
            !prior.shares_labels && (settings->is_textbook || estimator->is_textbook);
    }
    if (prior.takes_potential)
        prior.potential = settings->potential;
    if (settings->domain != TSL_DOMAIN_AUTO && !prior.owns_domain)
        prior.domain = settings->domain;
    prior.has_full_covariance =
        prior.shares_labels && tsl_prior_has_means(&prior) && settings->has_full_covariance;
    if (prior.domain == TSL_DOMAIN_TIME_FREQUENCY)
        prior.hop = (size_t)MAX(settings->hop, 0);

    return prior;
}
