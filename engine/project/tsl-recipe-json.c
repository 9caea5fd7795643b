#include "project/tsl-recipe-json.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "formats/tsl-reader.h"
#include "project/tsl-saved-work.h"

/* Far more than any recipe takes, in bytes. The parser recurses, so its input is kept short. */
#define MAX_FILE_SIZE 32768

/* A built-in source is its id, and a file is {"file": path}. */
static void write_source(TslCodec *writer, TslIngredient source, const char *home)
{
    if (source.built_in) {
        tsl_json_add_text(writer->builder, NULL, source.built_in->id);
        return;
    }
    tsl_codec_begin_object(writer, NULL);
    tsl_json_add_text(writer->builder, "file", tsl_path_to_stored(source.path, home));
    tsl_codec_end_object(writer);
}

static TslIngredient read_source(TslCodec *reader, const char *home)
{
    JsonNode *node = tsl_codec_take(reader, NULL);
    const bool is_file = node && JSON_NODE_HOLDS_OBJECT(node);
    JsonNode *name = is_file ? json_object_get_member(json_node_get_object(node), "file") : node;

    if (!name || json_node_get_value_type(name) != G_TYPE_STRING) {
        tsl_codec_fail(reader, "sources");
        return (TslIngredient){0};
    }
    const char *text = json_node_get_string(name);
    return is_file ? (TslIngredient){.path = tsl_path_from_stored(text, home)}
                   : (TslIngredient){.built_in = tsl_built_in_find(text, &reader->fault)};
}

static void code_sources(TslCodec *codec, TslRecipe *recipe, const char *home)
{
    recipe->n_sources = tsl_codec_length(codec, "sources", recipe->n_sources, TSL_RECIPE_MAX);
    if (recipe->n_sources == 0)
        tsl_codec_fail(codec, "sources");
    tsl_codec_begin_array(codec, "sources", recipe->n_sources);
    for (size_t source = 0; source < recipe->n_sources; source++) {
        if (tsl_codec_reads(codec))
            recipe->sources[source] = read_source(codec, home);
        else
            write_source(codec, recipe->sources[source], home);
    }
    tsl_codec_end_array(codec);
}

static void code_mixing(TslCodec *codec, TslRecipe *recipe)
{
    const bool has_mixing = tsl_codec_has(codec, "mixing", true);
    size_t n_channels = has_mixing
                            ? tsl_codec_length(codec, "mixing", recipe->n_channels, TSL_RECIPE_MAX)
                            : recipe->n_sources;

    if (tsl_codec_has(codec, "channels", false))
        tsl_codec_count(codec, "channels", &n_channels, TSL_RECIPE_MAX);
    if (n_channels == 0)
        tsl_codec_fail(codec, has_mixing ? "mixing" : "channels");
    if (tsl_codec_reads(codec))
        tsl_recipe_resize(recipe, n_channels, recipe->n_sources);
    if (!has_mixing)
        return;
    tsl_codec_begin_array(codec, "mixing", n_channels);
    for (size_t row = 0; row < n_channels; row++) {
        tsl_codec_reals(codec, NULL, recipe->mixing[row], recipe->n_sources, 1);
        for (size_t source = 0; source < recipe->n_sources; source++)
            if (!(fabs(recipe->mixing[row][source]) <= TSL_RECIPE_MAX_WEIGHT))
                tsl_codec_fail(codec, "mixing");
    }
    tsl_codec_end_array(codec);
}

/* Left out where it is 0. */
static void code_amount(TslCodec *codec, const char *key, double *amount, double most)
{
    if (tsl_codec_has(codec, key, *amount > 0))
        tsl_codec_real(codec, key, amount);
    if (!(*amount >= 0 && *amount <= most))
        tsl_codec_fail(codec, key);
}

/* To pass over a misspelt member would be to make another mixture in silence. */
static void refuse_strays(TslCodec *reader)
{
    static const char *const known[] = {"sources",      "medium", "size", "channels",
                                        "mixing",       "noise",  "seed", "shuffled",
                                        "misalignment", "echo",   NULL};
    g_autoptr(GList) keys = tsl_codec_keys(reader);

    for (const GList *key = keys; key && !reader->fault; key = key->next)
        if (!g_strv_contains(known, key->data))
            tsl_refuse(&reader->fault, _("A recipe has no member “%s”."), (const char *)key->data);
}

void tsl_recipe_code(TslCodec *codec, TslRecipe *recipe, const char *home)
{
    if (tsl_codec_reads(codec)) {
        *recipe = (TslRecipe){.seed = 1};
        refuse_strays(codec);
    }
    code_sources(codec, recipe, home);
    if (tsl_codec_has(codec, "medium", true))
        tsl_codec_choice(codec, "medium", &recipe->medium, tsl_medium_names());
    if (tsl_codec_has(codec, "size", true))
        tsl_codec_count(codec, "size", &recipe->size, TSL_MAX_VALUES);
    code_mixing(codec, recipe);
    if (tsl_codec_has(codec, "noise", true))
        tsl_codec_real(codec, "noise", &recipe->noise);
    if (!(recipe->noise >= 0 && recipe->noise <= TSL_RECIPE_MAX_WEIGHT))
        tsl_codec_fail(codec, "noise");
    if (tsl_codec_has(codec, "seed", true))
        tsl_codec_count(codec, "seed", &recipe->seed, G_MAXINT);
    if (tsl_codec_has(codec, "shuffled", true))
        tsl_codec_flag(codec, "shuffled", &recipe->is_shuffled);
    code_amount(codec, "misalignment", &recipe->misalignment, TSL_RECIPE_MAX_MISALIGNMENT);
    code_amount(codec, "echo", &recipe->echo, TSL_RECIPE_MAX_ECHO);
}

static bool parse(TslRecipe *recipe, const char *text, size_t size, const char *home,
                  GError **error)
{
    g_autoptr(JsonParser) parser = json_parser_new();
    TslRecipe read = {0};

    if (size == 0 || size > MAX_FILE_SIZE ||
        !json_parser_load_from_data(parser, text, (gssize)size, NULL))
        return tsl_refuse(error, _("It is not a recipe in JSON."));

    g_auto(TslCodec) reader = tsl_codec_reader(json_parser_get_root(parser));
    tsl_recipe_code(&reader, &read, home);
    if (reader.fault) {
        g_propagate_error(error, g_steal_pointer(&reader.fault));
        return false;
    }
    *recipe = read;
    return true;
}

bool tsl_recipe_parse(TslRecipe *recipe, const char *text, const char *home, GError **error)
{
    return parse(recipe, text, strlen(text), home, error);
}

bool tsl_recipe_load(TslRecipe *recipe, const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = tsl_map_file(path, error);
    g_autofree char *name = g_filename_display_basename(path);

    if (file && parse(recipe, g_mapped_file_get_contents(file), g_mapped_file_get_length(file),
                      path, error))
        return true;
    g_prefix_error(error, "%s: ", name);
    return false;
}

char *tsl_recipe_to_json(const TslRecipe *recipe, const char *home)
{
    g_auto(TslCodec) writer = tsl_codec_writer();
    TslRecipe copy = *recipe;

    tsl_recipe_code(&writer, &copy, home);
    return tsl_codec_finish(&writer);
}
