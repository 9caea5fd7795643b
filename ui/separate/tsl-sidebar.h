/* How the data were understood, and a row for every setting. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_SIDEBAR (tsl_sidebar_get_type())
G_DECLARE_FINAL_TYPE(TslSidebar, tsl_sidebar, TSL, SIDEBAR, AdwBin)

void tsl_sidebar_bind(TslSidebar *self, TslDocument *document);
