#include "inference/tsl-flood.h"

#include <math.h>

/* Forward and backward in turn. Only a winding region needs more. */
#define MOST_SWEEPS 12

TslPlanes *tsl_thin_painted(const TslPlanes *planes, const uint8_t *labels, size_t max_sites,
                            uint8_t **few_labels)
{
    const TslGrid slice = tsl_grid_slice(planes->grid);
    const size_t n_sites = tsl_grid_sites(planes->grid);
    const size_t step =
        (size_t)ceil(pow((double)n_sites / (double)max_sites, slice.height > 1 ? 0.5 : 1));
    const size_t height = (slice.height + step - 1) / step;
    const TslGrid grid = tsl_grid_resize(planes->grid, height, (slice.width + step - 1) / step);
    TslPlanes *few = tsl_planes_new(grid, planes->n_planes);
    uint8_t *missing = planes->missing ? g_new0(uint8_t, tsl_grid_sites(grid)) : NULL;

    *few_labels = g_new0(uint8_t, tsl_grid_sites(grid));
    for (size_t row = 0; row < planes->grid.height; row++) {
        const size_t first = (row / slice.height * height + row % slice.height / step) * grid.width;
        const bool begins_blocks = row % slice.height % step == 0;

        for (size_t column = 0, site = row * slice.width; column < slice.width; column++, site++) {
            if (labels[site] == 0 && !(begins_blocks && column % step == 0))
                continue;

            const size_t block = first + column / step;
            (*few_labels)[block] = labels[site];
            for (size_t a = 0; a < planes->n_planes; a++)
                tsl_plane(few, a)[block] = tsl_plane(planes, a)[site];
            if (missing)
                missing[block] = planes->missing[site];
        }
    }
    tsl_planes_take_missing(few, missing);
    return few;
}

/* Whether a neighbour offered a shorter path. */
static bool relax(const TslPlanes *points, size_t site, float *distances, uint8_t *labels)
{
    size_t neighbours[6];
    size_t count = tsl_grid_neighbours(points->grid, site, neighbours);
    bool is_nearer = false;

    count += tsl_grid_neighbours_across(points->grid, site, neighbours + count);
    for (const size_t *other = neighbours; other < neighbours + count; other++) {
        float square = 0;

        if (!(distances[*other] < distances[site]))
            continue;
        for (size_t a = 0; a < points->n_planes; a++) {
            const float step = tsl_plane(points, a)[site] - tsl_plane(points, a)[*other];

            square += step * step;
        }

        const float distance = distances[*other] + square * square;
        if (distance < distances[site]) {
            distances[site] = distance;
            labels[site] = labels[*other];
            is_nearer = true;
        }
    }
    return is_nearer;
}

void tsl_flood(const TslPlanes *points, uint8_t *labels)
{
    const size_t n_sites = tsl_grid_sites(points->grid);
    g_autofree float *distances = g_new0(float, n_sites);
    bool has_changed = true;

    for (size_t site = 0; site < n_sites; site++)
        distances[site] = labels[site] > 0 ? 0 : INFINITY;
    for (int sweep = 0; sweep < MOST_SWEEPS && has_changed; sweep++) {
        has_changed = sweep == 0;
        for (size_t i = 0; i < n_sites; i++)
            has_changed |= relax(points, sweep % 2 ? n_sites - 1 - i : i, distances, labels);
    }
}
