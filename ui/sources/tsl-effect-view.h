/* Before and after: the whole input, and what the user's choices make of it. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_EFFECT_VIEW (tsl_effect_view_get_type())
G_DECLARE_FINAL_TYPE(TslEffectView, tsl_effect_view, TSL, EFFECT_VIEW, GtkBox)

GtkWidget *tsl_effect_view_new(TslDocument *document);

/* Borrowed. It is brought up to date only while it is on screen and the run is at rest. */
const TslScene *tsl_effect_view_get_scene(TslEffectView *self);
