/* Panels composed into one, with their titles and a margin. A sheet is a panel itself, and is drawn
 * at its natural size. Any thread may make one. */
#pragma once

#include "plot/scene/tsl-scene-panel.h"

typedef struct {
    const char *title; /* NULL or empty for none */
    double width;      /* 0 for that which suits the first panel */
    double height;     /* 0 for that which the panels need */
    TslPicks picks;
    bool has_caption; /* the model and the iteration, where a panel shows a run */
    bool has_letters; /* (a), (b), … before the panels' titles */
} TslSheetStyle;

/* Of at least one panel. Its settings are those of them all. */
TslPanel *tsl_sheet_compose(TslPanel *const *panels, size_t n_panels, TslSheetStyle style);

/* The moment that all its panels show, borrowed; or NULL where its run cannot be replayed. */
TslSnapshot *tsl_sheet_get_run(const TslPanel *sheet);

/* The sheet at an earlier moment of that run, with the same layout, axes and contrast. */
TslPanel *tsl_sheet_rewind(const TslPanel *sheet, TslSnapshot *earlier);
