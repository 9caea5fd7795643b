#include "tsl-cli-summary.h"

#include "tsl-cli-json.h"

static const char *const status_names[] = {
    [TSL_STATUS_RUNNING] = "running",
    [TSL_STATUS_CONVERGED] = "converged",
    [TSL_STATUS_STALLED] = "stalled",
    [TSL_STATUS_LIMIT] = "iteration-limit",
};

static void add_setting_value(JsonBuilder *builder, const char *key, const TslSettingInfo *info,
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

static void add_settings(JsonBuilder *builder, const TslSettings *settings, size_t n_sources)
{
    tsl_json_begin_object(builder, "settings");
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++) {
        const TslSettingInfo *info = tsl_setting_info(id);

        if (!tsl_settings_applies(settings, id))
            continue;
        if (!info->per_source) {
            add_setting_value(builder, info->name, info, tsl_settings_get(settings, id, 0));
            continue;
        }
        tsl_json_begin_array(builder, info->name);
        for (size_t source = 0; source < n_sources; source++)
            add_setting_value(builder, NULL, info, tsl_settings_get(settings, id, source));
        json_builder_end_array(builder);
    }
    json_builder_end_object(builder);
}

static void add_channels(JsonBuilder *builder, const TslResult *result)
{
    const TslEstimate *estimate = result->estimate;

    tsl_json_begin_array(builder, "channels");
    for (size_t i = 0; i < estimate->n_channels; i++) {
        tsl_json_begin_object(builder, NULL);
        tsl_json_add_text(builder, "name", result->dataset->data[i]->name);
        tsl_json_add_text(builder, "unit", result->dataset->data[i]->unit);
        tsl_json_add_real(builder, "offset", estimate->offset[i]);
        tsl_json_add_real(builder, "noise", estimate->noise[i]);
        tsl_json_begin_array(builder, "mixing");
        for (size_t source = 0; source < estimate->n_sources; source++)
            tsl_json_add_real(builder, NULL, estimate->mixing[i * estimate->n_sources + source]);
        json_builder_end_array(builder);
        json_builder_end_object(builder);
    }
    json_builder_end_array(builder);
}

static void add_source(JsonBuilder *builder, const TslSourceEstimate *source)
{
    tsl_json_begin_object(builder, NULL);
    tsl_json_add_real(builder, "explained", source->explained);
    tsl_json_add_real(builder, "alpha", source->alpha);
    tsl_json_begin_array(builder, "classes");
    for (size_t i = 0; i < source->n_classes; i++) {
        tsl_json_begin_object(builder, NULL);
        tsl_json_add_real(builder, "mean", source->classes[i].mean);
        tsl_json_add_real(builder, "variance", source->classes[i].variance);
        tsl_json_add_real(builder, "share", source->classes[i].share);
        json_builder_end_object(builder);
    }
    json_builder_end_array(builder);
    json_builder_end_object(builder);
}

char *tsl_summary_to_json(const TslResult *result)
{
    const TslEstimate *estimate = result->estimate;
    g_autoptr(JsonBuilder) builder = json_builder_new();

    tsl_json_begin_object(builder, NULL);
    tsl_json_add_text(builder, "version", TSL_VERSION);
    tsl_json_begin_object(builder, "input");
    tsl_json_add_text(builder, "name", result->dataset->name);
    tsl_json_add_grid(builder, result->dataset);
    tsl_json_add_count(builder, "rank", result->rank);
    json_builder_end_object(builder);

    add_settings(builder, &result->settings, estimate->n_sources);
    tsl_json_add_text(builder, "status", status_names[result->status]);
    tsl_json_add_count(builder, "iterations", estimate->iteration);
    tsl_json_add_real(builder, "objective", estimate->objective);
    tsl_json_begin_array(builder, "warnings");
    for (size_t i = 0; result->warnings[i]; i++)
        tsl_json_add_text(builder, NULL, result->warnings[i]);
    json_builder_end_array(builder);

    add_channels(builder, result);
    tsl_json_begin_array(builder, "sources");
    for (size_t i = 0; i < estimate->n_sources; i++)
        add_source(builder, &estimate->sources[i]);
    json_builder_end_array(builder);
    json_builder_end_object(builder);
    return tsl_json_to_text(builder);
}
