/* Strokes that hold sites to a class. Settings own no memory, so they keep them as interned text:
 * the grid's width and height, then for each stroke a semicolon, its map, label and radius, and the
 * column and row of each point. NULL is no stroke at all. */
#pragma once

#include <stdint.h>

#include "data/tsl-grid.h"

typedef struct {
    size_t column, row; /* in a stack, rows count through the slices */
} TslSitePlace;

typedef struct {
    size_t map;    /* the source whose labels it holds; 0 where they are shared */
    size_t label;  /* the class, from 1; 0 lets the sites go again */
    size_t radius; /* in sites; it stays within the slice of the first point */
    size_t n_points;
    const TslSitePlace *points;
} TslBrushStroke;

/* With more strokes on top. Those that were made on another grid are dropped. */
const char *tsl_painting_add(const char *painting, TslGrid grid, const TslBrushStroke *strokes,
                             size_t n_strokes);

bool tsl_painting_fits(const char *painting, TslGrid grid);

typedef void (*TslStrokeVisitor)(const TslBrushStroke *stroke, void *data);

/* From the first to the last. Each has a point, and is only borrowed. */
void tsl_painting_visit(const char *painting, TslGrid grid, TslStrokeVisitor visit, void *data);

/* Newly allocated: each site's label, in a plane for each map. NULL where nothing is painted, or
 * the strokes are for another grid. */
uint8_t *tsl_painting_render(const char *painting, TslGrid grid, size_t n_maps);
