/* A table's separator and decimal mark, from the options or from what its numbers allow. */
#pragma once

#include "formats/table/tsl-sheet.h"
#include "formats/tsl-reader.h"

/* Cuts UTF-8 `text` into cells and parses them. Fails where the numbers could mean two things. */
TslSheet *tsl_dialect_read(const char *text, size_t length, const TslInput *input, GError **error);
