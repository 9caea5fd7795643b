/* What a drag over the pictures does, where it does not pan them. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"
#include "plot/pictures/tsl-layout.h"

/* One drag, from the press to the release. */
typedef struct {
    GtkWidget *widget;
    TslDocument *document;
    const TslLayout *layout; /* as it is now */
    TslTile cell;            /* where it began */
    GArray *path;            /* of TslPoint: places in that cell, in sites of the slice in view */
} TslStroke;

/* Pass `label` and `help` through gettext. Any function may be NULL. */
typedef struct {
    const char *label, *help;
    const char *cursor;
    bool (*is_offered)(TslDocument *document);
    GtkWidget *(*make_options)(TslDocument *document); /* shown while the tool is chosen */
    bool (*takes)(const TslStroke *stroke);            /* at the press; if not, the drag pans */
    void (*move)(const TslStroke *stroke);
    void (*draw)(const TslStroke *stroke, TslCanvas *canvas); /* over the pictures, meanwhile */
    void (*end)(const TslStroke *stroke);
    /* For as long as the tool is chosen. Between drags, the stroke has no path and no cell. */
    void (*draw_always)(const TslStroke *stroke, TslCanvas *canvas, TslPoint pointer);
} TslTool;

/* Those that the user can choose; the first only pans. */
size_t tsl_tool_count(void);
const TslTool *tsl_tool_at(size_t index);

/* Shift and a drag always use the first of these. */
extern const TslTool tsl_tool_leave_out;
extern const TslTool tsl_tool_wipe;

static inline TslPoint tsl_stroke_last(const TslStroke *stroke)
{
    return g_array_index(stroke->path, TslPoint, stroke->path->len - 1);
}
