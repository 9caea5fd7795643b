#include "settings/tsl-prior.h"

#include <glib/gi18n-lib.h>

#include "priors/tsl-potential.h"

static const TslPriorParts priors[TSL_N_PRIORS] = {
    [TSL_PRIOR_IGM] = {.law = TSL_LAW_CLASSES},
    [TSL_PRIOR_CGM] = {.law = TSL_LAW_CLASSES, .ties_neighbours = true},
    [TSL_PRIOR_TWO_LEVEL] = {.law = TSL_LAW_CLASSES,
                             .owns_domain = true,
                             .n_classes = 2,
                             .has_equal_classes = true},
    [TSL_PRIOR_GAUSS_MARKOV] = {.law = TSL_LAW_CLASSES,
                                .ties_neighbours = true,
                                .owns_domain = true,
                                .follows_neighbours = true},
    [TSL_PRIOR_ENERGY] = {.law = TSL_LAW_POTENTIAL,
                          .ties_neighbours = true,
                          .potential = TSL_POTENTIAL_LAPLACE},
    [TSL_PRIOR_STUDENT] = {.law = TSL_LAW_POTENTIAL,
                           .ties_neighbours = true,
                           .potential = TSL_POTENTIAL_STUDENT},
    [TSL_PRIOR_GAUSSIAN] = {.law = TSL_LAW_POTENTIAL, .potential = TSL_POTENTIAL_QUADRATIC},
    [TSL_PRIOR_MA] = {.domain = TSL_DOMAIN_FREQUENCY, .law = TSL_LAW_MA, .owns_domain = true},
    [TSL_PRIOR_AR] = {.domain = TSL_DOMAIN_FREQUENCY, .law = TSL_LAW_AR, .owns_domain = true},
    [TSL_PRIOR_SEPARABLE] = {.law = TSL_LAW_POTENTIAL, .takes_potential = true},
    [TSL_PRIOR_MARKOV] = {.domain = TSL_DOMAIN_DIFFERENCES,
                          .law = TSL_LAW_POTENTIAL,
                          .takes_potential = true},
};

TslPriorParts tsl_prior_parts(const TslSettings *settings)
{
    if (settings->estimator == TSL_ESTIMATOR_FASTICA)
        return (TslPriorParts){.law = TSL_LAW_NONE, .owns_domain = true};
    if (settings->estimator == TSL_ESTIMATOR_GMM_PARAFAC)
        return (TslPriorParts){MAX(settings->domain, TSL_DOMAIN_VALUES), .law = TSL_LAW_NONE};

    if (settings->is_non_negative == true)
        return (TslPriorParts){.law = TSL_LAW_NON_NEGATIVE,
                               .ties_neighbours = settings->shares_labels != false,
                               .shares_labels = settings->shares_labels != false,
                               .owns_domain = true};

    TslPriorParts prior =
        priors[settings->prior == TSL_PRIOR_AUTO ? TSL_PRIOR_CGM : settings->prior];
    prior.shares_labels =
        settings->shares_labels == true && prior.law == TSL_LAW_CLASSES && !prior.owns_domain;
    if (prior.takes_potential)
        prior.potential = settings->potential;
    if (settings->domain != TSL_DOMAIN_AUTO && !prior.owns_domain)
        prior.domain = settings->domain;
    return prior;
}

static bool sets_alpha_above_zero(const TslSettings *settings)
{
    const int n_sources = settings->n_sources == TSL_AUTO ? 1 : settings->n_sources;

    for (int j = 0; j < n_sources; j++)
        if (settings->alpha[j] > 0)
            return true;
    return false;
}

static const char *refuse_potential(const TslPriorParts *prior, const TslSettings *settings)
{
    const TslPotentialInfo *potential = tsl_potential_info(prior->potential);

    if (potential->is_bounded && settings->estimator != TSL_ESTIMATOR_JMAP)
        return _("A bounded potential has no density, so there is no posterior to average over, "
                 "only a mode: use Joint MAP.");
    if (settings->estimator != TSL_ESTIMATOR_GIBBS)
        return NULL;
    if (!potential->draw_variance)
        return _("Under this potential a hidden variance has no conditional law in closed form, "
                 "so Gibbs sampling has nothing to draw it from.");
    if (prior->ties_neighbours && sets_alpha_above_zero(settings))
        return _("Tied variances are defined site by site and have no joint law, so Gibbs "
                 "sampling needs alpha 0 with this prior.");
    return NULL;
}

const char *tsl_settings_refusal(const TslSettings *settings, TslKind kind)
{
    const TslPriorParts prior = tsl_prior_parts(settings);
    const bool gives_intervals =
        settings->estimator == TSL_ESTIMATOR_GIBBS || settings->estimator == TSL_ESTIMATOR_LAPLACE;

    if (prior.domain == TSL_DOMAIN_TIME_FREQUENCY && kind == TSL_KIND_IMAGE)
        return _("An image has no time axis, so it has no time-frequency grid.");
    if (prior.law == TSL_LAW_NON_NEGATIVE && gives_intervals)
        return _("Non-negative columns are the means of the purest sites, not the mode of a "
                 "posterior, so they have no intervals.");
    if (prior.shares_labels && gives_intervals)
        return _("With shared labels the class means are fitted exactly and have no prior, so the "
                 "posterior can be neither drawn from nor expanded.");
    if (prior.law == TSL_LAW_POTENTIAL)
        return refuse_potential(&prior, settings);
    if (prior.follows_neighbours && gives_intervals)
        return _("In smooth regions the normaliser is a determinant that changes with every "
                 "label, so the parameters’ posterior can be neither drawn from nor expanded.");
    if (prior.follows_neighbours && settings->is_textbook)
        return _("In smooth regions the parameters have no conjugate priors, so there are no "
                 "textbook updates.");
    if (prior.law == TSL_LAW_CLASSES && settings->is_textbook &&
        settings->estimator == TSL_ESTIMATOR_LAPLACE)
        return _("Laplace’s approximation needs the sources integrated out, and the textbook "
                 "updates keep them in.");
    return NULL;
}
