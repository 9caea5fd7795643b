/* Saving and loading: the JSON text of a project, and the arrays that follow it. */
#include <glib/gi18n-lib.h>

#include "core/tsl-parallel.h"
#include "formats/tsl-reader.h"
#include "model/tsl-copy.h"
#include "project/tsl-container.h"
#include "project/tsl-recipe-json.h"
#include "project/tsl-room-json.h"
#include "project/tsl-saved-work.h"
#include "project/tsl-settings-json.h"

#define READING_EDITION 2

static void code_files(TslCodec *codec, GArray *files, const char *project_path)
{
    static const char *const roles[] = {
        [TSL_FILE_INPUT] = "input",   [TSL_FILE_COMPANION] = "companion",
        [TSL_FILE_MASK] = "mask",     [TSL_FILE_SPECTRA] = "spectra",
        [TSL_FILE_SOURCE] = "source", NULL};
    const bool reads = tsl_codec_reads(codec);

    g_array_set_size(files, (guint)tsl_codec_length(codec, "files", files->len, G_MAXUINT));
    tsl_codec_begin_array(codec, "files", files->len);
    for (size_t i = 0; i < files->len; i++) {
        TslFileRecord *record = &g_array_index(files, TslFileRecord, i);
        const char *stored = reads ? NULL : tsl_path_to_stored(record->path, project_path);

        tsl_codec_begin_object(codec, NULL);
        tsl_codec_choice(codec, "role", &record->role, roles);
        tsl_codec_text(codec, "path", &stored);
        tsl_codec_count(codec, "size", &record->size, SIZE_MAX);
        tsl_codec_text(codec, "sha256", &record->checksum);
        tsl_codec_end_object(codec);
        if (reads)
            record->path = tsl_path_from_stored(stored, project_path);
    }
    tsl_codec_end_array(codec);
}

/* Takes `spelt`, which is NULL for a default. Returns what a reader found, or NULL. */
static const char *code_option(TslCodec *codec, const TslOptionInfo *info, char *spelt,
                               size_t *n_found)
{
    const char *text = tsl_codec_reads(codec) ? NULL : spelt;

    tsl_codec_optional_text(codec, info->name, &text);
    g_free(spelt);
    *n_found += text != NULL;
    return tsl_codec_reads(codec) && !codec->fault ? text : NULL;
}

/* To pass over an option would be to read other data in silence. */
static void end_options(TslCodec *codec, size_t n_found)
{
    g_autoptr(GList) keys = tsl_codec_reads(codec) ? tsl_codec_keys(codec) : NULL;

    if (g_list_length(keys) > n_found)
        tsl_refuse(&codec->fault, _("It reads or prepares its data in a way that this version of "
                                    "Teasel does not know."));
    tsl_codec_end_object(codec);
}

static void code_options(TslCodec *codec, TslReadOptions *reading, TslPreparation *preparation)
{
    size_t n_found = 0;

    tsl_codec_begin_object(codec, "reading");
    for (TslReadOption option = 0; option < TSL_N_READ_OPTIONS; option++) {
        const char *text = code_option(codec, tsl_read_option_info(option),
                                       tsl_read_options_format(reading, option), &n_found);
        if (text && !tsl_read_options_parse(reading, option, text, NULL))
            tsl_codec_fail(codec, tsl_read_option_info(option)->name);
    }
    end_options(codec, n_found);

    n_found = 0;
    tsl_codec_begin_object(codec, "preparation");
    for (TslPrepareStep step = 0; step < TSL_N_PREPARE_STEPS; step++) {
        if (step == TSL_PREPARE_MASK) /* which is among the files */
            continue;
        const char *text = code_option(codec, tsl_prepare_step_info(step),
                                       tsl_preparation_format(preparation, step), &n_found);
        if (text && !tsl_preparation_parse(preparation, step, text, NULL))
            tsl_codec_fail(codec, tsl_prepare_step_info(step)->name);
    }
    end_options(codec, n_found);
}

