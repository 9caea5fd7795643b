/* The scree plot, on which a click sets the number of sources. */
#pragma once

#include <gtk/gtk.h>

#include "document/tsl-document.h"

GtkWidget *tsl_scree_view_new(TslDocument *document);
