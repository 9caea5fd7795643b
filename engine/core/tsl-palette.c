#include "core/tsl-palette.h"

#include "core/tsl-limits.h"

TslRgb tsl_class_colour(size_t class_index)
{
    /* Okabe and Ito's set, with grey for black so that it shows on a dark background. */
    static const TslRgb colours[TSL_MAX_CLASSES] = {
        {0x00, 0x72, 0xb2}, {0xe6, 0x9f, 0x00}, {0x00, 0x9e, 0x73}, {0xf0, 0xe4, 0x42},
        {0xcc, 0x79, 0xa7}, {0x56, 0xb4, 0xe9}, {0xd5, 0x5e, 0x00}, {0x80, 0x80, 0x80},
    };
    return colours[class_index % TSL_MAX_CLASSES];
}
