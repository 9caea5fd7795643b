/* Halts work in the middle of a step, and lets it go on from there. A brake rides on the work's
 * cancellable, so it takes hold wherever a cancellation would. Any thread may call these. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

/* Before any other thread knows the cancellable. */
void tsl_brake_attach(GCancellable *cancellable);

/* Work that is still under way after `grace` microseconds halts. */
void tsl_brake_apply(GCancellable *cancellable, gint64 grace);

/* Returns whether work had halted. Cancelling does not release the brake. */
bool tsl_brake_release(GCancellable *cancellable);

bool tsl_brake_is_applied(GCancellable *cancellable);

/* The rest also take NULL, or a cancellable with no brake. */

/* Whether the work is cancelled. Waits while it is halted. */
bool tsl_must_stop(GCancellable *cancellable);

/* Microseconds on a clock that leaves out the halts. */
gint64 tsl_working_time(GCancellable *cancellable);
