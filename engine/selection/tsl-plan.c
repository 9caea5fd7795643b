#include "selection/tsl-plan.h"

#include <math.h>

#include "core/tsl-matrix.h"
#include "data/tsl-cube.h"
#include "data/tsl-delays.h"

/* Up to this many channels, every direction is judged. */
#define FEW_CHANNELS ((size_t)12)
#define MOST_FOUND_SOURCES ((size_t)32)

/* The most that the sampler and its like take on unasked: three classes each still fit. */
#define MOST_FOUND_JOINT_SOURCES ((size_t)5)

/* Judging only for the sake of a warning is not worth it past this many sources. */
#define MOST_CHECKED_SOURCES ((size_t)8)

/* The directions that stand clear of the noise, when each channel is measured against the part of
 * it that the others do not explain. Pure noise would stay under Marchenko and Pastur's edge. */
static size_t count_strong_directions(const TslChannels *channels)
{
    const size_t m = channels->n_used;
    const double edge = pow(1 + sqrt((double)m / (double)channels->n_observed), 2);
    g_autoptr(TslWhitening) whitening = tsl_whitening_new(channels, channels->rank);
    g_autofree double *scaled = tsl_matrix_copy(m, m, channels->covariance);
    g_autofree double *powers = tsl_matrix_new(m, 1);
    g_autofree double *axes = tsl_matrix_new(m, m);
    size_t count = 0;

    for (size_t i = 0; i < m * m; i++)
        scaled[i] /= sqrt(whitening->uniqueness_bound[i / m] * whitening->uniqueness_bound[i % m]);
    tsl_matrix_eigen(m, scaled, powers, axes);
    while (count < channels->rank && powers[count] > edge * edge)
        count++;
    return count;
}

static size_t count_known(const TslChannels *channels)
{
    return channels->dataset->spectra ? channels->dataset->spectra->n_columns : 0;
}

static size_t count_components(const TslChannels *channels, const TslSettings *settings)
{
    TslSettings one_source = *settings;
    size_t count = channels->rank;

    if (settings->n_sources != TSL_AUTO)
        return MIN((size_t)settings->n_sources, count);
    if (count > FEW_CHANNELS)
        count = MIN(count, MAX(MIN(count_strong_directions(channels) + 1, MOST_FOUND_SOURCES),
                               count_known(channels)));
    one_source.n_sources = 1;
    return tsl_needs_joint_route(&one_source, 1)
               ? MIN(count, MAX(MOST_FOUND_JOINT_SOURCES, count_known(channels)))
               : count;
}

static void choose_sources(TslPlan *plan, size_t least)
{
    const TslPriorScore *verdict = &plan->verdict;
    const size_t chosen =
        MAX(verdict->n_apparent > 0 ? verdict->n_apparent : verdict->n_sources, least);
    double saved = 0;

    plan->settings.n_sources = (int)chosen;
    for (size_t n = 1; n <= verdict->n_sources; n++) {
        saved += verdict->savings[n - 1] / (double)verdict->n_sources;
        const TslTrial trial = {TSL_SETTING_SOURCES, TSL_ALL_SOURCES, (double)n,
                                verdict->domain,     saved,           n == chosen};
        g_array_append_val(plan->trials, trial);
    }
}

static void project(TslPlan *plan, const TslChannels *channels, size_t n_sources,
                    GCancellable *cancellable)
{
    g_clear_pointer(&plan->values, tsl_planes_unref);
    g_clear_pointer(&plan->whitening, tsl_whitening_free);
    plan->whitening = tsl_whitening_new(channels, n_sources);
    plan->values = tsl_whitening_project(plan->whitening, cancellable);
}