/* Release 0.1 did not note its rules of reading, and its results hold for the values they gave. */
static void code_rules(TslCodec *codec, TslReadOptions *reading, const GArray *files)
{
    size_t edition = READING_EDITION;

    if (tsl_codec_has(codec, "reading_edition", true))
        tsl_codec_count(codec, "reading_edition", &edition, G_MAXINT);
    else if (files->len > 0 && g_array_index(files, TslFileRecord, 0).role == TSL_FILE_INPUT)
        reading->rules = TSL_RULES_FIRST;
}

static void code_request(TslCodec *codec, TslProject *project, GArray *files, const char *path)
{
    code_files(codec, files, path);
    tsl_codec_optional_text(codec, "example", &project->request.example);
    if (tsl_codec_has(codec, "recipe", project->request.recipe)) {
        if (tsl_codec_reads(codec))
            project->request.recipe = g_new(TslRecipe, 1);
        tsl_codec_begin_object(codec, "recipe");
        tsl_recipe_code(codec, project->request.recipe, path);
        tsl_codec_end_object(codec);
    }
    code_options(codec, &project->request.reading, &project->request.preparation);
    code_rules(codec, &project->request.reading, files);
    /* No result depends on them, so their loss must not keep a project shut. */
    if (tsl_codec_reads(codec) && project->request.reading.electrodes &&
        !g_file_test(project->request.reading.electrodes, G_FILE_TEST_EXISTS))
        project->request.reading.electrodes = NULL;
    if (tsl_codec_has(codec, "plain_filters", true))
        tsl_codec_flag(codec, "plain_filters", &project->request.preparation.has_plain_filters);
    else
        project->request.preparation.has_plain_filters =
            tsl_preparation_filters(&project->request.preparation);
    tsl_settings_code(codec, &project->request.settings);
    tsl_codec_flag(codec, "on_copy", &project->is_on_copy);
}

static void code_classes(TslCodec *codec, TslClassChoice *classes)
{
    if (!tsl_codec_has(codec, "classes", tsl_classes_are_chosen(classes)))
        return;
    tsl_codec_begin_array(codec, "classes", TSL_MAX_CLASSES);
    for (TslClassChoice *choice = classes; choice < classes + TSL_MAX_CLASSES; choice++) {
        size_t colour =
            (size_t)(choice->colour.red << 16 | choice->colour.green << 8 | choice->colour.blue);
        size_t head = choice->merged_into;

        tsl_codec_begin_object(codec, NULL);
        tsl_codec_optional_text(codec, "name", &choice->name);
        tsl_codec_count(codec, "merged_into", &head, TSL_MAX_CLASSES);

        const bool has_colour = tsl_codec_has(codec, "colour", choice->has_colour);
        if (has_colour)
            tsl_codec_count(codec, "colour", &colour, 0xffffff);
        tsl_codec_end_object(codec);
        if (tsl_codec_reads(codec))
            *choice =
                (TslClassChoice){choice->name,
                                 has_colour,
                                 {(uint8_t)(colour >> 16), (uint8_t)(colour >> 8), (uint8_t)colour},
                                 (uint8_t)head};
    }
    tsl_codec_end_array(codec);
}

static void code_choice(TslCodec *codec, TslSourceChoice *choice)
{
    tsl_codec_optional_text(codec, "name", &choice->name);
    tsl_codec_flag(codec, "flipped", &choice->is_flipped);
    tsl_codec_flag(codec, "removed", &choice->is_removed);
    tsl_codec_flag(codec, "kept", &choice->is_kept);
    if (tsl_codec_has(codec, "ink", choice->is_ink))
        tsl_codec_flag(codec, "ink", &choice->is_ink);
    code_classes(codec, choice->classes);
}

static void code_mark(TslCodec *codec, TslMark *mark)
{
    const size_t length = tsl_codec_length(codec, "channels", mark->entries->len, TSL_MAX_CHANNELS);

    code_choice(codec, &mark->choice);
    if (tsl_codec_reads(codec))
        g_array_set_size(mark->entries, (guint)length);
    tsl_codec_begin_array(codec, "channels", length);
    for (size_t i = 0; i < length; i++) {
        TslMarkEntry *entry = &g_array_index(mark->entries, TslMarkEntry, i);
        tsl_codec_begin_object(codec, NULL);
        tsl_codec_text(codec, "name", &entry->channel);
        tsl_codec_real(codec, "mixing", &entry->mixing);
        tsl_codec_real(codec, "unmixing", &entry->unmixing);
        tsl_codec_end_object(codec);
    }
    tsl_codec_end_array(codec);
}

