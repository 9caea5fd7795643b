#include "formats/table/tsl-text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "core/tsl-error.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_TABLE_SIZE ((size_t)1 << 30)

/* Bytes of UTF-8 that one byte of another encoding can become. */
#define MAX_GROWTH 3

/* Unlike g_convert(), this writes to the caller's memory, so it cannot abort for lack of it. */
static bool convert(const TslInput *input, char *text, size_t room, size_t *length, GError **error)
{
    const char *encoding = input->options->encoding ? input->options->encoding : "UTF-8";
    g_autoptr(GCharsetConverter) converter = g_charset_converter_new("UTF-8", encoding, NULL);
    size_t n_read = 0;

    if (!converter)
        return tsl_refuse(error, _("--encoding does not know “%s”."), encoding);
    if (input->options->encoding) {
        g_converter_convert(G_CONVERTER(converter), input->bytes, input->size, text, room,
                            G_CONVERTER_INPUT_AT_END, &n_read, length, NULL);
    } else {
        memcpy(text, input->bytes, input->size);
        n_read = *length = input->size;
    }
    return (n_read == input->size && g_utf8_validate_len(text, *length, NULL)) ||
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
