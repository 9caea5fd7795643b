/* A card for each source. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_SOURCES_PAGE (tsl_sources_page_get_type())
G_DECLARE_FINAL_TYPE(TslSourcesPage, tsl_sources_page, TSL, SOURCES_PAGE, AdwBin)

GtkWidget *tsl_sources_page_new(TslDocument *document);
