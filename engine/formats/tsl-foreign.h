/* Formats that Teasel knows by sight but does not read. */
#pragma once

#include "formats/tsl-reader.h"

/* Whether the file is neither text nor, by its options or its first bytes, text in UTF-16. */
bool tsl_is_foreign(const TslInput *input);

/* Always fails, with the format's name where its first bytes give it away. */
TslReader tsl_refuse_foreign;
