/* The first warning, with a button for the next step, and the first note. The others are a click
 * away. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_VERDICT_BAR (tsl_verdict_bar_get_type())
G_DECLARE_FINAL_TYPE(TslVerdictBar, tsl_verdict_bar, TSL, VERDICT_BAR, GtkBox)

void tsl_verdict_bar_bind(TslVerdictBar *self, TslDocument *document);
