/* The keys that a presenter's remote control sends. They come before the focused widget's own, but
 * leave text fields, menus and popovers alone. */
#pragma once

#include "shell/tsl-window.h"

/* `blank` covers the window while the screen is blanked. */
void tsl_presentation_keys_attach(TslWindow *window, GtkWidget *header, GtkWidget *blank);
