/* Ctrl+C and its kin as a cancellation, so that the program can tidy up before it ends. */
#pragma once

#include <gio/gio.h>

void tsl_interrupt_watch(GCancellable *cancellable);

/* Ends the watch. If a signal came, the process ends by it, so that a shell's loop stops too. */
void tsl_interrupt_finish(void);
