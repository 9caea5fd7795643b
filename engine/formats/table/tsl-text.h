/* A file's bytes as UTF-8. */
#pragma once

#include "formats/tsl-reader.h"

/* A new NUL-terminated string, without any byte-order mark. */
char *tsl_text_decode(const TslInput *input, size_t *length, GError **error);
