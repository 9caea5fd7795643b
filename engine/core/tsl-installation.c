#include "core/tsl-installation.h"

#include <glib/gi18n-lib.h>
#include <locale.h>

const char *tsl_installed_path(TslInstalled what)
{
    static const struct {
        const char *built, *installed;
    } paths[] = {
        [TSL_INSTALLED_DECODER] = {TSL_BUILD_DIR "/app/decoder/teasel-decode",
                                   TSL_LIBEXEC_DIR "/teasel-decode"},
        [TSL_INSTALLED_MANUAL] = {TSL_BUILD_DIR "/docs/manual/getting-started.html",
                                  TSL_DATA_DIR "/teasel/manual/getting-started.html"},
        [TSL_INSTALLED_SCHEMAS] = {TSL_BUILD_DIR "/data", TSL_DATA_DIR "/glib-2.0/schemas"},
        [TSL_INSTALLED_TRANSLATIONS] = {TSL_BUILD_DIR "/po", TSL_LOCALE_DIR},
    };
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);

    return program && g_str_has_prefix(program, TSL_BUILD_DIR "/") ? paths[what].built
                                                                   : paths[what].installed;
}

void tsl_set_up_language(void)
{
    setlocale(LC_ALL, "");
    bindtextdomain(GETTEXT_PACKAGE, tsl_installed_path(TSL_INSTALLED_TRANSLATIONS));
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}
