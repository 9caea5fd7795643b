#include "formats/mat/tsl-mat-check.h"

#include <matio.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#define HEADER_SIZE 128
#define ORDER_OFFSET 126
#define TAG_SIZE 8
#define INFLATE_SIZE 65536

/* Bytes of which only the first `available` are at hand. */
typedef struct {
    const uint8_t *bytes;
    size_t size, available;
    bool is_big_endian;
} Span;

typedef struct {
    uint32_t type;
    Span content;
} Element;

static uint32_t get_word(const Span *span, size_t offset)
{
    uint32_t word = 0;

    if (offset + sizeof word <= span->available)
        memcpy(&word, span->bytes + offset, sizeof word);
    return span->is_big_endian ? GUINT32_FROM_BE(word) : GUINT32_FROM_LE(word);
}

static void advance(Span *span, size_t count)
{
    span->bytes += MIN(count, span->available);
    span->available -= MIN(count, span->available);
    span->size -= MIN(count, span->size);
}

/* Takes the next element off `span`. Fails where it runs past the end. */
static bool take_element(Span *span, Element *element)
{
    const uint32_t first = get_word(span, 0);
    const bool is_small = first >> 16 != 0; /* size and type share a word */
    const size_t tag_size = is_small ? TAG_SIZE / 2 : TAG_SIZE;
    const size_t size = is_small ? first >> 16 : get_word(span, TAG_SIZE / 2);

    if (span->available < TAG_SIZE || size > span->size - tag_size)
        return false;
    *element = (Element){first & 0xffff, *span};
    advance(&element->content, tag_size);
    element->content.size = size;
    element->content.available = MIN(element->content.available, size);

    const size_t padding = element->type == MAT_T_COMPRESSED ? 0 : -(tag_size + size) % TAG_SIZE;
    advance(span, tag_size + size + padding);
    return true;
}

/* An array of numbers must hold as many as its dimensions promise. */
static bool is_whole_variable(Element variable)
{
    Element flags;
    Element lengths;
    Element name;
    Element values;

    if (variable.type != MAT_T_MATRIX || variable.content.size == 0)
        return true;
    if (!take_element(&variable.content, &flags))
        return false;

    const uint32_t class = get_word(&flags.content, 0) & 0xff;
    if (class < MAT_C_DOUBLE || class > MAT_C_UINT64)
        return true;
    if (!take_element(&variable.content, &lengths) || !take_element(&variable.content, &name) ||
        !take_element(&variable.content, &values))
        return false;

    double size = (double)Mat_SizeOf((enum matio_types)values.type);
    for (size_t at = 0; at < lengths.content.size; at += sizeof(uint32_t))
        size *= get_word(&lengths.content, at);
    return size == (double)values.content.size;
}

/* Inflates all of it, for the checksum comes last, and keeps the beginning. */
static bool is_whole_compressed(const Span *packed, GCancellable *cancellable)
{
    g_autofree uint8_t *buffer = g_malloc((size_t)2 * INFLATE_SIZE);
    z_stream stream = {.next_in = packed->bytes, .avail_in = (uInt)packed->size};
    int status = inflateInit(&stream);
    Element variable;

    while (status == Z_OK && !g_cancellable_is_cancelled(cancellable)) {
        stream.next_out = stream.total_out == 0 ? buffer : buffer + INFLATE_SIZE;
        stream.avail_out = INFLATE_SIZE;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    Span span = {buffer, stream.total_out, MIN(stream.total_out, INFLATE_SIZE),
                 packed->is_big_endian};
    inflateEnd(&stream);
    return status == Z_STREAM_END && take_element(&span, &variable) && is_whole_variable(variable);
}

bool tsl_mat_check(const TslInput *input, GError **error)
{
    if (tsl_is_mat_4(input))
        return tsl_mat_4_is_whole(input) || tsl_refuse_damaged(error, NULL);
    if (input->size <= HEADER_SIZE)
        return tsl_refuse_damaged(error, NULL);

    Span file = {input->bytes, input->size, input->size, input->bytes[ORDER_OFFSET] == 'M'};
    const uint8_t version = input->bytes[ORDER_OFFSET - (file.is_big_endian ? 2 : 1)];
    bool is_whole = true;

    advance(&file, HEADER_SIZE);
    while (is_whole && version == MAT_FT_MAT5 >> 8 && file.size > 0) {
        Element element;

        is_whole = take_element(&file, &element) &&
                   (element.type == MAT_T_COMPRESSED
                        ? is_whole_compressed(&element.content, input->cancellable)
                        : is_whole_variable(element));
    }
    return !g_cancellable_set_error_if_cancelled(input->cancellable, error) &&
           (is_whole || tsl_refuse_damaged(error, NULL));
}
