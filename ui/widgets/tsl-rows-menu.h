/* The Show menu: which rows of pictures there are, and whether channels fold. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

GtkWidget *tsl_rows_menu_new(TslDocument *document);