static void code_dormant(TslCodec *codec, GPtrArray *marks)
{
    const size_t length = tsl_codec_length(codec, "dormant", marks->len, G_MAXUINT16);

    tsl_codec_begin_array(codec, "dormant", length);
    for (size_t i = 0; i < length; i++) {
        tsl_codec_begin_object(codec, NULL);
        code_mark(codec, tsl_codec_reads(codec) ? tsl_marks_add_blank(marks) : marks->pdata[i]);
        tsl_codec_end_object(codec);
    }
    tsl_codec_end_array(codec);
}

static void code_looks(TslCodec *codec, char **looks)
{
    if (tsl_codec_reads(codec)) {
        *looks = json_to_string(tsl_codec_take(codec, "looks"), FALSE);
    } else {
        json_builder_set_member_name(codec->builder, "looks");
        json_builder_add_value(codec->builder, json_from_string(*looks, NULL));
    }
}

static void code_work(TslCodec *codec, TslProject *project, const TslEstimate *estimate)
{
    tsl_codec_begin_array(codec, "choices", estimate->n_sources);
    for (size_t source = 0; source < estimate->n_sources; source++) {
        tsl_codec_begin_object(codec, NULL);
        code_choice(codec, &project->choices[source]);
        tsl_codec_end_object(codec);
    }
    tsl_codec_end_array(codec);
    if (tsl_codec_has(codec, "dormant", project->dormant->len > 0))
        code_dormant(codec, project->dormant);
    if (tsl_codec_has(codec, "looks", project->looks != NULL))
        code_looks(codec, &project->looks);
    tsl_history_code(codec, project->history, estimate->n_channels);
}

static bool holds_floats(TslPart id)
{
    return tsl_part_info(id)->element == TSL_ELEMENT_FLOAT;
}

/* Notes each array's size in the text, and returns them as TslBlock. */
static GArray *list_arrays(TslCodec *writer, const TslResult *result)
{
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(TslBlock));

    tsl_codec_begin_array(writer, "planes", result->estimate->n_sources);
    for (size_t source = 0; source < result->estimate->n_sources; source++) {
        tsl_codec_begin_object(writer, NULL);
        for (TslPart id = 0; id < TSL_N_PARTS; id++) {
            const TslBlock block = {tsl_source_part(&result->sources[source], id),
                                    tsl_part_size(result, source, id), holds_floats(id)};
            if (!block.data)
                continue;
            tsl_json_add_count(writer->builder, tsl_part_info(id)->name, block.size);
            g_array_append_val(blocks, block);
        }
        tsl_codec_end_object(writer);
    }
    tsl_codec_end_array(writer);
    if (result->domain_points) {
        const TslBlock block = {result->domain_points->data,
                                result->domain_points->len * sizeof(float), true};

        tsl_json_add_count(writer->builder, "domain_points", block.size);
        g_array_append_val(blocks, block);
    }
    tsl_room_encode(writer, result->estimate->room, blocks);
    return blocks;
}

static void read_plane(TslCodec *reader, TslContainer *container, TslResult *result, size_t source,
                       TslPart id)
{
    const char *name = tsl_part_info(id)->name;
    size_t size = 0;

    tsl_codec_count(reader, name, &size, container->n_left);
    if (reader->fault || size == 0 || size != tsl_part_size(result, source, id)) {
        tsl_codec_fail(reader, name);
        return;
    }
    uint8_t *plane = tsl_buffer_new(size, 1);
    tsl_container_take(container, plane, size, holds_floats(id));
    tsl_source_set_part(&result->sources[source], id, plane);

    uint8_t top_label = 0;
    for (size_t site = 0; id == TSL_PART_LABELS && site < size; site++)
        top_label = MAX(top_label, plane[site]);
    if (top_label >= MAX(result->estimate->sources[source].n_classes, 1))
        tsl_codec_fail(reader, name);
}

