/* One source: what it is recognised by, and its name and fate. */
#pragma once

#include <adwaita.h>

#include "diagnostics/tsl-traits.h"
#include "document/tsl-document.h"

#define TSL_TYPE_SOURCE_CARD (tsl_source_card_get_type())
G_DECLARE_FINAL_TYPE(TslSourceCard, tsl_source_card, TSL, SOURCE_CARD, GtkBox)

/* Its buttons use the actions "review.inspect" and "review.effect". */
GtkWidget *tsl_source_card_new(TslDocument *document, size_t source);

size_t tsl_source_card_get_source(TslSourceCard *self);
void tsl_source_card_set_traits(TslSourceCard *self, TslTraits traits);
gboolean tsl_source_card_focus_picture(TslSourceCard *self);
