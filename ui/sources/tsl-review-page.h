/* Before and after: the whole input beside what the user's choices make of it. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_REVIEW_PAGE (tsl_review_page_get_type())
G_DECLARE_FINAL_TYPE(TslReviewPage, tsl_review_page, TSL, REVIEW_PAGE, GtkBox)

GtkWidget *tsl_review_page_new(TslDocument *document);

/* Borrowed. It is brought up to date only while the page is on screen and the run is at rest. */
const TslScene *tsl_review_page_get_scene(TslReviewPage *self);