static void plan_prior(TslPlan *plan, const TslChannels *channels, GCancellable *cancellable)
{
    TslSettings *settings = &plan->settings;

    /* Where it does not apply, it must not reach the priors that stand in during the start. */
    settings->shares_labels = tsl_prior_parts(settings).shares_labels;
    if (settings->prior == TSL_PRIOR_AUTO && settings->shares_labels)
        settings->prior = TSL_PRIOR_CGM;

    const bool chooses_prior =
        settings->prior == TSL_PRIOR_AUTO && tsl_settings_applies(settings, TSL_SETTING_PRIOR);
    const size_t n_components = count_components(channels, settings);
    project(plan, channels, n_components, cancellable);
    if (chooses_prior || settings->n_sources == TSL_AUTO || n_components <= MOST_CHECKED_SOURCES)
        plan->verdict =
            tsl_select_prior(&(TslTrialData){plan->whitening, plan->values, cancellable},
                             n_components, settings, plan->trials);
    if (chooses_prior) {
        settings->prior = plan->verdict.prior;
        settings->domain = plan->verdict.domain;
    }
    if (settings->estimator == TSL_ESTIMATOR_GMM_PARAFAC && settings->domain == TSL_DOMAIN_AUTO &&
        channels->dataset->is_sound)
        settings->domain = TSL_DOMAIN_TIME_FREQUENCY;
    if (tsl_settings_applies(settings, TSL_SETTING_DOMAIN))
        settings->domain = tsl_prior_parts(settings).domain;
    if (settings->n_sources == TSL_AUTO)
        choose_sources(plan, count_known(channels));
    if ((size_t)settings->n_sources < n_components)
        project(plan, channels, (size_t)settings->n_sources, cancellable);
    if (settings->shares_labels)
        tsl_settings_set(settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES,
                         settings->n_classes[0] == TSL_AUTO
                             ? MIN(settings->n_sources + 2, TSL_MAX_CLASSES)
                             : settings->n_classes[0]);
}

static bool suits_cone(const TslChannels *channels, const TslSettings *settings)
{
    TslSettings cone = *settings;

    cone.is_non_negative = true;
    return settings->prior == TSL_PRIOR_AUTO && settings->domain == TSL_DOMAIN_AUTO &&
           settings->n_classes[0] == TSL_AUTO && !settings->is_textbook &&
           tsl_prior_parts(&cone).law == TSL_LAW_NON_NEGATIVE &&
           settings->n_sources <= (int)channels->rank &&
           !tsl_settings_refusal(&cone, TSL_KIND_IMAGE) && tsl_looks_like_cube(channels);
}

static void plan_cone(TslPlan *plan, const TslChannels *channels, GCancellable *cancellable)
{
    TslSettings *settings = &plan->settings;

    if (settings->n_sources == TSL_AUTO)
        settings->n_sources =
            (int)MAX(tsl_cube_count_materials(channels, TSL_MAX_CLASSES), count_known(channels));
    if (settings->shares_labels == TSL_AUTO)
        settings->shares_labels = settings->n_sources <= TSL_MAX_CLASSES;
    plan->whitening = tsl_cube_whitening_new(channels, (size_t)settings->n_sources);
    plan->values = tsl_whitening_project(plan->whitening, cancellable);
}

TslPlan tsl_plan_make(const TslChannels *channels, const TslSettings *settings,
                      GCancellable *cancellable)
{
    TslPlan plan = {.settings = *settings, .trials = g_array_new(FALSE, FALSE, sizeof(TslTrial))};

    if (settings->n_sources == TSL_AUTO && settings->n_listed > 0)
        plan.settings.n_sources = (int)settings->n_listed;

    if (settings->is_non_negative == TSL_AUTO)
        plan.settings.is_non_negative = suits_cone(channels, &plan.settings);
    if (tsl_prior_parts(&plan.settings).law == TSL_LAW_NON_NEGATIVE)
        plan_cone(&plan, channels, cancellable);
    else
        plan_prior(&plan, channels, cancellable);
    plan.has_delays = channels->dataset->is_sound && tsl_shows_delays(plan.values);
    return plan;
}

void tsl_plan_clear(TslPlan *plan)
{
    g_clear_pointer(&plan->trials, g_array_unref);
    g_clear_pointer(&plan->values, tsl_planes_unref);
    g_clear_pointer(&plan->whitening, tsl_whitening_free);
}
