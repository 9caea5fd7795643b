/* The sites of an image, a stack of images, or a signal. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    TSL_KIND_SIGNAL,
    TSL_KIND_IMAGE,
} TslKind;

/* How a stack's rows fall into slices. The slices of one time are a volume, and volumes follow
 * each other. All zeros for a single image or a signal. */
typedef struct {
    size_t height;   /* rows in a slice */
    size_t depth;    /* slices in a volume; 1 where only the time changes */
    double spacing;  /* from one slice to the next, in pixel widths; 0 when unknown */
    double interval; /* seconds from one volume to the next; 0 when unknown */
} TslSlices;

/* Sites are numbered row by row. A signal has one row. A stack is an image whose slices lie one
 * under another, so `height` counts the rows of them all. */
typedef struct {
    TslKind kind;
    size_t height;
    size_t width;
    TslSlices slices;
} TslGrid;

static inline size_t tsl_grid_sites(TslGrid grid)
{
    return grid.height * grid.width;
}

static inline bool tsl_grid_is_stack(TslGrid grid)
{
    return grid.slices.height > 0;
}

/* One slice of a stack; any other grid is its own only slice. */
static inline TslGrid tsl_grid_slice(TslGrid grid)
{
    return (TslGrid){grid.kind, tsl_grid_is_stack(grid) ? grid.slices.height : grid.height,
                     grid.width};
}

static inline size_t tsl_grid_count_slices(TslGrid grid)
{
    return tsl_grid_is_stack(grid) ? grid.height / grid.slices.height : 1;
}

static inline size_t tsl_grid_depth(TslGrid grid)
{
    return MAX(grid.slices.depth, 1);
}

/* Whether `row` has no neighbours above it. That holds too for the row past the last. */
static inline bool tsl_grid_starts_slice(TslGrid grid, size_t row)
{
    return row % MAX(tsl_grid_slice(grid).height, 1) == 0;
}

/* The place of a row among rows that run upward in each slice, and the reverse. */
static inline size_t tsl_grid_flip_row(TslGrid grid, size_t row)
{
    const size_t height = MAX(tsl_grid_slice(grid).height, 1);

    return row - row % height + (height - 1 - row % height);
}

/* `n_volumes` times `depth` slices like `slice`; or that image itself, where it is the only one.
 * The counts may be a header's claims. */
TslGrid tsl_grid_stack(TslGrid slice, size_t depth, size_t n_volumes);

/* The same slices, each with another height and width. */
TslGrid tsl_grid_resize(TslGrid grid, size_t slice_height, size_t width);

/* Whether they have the same kind, size and number of slices. */
bool tsl_grid_equal(TslGrid grid, TslGrid other);

/* What multiplies alpha between neighbours within a slice, and across slices. A voxel's six ties
 * add up to a pixel's four, so that one alpha smooths a volume about as much as an image. */
typedef struct {
    double within, across;
} TslTies;

/* 1 and 0 for any grid but a volume. */
TslTies tsl_grid_ties(TslGrid grid);

/* "256 × 128 pixels", "40 slices of 256 × 128 pixels" or "2500 samples", translated. */
char *tsl_grid_describe(TslGrid grid);

/* Fails when `n_channels` channels on `grid` are empty or past the limits. It allocates nothing,
 * so a reader can call it on a header's claims. */
bool tsl_grid_check(TslGrid grid, size_t n_channels, GError **error);

/* The same, and fails too unless there is memory for the channels and `work_size` bytes more. */
bool tsl_grid_check_room(TslGrid grid, size_t n_channels, size_t work_size, GError **error);
