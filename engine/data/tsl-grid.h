/* The sites of an image or a signal. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    TSL_KIND_SIGNAL,
    TSL_KIND_IMAGE,
} TslKind;

/* Sites are numbered row by row. A signal has one row. */
typedef struct {
    TslKind kind;
    size_t height;
    size_t width;
} TslGrid;

static inline size_t tsl_grid_sites(TslGrid grid)
{
    return grid.height * grid.width;
}

/* "256 × 128 pixels" or "2500 samples", translated. */
char *tsl_grid_describe(TslGrid grid);

/* Fails when `n_channels` channels on `grid` are empty or past the limits. It allocates nothing,
 * so a reader can call it on a header's claims. */
bool tsl_grid_check(TslGrid grid, size_t n_channels, GError **error);

/* The same, and fails too unless there is memory for the channels and `work_size` bytes more. */
bool tsl_grid_check_room(TslGrid grid, size_t n_channels, size_t work_size, GError **error);
