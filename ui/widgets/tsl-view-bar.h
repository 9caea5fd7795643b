/* The controls over a picture area: all pictures or one, listening, zoom and display. */
#pragma once

#include <adwaita.h>

#include "widgets/tsl-picture-area.h"

/* `first` and `last` are the page's own controls for either end, or NULL. */
GtkWidget *tsl_view_bar_new(TslDocument *document, TslPictureArea *area, GtkWidget *first,
                            GtkWidget *last);
