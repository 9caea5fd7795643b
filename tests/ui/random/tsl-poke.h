/* Uses whatever control a user could reach. It finds them by looking, so it needs no change when a
 * page gains one. */
#pragma once

#include <gtk/gtk.h>

/* One control, gesture or key of `window`, or of a popover that is open there. */
void tsl_poke(GtkWindow *window, GRand *random);

static inline guint tsl_pick(GRand *random, size_t count)
{
    return (guint)g_rand_int_range(random, 0, (gint32)count);
}

static inline gboolean tsl_one_in(GRand *random, size_t count)
{
    return tsl_pick(random, count) == 0;
}
