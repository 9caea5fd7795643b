#include "project/tsl-settings-json.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-error.h"
#include "observation/tsl-observe.h"

static void write_value(JsonBuilder *builder, const char *key, const TslSettingInfo *info,
                        double value)
{
    if (info->allows_auto && value == TSL_AUTO)
        tsl_json_add_text(builder, key, "auto");
    else if (info->type == TSL_VALUE_SWITCH)
        tsl_json_add_flag(builder, key, value != 0);
    else if (info->type == TSL_VALUE_CHOICE)
        tsl_json_add_text(builder, key, info->choices[(size_t)value].name);
    else if (info->type == TSL_VALUE_INTEGER)
        tsl_json_add_count(builder, key, (size_t)value);
    else
        tsl_json_add_real(builder, key, value);
}

static bool read_value(JsonNode *node, const TslSettingInfo *info, double *value)
{
    const GType type = json_node_get_value_type(node);
    const char *text = type == G_TYPE_STRING ? json_node_get_string(node) : "";

    *value = TSL_AUTO;
    if (g_str_equal(text, "auto"))
        return info->allows_auto;
    if (info->type == TSL_VALUE_SWITCH) {
        *value = type == G_TYPE_BOOLEAN && json_node_get_boolean(node);
        return type == G_TYPE_BOOLEAN;
    }
    if (info->type != TSL_VALUE_CHOICE)
        return tsl_json_get_real(node, value) && *value >= info->min && *value <= info->max &&
               (info->type == TSL_VALUE_REAL || *value == floor(*value));
    for (size_t choice = 0; choice <= (size_t)info->max; choice++)
        if (g_str_equal(text, info->choices[choice].name))
            *value = (double)choice;
    return *value >= 0;
}

static void code_value(TslCodec *codec, const char *key, const TslSettingInfo *info, double *value)
{
    if (!tsl_codec_reads(codec)) {
        write_value(codec->builder, key, info, *value);
        return;
    }
    JsonNode *node = tsl_codec_take(codec, key);
    if (node && !read_value(node, info, value)) {
        g_autofree char *text = json_to_string(node, FALSE);
        g_set_error(&codec->fault, TSL_ERROR, TSL_ERROR_FORMAT,
                    _("It sets “%s” to %s, which this version of Teasel does not allow."),
                    info->name, text);
    }
}

/* A list's last value also stands for the sources after it. */
static void code_setting(TslCodec *codec, TslSettings *settings, TslSettingId id, size_t length)
{
    const TslSettingInfo *info = tsl_setting_info(id);

    length = info->per_source ? tsl_codec_length(codec, info->name, length, TSL_MAX_SOURCES) : 1;
    if (info->per_source)
        tsl_codec_begin_array(codec, info->name, length);
    for (size_t i = 0; i < length; i++) {
        double value = tsl_settings_get(settings, id, i);

        code_value(codec, info->per_source ? NULL : info->name, info, &value);
        for (size_t source = i; tsl_codec_reads(codec) && !codec->fault && source < TSL_MAX_SOURCES;
             source++)
            tsl_settings_set(settings, id, source, value);
    }
    if (info->per_source)
        tsl_codec_end_array(codec);
}

static TslSettingId find_setting(TslCodec *codec, const char *name)
{
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        if (g_str_equal(name, tsl_setting_info(id)->name))
            return id;
    if (!codec->fault)
        g_set_error(&codec->fault, TSL_ERROR, TSL_ERROR_FORMAT,
                    _("It has the setting “%s”, which this version of Teasel does not know."),
                    name);
    return 0;
}

static size_t count_until_constant(const TslSettings *settings, TslSettingId id)
{
    size_t length = TSL_MAX_SOURCES;

    while (length > 1 &&
           tsl_settings_get(settings, id, length - 1) == tsl_settings_get(settings, id, length - 2))
        length--;
    return length;
}

