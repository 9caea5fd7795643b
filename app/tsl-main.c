#include <glib/gi18n-lib.h>
#include <locale.h>

#include "tsl-application.h"

int main(int argc, char **argv)
{
    setlocale(LC_ALL, "");
    bindtextdomain(GETTEXT_PACKAGE, TSL_LOCALE_DIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
    g_set_application_name("Teasel");

    g_autoptr(TslApplication) application = tsl_application_new();
    return g_application_run(G_APPLICATION(application), argc, argv);
}
