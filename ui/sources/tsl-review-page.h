/* Review: the sources' cards, beside one source at large or the effect of the choices. It holds the
 * actions "review.inspect", for a source's index, and "review.effect". */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_REVIEW_PAGE (tsl_review_page_get_type())
G_DECLARE_FINAL_TYPE(TslReviewPage, tsl_review_page, TSL, REVIEW_PAGE, GtkBox)

GtkWidget *tsl_review_page_new(TslDocument *document);
