/* A button whose menu names, colours and merges the classes of the one label map, and saves their
 * table. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

GtkWidget *tsl_class_editor_new(TslDocument *document);
