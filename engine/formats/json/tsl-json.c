#include "formats/json/tsl-json.h"

#include <math.h>

#define DEEPEST 32

static JsonBuilder *at(JsonBuilder *builder, const char *key)
{
    return key ? json_builder_set_member_name(builder, key) : builder;
}

void tsl_json_add_real(JsonBuilder *builder, const char *key, double value)
{
    if (isfinite(value))
        json_builder_add_double_value(at(builder, key), value);
    else if (isnan(value))
        tsl_json_add_text(builder, key, NULL);
    else
        tsl_json_add_text(builder, key, value > 0 ? "inf" : "-inf");
}

void tsl_json_add_known(JsonBuilder *builder, const char *key, double value)
{
    tsl_json_add_real(builder, key, value != 0 ? value : (double)NAN);
}

void tsl_json_add_count(JsonBuilder *builder, const char *key, size_t value)
{
    json_builder_add_int_value(at(builder, key), (gint64)value);
}

void tsl_json_add_flag(JsonBuilder *builder, const char *key, bool value)
{
    json_builder_add_boolean_value(at(builder, key), value);
}

void tsl_json_add_text(JsonBuilder *builder, const char *key, const char *text)
{
    if (text)
        json_builder_add_string_value(at(builder, key), text);
    else
        json_builder_add_null_value(at(builder, key));
}

void tsl_json_begin_array(JsonBuilder *builder, const char *key)
{
    json_builder_begin_array(at(builder, key));
}

void tsl_json_begin_object(JsonBuilder *builder, const char *key)
{
    json_builder_begin_object(at(builder, key));
}

bool tsl_json_get_real(JsonNode *node, double *value)
{
    const GType type = node ? json_node_get_value_type(node) : G_TYPE_NONE;
    const char *text = type == G_TYPE_STRING ? json_node_get_string(node) : "";

    if (type == G_TYPE_DOUBLE || type == G_TYPE_INT64)
        *value = json_node_get_double(node);
    else if (g_str_equal(text, "inf") || g_str_equal(text, "-inf"))
        *value = g_ascii_strtod(text, NULL);
    else if (node && JSON_NODE_HOLDS_NULL(node))
        *value = NAN;
    else
        return false;
    return true;
}

char *tsl_json_to_text(JsonBuilder *builder)
{
    g_autoptr(JsonNode) root = json_builder_get_root(builder);
    g_autofree char *text = json_to_string(root, TRUE);
    /* JSON-GLib 1.6 spells a power of ten as 1e-10.0, which is not JSON. */
    g_autoptr(GRegex) misspelt = g_regex_new("(?<=\\de[+-]\\d\\d|\\de[+-]\\d\\d\\d)\\.0(?=,?$)",
                                             G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *mended = g_regex_replace_literal(misspelt, text, -1, 0, "", 0, NULL);

    return g_strconcat(mended, "\n", NULL);
}

/* The parser recurses without a limit. It also takes comments and single quotes, which could hide
 * brackets from this count. */
static bool is_shallow(const char *text, size_t size)
{
    bool is_quoted = false;
    int depth = 0;

    for (size_t i = 0; i < size && depth >= 0 && depth <= DEEPEST; i++) {
        if (text[i] == '"')
            is_quoted = !is_quoted;
        else if (is_quoted)
            i += text[i] == '\\';
        else if (text[i] == '\'' || text[i] == '/' || text[i] == '#')
            return false;
        else
            depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
    }
    return depth == 0;
}

JsonNode *tsl_json_parse(const char *text, size_t size)
{
    g_autoptr(JsonParser) parser = json_parser_new();

    return is_shallow(text, size) && json_parser_load_from_data(parser, text, (gssize)size, NULL)
               ? json_parser_steal_root(parser)
               : NULL;
}
