#include "formats/tsl-output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

#include "formats/tsl-write.h"

/* Bytes written between two looks at the cancellable. */
#define CHUNK_SIZE ((size_t)1 << 22)

/* With the C library's own buffer of one page, the system calls take longer than the copying. */
#define BUFFER_SIZE ((size_t)1 << 18)
#define RUN_LENGTH ((size_t)4096)

struct TslOutput {
    char *path;
    char *hidden_path; /* NULL when there is nothing to remove */
    FILE *file;
    GCancellable *cancellable; /* borrowed */
    int error_number;          /* of the first failure */
    char *buffer;
};

static bool report(const char *path, int error_number, GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);

    g_set_error(error, G_IO_ERROR, (int)g_io_error_from_errno(error_number),
                _("%s cannot be written: %s."), name, g_strerror(error_number));
    return false;
}

TslOutput *tsl_output_new(const char *path, GCancellable *cancellable, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *hidden_path = g_build_filename(folder, ".teasel-XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(hidden_path, O_RDWR | O_CLOEXEC, 0666);

    if (descriptor < 0) {
        report(path, errno, error);
        return NULL;
    }
    TslOutput *output = g_new(TslOutput, 1);
    *output = (TslOutput){.path = g_strdup(path),
                          .hidden_path = g_steal_pointer(&hidden_path),
                          .file = fdopen(descriptor, "wb"),
                          .cancellable = cancellable,
                          .buffer = g_malloc(BUFFER_SIZE)};
    g_assert(output->file);
    setvbuf(output->file, output->buffer, _IOFBF, BUFFER_SIZE);
    return output;
}

void tsl_output_free(TslOutput *output)
{
    if (output->file)
        fclose(output->file);
    if (output->hidden_path)
        g_unlink(output->hidden_path);
    g_free(output->buffer);
    g_free(output->hidden_path);
    g_free(output->path);
    g_free(output);
}

int tsl_output_descriptor(const TslOutput *output)
{
    return fileno(output->file);
}

void tsl_output_fail(TslOutput *output, int error_number)
{
    if (output->error_number == 0)
        output->error_number = error_number ? error_number : EIO;
}

bool tsl_output_is_good(const TslOutput *output)
{
    return output->error_number == 0 && !g_cancellable_is_cancelled(output->cancellable);
}

bool tsl_output_write(TslOutput *output, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size && tsl_output_is_good(output); done += CHUNK_SIZE)
        if (fwrite((const char *)bytes + done, MIN(CHUNK_SIZE, size - done), 1, output->file) != 1)
            tsl_output_fail(output, errno);
    return tsl_output_is_good(output);
}

/* A replacement keeps the earlier file's permissions, and reaches the disk before it takes over. */
static bool prepare_to_replace(const TslOutput *output)
{
    const int descriptor = tsl_output_descriptor(output);
    GStatBuf earlier;

    if (g_stat(output->path, &earlier) != 0)
        return true;
    (void)fchmod(descriptor, earlier.st_mode & 0777); /* not every file system has permissions */
    return g_fsync(descriptor) == 0;
}

bool tsl_output_commit(TslOutput *output, GError **error)
{
    if (g_cancellable_set_error_if_cancelled(output->cancellable, error))
        return false;
    if (output->error_number)
        return report(output->path, output->error_number, error);
    if (fflush(output->file) != 0 || !prepare_to_replace(output) ||
        fclose(g_steal_pointer(&output->file)) != 0 ||
        g_rename(output->hidden_path, output->path) != 0)
        return report(output->path, errno, error);
    g_clear_pointer(&output->hidden_path, g_free);
    return true;
}

bool tsl_write_bytes(const char *path, const void *bytes, size_t size, GCancellable *cancellable,
                     GError **error)
{
    g_autoptr(TslOutput) output = tsl_output_new(path, cancellable, error);

    if (!output)
        return false;
    tsl_output_write(output, bytes, size);
    return tsl_output_commit(output, error);
}

GPtrArray *tsl_output_channels(const TslDataset *dataset)
{
    GPtrArray *channels = g_ptr_array_new();

    for (size_t i = 0; i < dataset->channels->len; i++)
        if (tsl_dataset_channel(dataset, i)->role == TSL_ROLE_DATA)
            g_ptr_array_add(channels, tsl_dataset_channel(dataset, i));
    return channels;
}

TslElement tsl_output_element(const GPtrArray *channels)
{
    bool holds_bytes = true;

    for (size_t i = 0; i < channels->len; i++) {
        const TslChannel *channel = channels->pdata[i];

        if (channel->origin != 0)
            return TSL_ELEMENT_DOUBLE;
        holds_bytes &= channel->holds_bytes;
    }
    return holds_bytes ? TSL_ELEMENT_UINT8 : TSL_ELEMENT_FLOAT;
}

size_t tsl_element_size(TslElement element)
{
    return element == TSL_ELEMENT_UINT8   ? 1
           : element == TSL_ELEMENT_FLOAT ? sizeof(float)
                                          : sizeof(double);
}

void tsl_output_fill(const TslChannel *channel, size_t first, size_t count, TslElement element,
                     void *row)
{
    if (element == TSL_ELEMENT_FLOAT)
        memcpy(row, channel->values + first, count * sizeof(float));
    for (size_t i = 0; element == TSL_ELEMENT_DOUBLE && i < count; i++)
        ((double *)row)[i] = channel->origin + (double)channel->values[first + i];
    for (size_t i = 0; element == TSL_ELEMENT_UINT8 && i < count; i++)
        ((uint8_t *)row)[i] = (uint8_t)channel->values[first + i];
}

void tsl_output_runs(const GPtrArray *channels, TslGrid grid, bool is_bottom_up, TslRunFunc *take,
                     void *data)
{
    const TslElement element = tsl_output_element(channels);
    double run[RUN_LENGTH];

    for (size_t i = 0; i < channels->len; i++) {
        for (size_t row = 0; row < grid.height; row++) {
            const size_t first = (is_bottom_up ? tsl_grid_flip_row(grid, row) : row) * grid.width;

            for (size_t column = 0; column < grid.width; column += RUN_LENGTH) {
                const size_t count = MIN(RUN_LENGTH, grid.width - column);

                tsl_output_fill(channels->pdata[i], first + column, count, element, run);
                if (!take(data, run, count * tsl_element_size(element)))
                    return;
            }
        }
    }
}
