/* The Display button: contrast on a histogram, colours, labels over the picture and the scale bar.
 */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_DISPLAY_MENU (tsl_display_menu_get_type())
G_DECLARE_FINAL_TYPE(TslDisplayMenu, tsl_display_menu, TSL, DISPLAY_MENU, AdwBin)

GtkWidget *tsl_display_menu_new(TslDocument *document);
