#include "compare/tsl-line-up.h"

#include "methods/tsl-methods.h"
#include "settings/tsl-given-mixing.h"

static TslSettings find_base(const TslSnapshot *snapshot)
{
    const TslResult *result = snapshot->result;
    const TslDomain domain = result->plan->prior.domain;
    const TslEstimate *start = result->plan->start ? result->plan->start : result->estimate;
    TslSettings base = snapshot->requested;

    base.n_sources = (int)result->estimate->n_sources;
    if (!tsl_prior_has_means(&result->plan->prior) && !tsl_prior_has_filter(&result->plan->prior))
        base.domain = domain;
    /* Left to Auto, each run would pick a start of its own. */
    if (base.start == TSL_START_AUTO)
        tsl_settings_start_from(&base, start->n_channels, start->n_sources, start->mixing);
    /* The model of spectral cubes has no prior to vary, and no sampler. */
    base.is_non_negative = false;
    /* Labels of their own would multiply the classes that the result has. */
    base.shares_labels =
        result->plan->prior.shares_labels && result->plan->prior.law != TSL_LAW_NON_NEGATIVE;
    return base;
}

static bool is_refused(const TslLineUp *line_up, const TslSnapshot *snapshot)
{
    for (size_t i = 0; i < line_up->n_runs; i++)
        if (tsl_settings_refusal(&line_up->runs[i], snapshot->result->dataset->grid.kind))
            return true;
    return false;
}

TslLineUp tsl_line_up_priors(const TslSnapshot *snapshot)
{
    TslSettings base = find_base(snapshot);

    if (tsl_estimator_info(&base)->ignores_prior)
        base.estimator = TSL_ESTIMATOR_VB;

    TslLineUp line_up = {2, {base, base}};
    const bool is_room = snapshot->result->plan->prior.is_convolutive;

    for (size_t i = 0; is_room && i < line_up.n_runs; i++) {
        line_up.runs[i].is_room = true;
        line_up.runs[i].start = TSL_START_AUTO;
    }
    line_up.runs[0].prior = is_room ? TSL_PRIOR_STUDENT : TSL_PRIOR_IGM;
    line_up.runs[1].prior = is_room ? TSL_PRIOR_ENERGY : TSL_PRIOR_CGM;
    return line_up;
}

static TslLineUp vary_estimator(TslSettings base, TslPrior prior)
{
    static const TslEstimator estimators[TSL_MOST_RUNS] = {
        TSL_ESTIMATOR_JMAP, TSL_ESTIMATOR_VB, TSL_ESTIMATOR_GIBBS, TSL_ESTIMATOR_FASTICA};
    TslLineUp line_up = {.n_runs = TSL_MOST_RUNS};

    base.prior = prior;
    for (size_t i = 0; i < line_up.n_runs; i++) {
        line_up.runs[i] = base;
        line_up.runs[i].estimator = estimators[i];
    }
    return line_up;
}

TslLineUp tsl_line_up_estimators(const TslSnapshot *snapshot)
{
    const TslSettings base = find_base(snapshot);
    const TslPrior prior = snapshot->result->settings.prior;
    const TslLineUp line_up = vary_estimator(base, prior);

    if (prior == TSL_PRIOR_AUTO || is_refused(&line_up, snapshot))
        return vary_estimator(base, TSL_PRIOR_CGM);
    return line_up;
}

TslSettings tsl_line_up_rival(const TslSnapshot *snapshot)
{
    static const TslEstimator rivals[] = {TSL_ESTIMATOR_FASTICA, TSL_ESTIMATOR_JMAP,
                                          TSL_ESTIMATOR_VB};
    const TslResult *result = snapshot->result;
    const TslPriorParts prior = result->plan->prior;
    /* FastICA only unmixes, and knows nothing of amounts, paper or shared labels. */
    const bool is_plain = result->estimate->n_sources <= result->plan->rank &&
                          result->estimate->n_sources > 1 && prior.law != TSL_LAW_NON_NEGATIVE &&
                          !prior.shares_labels;
    TslSettings settings = snapshot->requested;

    settings.n_sources = (int)result->estimate->n_sources;
    /* All estimators fit a room alike, so its rival is the plain model. */
    if (prior.is_convolutive) {
        settings.is_room = false;
        return settings;
    }
    /* Other estimators find much the same amounts, so ICA tells more. */
    if (prior.law == TSL_LAW_NON_NEGATIVE && result->estimate->n_sources <= result->plan->rank) {
        settings.is_non_negative = settings.shares_labels = false;
        settings.estimator = TSL_ESTIMATOR_FASTICA;
        return settings;
    }
    for (size_t i = is_plain ? 0 : 1; i < G_N_ELEMENTS(rivals); i++) {
        TslSettings resolved = result->settings;

        resolved.estimator = rivals[i];
        if (rivals[i] == settings.estimator ||
            tsl_settings_refusal(&resolved, result->dataset->grid.kind))
            continue;
        settings.estimator = rivals[i];
        if (prior.law != TSL_LAW_NON_NEGATIVE && tsl_settings_applies(&resolved, TSL_SETTING_PRIOR))
            settings.prior = resolved.prior;
        break;
    }
    return settings;
}
