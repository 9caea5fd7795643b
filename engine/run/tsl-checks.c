#include "run/tsl-checks.h"

#include <glib/gi18n-lib.h>

#include "core/tsl-error.h"
#include "estimators/tsl-fit.h"

#define MAX_DEFAULT_SOURCES 4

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
    if (n_sources > channels->rank) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                    _("%zu sources need as many independent channels, and “%s” has %zu."),
                    n_sources, name, channels->rank);
        return false;
    }
    return true;
}

static bool check_classes(const TslSettings *settings, GError **error)
{
    double n_joint = 1;

    if (!tsl_method_for(settings->estimator)->has_labels)
        return true;
    for (int j = 0; j < settings->n_sources; j++)
        n_joint *= settings->n_classes[j];
    if (n_joint > TSL_MAX_JOINT_CLASSES) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT,
                    _("These sources and classes make %.0f joint classes, and the limit is %d; "
                      "choose fewer of either."),
                    n_joint, TSL_MAX_JOINT_CLASSES);
        return false;
    }
    if (settings->n_sources > TSL_MAX_JOINT_SOURCES) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT, _("At most %d sources can have labels."),
                    TSL_MAX_JOINT_SOURCES);
        return false;
    }
    return true;
}

bool tsl_check_request(const TslChannels *channels, TslSettings *settings, GError **error)
{
    if (settings->n_sources == TSL_AUTO)
        settings->n_sources = settings->n_listed > 0
                                  ? (int)settings->n_listed
                                  : (int)CLAMP(channels->rank, 1, MAX_DEFAULT_SOURCES);
    if (settings->n_listed > 0 && settings->n_listed != (size_t)settings->n_sources) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                    _("--sources asks for %d, but another option lists %zu sources."),
                    settings->n_sources, settings->n_listed);
        return false;
    }
    return check_data(channels, (size_t)settings->n_sources, error) &&
           check_classes(settings, error);
}

GStrv tsl_list_warnings(const TslChannels *channels, const TslResult *result)
{
    const TslDataset *dataset = result->dataset;
    const size_t n_incomplete = tsl_grid_sites(dataset->grid) - channels->n_observed;
    GPtrArray *warnings = g_ptr_array_new();

    for (size_t i = 0; i < dataset->n_data; i++)
        if (!(dataset->data[i]->deviation > 0))
            g_ptr_array_add(warnings,
                            g_strdup_printf(_("Channel “%s” does not vary, so it is left out."),
                                            dataset->data[i]->name));
    if (channels->rank < channels->n_used)
        g_ptr_array_add(warnings, g_strdup_printf(_("Some channels repeat the others: of %zu, the "
                                                    "number that is independent is %zu."),
                                                  channels->n_used, channels->rank));
    if (n_incomplete > 0)
        g_ptr_array_add(warnings, g_strdup_printf(_("Pixels or samples with a missing value count "
                                                    "as unobserved: %zu of them."),
                                                  n_incomplete));
    g_ptr_array_add(warnings, NULL);
    return (GStrv)g_ptr_array_free(warnings, FALSE);
}