static bool lists(GList *keys, TslSettingId id)
{
    return g_list_find_custom(keys, tsl_setting_info(id)->name, (GCompareFunc)g_strcmp0) != NULL;
}

void tsl_settings_code(TslCodec *codec, TslSettings *settings)
{
    tsl_codec_begin_object(codec, "settings");
    if (tsl_codec_reads(codec)) {
        g_autoptr(GList) keys = tsl_codec_keys(codec);

        *settings = tsl_settings_default();
        for (const GList *key = keys; key; key = key->next)
            code_setting(codec, settings, find_setting(codec, key->data), 0);
        /* Version 0.1 wrote every setting that it had, and took each value as it came. */
        if (lists(keys, TSL_SETTING_NOISE_SPREAD) && !lists(keys, TSL_SETTING_GLITCHES))
            tsl_settings_trust_instrument(settings);
        /* A result from before these settings lies as its inputs did. */
        if (lists(keys, TSL_SETTING_NOISE_SPREAD) && !lists(keys, TSL_SETTING_REGISTER))
            settings->is_two_sided = settings->registers = settings->is_room = false;
    } else {
        for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
            code_setting(codec, settings, id, count_until_constant(settings, id));
    }
    tsl_codec_end_object(codec);
    tsl_codec_count(codec, "listed_sources", &settings->n_listed, TSL_MAX_SOURCES);
    tsl_codec_optional_text(codec, "given_mixing", &settings->given_mixing);
    tsl_codec_optional_text(codec, "strokes", &settings->painting);
}

void tsl_settings_summarise(TslCodec *writer, const TslSettings *settings, size_t n_sources)
{
    TslSettings copy = *settings;

    tsl_codec_begin_object(writer, "settings");
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        if (tsl_settings_applies(settings, id))
            code_setting(writer, &copy, id, n_sources);
    tsl_codec_end_object(writer);
}

static void code_trial(TslCodec *codec, TslTrial *trial, size_t n_sources)
{
    static const char *const domains[] = {"auto",           "values",    "differences",
                                          "time-frequency", "frequency", NULL};
    const char *name = tsl_setting_info(trial->setting)->name;
    size_t number = trial->source == TSL_ALL_SOURCES ? 0 : trial->source + 1;
    unsigned domain = (unsigned)(trial->domain - TSL_DOMAIN_AUTO);

    tsl_codec_begin_object(codec, NULL);
    tsl_codec_text(codec, "setting", &name);
    const TslSettingId id = find_setting(codec, name);
    if (tsl_codec_has(codec, "source", number > 0))
        tsl_codec_count(codec, "source", &number, n_sources);
    code_value(codec, "value", tsl_setting_info(id), &trial->value);
    if (tsl_codec_has(codec, "domain", id == TSL_SETTING_PRIOR || trial->domain != 0))
        tsl_codec_choice(codec, "domain", &domain, domains);
    tsl_codec_real(codec, "score", &trial->score);
    tsl_codec_flag(codec, "chosen", &trial->is_chosen);
    tsl_codec_end_object(codec);
    trial->setting = id;
    trial->source = number > 0 ? number - 1 : TSL_ALL_SOURCES;
    trial->domain = (TslDomain)((int)domain + TSL_DOMAIN_AUTO);
}

void tsl_trials_code(TslCodec *codec, GArray *trials, size_t n_sources)
{
    const bool reads = tsl_codec_reads(codec);
    const size_t length = tsl_codec_length(codec, "trials", trials->len, G_MAXUINT);

    tsl_codec_begin_array(codec, "trials", length);
    for (size_t i = 0; i < length; i++) {
        TslTrial trial =
            reads ? (TslTrial){.source = TSL_ALL_SOURCES} : g_array_index(trials, TslTrial, i);

        code_trial(codec, &trial, n_sources);
        if (reads)
            g_array_append_val(trials, trial);
    }
    tsl_codec_end_array(codec);
}
