#include "formats/json/tsl-codec.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-error.h"
#include "core/tsl-limits.h"

typedef struct {
    JsonNode *node;
    const char *key; /* the nearest, for messages */
    unsigned next;   /* of an array's items */
} Level;

static Level *innermost(const TslCodec *codec)
{
    return &g_array_index(codec->open, Level, codec->open->len - 1);
}

static void enter(TslCodec *codec, const char *key, JsonNode *node, JsonNodeType type)
{
    const Level level = {node, key ? key : innermost(codec)->key, 0};

    g_array_append_val(codec->open, level);
    if (!node || JSON_NODE_TYPE(node) != type)
        tsl_codec_fail(codec, key);
}

TslCodec tsl_codec_writer(void)
{
    return (TslCodec){.builder = json_builder_begin_object(json_builder_new())};
}

TslCodec tsl_codec_reader(JsonNode *root)
{
    TslCodec codec = {.open = g_array_new(FALSE, FALSE, sizeof(Level))};

    enter(&codec, "/", root, JSON_NODE_OBJECT);
    return codec;
}

void tsl_codec_clear(TslCodec *codec)
{
    g_clear_object(&codec->builder);
    g_clear_pointer(&codec->open, g_array_unref);
    g_clear_error(&codec->fault);
}

char *tsl_codec_finish(TslCodec *codec)
{
    return tsl_json_to_text(json_builder_end_object(codec->builder));
}

void tsl_codec_fail(TslCodec *codec, const char *key)
{
    if (tsl_codec_reads(codec) && !codec->fault)
        g_set_error(&codec->fault, TSL_ERROR, TSL_ERROR_FORMAT,
                    _("It is damaged: “%s” is missing or wrong."),
                    key ? key : innermost(codec)->key);
}

static JsonNode *peek(const TslCodec *codec, const char *key)
{
    const Level *level = innermost(codec);

    if (codec->fault)
        return NULL;
    return key ? json_object_get_member(json_node_get_object(level->node), key)
               : json_array_get_element(json_node_get_array(level->node), level->next);
}

JsonNode *tsl_codec_take(TslCodec *codec, const char *key)
{
    JsonNode *node = peek(codec, key);

    innermost(codec)->next++;
    if (!node)
        tsl_codec_fail(codec, key);
    return node;
}

GList *tsl_codec_keys(const TslCodec *codec)
{
    return codec->fault ? NULL
                        : json_object_get_members(json_node_get_object(innermost(codec)->node));
}

bool tsl_codec_has(TslCodec *codec, const char *key, bool is_present)
{
    return tsl_codec_reads(codec) ? peek(codec, key) != NULL : is_present;
}

size_t tsl_codec_length(TslCodec *codec, const char *key, size_t length, size_t limit)
{
    if (!tsl_codec_reads(codec))
        return length;

    JsonNode *node = peek(codec, key);
    if (node && JSON_NODE_HOLDS_ARRAY(node) &&
        json_array_get_length(json_node_get_array(node)) <= limit)
        return json_array_get_length(json_node_get_array(node));
    tsl_codec_fail(codec, key);
    return 0;
}

void tsl_codec_begin_object(TslCodec *codec, const char *key)
{
    if (tsl_codec_reads(codec))
        enter(codec, key, tsl_codec_take(codec, key), JSON_NODE_OBJECT);
    else
        tsl_json_begin_object(codec->builder, key);
}

void tsl_codec_begin_array(TslCodec *codec, const char *key, size_t length)
{
    if (tsl_codec_length(codec, key, length, length) != length)
        tsl_codec_fail(codec, key);
    if (tsl_codec_reads(codec))
        enter(codec, key, tsl_codec_take(codec, key), JSON_NODE_ARRAY);
    else
        tsl_json_begin_array(codec->builder, key);
}

static void leave(TslCodec *codec, JsonBuilder *(*end)(JsonBuilder *builder))
{
    if (tsl_codec_reads(codec))
        g_array_set_size(codec->open, codec->open->len - 1);
    else
        end(codec->builder);
}

void tsl_codec_end_object(TslCodec *codec)
{
    leave(codec, json_builder_end_object);
}

void tsl_codec_end_array(TslCodec *codec)
{
    leave(codec, json_builder_end_array);
}

static JsonNode *take_value(TslCodec *codec, const char *key, GType type)
{
    JsonNode *node = tsl_codec_take(codec, key);

    if (node && json_node_get_value_type(node) == type)
        return node;
    tsl_codec_fail(codec, key);
    return NULL;
}

void tsl_codec_real(TslCodec *codec, const char *key, double *value)
{
    if (!tsl_codec_reads(codec))
        tsl_json_add_real(codec->builder, key, *value);
    else if (!tsl_json_get_real(tsl_codec_take(codec, key), value))
        tsl_codec_fail(codec, key);
}

