/* The files that a project depends on: where they are, and whether they are what they were. */
#include <glib/gi18n-lib.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdlib.h>
#include <string.h>

#include "examples/tsl-example.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-selection.h"
#include "prepare/tsl-spectra.h"
#include "project/tsl-saved-work.h"

/* Bytes between two looks at the cancellable. */
#define CHUNK_SIZE ((size_t)1 << 20)

/* Without links, so that ".." leads where it seems to. */
static char *find_real_folder(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    char *real = realpath(folder, NULL);

    return real ? real : g_canonicalize_filename(folder, NULL);
}

const char *tsl_path_to_stored(const char *path, const char *project_path)
{
    g_autofree char *folder = find_real_folder(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *project_folder = find_real_folder(project_path);
    g_autoptr(GFile) file = g_file_new_build_filename(folder, name, NULL);
    g_autoptr(GFile) base = g_file_new_for_path(project_folder);
    g_autoptr(GString) stored = g_string_new(NULL);

    /* Files that share only the root with the project will not move along with it. */
    while (g_file_has_parent(base, NULL) && !g_file_has_prefix(file, base)) {
        g_autoptr(GFile) child = base;

        base = g_file_get_parent(child);
        g_string_append(stored, "../");
    }
    const bool is_near = g_file_has_parent(base, NULL);
    g_autofree char *rest = is_near ? g_file_get_relative_path(base, file) : g_file_get_path(file);
    g_string_truncate(stored, is_near ? stored->len : 0);
    g_string_append_uri_escaped(stored, rest, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH " ", TRUE);
    return g_intern_string(stored->str);
}

const char *tsl_path_from_stored(const char *stored, const char *project_path)
{
    g_autofree char *folder = find_real_folder(project_path);
    g_autofree char *spelt = g_uri_unescape_string(stored, NULL);
    g_autofree char *path = g_canonicalize_filename(spelt ? spelt : stored, folder);

    return g_intern_string(path);
}

/* Fills in the size and the checksum. */
static bool measure(TslFileRecord *record, GCancellable *cancellable, GError **error)
{
    g_autoptr(GMappedFile) file = tsl_map_file(record->path, error);
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    char text[2 * SHA256_DIGEST_SIZE + 1] = {0};

    if (!file) {
        g_autofree char *name = g_filename_display_name(record->path);
        g_prefix_error(error, "%s: ", name);
        return false;
    }
    record->size = g_mapped_file_get_length(file);
    sha256_init(&hash);
    for (size_t done = 0; done < record->size; done += CHUNK_SIZE) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return false;
        sha256_update(&hash, MIN(CHUNK_SIZE, record->size - done),
                      (const uint8_t *)g_mapped_file_get_contents(file) + done);
    }
    sha256_digest(&hash, sizeof digest, digest);
    base16_encode_update(text, sizeof digest, digest);
    record->checksum = g_intern_string(text);
    return true;
}

static void add_records(GArray *records, TslFileRole role, const char *const *paths)
{
    for (; paths && *paths; paths++) {
        const TslFileRecord record = {role, g_intern_string(*paths), 0, NULL};

        g_array_append_val(records, record);
    }
}

static const char *const *get_companions(const TslDataset *dataset)
{
    return dataset && dataset->provenance ? (const char **)dataset->provenance->companions : NULL;
}

static GArray *list_records(const TslProject *project, const TslDataset *dataset)
{
    GArray *records = g_array_new(FALSE, FALSE, sizeof(TslFileRecord));

    add_records(records, TSL_FILE_INPUT, (const char **)project->request.paths);
    add_records(records, TSL_FILE_COMPANION, get_companions(dataset));
    add_records(records, TSL_FILE_MASK, (const char *[]){project->request.preparation.mask, NULL});
    add_records(records, TSL_FILE_SPECTRA, (const char *[]){project->request.spectra, NULL});
    for (size_t i = 0; project->request.recipe && i < project->request.recipe->n_sources; i++)
        add_records(records, TSL_FILE_SOURCE,
                    (const char *[]){project->request.recipe->sources[i].path, NULL});
    return records;
}

GStrv tsl_project_list_files(const TslProject *project, const TslDataset *dataset)
{
    g_autoptr(GArray) records = list_records(project, dataset);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    for (size_t i = 0; i < records->len; i++)
        g_strv_builder_add(paths, g_array_index(records, TslFileRecord, i).path);
    if (dataset && dataset->provenance)
        g_strv_builder_addv(paths, (const char **)dataset->provenance->paths);
    return g_strv_builder_end(paths);
}

GArray *tsl_project_record_files(const TslProject *project, GCancellable *cancellable,
                                 GError **error)
{
    g_autoptr(GArray) records = list_records(project, project->result->dataset);

    for (size_t i = 0; i < records->len; i++)
        if (!measure(&g_array_index(records, TslFileRecord, i), cancellable, error))
            return NULL;
    return g_steal_pointer(&records);
}

/* Sets the path of the first source from `*next` on that is a file. */
static void adopt_source(TslRecipe *recipe, size_t *next, const char *path)
{
    while (*next < recipe->n_sources && !recipe->sources[*next].path)
        ++*next;
    if (*next < recipe->n_sources)
        recipe->sources[(*next)++].path = path;
}

