#include "data/tsl-grid.h"

#include <glib/gi18n-lib.h>

#include "core/tsl-error.h"
#include "core/tsl-limits.h"
#include "core/tsl-memory.h"

char *tsl_grid_describe(TslGrid grid)
{
    if (grid.kind == TSL_KIND_IMAGE)
        return g_strdup_printf(_("%zu × %zu pixels"), grid.width, grid.height);
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%zu sample", "%zu samples", grid.width),
                           grid.width);
}

bool tsl_grid_check(TslGrid grid, size_t n_channels, GError **error)
{
    const double n_values = (double)grid.height * (double)grid.width * (double)n_channels;

    if (n_values == 0) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_FORMAT, _("It holds no values."));
        return false;
    }
    if (n_channels > TSL_MAX_CHANNELS) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT,
                    _("It has %zu channels, and the limit is %d."), n_channels, TSL_MAX_CHANNELS);
        return false;
    }
    if (n_values > (double)TSL_MAX_VALUES) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT,
                    _("It has %.0f values, and the limit is %zu."), n_values, TSL_MAX_VALUES);
        return false;
    }
    return true;
}

bool tsl_grid_check_room(TslGrid grid, size_t n_channels, size_t work_size, GError **error)
{
    return tsl_grid_check(grid, n_channels, error) &&
           tsl_memory_check((double)(tsl_grid_sites(grid) * n_channels * sizeof(float)) +
                                (double)work_size,
                            TSL_MEMORY_FOR_DATA, error);
}
