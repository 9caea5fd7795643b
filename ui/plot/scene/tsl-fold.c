#include "plot/scene/tsl-fold.h"

#include <glib/gi18n-lib.h>

#define FEW_CHANNELS 6
#define N_PRIMARIES 3

static bool is_in_colour(const TslDataset *dataset)
{
    for (size_t row = 0; row < dataset->n_data; row++)
        if (dataset->data[row]->primary != TSL_PRIMARY_RED + row % N_PRIMARIES)
            return false;
    return dataset->n_data % N_PRIMARIES == 0;
}

bool tsl_channels_can_fold(const TslDataset *dataset)
{
    return dataset->n_data > FEW_CHANNELS || is_in_colour(dataset);
}

bool tsl_row_is_folded(const TslScene *scene, TslRowId row)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);

    return (dataset->grid.kind == TSL_KIND_IMAGE ? tsl_row_has_channels(row)
                                                 : row == TSL_ROW_OBSERVED) &&
           !scene->view.display.is_unfolded && tsl_channels_can_fold(dataset);
}

size_t tsl_row_count_tiles(const TslScene *scene, TslRowId row)
{
    const size_t count = tsl_row(row)->count(scene);

    if (!tsl_row_is_folded(scene, row))
        return count;
    return scene->view.display.band == 0 && is_in_colour(tsl_scene_dataset(scene))
               ? count / N_PRIMARIES
               : MIN(count, 1);
}

/* The strongest near the middle of its third, since the very middle may lie in a filter's notch. */
size_t tsl_false_colour_band(const TslDataset *dataset, TslPrimary primary)
{
    const size_t middle = dataset->n_data * (2 * (size_t)(TSL_PRIMARY_BLUE - primary) + 1) /
                          (2 * (size_t)N_PRIMARIES);
    const size_t reach = dataset->n_data / (4 * (size_t)N_PRIMARIES);
    size_t best = middle;

    for (size_t row = middle - reach; row <= middle + reach; row++)
        if (dataset->data[row]->deviation > dataset->data[best]->deviation)
            best = row;
    return best;
}

static size_t pick_channel(const TslDataset *dataset, size_t tile, size_t primary)
{
    if (is_in_colour(dataset))
        return N_PRIMARIES * tile + primary;
    return tsl_false_colour_band(dataset, (TslPrimary)(TSL_PRIMARY_RED + primary));
}

size_t tsl_tile_channel(const TslScene *scene, TslPlaneId id)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);

    if (!tsl_row_is_folded(scene, id.row))
        return id.index;
    return scene->view.display.band > 0 ? MIN(scene->view.display.band, dataset->n_data) - 1
                                        : pick_channel(dataset, id.index, 1);
}

static TslPlane fold_in_colour(const TslScene *scene, TslPlaneId id)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    TslPlane plane = {.grid = dataset->grid, .n_layers = N_PRIMARIES};

    for (size_t i = 0; i < N_PRIMARIES; i++) {
        const TslPlane channel = tsl_row(id.row)->plane(scene, pick_channel(dataset, id.index, i));
        plane.layers[i] = tsl_plane_to_layer(&channel, (TslColour){i == 0, i == 1, i == 2, 1});
    }
    if (!is_in_colour(dataset))
        g_snprintf(plane.title, sizeof plane.title, _("Bands %zu, %zu, %zu"),
                   pick_channel(dataset, 0, 0) + 1, pick_channel(dataset, 0, 1) + 1,
                   pick_channel(dataset, 0, 2) + 1);
    else if (dataset->n_data > N_PRIMARIES)
        g_snprintf(plane.title, sizeof plane.title, _("Picture %zu"), id.index + 1);
    else
        g_strlcpy(plane.title, _("Colour"), sizeof plane.title);
    return plane;
}

TslPlane tsl_row_tile(const TslScene *scene, TslPlaneId id)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);

    if (!tsl_row_is_folded(scene, id.row) || scene->view.display.band > 0)
        return tsl_row(id.row)->plane(scene, tsl_tile_channel(scene, id));
    if (dataset->grid.kind == TSL_KIND_IMAGE)
        return fold_in_colour(scene, id);

    TslPlane plane = {.grid = dataset->grid, .bundle = dataset};
    g_snprintf(plane.title, sizeof plane.title, _("All %zu"), dataset->n_data);
    return plane;
}
