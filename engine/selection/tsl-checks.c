#include "selection/tsl-checks.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-error.h"
#include "core/tsl-matrix.h"
#include "data/tsl-cube.h"
#include "data/tsl-factors.h"
#include "methods/tsl-methods.h"
#include "settings/tsl-given-mixing.h"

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

static bool check_identifiable(const TslChannels *channels, const TslProblemShape *shape,
                               GError **error)
{
    const TslMethod *method = tsl_method_for(shape);
    const char *reason = NULL;

    if (shape->n_sources <= channels->rank)
        return true;
    /* Where non-negativity is left open, the plan is checked again once it is settled. */
    if (shape->settings->is_non_negative != false && shape->n_sources <= tsl_cube_rank(channels) &&
        (shape->prior.law == TSL_LAW_NON_NEGATIVE || shape->settings->is_non_negative == TSL_AUTO))
        return true;
    if (channels->rank == 1)
        reason = N_("One channel shows no directions, so nothing tells the sources apart.");
    else if (method->refuse_more_sources)
        reason = method->refuse_more_sources(shape);
    if (!reason && shape->settings->start == TSL_START_FASTICA &&
        tsl_settings_applies(shape->settings, TSL_SETTING_START))
        reason = N_("FastICA finds no more sources than channels; choose another start.");
    if (reason)
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                    _("%zu sources are not identifiable from “%s”, whose number of independent "
                      "channels is %zu. %s"),
                    shape->n_sources, channels->dataset->name, channels->rank, _(reason));
    return !reason;
}

static bool check_size(const TslProblemShape *shape, GError **error)
{
    const TslSettings *settings = shape->settings;
    const TslMethod *method = tsl_method_for(shape);
    const size_t n = shape->n_sources;
    const bool borrows_classes = tsl_prior_has_potential(&shape->prior) && n > shape->n_dims;
    const bool has_classes = method->joins_labels && (settings->prior != TSL_PRIOR_AUTO ||
                                                      settings->n_classes[0] != TSL_AUTO);
    const double n_joint = borrows_classes ? pow(2, (double)n) : has_classes ? shape->n_joint : 1;

    if (n_joint > TSL_MAX_JOINT_CLASSES)
        g_set_error(
            error, TSL_ERROR, TSL_ERROR_LIMIT,
            _("These settings need all labels together, which makes %.0f joint classes, and "
              "the limit is %d; choose fewer sources or classes."),
            n_joint, TSL_MAX_JOINT_CLASSES);
    else if ((method == &tsl_purest_sites && settings->shares_labels == true) ||
             (method->joins_sources && (n > TSL_MAX_JOINT_SOURCES || shape->n_dims > TSL_MAX_DIMS)))
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT,
                    _("These settings need all sources together, and the limit for that is %d."),
                    TSL_MAX_JOINT_SOURCES);
    else
        return true;
    return false;
}

size_t tsl_count_given_sources(const TslSettings *settings)
{
    size_t n_rows = 0;
    size_t n_columns = 0;

    if (settings->start == TSL_START_GIVEN && tsl_settings_applies(settings, TSL_SETTING_START))
        g_free(tsl_given_mixing_parse(settings->given_mixing, &n_rows, &n_columns));
    return settings->n_listed > 0 ? settings->n_listed : n_columns;
}

static bool check_given_mixing(const TslChannels *channels, const TslSettings *settings,
                               GError **error)
{
    const TslDataset *dataset = channels->dataset;
    size_t m = 0;
    size_t n = 0;

    if (settings->start != TSL_START_GIVEN || !tsl_settings_applies(settings, TSL_SETTING_START))
        return true;

    g_autofree double *given = tsl_given_mixing_parse(settings->given_mixing, &m, &n);
    if (!given || m != dataset->n_data || n != (size_t)settings->n_sources) {
        g_set_error(
            error, TSL_ERROR, TSL_ERROR_SETTINGS,
            _("The given A is %zu × %zu, but this run needs a row for each channel and a column "
              "for each source: %zu × %d."),
            given ? m : 0, given ? n : 0, dataset->n_data, settings->n_sources);
        return false;
    }
    for (size_t j = 0; j < n; j++) {
        if (tsl_matrix_column_length(m, n, given, j) == 0) {
            g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                        _("Column %zu of the given A is all zeros."), j + 1);
            return false;
        }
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
        least.n_sources = (int)CLAMP(tsl_count_given_sources(settings), 1, TSL_MAX_SOURCES);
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

    const size_t n = (size_t)least.n_sources;
    const size_t n_dims = tsl_factors_fix_noise(channels->rank, n) ? n : channels->rank;
    const TslProblemShape shape =
        tsl_problem_shape(&least, channels->dataset->grid.kind, n_dims, 2);
    return check_data(channels, n, error) && check_given_mixing(channels, &least, error) &&
           check_identifiable(channels, &shape, error) && check_size(&shape, error);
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

bool tsl_check_room_to_apply(TslGrid grid, size_t n_dims, const TslSettings *settings,
                             const TslMethod *applier, TslDetail detail, GError **error)
{
    TslSettings applied = *settings;

    applied.estimator = applier ? TSL_ESTIMATOR_VB : TSL_ESTIMATOR_FASTICA;

    /* The values are kept beside the fit. */
    const TslMemoryEstimate need = tsl_memory_estimate(grid, n_dims, &applied, applier, detail);
    return tsl_memory_check(tsl_memory_peak(need, (TslReadout){detail, 1, 0}) +
                                (applier ? measure_planes(grid, n_dims) : 0),
                            TSL_MEMORY_FOR_RUN, error);
}
