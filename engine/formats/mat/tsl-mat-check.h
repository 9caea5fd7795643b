/* matio reads a damaged MAT file of version 4 to 7 as garbage and reports nothing, so the file's
 * framing and checksums are checked first. Version 7.3 is HDF5, which checks itself. */
#pragma once

#include "formats/tsl-reader.h"

bool tsl_mat_check(const TslInput *input, GError **error);

bool tsl_mat_4_is_whole(const TslInput *input);
