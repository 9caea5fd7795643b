#include "selection/tsl-unmet-wishes.h"

#include <glib/gi18n-lib.h>

#include "settings/tsl-painting.h"

static void check_non_negativity(const TslResolution *resolution, GPtrArray *warnings)
{
    const TslSettings *asked = &resolution->requested;
    const bool is_non_negative = resolution->plan->prior.law == TSL_LAW_NON_NEGATIVE;

    if (!is_non_negative && (resolution->is_cube || asked->is_non_negative == true))
        g_ptr_array_add(
            warnings,
            g_strdup(_("These settings have no non-negative form, so the spectra and "
                       "amounts may be negative. If that is meant, turn Non-negative off.")));
    if (is_non_negative && asked->prior > TSL_PRIOR_CGM)
        g_ptr_array_add(
            warnings, g_strdup_printf(
                          _("The prior “%s” has no non-negative form, so “cgm” stands in for it."),
                          tsl_setting_info(TSL_SETTING_PRIOR)->choices[asked->prior].name));
}

static const char *check_strokes(const TslResolution *resolution)
{
    const TslPlan *plan = resolution->plan;
    const TslGrid grid = resolution->whitening->channels->dataset->grid;
    const size_t n_maps = plan->prior.shares_labels ? 1 : (size_t)plan->settings.n_sources;
    g_autofree uint8_t *held = tsl_painting_render(plan->settings.painting, grid, n_maps);

    if (!tsl_painting_fits(plan->settings.painting, grid))
        return _("The strokes were made on data of another size, so they hold nothing.");
    if (held && !tsl_has_site_labels(&plan->prior))
        return _("This model has no labels at the sites, so the strokes hold nothing.");
    for (size_t i = 0; held && i < n_maps * tsl_grid_sites(grid); i++)
        if (held[i] > (plan->prior.n_classes > 0
                           ? (int)plan->prior.n_classes
                           : plan->settings.n_classes[i / tsl_grid_sites(grid)]))
            return _("Some strokes are for a class beyond K, so they hold nothing.");
    return NULL;
}

void tsl_list_unmet_wishes(const TslResolution *resolution, GPtrArray *warnings)
{
    const char *of_strokes = resolution->plan->settings.painting ? check_strokes(resolution) : NULL;

    check_non_negativity(resolution, warnings);
    if (of_strokes)
        g_ptr_array_add(warnings, g_strdup(of_strokes));
}
