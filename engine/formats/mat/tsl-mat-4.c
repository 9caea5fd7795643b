/* A MAT file of version 4 has no signature: each variable is five whole numbers, a name, and its
 * values. This needs no matio, so that the file is known before the decoder starts. */
#include <string.h>

#include "formats/mat/tsl-mat-check.h"

enum {
    TYPE,
    ROWS,
    COLUMNS,
    IS_COMPLEX,
    NAME_SIZE,
    N_WORDS
};

#define MAX_NAME_SIZE 64

/* The bytes that the variable at `offset` claims, or 0 where none starts there. The type's digits
 * are the byte order, a zero, the precision, and whether it is text or sparse. */
static double measure_variable(const TslInput *input, size_t offset)
{
    static const double item_sizes[] = {8, 4, 4, 2, 2, 1};
    uint32_t words[N_WORDS];

    if (input->size - offset < sizeof words)
        return 0;
    memcpy(words, input->bytes + offset, sizeof words);

    const bool is_big_endian = GUINT32_FROM_BE(words[TYPE]) / 1000 == 1;
    const uint8_t *name = input->bytes + offset + sizeof words;

    for (size_t i = 0; i < N_WORDS; i++)
        words[i] = is_big_endian ? GUINT32_FROM_BE(words[i]) : GUINT32_FROM_LE(words[i]);

    const size_t precision = (words[TYPE] - (is_big_endian ? 1000 : 0)) / 10;

    if (precision >= G_N_ELEMENTS(item_sizes) || words[TYPE] % 10 > 2 || words[IS_COMPLEX] > 1 ||
        words[NAME_SIZE] < 2 ||
        words[NAME_SIZE] > MIN(MAX_NAME_SIZE, input->size - offset - sizeof words) ||
        !g_ascii_isalpha(name[0]) || name[words[NAME_SIZE] - 1] != '\0')
        return 0;
    return (double)(sizeof words + words[NAME_SIZE]) +
           item_sizes[precision] * words[ROWS] * words[COLUMNS] * (1 + words[IS_COMPLEX]);
}

bool tsl_is_mat_4(const TslInput *input)
{
    return measure_variable(input, 0) > 0;
}

bool tsl_mat_4_is_whole(const TslInput *input)
{
    for (size_t offset = 0; offset < input->size;) {
        const double size = measure_variable(input, offset);

        if (size == 0 || size > (double)(input->size - offset))
            return false;
        offset += (size_t)size;
    }
    return true;
}
