#include "tsl-cli-json.h"

#include <math.h>

static JsonBuilder *at(JsonBuilder *builder, const char *key)
{
    return key ? json_builder_set_member_name(builder, key) : builder;
}

void tsl_json_add_real(JsonBuilder *builder, const char *key, double value)
{
    if (isfinite(value))
        json_builder_add_double_value(at(builder, key), value);
    else
        json_builder_add_null_value(at(builder, key));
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

void tsl_json_add_grid(JsonBuilder *builder, const TslDataset *dataset)
{
    const bool is_image = dataset->grid.kind == TSL_KIND_IMAGE;

    tsl_json_add_text(builder, "kind", is_image ? "image" : "signal");
    tsl_json_begin_array(builder, "shape");
    if (is_image)
        tsl_json_add_count(builder, NULL, dataset->grid.height);
    tsl_json_add_count(builder, NULL, dataset->grid.width);
    json_builder_end_array(builder);
    tsl_json_add_known(builder, "rate", dataset->rate);
}

char *tsl_json_to_text(JsonBuilder *builder)
{
    g_autoptr(JsonNode) root = json_builder_get_root(builder);
    g_autofree char *text = json_to_string(root, TRUE);

    return g_strconcat(text, "\n", NULL);
}
