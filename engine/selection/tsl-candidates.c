#include "selection/tsl-candidates.h"

#include "diagnostics/tsl-structure.h"
#include "domains/tsl-domain.h"
#include "selection/tsl-checks.h"
#include "selection/tsl-source-count.h"
#include "settings/tsl-estimator-table.h"

typedef struct {
    TslPrior prior;
    TslDomain domain;
    bool is_usual;    /* tried even when the domain is left open */
    bool needs_order; /* of the sites */
    /* Where noise drowns a picture's edges, its halves agree, but lean toward the noise's axes. */
    double bias;
} Row;

#define EDGES ((size_t)4)

/* Sources are correlated by chance, by about the root of this, in ways that both halves share: all
 * along a record, and over the large areas of a smooth picture. Moments and values take that for
 * mixing. */
#define CHANCE_BIAS 0.005

/* From the simplest law on. */
static const Row rows[TSL_MAX_CANDIDATES] = {
    {TSL_PRIOR_STUDENT, TSL_DOMAIN_VALUES, true, false, 0},
    {TSL_PRIOR_IGM, TSL_DOMAIN_VALUES, true, false, 0},
    {TSL_PRIOR_CGM, TSL_DOMAIN_VALUES, true, true, 0},
    {TSL_PRIOR_AR, TSL_DOMAIN_AUTO, true, true, 0.02},
    [EDGES] = {TSL_PRIOR_CGM, TSL_DOMAIN_DIFFERENCES, true, true, 0.01},
    {TSL_PRIOR_STUDENT, TSL_DOMAIN_TIME_FREQUENCY, true, true, 0},
    {TSL_PRIOR_CGM, TSL_DOMAIN_TIME_FREQUENCY, false, true, 0},
    {TSL_PRIOR_MOMENTS, TSL_DOMAIN_AUTO, true, true, 0},
};

TslCandidateSet tsl_candidate_of(const TslSettings *settings)
{
    for (size_t i = 0; i < TSL_MAX_CANDIDATES; i++)
        if (rows[i].prior == settings->prior &&
            (rows[i].domain == TSL_DOMAIN_AUTO || rows[i].domain == settings->domain))
            return 1U << i;
    return 0;
}

static bool is_open(const Row *row, const TslSettings *settings, const TslSettings *trial,
                    const TslChannels *channels)
{
    const TslPriorParts prior = tsl_prior_parts(trial);
    const TslDomainType *domain = tsl_domain_type(prior.domain);
    const TslGrid grid = channels->dataset->grid;
    const bool wants_classes = settings->n_classes[0] != TSL_AUTO || settings->is_textbook;
    const bool is_underdetermined = settings->n_sources > (int)channels->rank;

    /* An estimator without a prior asks only for a domain. */
    if (tsl_estimator_info(settings)->ignores_prior &&
        (prior.owns_domain || (tsl_prior_has_means(&prior) && prior.ties_neighbours)))
        return false;
    /* A potential's bound misjudges values that no linear estimate tells apart. */
    if (is_underdetermined && tsl_prior_has_potential(&prior) && tsl_prior_has_means(&prior))
        return false;
    if ((wants_classes && !tsl_prior_has_classes(&prior)) ||
        !tsl_check_request(channels, trial, NULL))
        return false;
    if (settings->domain != TSL_DOMAIN_AUTO)
        return row->domain == settings->domain;
    if (wants_classes)
        return tsl_prior_has_means(&prior);
    /* Lines among a signal's steps say nothing of its slow part, which holds the power. */
    if (is_underdetermined && domain->neighbours_overlap && grid.kind == TSL_KIND_SIGNAL)
        return false;
    return row->is_usual && (!domain->is_image || grid.width >= TSL_LEAST_SOUND_LENGTH);
}

static double find_bias(const Row *row, bool is_image, bool drowns_edges, bool follows_edges)
{
    if (is_image && drowns_edges)
        return row->bias;
    /* Sound is told apart beforehand, so its prior too should win only where no other holds. */
    return follows_edges || row->prior == TSL_PRIOR_MOMENTS ||
                   row->domain == TSL_DOMAIN_TIME_FREQUENCY
               ? CHANCE_BIAS
               : 0;
}

size_t tsl_list_candidates(const TslTrialData *sample, const TslSettings *settings,
                           TslCandidateSet refuted, bool drowns_edges, TslCandidate *candidates)
{
    const bool has_prior = !tsl_estimator_info(settings)->ignores_prior;
    const bool is_image = sample->values->grid.kind == TSL_KIND_IMAGE;
    const size_t first = is_image && !drowns_edges ? EDGES : 0;
    size_t count = 0;

    if (has_prior ? settings->prior != TSL_PRIOR_AUTO
                  : settings->domain != TSL_DOMAIN_AUTO || tsl_prior_parts(settings).owns_domain)
        return 0;

    const bool order_matters = tsl_order_matters(sample->values);
    for (size_t i = 0; i < TSL_MAX_CANDIDATES; i++) {
        const Row *row = &rows[i == 0 ? first : i <= first ? i - 1 : i];
        const bool follows_edges =
            is_image && count > 0 && candidates->settings.domain == TSL_DOMAIN_DIFFERENCES;
        /* A smooth picture's values have no heavy tails, whatever its halves agree on. */
        const bool is_hopeless =
            (row->needs_order && !order_matters) ||
            (is_image ? row->prior == TSL_PRIOR_MOMENTS || (follows_edges && row == rows)
                      : row == &rows[EDGES] && drowns_edges);
        TslSettings trial = *settings;

        trial.estimator = has_prior ? trial.estimator : TSL_ESTIMATOR_VB;
        trial.prior = row->prior;
        trial.domain = row->domain;
        if ((!is_hopeless || settings->domain > TSL_DOMAIN_VALUES) &&
            !(refuted & tsl_candidate_of(&trial)) &&
            is_open(row, settings, &trial, sample->whitening->channels))
            candidates[count++] =
                (TslCandidate){trial, find_bias(row, is_image, drowns_edges, follows_edges)};
    }
    return count;
}
