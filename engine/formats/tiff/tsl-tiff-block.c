#include "formats/tiff/tsl-tiff-block.h"

#include <string.h>

TslSampleType tsl_tiff_sample_type(TslSampleClass class, unsigned bits)
{
    TslSampleType type = {.class = class, .size = 1};

    while (type.size * 8 < bits)
        type.size *= 2;
    return type;
}

/* Samples are packed from the high bit down, but libtiff turns 24-bit ones to native order. */
static uint32_t fetch(const uint8_t *row, size_t index, unsigned bits)
{
    const size_t end_bit = (index + 1) * bits;
    const size_t end_byte = (end_bit + 7) / 8;
    uint64_t window = 0;

    for (size_t byte = index * bits / 8; byte < end_byte; byte++)
        window = window << 8 | row[byte];
    const uint32_t sample = (uint32_t)(window >> (end_byte * 8 - end_bit)) & ((1U << bits) - 1);
    return bits == 24 ? GUINT32_FROM_BE(sample << (G_BYTE_ORDER == G_LITTLE_ENDIAN ? 8 : 0))
                      : sample;
}

static void unpack_row(const TslTiffBlock *block, const uint8_t *row, TslSampleType type,
                       void *samples)
{
    const uint32_t sign = type.class == TSL_SAMPLE_SIGNED ? 1U << (block->bits - 1) : 0;

    for (size_t i = 0; i < block->n_samples; i++) {
        const uint32_t extended = (fetch(row, i, block->bits) ^ sign) - sign;

        if (type.size == 1)
            ((uint8_t *)samples)[i] = (uint8_t)extended;
        else if (type.size == 2)
            ((uint16_t *)samples)[i] = (uint16_t)extended;
        else
            ((uint32_t *)samples)[i] = extended;
    }
}

void tsl_tiff_block_unpack(const TslTiffBlock *block, TslSampleType type, uint8_t *samples,
                           size_t row_size)
{
    for (size_t row = 0; row < block->n_rows; row++) {
        const uint8_t *packed = block->bytes + row * block->row_size;

        if (block->bits == type.size * 8)
            memcpy(samples + row * row_size, packed, block->n_samples * type.size);
        else
            unpack_row(block, packed, type, samples + row * row_size);
    }
}
