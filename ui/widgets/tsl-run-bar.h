/* Run, pause, step and restart, the speed, the timeline, and how the run stands. Its buttons use
 * the "run" actions of the page that it is in. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_RUN_BAR (tsl_run_bar_get_type())
G_DECLARE_FINAL_TYPE(TslRunBar, tsl_run_bar, TSL, RUN_BAR, GtkBox)

void tsl_run_bar_bind(TslRunBar *self, TslDocument *document);

/* Its icon, tooltip and accessible name. */
void tsl_play_button_update(GtkButton *button, bool is_playing);
