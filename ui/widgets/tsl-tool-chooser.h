/* A list of the tools that suit the data, which gives a picture area its tool. */
#pragma once

#include <adwaita.h>

#include "widgets/tsl-picture-area.h"

/* The chosen tool's own controls go into `options`. */
GtkWidget *tsl_tool_chooser_new(TslDocument *document, TslPictureArea *area, AdwBin *options);
