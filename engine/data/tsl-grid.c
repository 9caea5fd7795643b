#include "data/tsl-grid.h"

#include <glib/gi18n-lib.h>

#include "core/tsl-error.h"
#include "core/tsl-limits.h"
#include "core/tsl-memory.h"

/* Slices closer than this, in pixel widths, were interpolated rather than measured. */
#define CLOSEST_SLICES 0.5

TslGrid tsl_grid_stack(TslGrid slice, size_t depth, size_t n_volumes)
{
    TslGrid stack = {slice.kind, 0, slice.width, {slice.height, depth}};

    if (depth == 1 && n_volumes == 1)
        return slice;
    if (!g_size_checked_mul(&stack.height, depth, n_volumes) ||
        !g_size_checked_mul(&stack.height, stack.height, slice.height))
        stack.height = G_MAXSIZE;
    return stack;
}

TslGrid tsl_grid_resize(TslGrid grid, size_t slice_height, size_t width)
{
    TslGrid resized = {grid.kind, tsl_grid_count_slices(grid) * slice_height, width, grid.slices};

    resized.slices.height = tsl_grid_is_stack(grid) ? slice_height : 0;
    return resized;
}

bool tsl_grid_equal(TslGrid grid, TslGrid other)
{
    return grid.kind == other.kind && grid.height == other.height && grid.width == other.width &&
           grid.slices.height == other.slices.height;
}

/* The Potts energy is the area of the boundaries, and a voxel's face toward the next slice is
 * smaller than its other faces by the spacing. */
TslTies tsl_grid_ties(TslGrid grid)
{
    const double spacing = grid.slices.spacing > 0 ? MAX(grid.slices.spacing, CLOSEST_SLICES) : 1;
    const double face = grid.slices.depth > 1 ? 1 / spacing : 0;

    return (TslTies){2 / (2 + face), 2 * face / (2 + face)};
}

char *tsl_grid_describe(TslGrid grid)
{
    const size_t n_slices = tsl_grid_count_slices(grid);

    if (tsl_grid_is_stack(grid))
        return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%zu slice of %zu × %zu pixels",
                                           "%zu slices of %zu × %zu pixels", n_slices),
                               n_slices, grid.width, grid.slices.height);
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
