/* Figures on the clipboard. */
#pragma once

#include <adwaita.h>

#include "plot/figure/tsl-figure.h"

/* Draws it on a worker thread, and says so in a toast over `widget` when it is there. */
void tsl_clipboard_copy_figure(GtkWidget *widget, const TslFigure *figure);
