/* Where the tiles or lanes of the picture area go, and which sites they show. It is cheap and
 * needs no canvas, so drawing and pointing both work it out afresh. */
#pragma once

#include "plot/scene/tsl-rows.h"

#define TSL_HEADING_HEIGHT 26.0
#define TSL_CAPTION_HEIGHT 22.0   /* under a tile */
#define TSL_LANE_TITLE_WIDTH 84.0 /* left of a lane */
#define TSL_LANE_SCALE_WIDTH 36.0 /* right of it */

typedef struct {
    TslPlaneId id;
    TslRect rect;
} TslTile;

typedef struct {
    TslRowId row;
    TslRect rect;
    TslRect legend;    /* under a column of tiles; without height where it follows the title */
    size_t n_left_out; /* of its planes */
} TslRowHeading;

typedef struct {
    TslGrid grid;  /* of a stack, one slice */
    size_t slice;  /* the one that is shown */
    GArray *cells; /* of TslTile, all of one width */
    GArray *strip; /* of TslTile: the other pictures, under one that is shown alone; or NULL */
    TslRowHeading headings[2 * TSL_N_ROWS]; /* a row that wraps may have a second one */
    size_t n_headings;
    TslRect window;   /* the sites that each cell shows */
    TslRect page;     /* the part of the area that scrolls; a signal's time axis lies under it */
    TslRect overview; /* of a whole signal; without height where there is none */
    TslRect events;   /* the line for their names, likewise */
    double overflow;  /* how far the page can scroll */
    double more_title, more_caption; /* than the usual room for a name, beside or under a cell */
} TslLayout;

/* The slice of `grid` that is in view, from 0. */
size_t tsl_view_slice(const TslView *view, TslGrid grid);
void tsl_view_set_slice(TslView *view, TslGrid grid, size_t slice);

TslLayout tsl_layout_make(const TslScene *scene, TslRect area);
void tsl_layout_clear(TslLayout *layout);

/* An area at the origin that holds every cell without scrolling, and little else. It is at most
 * `width` wide, unless that is 0. */
TslRect tsl_layout_measure(const TslScene *scene, double width);

/* The picture `step` places on from the one that is shown alone, among all that have a tile. */
TslPlaneId tsl_layout_neighbour(const TslScene *scene, int step);

/* Shows so many sites about the view's centre. */
void tsl_layout_set_window(TslLayout *layout, const TslView *view, double width, double height);

/* Sets the overflow for content that is `height` tall, and returns the top of that content. */
double tsl_layout_scroll(TslLayout *layout, const TslView *view, TslRect room, double height);

/* The part of a signal that its lanes show. */
TslRange tsl_layout_samples_in_view(const TslScene *scene);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslLayout, tsl_layout_clear)
