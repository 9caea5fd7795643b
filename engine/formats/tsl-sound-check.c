#include "formats/tsl-sound-check.h"

#include <string.h>

/* A recorder that cannot seek back leaves a length of about 2^31 or 2^32 in the header. */
#define LEAST_PLACEHOLDER_LENGTH 0x7f000000U

#define RF64_LENGTH_OFFSET 28
#define OGG_HEADER_SIZE 27
#define OGG_LAST_PAGE 0x04

/* A file of chunks, each an id, a length, and that many bytes. */
typedef struct {
    const char *signature, *samples_id;
    size_t first_chunk, id_size, length_size, alignment;
    bool is_big_endian, length_counts_header;
} Container;

static const Container containers[] = {
    {"RIFF", "data", 12, 4, 4, 2},
    {"RF64", "data", 12, 4, 4, 2},
    {"RIFX", "data", 12, 4, 4, 2, .is_big_endian = true},
    {"FORM", "SSND", 12, 4, 4, 2, .is_big_endian = true},
    {"caff", "data", 8, 4, 8, 1, .is_big_endian = true},
    {"riff", "data", 40, 16, 8, 8, .length_counts_header = true},
};

static bool has_id(const TslInput *input, size_t offset, const char *id)
{
    return offset + 4 <= input->size && memcmp(input->bytes + offset, id, 4) == 0;
}

/* Bytes past the end count as zeros. */
static uint64_t get_number(const TslInput *input, size_t offset, size_t size, bool is_big_endian)
{
    uint64_t number = 0;

    for (size_t i = 0; i < size; i++) {
        const size_t at = offset + (is_big_endian ? i : size - 1 - i);

        number = number << 8 | (at < input->size ? input->bytes[at] : 0);
    }
    return number;
}

static bool is_past_end(const TslInput *input, size_t start, uint64_t length, size_t length_size)
{
    return start > input->size ||
           (length > input->size - start &&
            length < (length_size == 4 ? LEAST_PLACEHOLDER_LENGTH : (uint64_t)INT64_MAX));
}

static bool are_samples_cut(const TslInput *input, const Container *container)
{
    const size_t header_size = container->id_size + container->length_size;

    for (size_t offset = container->first_chunk; offset < input->size;) {
        const uint64_t length = get_number(input, offset + container->id_size,
                                           container->length_size, container->is_big_endian) -
                                (container->length_counts_header ? header_size : 0);

        if (has_id(input, offset, container->samples_id))
            return has_id(input, 0, "RF64")
                       ? is_past_end(input, offset + header_size,
                                     get_number(input, RF64_LENGTH_OFFSET, 8, false), 8)
                       : is_past_end(input, offset + header_size, length, container->length_size);
        offset += header_size + MIN(length, input->size) + -length % container->alignment;
    }
    return false;
}

/* Each page lists the sizes of its segments, and the last is marked. */
static bool is_ogg_cut(const TslInput *input)
{
    bool has_ended = false;
    size_t offset = 0;

    while (has_id(input, offset, "OggS")) {
        const size_t n_segments = get_number(input, offset + OGG_HEADER_SIZE - 1, 1, false);
        const size_t table = offset + OGG_HEADER_SIZE;

        has_ended = get_number(input, offset + 5, 1, false) & OGG_LAST_PAGE;
        offset = table + n_segments;
        for (size_t i = 0; i < n_segments; i++)
            offset += get_number(input, table + i, 1, false);
    }
    return !has_ended || offset > input->size;
}

bool tsl_sound_is_cut_short(const TslInput *input)
{
    for (size_t i = 0; i < G_N_ELEMENTS(containers); i++)
        if (has_id(input, 0, containers[i].signature))
            return are_samples_cut(input, &containers[i]);
    if (has_id(input, 0, ".snd"))
        return is_past_end(input, get_number(input, 4, 4, true), get_number(input, 8, 4, true), 4);
    return has_id(input, 0, "OggS") && is_ogg_cut(input);
}
