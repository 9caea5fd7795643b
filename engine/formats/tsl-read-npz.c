/* NumPy's .npz: a ZIP archive of NPY files. Only teasel-decode links this, and with it libarchive.
 */
#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "formats/tsl-variables.h"

#define SUFFIX ".npy"

/* NumPy itself reads no longer header unless it is told to. */
#define MAX_HEADER_SIZE 10240

typedef struct archive Archive;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

typedef struct {
    const TslInput *input;
    GPtrArray *members; /* the bytes of those that were loaded */
} Npz;

static Archive *open_archive(const TslInput *input)
{
    Archive *archive = archive_read_new();

    archive_read_support_format_zip_seekable(archive);
    archive_read_open_memory(archive, input->bytes, input->size);
    return archive;
}

/* Moves to the next NPY file and returns its variable's name, or NULL after the last. */
static char *next_member(Archive *archive, size_t *size)
{
    struct archive_entry *entry = NULL;

    for (int status; (status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK ||
                     status == ARCHIVE_WARN;) {
        const char *name = archive_entry_pathname(entry);

        *size = (size_t)archive_entry_size(entry);
        if (name && g_str_has_suffix(name, SUFFIX))
            return g_strndup(name, strlen(name) - strlen(SUFFIX));
    }
    return NULL;
}

static bool load_member(void *file, const char *name, TslArray *array, size_t *size, GError **error)
{
    const Npz *npz = file;
    g_autoptr(Archive) archive = open_archive(npz->input);
    TslInput member = *npz->input;

    for (bool is_found = false; !is_found;) {
        g_autofree char *found = next_member(archive, &member.size);

        if (!found)
            return tsl_refuse_damaged(error, NULL);
        is_found = g_str_equal(found, name);
    }

    uint8_t *bytes = tsl_buffer_try_new(member.size + 1, 1, error);

    if (!bytes)
        return false;
    g_ptr_array_add(npz->members, bytes);
    member.bytes = bytes;
    /* Asking for more than there is has the checksum tested. */
    if (archive_read_data(archive, bytes, member.size + 1) != (la_ssize_t)member.size)
        return tsl_refuse_damaged(error, NULL);
    return tsl_npy_parse(&member, array, size, error);
}

static bool list_members(const TslInput *input, TslVariables *variables, GError **error)
{
    g_autoptr(Archive) archive = open_archive(input);
    size_t size = 0;
    bool has_members = false;

    for (char *name; (name = next_member(archive, &size)); g_free(name)) {
        uint8_t start[MAX_HEADER_SIZE];
        const la_ssize_t count = archive_read_data(archive, start, sizeof start);
        double n_values = 1;
        TslArray array;

        has_members = true;
        if (count < 0) {
            g_free(name);
            return tsl_refuse_damaged(error, NULL);
        }
        if (!tsl_npy_parse(&(TslInput){.bytes = start, .size = (size_t)count}, &array, &size, NULL))
            continue;
        for (size_t axis = 0; axis < array.n_axes; axis++)
            n_values *= (double)array.shape[axis];
        tsl_variables_add(variables, name, n_values, array.type.size);
    }
    return has_members || tsl_refuse_damaged(error, NULL);
}

TslDataset *tsl_read_npz(const TslInput *input, GError **error)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func(g_free);
    g_auto(TslVariables) variables = tsl_variables_make(&(Npz){input, members}, load_member);

    return list_members(input, &variables, error) ? tsl_variables_read(&variables, input, error)
                                                  : NULL;
}
