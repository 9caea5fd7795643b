#include "desktop/tsl-renderer.h"

#include <glib.h>
#include <glob.h>

void tsl_choose_renderer(void)
{
    glob_t cards;

    if (glob("/dev/dri/renderD*", 0, NULL, &cards) != 0)
        g_setenv("GSK_RENDERER", "cairo", FALSE);
    globfree(&cards);
}
