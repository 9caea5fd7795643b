/* ENVI: a raw cube with a text header beside it. Either file opens the pair. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "formats/tsl-envi-header.h"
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

/* The header of cube.img is cube.img.hdr or cube.hdr. NULL where there is none. */
static GMappedFile *find_header(const char *raw_path, char **found_path)
{
    g_autofree char *stem = strip_suffix(raw_path, raw_suffixes);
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

/* File systems that ignore case find one file under two names, so those count as one. */
static char *find_raw_path(const char *header_path, GError **error)
{
    g_autofree char *stem = strip_suffix(header_path, header_suffixes);
    g_autofree char *found = NULL;

    for (const char *const *suffix = raw_suffixes; *suffix; suffix++) {
        g_autofree char *path = g_strconcat(stem, *suffix, NULL);

        if (g_str_equal(path, header_path) || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
            (found && g_ascii_strcasecmp(found, path) == 0))
            continue;
        if (found) {
            tsl_refuse(error, _("Several files beside it could hold its values; open that file "
                                "instead of the header."));
            return NULL;
        }
        found = g_steal_pointer(&path);
    }
    if (!found)
        tsl_refuse(error, _("Its values are missing: they belong beside it, in a file of the same "
                            "name that ends in .img, .dat, .raw, .bsq, .bil, .bip or nothing."));
    return g_steal_pointer(&found);
}

static TslDataset *read_pair(const TslInput *input, const void *text, size_t text_size,
                             const void *raw, size_t raw_size, GError **error)
{
    g_autoptr(GHashTable) header = tsl_envi_header_parse(text, text_size, error);
    TslSamples samples;
    TslGrid grid;
    size_t offset;

    if (!header || !tsl_envi_header_layout(header, &grid, &samples, &offset, error))
        return NULL;

    /* A whole row to spare shows that the header describes some other cube. */
    const size_t row_size = grid.width * samples.type.size;
    const size_t size = offset + row_size * grid.height * samples.n_channels;
    if (raw_size < size || raw_size >= size + row_size) {
        tsl_refuse(error, _("Its header describes %zu bytes, but the file of values has %zu."),
                   size, raw_size);
        return NULL;
    }
    samples.data = (const uint8_t *)raw + offset;
    g_autoptr(TslDataset) dataset =
        tsl_samples_to_dataset(&samples, input->name, grid, input->cancellable, error);
    return dataset && tsl_envi_header_describe(header, dataset, error) ? g_steal_pointer(&dataset)
                                                                       : NULL;
}

static void note_companion(TslProvenance *provenance, const char *path)
{
    const size_t count = provenance->companions ? g_strv_length(provenance->companions) : 0;

    provenance->companions = g_renew(char *, provenance->companions, count + 2);
    provenance->companions[count] = g_strdup(path);
    provenance->companions[count + 1] = NULL;
}

TslDataset *tsl_read_envi_header(const TslInput *input, GError **error)
{
    g_autofree char *path = find_raw_path(input->path, error);

    if (!path)
        return NULL;

    g_autoptr(GMappedFile) raw = tsl_map_file(path, error);
    if (!raw) {
        g_autofree char *name = g_filename_display_basename(path);
        g_prefix_error(error, "%s: ", name);
        return NULL;
    }
    note_companion(input->provenance, path);
    return read_pair(input, input->bytes, input->size, g_mapped_file_get_contents(raw),
                     g_mapped_file_get_length(raw), error);
}

bool tsl_is_envi_raw(const TslInput *input)
{
    g_autofree char *path = NULL;
    g_autoptr(GMappedFile) header = find_header(input->path, &path);

    return header != NULL;
}

TslDataset *tsl_read_envi_raw(const TslInput *input, GError **error)
{
    g_autofree char *path = NULL;
    g_autoptr(GMappedFile) header = find_header(input->path, &path);

    if (!header) {
        tsl_refuse(error, _("Its header has gone."));
        return NULL;
    }
    note_companion(input->provenance, path);
    return read_pair(input, g_mapped_file_get_contents(header), g_mapped_file_get_length(header),
                     input->bytes, input->size, error);
}
