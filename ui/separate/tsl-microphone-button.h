/* Picks the microphone whose delays and levels are drawn. It is hidden where there are only two. */
#pragma once

#include <gtk/gtk.h>

#include "document/tsl-document.h"

GtkWidget *tsl_microphone_button_new(TslDocument *document);
