/* Ctrl+C and its kin as a cancellation, so that the program can tidy up before it ends. */
#pragma once

#include <gio/gio.h>

void tsl_interrupt_watch(GCancellable *cancellable);

/* If a signal came, ends the process by that signal, so that a shell's loop stops as well. */
void tsl_interrupt_finish(void);
