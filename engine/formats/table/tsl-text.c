#include "formats/table/tsl-text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "core/tsl-error.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_TABLE_SIZE ((size_t)1 << 30)

/* Bytes of UTF-8 that one byte of another encoding can become. */
#define MAX_GROWTH 3

/* Bytes between two looks at the cancellable. */
#define CHUNK_SIZE ((size_t)1 << 22)
#define LONGEST_CHARACTER 4

/* A character that straddles the end of a chunk is looked at again with the next. */
static bool is_utf8(const char *text, size_t length, GCancellable *cancellable)
{
    const char *end = text + length;

    while ((size_t)(end - text) > CHUNK_SIZE) {
        const char *stop = text + CHUNK_SIZE;

        g_utf8_validate_len(text, CHUNK_SIZE, &text);
        if (stop - text >= LONGEST_CHARACTER || g_cancellable_is_cancelled(cancellable))
            return false;
    }
    return g_utf8_validate_len(text, (size_t)(end - text), NULL);
}

/* Unlike g_convert(), this writes to the caller's memory, so it cannot abort for lack of it. With
 * no `converter` it only copies. */
static bool transcribe(const TslInput *input, GConverter *converter, char *text, size_t room,
                       size_t *length)
{
    for (size_t done = 0; done < input->size;) {
        const size_t count = MIN(CHUNK_SIZE, input->size - done);
        const GConverterFlags flags =
            done + count == input->size ? G_CONVERTER_INPUT_AT_END : G_CONVERTER_NO_FLAGS;
        size_t n_read = count;
        size_t n_written = count;

        if (!converter)
            memcpy(text + done, input->bytes + done, count);
        else if (g_converter_convert(converter, input->bytes + done, count, text + *length,
                                     room - *length, flags, &n_read, &n_written,
                                     NULL) == G_CONVERTER_ERROR)
            return false;
        if (n_read == 0 || g_cancellable_is_cancelled(input->cancellable))
            return false;
        done += n_read;
        *length += n_written;
    }
    return true;
}

static bool convert(const TslInput *input, char *text, size_t room, size_t *length, GError **error)
{
    const char *encoding = input->options->encoding ? input->options->encoding : "UTF-8";
    g_autoptr(GCharsetConverter) converter = g_charset_converter_new("UTF-8", encoding, NULL);

    if (!converter)
        return tsl_refuse(error, _("--encoding does not know “%s”."), encoding);
    if (transcribe(input, input->options->encoding ? G_CONVERTER(converter) : NULL, text, room,
                   length) &&
        is_utf8(text, *length, input->cancellable))
        return true;
    return !g_cancellable_set_error_if_cancelled(input->cancellable, error) &&
           tsl_refuse(error,
                      _("It is not %s text; save it as CSV in UTF-8, or give its --encoding, such "
                        "as cp1252 or utf-16."),
                      encoding);
}

char *tsl_text_decode(const TslInput *input, size_t *length, GError **error)
{
    if (input->size > MAX_TABLE_SIZE) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT,
                    _("It has %zu bytes, and the limit for text is %zu; save it as NPY."),
                    input->size, MAX_TABLE_SIZE);
        return NULL;
    }
    const size_t room = input->size * (input->options->encoding ? MAX_GROWTH : 1);
    g_autofree char *text = tsl_buffer_try_new(room + 1, 1, error);

    *length = 0;
    if (!text || !convert(input, text, room, length, error))
        return NULL;
    if (g_str_has_prefix(text, BYTE_ORDER_MARK)) {
        *length -= strlen(BYTE_ORDER_MARK);
        memmove(text, text + strlen(BYTE_ORDER_MARK), *length + 1);
    }
    return g_steal_pointer(&text);
}
