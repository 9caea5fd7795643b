/* The scatter plot's menu: its two channels, and turning or locking a column. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_SCATTER_MENU (tsl_scatter_menu_get_type())
G_DECLARE_FINAL_TYPE(TslScatterMenu, tsl_scatter_menu, TSL, SCATTER_MENU, AdwBin)

GtkWidget *tsl_scatter_menu_new(TslDocument *document);
