/* The rows of the picture area. Layout, drawing, the read-out, export and the menu that shows and
 * hides rows all follow this table, so a new row needs nothing else. */
#pragma once

#include "plot/tsl-scene.h"

/* One picture or trace; it borrows from its scene. A tile shows the values, or else the labels. A
 * lane shows the values over the labels. With neither, the place is kept for what is to come. */
typedef struct {
    TslGrid grid;
    const float *values;
    TslRange range;      /* of `values`, from black to white; it may run backward */
    double origin, gain; /* a site reads as origin + gain * value */
    const uint8_t *labels;
    const uint8_t *probabilities; /* classes x sites, or NULL */
    size_t n_classes;
    bool is_source; /* drawn in the colour of the source with its index */
    char title[96];
    char note[48]; /* a unit or a score */
} TslPlane;

typedef struct {
    const char *name;  /* fixed */
    const char *title; /* to pass through gettext */
    bool is_backdrop;  /* in a signal it lies behind the sources, and has no lanes of its own */
    size_t (*count)(const TslScene *scene);
    TslPlane (*plane)(const TslScene *scene, size_t index);
} TslRow;

const TslRow *tsl_row(TslRowId id);
bool tsl_view_shows_row(const TslView *view, TslRowId id);

/* The plane of a data channel, which needs no run. */
TslPlane tsl_plane_of_channel(const TslDataset *dataset, size_t index);
