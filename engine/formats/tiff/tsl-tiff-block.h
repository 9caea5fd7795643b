/* A decompressed TIFF strip or tile, whose samples may have any width, to whole-byte samples. */
#pragma once

#include "formats/tsl-samples.h"

typedef struct {
    const uint8_t *bytes;
    size_t row_size; /* in bytes; each row starts on a byte */
    size_t n_rows;
    size_t n_samples; /* to take from each row */
    unsigned bits;    /* of a sample: 1 to 32, or 64 */
} TslTiffBlock;

/* The narrowest type that holds a sample of `bits`. */
TslSampleType tsl_tiff_sample_type(TslSampleClass class, unsigned bits);

/* Writes the samples as `type`, in rows that start `row_size` bytes apart. */
void tsl_tiff_block_unpack(const TslTiffBlock *block, TslSampleType type, uint8_t *samples,
                           size_t row_size);
