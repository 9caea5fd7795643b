#include "core/tsl-installation.h"
#include "desktop/tsl-renderer.h"
#include "tsl-application.h"

int main(int argc, char **argv)
{
    tsl_choose_renderer();
    tsl_set_up_language();
    g_set_application_name("Teasel");

    g_autoptr(TslApplication) application = tsl_application_new();
    return g_application_run(G_APPLICATION(application), argc, argv);
}
