#include "core/tsl-error.h"

GQuark tsl_error_quark(void)
{
    return g_quark_from_static_string("tsl-error-quark");
}
