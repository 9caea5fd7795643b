#include <libintl.h>
#include <locale.h>

#include "core/tsl-installation.h"
#include "formats/decoder/tsl-decoder.h"

int main(int argc, char **argv)
{
    /* Under any decimal mark but the point, cfitsio takes BSCALE for 1. */
    tsl_set_up_language();
    setlocale(LC_NUMERIC, "C");
    return tsl_decoder_serve(argc, argv);
}