static void read_arrays(TslCodec *reader, TslContainer *container, TslResult *result)
{
    tsl_codec_begin_array(reader, "planes", result->estimate->n_sources);
    for (size_t source = 0; source < result->estimate->n_sources; source++) {
        tsl_codec_begin_object(reader, NULL);
        for (TslPart id = 0; id < TSL_N_PARTS; id++)
            if (id == TSL_PART_VALUES || tsl_codec_has(reader, tsl_part_info(id)->name, false))
                read_plane(reader, container, result, source, id);
        tsl_codec_end_object(reader);
    }
    tsl_codec_end_array(reader);
    if (tsl_codec_has(reader, "domain_points", false)) {
        const size_t point_size = result->estimate->n_channels * sizeof(float);
        size_t size = 0;

        tsl_codec_count(reader, "domain_points", &size, MIN(container->n_left, G_MAXINT));
        size -= size % point_size;
        result->domain_points = g_array_new(FALSE, FALSE, sizeof(float));
        g_array_set_size(result->domain_points, (guint)(size / sizeof(float)));
        if (size > 0)
            tsl_container_take(container, result->domain_points->data, size, true);
    }
    tsl_room_decode(reader, container, result);
    if (container->n_left > 0)
        tsl_codec_fail(reader, "planes");
}

bool tsl_project_save(const TslProject *project, const char *path, GCancellable *cancellable,
                      GError **error)
{
    g_return_val_if_fail(project->result && tsl_project_has_data(project), false);

    g_auto(GStrv) needed = tsl_project_list_files(project, project->result->dataset);
    if (!tsl_path_check_not_input(path, (const char **)needed, error))
        return false;

    g_autoptr(GArray) files = tsl_project_record_files(project, cancellable, error);
    if (!files)
        return false;

    g_auto(TslCodec) writer = tsl_codec_writer();
    TslProject copy = *project;

    /* Other data will not have the spectra that named these sources. */
    for (size_t source = 0; source < project->result->estimate->n_sources; source++)
        copy.choices[source].name =
            tsl_source_name(project->result, copy.choices[source].name, source);
    tsl_json_add_text(writer.builder, "version", TSL_VERSION);
    code_request(&writer, &copy, files, path);
    tsl_codec_begin_object(&writer, "result");
    tsl_result_encode(&writer, project->result);
    tsl_codec_end_object(&writer);
    code_work(&writer, &copy, project->result->estimate);

    g_autoptr(GArray) blocks = list_arrays(&writer, project->result);
    g_autofree char *text = tsl_codec_finish(&writer);
    return tsl_container_write(path, text, &g_array_index(blocks, TslBlock, 0), blocks->len,
                               cancellable, error);
}

static bool read_project(TslProject *project, const char *path, GCancellable *cancellable,
                         GError **error)
{
    g_auto(TslContainer) container = {0};

    TslSavedWork *saved = project->saved;

    if (!tsl_container_open(&container, path, cancellable, error))
        return false;

    g_autoptr(JsonNode) root = tsl_json_parse(container.text, container.text_size);
    if (!root)
        return tsl_refuse_damaged(error, NULL);

    g_auto(TslCodec) reader = tsl_codec_reader(root);
    code_request(&reader, project, saved->files, path);
    tsl_project_adopt_paths(project);
    if (!tsl_project_has_data(project))
        tsl_codec_fail(&reader, "files");
    tsl_codec_begin_object(&reader, "result");
    saved->result = tsl_result_decode(&reader, &saved->outlines);
    tsl_codec_end_object(&reader);
    if (saved->result) {
        code_work(&reader, project, saved->result->estimate);
        read_arrays(&reader, &container, saved->result);
    }
    if (!reader.fault)
        return true;
    g_propagate_error(error, g_steal_pointer(&reader.fault));
    return false;
}

TslProject *tsl_project_load(const char *path, GCancellable *cancellable, GError **error)
{
    g_autoptr(TslProject) project = tsl_project_new();
    g_autofree char *name = g_filename_display_basename(path);

    project->saved = g_new0(TslSavedWork, 1);
    project->saved->files = g_array_new(FALSE, TRUE, sizeof(TslFileRecord));
    if (read_project(project, path, cancellable, error))
        return g_steal_pointer(&project);
    g_prefix_error(error, "%s: ", name);
    return NULL;
}
