#include <libintl.h>
#include <locale.h>

#include "formats/decoder/tsl-decoder.h"

int main(int argc, char **argv)
{
    /* Under any decimal mark but the point, cfitsio takes BSCALE for 1. */
    setlocale(LC_ALL, "");
    setlocale(LC_NUMERIC, "C");
    bindtextdomain(GETTEXT_PACKAGE, TSL_LOCALE_DIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    return tsl_decoder_serve(argc, argv);
}
