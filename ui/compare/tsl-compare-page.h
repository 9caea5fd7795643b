/* The Compare page: runs with different settings on the data of a document. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_COMPARE_PAGE (tsl_compare_page_get_type())
G_DECLARE_FINAL_TYPE(TslComparePage, tsl_compare_page, TSL, COMPARE_PAGE, AdwBin)

GtkWidget *tsl_compare_page_new(TslDocument *document);