void tsl_project_adopt_paths(TslProject *project)
{
    g_autoptr(GStrvBuilder) inputs = g_strv_builder_new();
    size_t next_source = 0;

    for (size_t i = 0; i < project->saved->files->len; i++) {
        const TslFileRecord *record = &g_array_index(project->saved->files, TslFileRecord, i);

        if (record->role == TSL_FILE_INPUT)
            g_strv_builder_add(inputs, record->path);
        else if (record->role == TSL_FILE_MASK)
            project->request.preparation.mask = record->path;
        else if (record->role == TSL_FILE_SPECTRA)
            project->request.spectra = record->path;
        else if (record->role == TSL_FILE_SOURCE && project->request.recipe)
            adopt_source(project->request.recipe, &next_source, record->path);
    }
    g_strfreev(project->request.paths);
    project->request.paths = g_strv_builder_end(inputs);
    if (!project->request.paths[0])
        g_clear_pointer(&project->request.paths, g_strfreev);
}

static bool is_same_content(const TslFileRecord *record, const TslFileRecord *other)
{
    return record->size == other->size && g_str_equal(record->checksum, other->checksum);
}

static bool check_file(const TslFileRecord *saved, const char *path, GCancellable *cancellable,
                       GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    TslFileRecord present = {.path = path};

    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_set_error(error, TSL_PROJECT_ERROR, TSL_PROJECT_ERROR_MISSING,
                    _("The project needs %s, which has been moved or deleted."), name);
        return false;
    }
    if (!measure(&present, cancellable, error))
        return false;
    if (is_same_content(&present, saved))
        return true;
    g_set_error(error, TSL_PROJECT_ERROR, TSL_PROJECT_ERROR_CHANGED,
                _("%s has changed since the project was saved."), name);
    return false;
}

/* Companions are wherever the reader finds them, so they are checked once `dataset` is read, and
 * the other files before that, when it is NULL. */
static bool check_files(const TslProject *project, const TslDataset *dataset,
                        GCancellable *cancellable, GError **error)
{
    const char *const *companions = get_companions(dataset);

    for (size_t i = 0; project->saved && i < project->saved->files->len; i++) {
        const TslFileRecord *record = &g_array_index(project->saved->files, TslFileRecord, i);

        if ((record->role == TSL_FILE_COMPANION) == (dataset != NULL) &&
            !check_file(record, companions && *companions ? *companions++ : record->path,
                        cancellable, error))
            return false;
    }
    return true;
}

static TslDataset *make_example(const char *id, GError **error)
{
    const TslExample *example = tsl_example_find(id, error);

    return example ? tsl_example_kept_dataset(example, error) : NULL;
}

static TslDataset *make_mixture(const TslProject *project, GCancellable *cancellable,
                                GError **error)
{
    g_autoptr(TslDataset) dataset =
        project->request.recipe ? tsl_recipe_dataset(project->request.recipe, cancellable, error)
                                : make_example(project->request.example, error);

    return dataset ? tsl_select_channels(dataset, project->request.reading.channels,
                                         project->request.reading.exclude, error)
                   : NULL;
}

TslDataset *tsl_project_read_noting(const TslProject *project, TslProvenance *provenance,
                                    GCancellable *cancellable, GError **error)
{
    g_return_val_if_fail(tsl_project_has_data(project), NULL);

    if (!check_files(project, NULL, cancellable, error))
        return NULL;

    g_autoptr(TslDataset) dataset =
        project->request.paths
            ? tsl_read_noting((const char **)project->request.paths, &project->request.reading,
                              provenance, cancellable, error)
            : make_mixture(project, cancellable, error);
    if (!dataset || !check_files(project, dataset, cancellable, error))
        return NULL;
    return project->request.spectra
               ? tsl_read_spectra(dataset, project->request.spectra, cancellable, error)
               : g_steal_pointer(&dataset);
}

TslDataset *tsl_project_read_inputs(const TslProject *project, GCancellable *cancellable,
                                    GError **error)
{
    g_autoptr(TslProvenance) provenance = tsl_provenance_new();

    return tsl_project_read_noting(project, provenance, cancellable, error);
}

bool tsl_project_relocate(TslProject *project, const char *path, GCancellable *cancellable,
                          GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    TslFileRecord found = {.path = g_intern_string(path)};
    bool is_known = false;

    g_return_val_if_fail(project->saved, false);

    if (!measure(&found, cancellable, error))
        return false;
    for (size_t i = 0; i < project->saved->files->len; i++) {
        TslFileRecord *record = &g_array_index(project->saved->files, TslFileRecord, i);

        if (is_same_content(record, &found)) {
            record->path = found.path;
            is_known = true;
        }
    }
    tsl_project_adopt_paths(project);
    if (!is_known)
        g_set_error(error, TSL_PROJECT_ERROR, TSL_PROJECT_ERROR_CHANGED,
                    _("%s is none of the files that the project was saved with."), name);
    return is_known;
}