void tsl_codec_reals(TslCodec *codec, const char *key, double *values, size_t count, size_t stride)
{
    tsl_codec_begin_array(codec, key, count);
    for (size_t i = 0; i < count; i++)
        tsl_codec_real(codec, NULL, &values[i * stride]);
    tsl_codec_end_array(codec);
}

void tsl_codec_count(TslCodec *codec, const char *key, size_t *value, size_t limit)
{
    if (!tsl_codec_reads(codec)) {
        tsl_json_add_count(codec->builder, key, *value);
        return;
    }
    JsonNode *node = take_value(codec, key, G_TYPE_INT64);
    if (node && json_node_get_int(node) >= 0 && (guint64)json_node_get_int(node) <= limit)
        *value = (size_t)json_node_get_int(node);
    else
        tsl_codec_fail(codec, key);
}

void tsl_codec_flag(TslCodec *codec, const char *key, bool *value)
{
    if (!tsl_codec_reads(codec)) {
        tsl_json_add_flag(codec->builder, key, *value);
        return;
    }
    JsonNode *node = take_value(codec, key, G_TYPE_BOOLEAN);
    if (node)
        *value = json_node_get_boolean(node);
}

void tsl_codec_text(TslCodec *codec, const char *key, const char **text)
{
    if (!tsl_codec_reads(codec)) {
        tsl_json_add_text(codec->builder, key, *text);
        return;
    }
    JsonNode *node = take_value(codec, key, G_TYPE_STRING);
    *text = g_intern_string(node ? json_node_get_string(node) : "");
}

void tsl_codec_optional_text(TslCodec *codec, const char *key, const char **text)
{
    if (tsl_codec_has(codec, key, *text != NULL))
        tsl_codec_text(codec, key, text);
}

void tsl_codec_choice(TslCodec *codec, const char *key, unsigned *index, const char *const *names)
{
    const char *name = tsl_codec_reads(codec) ? NULL : names[*index];
    unsigned found = 0;

    tsl_codec_text(codec, key, &name);
    while (names[found] && !g_str_equal(names[found], name))
        found++;
    if (!names[found])
        tsl_codec_fail(codec, key);
    else if (tsl_codec_reads(codec))
        *index = found;
}

/* "shape" has the slices before the height, and "volume" says how they are arranged. */
static void code_stack(TslCodec *codec, TslGrid *grid)
{
    size_t n_slices = tsl_grid_count_slices(*grid);
    TslGrid slice = tsl_grid_slice(*grid);
    TslSlices slices = grid->slices;

    tsl_codec_begin_array(codec, "shape", 3);
    tsl_codec_count(codec, NULL, &n_slices, TSL_MAX_VALUES);
    tsl_codec_count(codec, NULL, &slice.height, TSL_MAX_VALUES);
    tsl_codec_count(codec, NULL, &slice.width, TSL_MAX_VALUES);
    tsl_codec_end_array(codec);
    tsl_codec_begin_object(codec, "volume");
    tsl_codec_count(codec, "depth", &slices.depth, n_slices);
    tsl_codec_real(codec, "spacing", &slices.spacing);
    tsl_codec_real(codec, "interval", &slices.interval);
    tsl_codec_end_object(codec);
    slices.height = slice.height;
    if (slices.depth == 0 || n_slices % slices.depth != 0)
        tsl_codec_fail(codec, "volume");
    else if (tsl_codec_reads(codec))
        *grid = (TslGrid){TSL_KIND_IMAGE, n_slices * slice.height, slice.width, slices};
}

static void code_shape(TslCodec *codec, TslGrid *grid)
{
    tsl_codec_begin_array(codec, "shape", grid->kind == TSL_KIND_IMAGE ? 2 : 1);
    if (grid->kind == TSL_KIND_IMAGE)
        tsl_codec_count(codec, NULL, &grid->height, TSL_MAX_VALUES);
    else if (tsl_codec_reads(codec))
        grid->height = 1;
    tsl_codec_count(codec, NULL, &grid->width, TSL_MAX_VALUES);
    tsl_codec_end_array(codec);
}

void tsl_codec_grid(TslCodec *codec, TslGrid *grid, double *rate)
{
    static const char *const kinds[] = {
        [TSL_KIND_SIGNAL] = "signal", [TSL_KIND_IMAGE] = "image", NULL};
    double known_rate = *rate > 0 ? *rate : (double)NAN;

    tsl_codec_choice(codec, "kind", &grid->kind, kinds);
    (tsl_codec_has(codec, "volume", tsl_grid_is_stack(*grid)) ? code_stack : code_shape)(codec,
                                                                                         grid);
    tsl_codec_real(codec, "rate", &known_rate);
    if (tsl_codec_reads(codec))
        *rate = known_rate > 0 ? known_rate : 0;
}
