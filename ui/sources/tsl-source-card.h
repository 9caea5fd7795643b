/* One source: what it is recognised by, and its name, sign and fate. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_SOURCE_CARD (tsl_source_card_get_type())
G_DECLARE_FINAL_TYPE(TslSourceCard, tsl_source_card, TSL, SOURCE_CARD, GtkBox)

GtkWidget *tsl_source_card_new(TslDocument *document, size_t source);
gboolean tsl_source_card_focus_picture(TslSourceCard *self);
