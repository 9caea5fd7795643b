/* The rows of the picture area. Layout, drawing, the read-out, export and the menu that shows and
 * hides rows all follow this table, so a new row needs nothing else. */
#pragma once

#include "plot/scene/tsl-plane.h"

/* Pass the titles through gettext. */
typedef struct {
    const char *name; /* fixed */
    const char *title;
    size_t (*count)(const TslScene *scene);
    TslPlane (*plane)(const TslScene *scene, size_t index);
    /* Whether it is shown until the user says otherwise; NULL for always. */
    bool (*is_usual)(const TslScene *scene);
    /* A row in the prior's domain is titled by that: for differences, and for time-frequency. */
    const char *edge_title, *point_title;
    bool is_backdrop; /* in a signal it lies behind the sources, and has no lanes of its own */
} TslRowInfo;

const TslRowInfo *tsl_row(TslRowId id);

static inline bool tsl_row_has_channels(TslRowId id)
{
    return id < TSL_ROW_COMPOSITE;
}

/* Translated. */
const char *tsl_row_title(const TslScene *scene, TslRowId id);

bool tsl_row_is_shown(const TslScene *scene, TslRowId id);
bool tsl_row_is_time_frequency(const TslScene *scene, TslRowId id);

/* Whether its planes are drawn as part of the sources' lanes. */
bool tsl_row_lies_behind(const TslScene *scene, TslRowId id);

void tsl_view_show_row(TslView *view, TslRowId id, bool is_shown);

/* The plane of a data channel, which needs no run. */
TslPlane tsl_plane_of_channel(const TslDataset *dataset, size_t index);

/* It holds the first sources that are not left out. */
bool tsl_is_in_composite(const TslScene *scene, size_t source);
