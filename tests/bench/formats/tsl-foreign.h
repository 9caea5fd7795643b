/* Files as other programs write them, in the formats and layouts that Teasel only reads. */
#pragma once

#include "tsl-scratch.h"

/* The values must lie from 0 to 255. */
typedef void TslForeignWriter(const char *path, const TslDataset *dataset);

TslForeignWriter tsl_foreign_envi; /* 16 bits, with the bands interleaved by line */
TslForeignWriter tsl_foreign_fits; /* floats */
TslForeignWriter tsl_foreign_flac; /* 16 bits */
TslForeignWriter tsl_foreign_jpeg;
TslForeignWriter tsl_foreign_mat; /* doubles, compressed */
TslForeignWriter tsl_foreign_npy; /* doubles, with the channels last */
