#include "solver/tsl-checks.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-error.h"
#include "data/tsl-factors.h"
#include "inference/tsl-hidden.h"
#include "inference/tsl-parafac.h"

/* The most directions that planning looks at unasked. */
#define MOST_PLANNED_DIMS 32

static bool check_data(const TslChannels *channels, size_t n_sources, GError **error)
{
    const char *name = channels->dataset->name;
    /* The mixing matrix, each channel's mean and noise, and a few classes for each source. */
    const size_t n_needed = 2 * (channels->n_used + 2) + 4 * n_sources;
    const size_t n_sites =
        channels->n_used > 0 ? channels->n_observed : tsl_grid_sites(channels->dataset->grid);

    if (n_sites < n_needed) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                    _("“%s” is too small: it needs at least %zu pixels or samples with every "
                      "channel present, and has %zu."),
                    name, n_needed, n_sites);
        return false;
    }
    if (channels->rank == 0) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                    _("“%s” has no channel that varies, so there is nothing to separate."), name);
        return false;
    }
    return true;
}

static bool check_identifiable(const TslChannels *channels, const TslSettings *settings,
                               GError **error)
{
    const size_t n = (size_t)settings->n_sources;
    const size_t rank = channels->rank;
    const TslPriorParts prior = tsl_prior_parts(settings);
    const char *reason = NULL;

    if (n <= rank)
        return true;
    if (rank == 1)
        reason = _("One channel shows no directions, so nothing tells the sources apart.");
    else if (prior.law == TSL_LAW_NON_NEGATIVE || prior.shares_labels)
        reason = _("With shared labels or non-negative sources, each source needs a dimension of "
                   "its own.");
    else if (settings->estimator == TSL_ESTIMATOR_FASTICA)
        reason = _("FastICA inverts the mixing matrix, which needs as many channels as sources; "
                   "choose another estimator.");
    else if (settings->estimator == TSL_ESTIMATOR_GMM_PARAFAC && !tsl_parafac_is_unique(rank, n))
        reason = _("The free covariances of GMM-PARAFAC fit that many directions in endless ways; "
                   "Variational Bayes ties them together and can decide.");
    else if (prior.law == TSL_LAW_POTENTIAL && prior.potential == TSL_POTENTIAL_QUADRATIC)
        reason = _("Gaussian sources add up to one Gaussian, whatever their number; choose another "
                   "prior.");
    if (reason)
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                    _("%zu sources are not identifiable from “%s”, whose number of independent "
                      "channels is %zu. %s"),
                    n, channels->dataset->name, rank, reason);
    return !reason;
}

static bool check_joint_route(const TslChannels *channels, const TslSettings *settings,
                              GError **error)
{
    const size_t n = (size_t)settings->n_sources;
    const TslPriorParts prior = tsl_prior_parts(settings);
    const size_t n_dims = tsl_factors_fix_noise(channels->rank, n) ? n : channels->rank;
    const bool borrows_classes = prior.law == TSL_LAW_POTENTIAL && n > n_dims;
    const bool has_classes =
        borrows_classes || (prior.law == TSL_LAW_CLASSES && (settings->prior != TSL_PRIOR_AUTO ||
                                                             settings->n_classes[0] != TSL_AUTO));
    double n_joint = 1;

    if (prior.law == TSL_LAW_NON_NEGATIVE) {
        if (settings->shares_labels != true || n <= TSL_MAX_CLASSES)
            return true;
        g_set_error(
            error, TSL_ERROR, TSL_ERROR_LIMIT,
            _("Shared labels have a class for each non-negative source, and the limit is %d."),
            TSL_MAX_CLASSES);
        return false;
    }

    if (settings->estimator == TSL_ESTIMATOR_FASTICA || !tsl_needs_joint_route(settings, n_dims))
        return true;
    for (size_t j = 0; has_classes && !prior.shares_labels && j < n; j++)
        n_joint *= borrows_classes || prior.n_classes > 0 || settings->n_classes[j] == TSL_AUTO
                       ? 2
                       : settings->n_classes[j];
    if (n_joint > TSL_MAX_JOINT_CLASSES) {
        g_set_error(
            error, TSL_ERROR, TSL_ERROR_LIMIT,
            _("These settings need all labels together, which makes %.0f joint classes, and "
              "the limit is %d; choose fewer sources or classes."),
            n_joint, TSL_MAX_JOINT_CLASSES);
        return false;
    }
    if (n > TSL_MAX_JOINT_SOURCES || n_dims > TSL_MAX_DIMS) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT,
                    _("These settings need all sources together, and the limit for that is %d."),
                    TSL_MAX_JOINT_SOURCES);
        return false;
    }
    return true;
}

