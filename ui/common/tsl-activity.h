/* A floating bar for one piece of background work: what it is, how far it is, and Cancel. */
#pragma once

#include <adwaita.h>

#define TSL_TYPE_ACTIVITY (tsl_activity_get_type())
G_DECLARE_FINAL_TYPE(TslActivity, tsl_activity, TSL, ACTIVITY, AdwBin)

/* Cancels any earlier work, and shows the bar. The cancellable is borrowed until the work
 * ends, and is cancelled by the button and when the bar is destroyed. */
GCancellable *tsl_activity_begin(TslActivity *self, const char *text);

/* From 0 to 1. Until it is set there is only a spinner. */
void tsl_activity_set_progress(TslActivity *self, double fraction);

/* For work whose length is not known. */
void tsl_activity_set_news(TslActivity *self, const char *text);

/* Hides the bar, and cancels whatever is left of the work. */
void tsl_activity_end(TslActivity *self);
