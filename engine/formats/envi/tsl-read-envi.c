/* ENVI: a raw cube with a text header beside it. Either file opens the pair. */
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>

#include "formats/envi/tsl-envi-header.h"
#include "formats/tsl-reader.h"

static const char *const header_suffixes[] = {".hdr", ".HDR", NULL};
static const char *const raw_suffixes[] = {"",     ".img", ".dat", ".raw", ".bsq", ".bil",
                                           ".bip", ".bin", ".IMG", ".DAT", ".RAW", ".BSQ",
                                           ".BIL", ".BIP", ".BIN", NULL};

/* The path without whichever of `suffixes` it ends in. */
static char *strip_suffix(const char *path, const char *const *suffixes)
{
    for (; *suffixes; suffixes++)
        if (**suffixes && g_str_has_suffix(path, *suffixes))
            return g_strndup(path, strlen(path) - strlen(*suffixes));
    return g_strdup(path);
}

/* The header of cube.img is cube.img.hdr or cube.hdr. Cameras have suffixes of their own, but a
 * table beside a cube is not that cube. NULL where there is none. */
static GMappedFile *find_header(const TslInput *input, char **found_path)
{
    const char *raw_path = input->path;
    g_autofree char *stem = tsl_starts_as_text(input) ? strip_suffix(raw_path, raw_suffixes)
                                                      : tsl_path_with_suffix(raw_path, "");
    const char *stems[] = {raw_path, stem};

    for (size_t i = 0; i < G_N_ELEMENTS(stems); i++) {
        for (const char *const *suffix = header_suffixes; *suffix; suffix++) {
            g_autofree char *path = g_strconcat(stems[i], *suffix, NULL);
            g_autoptr(GMappedFile) file = tsl_map_file(path, NULL);

            if (file && g_mapped_file_get_length(file) > strlen("ENVI") &&
                memcmp(g_mapped_file_get_contents(file), "ENVI", strlen("ENVI")) == 0) {
                *found_path = g_steal_pointer(&path);
                return g_steal_pointer(&file);
            }
        }
    }
    return NULL;
}

/* What a header says of its file of values. */
typedef struct {
    GHashTable *header;
    TslGrid grid;
    TslSamples samples;
    size_t offset, size;
} Cube;

static void cube_clear(Cube *cube)
{
    g_clear_pointer(&cube->header, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cube, cube_clear)

static bool parse_cube(const void *text, size_t size, Cube *cube, GError **error)
{
    cube->header = tsl_envi_header_parse(text, size, error);
    if (!cube->header ||
        !tsl_envi_header_layout(cube->header, &cube->grid, &cube->samples, &cube->offset, error))
        return false;
    cube->size = cube->offset +
                 tsl_grid_sites(cube->grid) * cube->samples.type.size * cube->samples.n_channels;
    return true;
}

/* Those with a usual suffix; or else those with any, but just the size that is described. */
static GPtrArray *list_raw_paths(const char *header_path, size_t size)
{
    g_autofree char *stem = strip_suffix(header_path, header_suffixes);
    g_autofree char *folder = g_path_get_dirname(header_path);
    g_autofree char *base = g_path_get_basename(stem);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

    for (const char *const *suffix = raw_suffixes; *suffix; suffix++) {
        g_autofree char *path = g_strconcat(stem, *suffix, NULL);

        if (!g_str_equal(path, header_path) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }

    g_autoptr(GDir) listing = paths->len == 0 ? g_dir_open(folder, 0, NULL) : NULL;

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *other_stem = tsl_path_with_suffix(name, "");
        g_autofree char *path = g_strconcat(stem, name + strlen(other_stem), NULL);
        GStatBuf status;

        if (g_str_equal(other_stem, base) && !g_str_equal(path, header_path) &&
            g_stat(path, &status) == 0 && (size_t)status.st_size == size)
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    return paths;
}

static GMappedFile *map_raw_file(const TslInput *input, size_t size, GError **error)
{
    g_autoptr(GPtrArray) paths = list_raw_paths(input->path, size);

    if (paths->len == 0) {
        tsl_refuse(error, _("Its values are missing: they belong beside it, in a file of the same "
                            "name that ends in .img, .dat, .raw, .bsq, .bil, .bip or nothing."));
        return NULL;
    }
    /* File systems that ignore case find one file under two names, so those count as one. */
    for (size_t i = 1; i < paths->len; i++) {
        if (g_ascii_strcasecmp(paths->pdata[0], paths->pdata[i]) != 0) {
            tsl_refuse(error, _("Several files beside it could hold its values; open that file "
                                "instead of the header."));
            return NULL;
        }
    }
    return tsl_map_companion(input, paths->pdata[0], error);
}

static TslDataset *read_values(const TslInput *input, Cube *cube, const void *raw, size_t size,
                               GError **error)
{
    /* A whole row to spare shows that the header describes some other cube. */
    if (!tsl_check_values_size(cube->size, size, cube->grid.width * cube->samples.type.size, error))
        return NULL;
    cube->samples.data = (const uint8_t *)raw + cube->offset;

    g_autoptr(TslDataset) dataset =
        tsl_samples_to_dataset(&cube->samples, input->name, cube->grid, input->cancellable, error);

    return dataset && tsl_envi_header_describe(cube->header, dataset, error)
               ? g_steal_pointer(&dataset)
               : NULL;
}

TslDataset *tsl_read_envi_header(const TslInput *input, GError **error)
{
    g_auto(Cube) cube = {0};
    g_autoptr(GMappedFile) raw = parse_cube(input->bytes, input->size, &cube, error)
                                     ? map_raw_file(input, cube.size, error)
                                     : NULL;

    return raw ? read_values(input, &cube, g_mapped_file_get_contents(raw),
                             g_mapped_file_get_length(raw), error)
               : NULL;
}

bool tsl_is_envi_raw(const TslInput *input)
{
    g_autofree char *path = NULL;
    g_autoptr(GMappedFile) header = find_header(input, &path);

    return header != NULL;
}

TslDataset *tsl_read_envi_raw(const TslInput *input, GError **error)
{
    g_autofree char *path = NULL;
    g_autoptr(GMappedFile) header = find_header(input, &path);
    g_auto(Cube) cube = {0};

    if (!header) {
        tsl_refuse(error, _("Its header has gone."));
        return NULL;
    }
    tsl_note_companion(input->provenance, path);
    return parse_cube(g_mapped_file_get_contents(header), g_mapped_file_get_length(header), &cube,
                      error)
               ? read_values(input, &cube, input->bytes, input->size, error)
               : NULL;
}
