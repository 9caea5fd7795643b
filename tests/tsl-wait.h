/* Waiting in the main loop, with a deadline. */
#pragma once

#include <glib.h>

/* Far more than any wait takes, under the sanitizers on a busy machine too. */
#define TSL_LONGEST_WAIT (200 * G_TIME_SPAN_SECOND)

static inline gboolean tsl_wait_wake(G_GNUC_UNUSED gpointer data)
{
    return G_SOURCE_CONTINUE;
}

/* Blocks until something happens. Past the deadline it ends the test, and prints the condition. */
static inline void tsl_wait_once(gint64 deadline, const char *place, const char *condition)
{
    if (g_get_monotonic_time() > deadline)
        g_error("%s: waited in vain until %s", place, condition);

    const guint alarm = g_timeout_add_seconds(1, tsl_wait_wake, NULL);
    g_main_context_iteration(NULL, TRUE);
    g_source_remove(alarm);
}

#define WAIT_UNTIL(condition)                                              \
    G_STMT_START                                                           \
    {                                                                      \
        const gint64 deadline = g_get_monotonic_time() + TSL_LONGEST_WAIT; \
        while (!(condition))                                               \
            tsl_wait_once(deadline, G_STRLOC, #condition);                 \
    }                                                                      \
    G_STMT_END
