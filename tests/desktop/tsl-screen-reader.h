/* Sees and works the real program as a screen reader does: through AT-SPI, here on a private bus.
 * Waiting has no clock of its own; the test runner's time limit ends it. */
#pragma once

#include <atspi/atspi.h>
#include <gio/gio.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AtspiAccessible, g_object_unref)

/* Starts the bus and AT-SPI's registry, which end with this process. */
void tsl_reader_init(const char *registry);

/* Waits until the program is on the bus. It ends with this process, if not before. */
GSubprocess *tsl_reader_start(const char *const *argv);
void tsl_reader_stop(GSubprocess *program);

/* Every AtspiAccessible of the program, parents first. GTK includes the pages that are not in view.
 */
GPtrArray *tsl_reader_list(void);

bool tsl_reader_can_focus(AtspiAccessible *accessible);

/* Waits for something whose name matches `pattern`. */
void tsl_reader_wait_for(const char *pattern);

/* The same, for a control, and activates it. */
void tsl_reader_press(const char *pattern);

/* The names, or else roles, from the window down to `accessible`. */
char *tsl_reader_describe(AtspiAccessible *accessible);
