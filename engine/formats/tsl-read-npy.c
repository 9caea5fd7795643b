/* NumPy's .npy, versions 1 to 3: a magic string, a Python dictionary, then the raw array. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "formats/tsl-array.h"

#define VERSION_OFFSET 6
#define LENGTH_OFFSET 8

/* The dictionary as a string, or NULL. Sets `data_offset` to where the array starts. */
static char *read_header(const TslInput *input, size_t *data_offset)
{
    if (input->size < LENGTH_OFFSET + sizeof(uint32_t))
        return NULL;

    const uint8_t version = input->bytes[VERSION_OFFSET];
    const size_t start = LENGTH_OFFSET + (version == 1 ? sizeof(uint16_t) : sizeof(uint32_t));
    size_t length = 0;
    for (size_t i = start; i > LENGTH_OFFSET; i--)
        length = length << 8 | input->bytes[i - 1];
    if (version < 1 || version > 3 || length > input->size - start)
        return NULL;
    *data_offset = start + length;
    return g_strndup((const char *)input->bytes + start, length);
}

/* What follows the key and its colon, or "". */
static const char *find_value(const char *header, const char *key)
{
    const char *found = strstr(header, key);

    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static bool parse_type(const char *text, TslSampleType *type, GError **error)
{
    const char other_order = G_BYTE_ORDER == G_LITTLE_ENDIAN ? '>' : '<';

    if (text[0] == '\0' || text[1] == '\0')
        return tsl_refuse_damaged(error, NULL);
    if (text[1] == 'c')
        return tsl_refuse_complex(error);

    *type = (TslSampleType){.class = text[1] == 'f'   ? TSL_SAMPLE_FLOAT
                                     : text[1] == 'i' ? TSL_SAMPLE_SIGNED
                                                      : TSL_SAMPLE_UNSIGNED,
                            .size = g_ascii_strtoull(text + 2, NULL, 10),
                            .swapped = text[0] == other_order};
    if (!strchr("<>|=", text[0]) || !strchr("biuf", text[1]) || !tsl_sample_type_is_known(*type))
        return tsl_refuse(error, _("It holds records, text or objects; save a plain array of "
                                   "numbers."));
    return true;
}

static bool parse_shape(const char *text, TslArray *array)
{
    if (*text++ != '(')
        return false;
    while (g_ascii_isdigit(*text) && array->n_axes < TSL_ARRAY_MAX_AXES) {
        char *end = NULL;
        array->shape[array->n_axes++] = g_ascii_strtoull(text, &end, 10);
        text = end + strspn(end, "L, "); /* Python 2 wrote 3L */
    }
    return *text == ')';
}

bool tsl_npy_parse(const TslInput *input, TslArray *array, size_t *size, GError **error)
{
    size_t data_offset = 0;
    g_autofree char *header = read_header(input, &data_offset);
    const char *order = header ? find_value(header, "fortran_order") : "";

    *array = (TslArray){.data = input->bytes + data_offset,
                        .column_major = g_str_has_prefix(order, "True")};
    *size = input->size - data_offset;
    if (!header || !(array->column_major || g_str_has_prefix(order, "False")) ||
        !parse_shape(find_value(header, "shape"), array))
        return tsl_refuse_damaged(error, NULL);
    return parse_type(find_value(header, "descr"), &array->type, error);
}

TslDataset *tsl_read_npy(const TslInput *input, GError **error)
{
    TslArray array;
    size_t size = 0;

    return tsl_npy_parse(input, &array, &size, error)
               ? tsl_array_to_dataset(&array, size, input, error)
               : NULL;
}
