/* Values on a grid, one plane for each dimension, laid out for the kernels. Reference-counted;
 * planes that are shared are not changed. */
#pragma once

#include <gio/gio.h>

#include "data/tsl-dataset.h"
#include "kernels/tsl-kernels.h"

typedef struct {
    TslGrid grid;
    size_t n_planes;
    size_t stride;
    float *values;    /* zero at a missing site and in the padding */
    uint8_t *missing; /* for each site; NULL when none is */
    size_t n_observed;
    TslGrid tile; /* in a sample, what lies between its seams; otherwise one slice */
} TslPlanes;

/* Zeros, with no site missing. */
TslPlanes *tsl_planes_new(TslGrid grid, size_t n_planes);
/* Zeros, with the same sites missing as in `like`. */
TslPlanes *tsl_planes_new_like(const TslPlanes *like, size_t n_planes);
TslPlanes *tsl_planes_ref(TslPlanes *planes);
void tsl_planes_unref(TslPlanes *planes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslPlanes, tsl_planes_unref)

static inline float *tsl_plane(const TslPlanes *planes, size_t index)
{
    return planes->values + index * planes->stride;
}

static inline bool tsl_planes_observes(const TslPlanes *planes, size_t site)
{
    return !planes->missing || !planes->missing[site];
}

/* Lists the sites beside, above and below a site in its slice, and returns how many there are. */
static inline size_t tsl_grid_neighbours(TslGrid grid, size_t site, size_t *neighbours)
{
    const size_t column = site % MAX(grid.width, 1);
    const size_t row = site / MAX(grid.width, 1);
    size_t count = 0;

    if (column > 0)
        neighbours[count++] = site - 1;
    if (column + 1 < grid.width)
        neighbours[count++] = site + 1;
    if (!tsl_grid_starts_slice(grid, row))
        neighbours[count++] = site - grid.width;
    if (!tsl_grid_starts_slice(grid, row + 1))
        neighbours[count++] = site + grid.width;
    return count;
}

/* The same for the sites before and behind it in a volume, of which there are two at most. */
static inline size_t tsl_grid_neighbours_across(TslGrid grid, size_t site, size_t *neighbours)
{
    const size_t step = MAX(tsl_grid_sites(tsl_grid_slice(grid)), 1);
    const size_t level = site / step % tsl_grid_depth(grid);
    size_t count = 0;

    if (level > 0)
        neighbours[count++] = site - step;
    if (level + 1 < tsl_grid_depth(grid))
        neighbours[count++] = site + step;
    return count;
}

/* For planes of one span in a task's scratch. */
#define TSL_SCRATCH_STRIDE (TSL_SPAN_LENGTH + TSL_PADDING)

/* Sites in natural order are worked on in spans of TSL_SPAN_LENGTH; lengths include padding. */
size_t tsl_count_spans(TslGrid grid);
size_t tsl_span_length(TslGrid grid, size_t span);

/* The first `n_planes` planes, from a span's first site on. */
TslPlaneView tsl_planes_view(const TslPlanes *planes, size_t n_planes, size_t span);

/* Takes `missing`, zeroes those sites and counts the others. */
void tsl_planes_take_missing(TslPlanes *planes, uint8_t *missing);

/* Copies one plane out, with NaN at the missing sites. */
void tsl_planes_read(const TslPlanes *planes, size_t index, float *values);

/* The mean of x x' over the observed sites, for the first `n` planes. */
void tsl_planes_moments(const TslPlanes *planes, size_t n, double *moments);

/* matrix x, for a matrix of `n_rows` x the first `n_columns` planes. */
TslPlanes *tsl_planes_transform(const TslPlanes *planes, size_t n_rows, size_t n_columns,
                                const double *matrix);

void tsl_planes_transform_into(const TslPlanes *planes, size_t n_columns, const double *matrix,
                               TslPlanes *output, GCancellable *cancellable);

/* Tiles from all over the grid, joined into one of at most `max_sites`; or the planes themselves,
 * when they are that small. */
TslPlanes *tsl_planes_sample(TslPlanes *planes, size_t max_sites);

/* The means of the observed pixels in blocks of two by two, in each slice. */
TslPlanes *tsl_planes_halve(const TslPlanes *planes, GCancellable *cancellable);

/* The mean of the sites up to `radius` away along each axis of a slice. */
TslPlanes *tsl_planes_smooth(const TslPlanes *planes, size_t radius);
