/* The tool that holds sites to a class. */
#pragma once

#include "settings/tsl-painting.h"
#include "widgets/tsl-tool.h"

extern const TslTool tsl_tool_brush;

/* The label and radius of the document's next stroke. Borrowed. */
TslBrushStroke *tsl_brush_of(TslDocument *document);

/* Adds a stroke to the settings, which can be undone. */
void tsl_brush_apply(TslDocument *document, const TslBrushStroke *stroke);

/* The bar with the classes, the size and the eraser. */
GtkWidget *tsl_brush_bar_new(TslDocument *document);