bool tsl_check_request(const TslChannels *channels, const TslSettings *settings, GError **error)
{
    const char *refusal = tsl_settings_refusal(settings, channels->dataset->grid.kind);
    const TslSpectra *spectra = channels->dataset->spectra;
    TslSettings least = *settings;

    if (refusal) {
        g_set_error_literal(error, TSL_ERROR, TSL_ERROR_SETTINGS, refusal);
        return false;
    }
    if (least.n_sources == TSL_AUTO)
        least.n_sources = (int)MAX(settings->n_listed, 1);
    if (settings->n_listed > 0 && settings->n_listed != (size_t)least.n_sources) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                    _("--sources asks for %d, but another option lists %zu sources."),
                    settings->n_sources, settings->n_listed);
        return false;
    }
    if (spectra && settings->n_sources != TSL_AUTO &&
        spectra->n_columns > (size_t)settings->n_sources) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                    _("--sources asks for %d, but %zu spectra are known."), settings->n_sources,
                    spectra->n_columns);
        return false;
    }
    return check_data(channels, (size_t)least.n_sources, error) &&
           check_identifiable(channels, &least, error) &&
           check_joint_route(channels, &least, error);
}

static double measure_planes(TslGrid grid, size_t n_planes)
{
    return (double)(tsl_grid_sites(grid) * n_planes * sizeof(float));
}

bool tsl_check_room_to_plan(const TslChannels *channels, const TslSettings *settings,
                            GError **error)
{
    const size_t n =
        settings->n_sources == TSL_AUTO ? MOST_PLANNED_DIMS : (size_t)settings->n_sources;
    const size_t n_dims = tsl_factors_fix_noise(channels->rank, n) ? n : channels->rank;
    const double planes = measure_planes(channels->dataset->grid, n_dims);

    return tsl_memory_check(
        tsl_memory_peak((TslMemoryEstimate){planes, .slack = TSL_LEAST_SLACK}, (TslReadout){0}),
        TSL_MEMORY_FOR_RUN, error);
}

bool tsl_check_room_to_begin(TslMemoryEstimate need, TslMemoryEstimate earlier, TslReadout readout,
                             const TslPlanes *values, GError **error)
{
    const double made = values ? measure_planes(values->grid, values->n_planes) : 0;
    const double beginning = tsl_memory_peak(
        (TslMemoryEstimate){need.begun, .work = need.work, .slack = need.slack}, (TslReadout){0});
    double given_back = earlier.fit;

    if (earlier.fit > 0) {
        given_back += readout.n_results > 1 ? earlier.result : 0;
        readout.n_held = 0;
    }
    return tsl_memory_check(fmax(beginning, tsl_memory_peak(need, readout) - given_back) - made,
                            TSL_MEMORY_FOR_RUN, error);
}

bool tsl_check_room_to_go_on(TslMemoryEstimate need, TslReadout readout, GError **error)
{
    need.slack = 0; /* which has partly been used */
    return tsl_memory_check(tsl_memory_peak(need, readout) - need.begun, TSL_MEMORY_FOR_RUN, error);
}

bool tsl_check_room_to_apply(TslGrid grid, size_t n_dims, const TslSettings *fitted, bool is_linear,
                             TslDetail detail, GError **error)
{
    TslSettings settings = *fitted;

    settings.estimator = is_linear ? TSL_ESTIMATOR_FASTICA : TSL_ESTIMATOR_VB;
    settings.is_textbook = false;

    /* The values are kept beside the fit. */
    const TslMemoryEstimate need = tsl_memory_estimate(grid, n_dims, &settings, detail);
    return tsl_memory_check(tsl_memory_peak(need, (TslReadout){detail, 1, 0}) +
                                (is_linear ? 0 : measure_planes(grid, n_dims)),
                            TSL_MEMORY_FOR_RUN, error);
}
