#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memfd_create() */

#include "formats/tsl-gzip.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "core/tsl-error.h"
#include "core/tsl-limits.h"

#define SIGNATURE "\x1f\x8b\x08"
#define CHUNK_SIZE (1U << 20)

/* Each time that it has grown by this much, there must be memory for as much again. */
#define CHECKED_SIZE ((size_t)64 << 20)
#define MAX_SIZE (TSL_MAX_VALUES * sizeof(double))

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(gzFile, gzclose, NULL)

bool tsl_is_gzip(const TslInput *input)
{
    return input->size >= strlen(SIGNATURE) &&
           memcmp(input->bytes, SIGNATURE, strlen(SIGNATURE)) == 0;
}

static bool report_errno(GError **error)
{
    const int code = errno;

    g_set_error(error, G_IO_ERROR, (int)g_io_error_from_errno(code), "%s.", g_strerror(code));
    return false;
}

static bool check_size(size_t size, GError **error)
{
    if (size <= MAX_SIZE)
        return size % CHECKED_SIZE != 0 ||
               tsl_memory_check((double)size, TSL_MEMORY_FOR_DATA, error);
    g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT,
                _("It unpacks to more than the limit of %zu bytes."), MAX_SIZE);
    return false;
}

static bool inflate_into(const TslInput *input, int descriptor, GError **error)
{
    g_auto(gzFile) packed = gzopen(input->path, "rbe");
    g_autofree uint8_t *chunk = g_malloc(CHUNK_SIZE);
    size_t size = 0;
    int status = Z_OK;

    if (!packed)
        return report_errno(error);
    gzbuffer(packed, CHUNK_SIZE / 4);
    for (int count; (count = gzread(packed, chunk, CHUNK_SIZE)) > 0;) {
        size += (size_t)count;
        if (g_cancellable_set_error_if_cancelled(input->cancellable, error) ||
            !check_size(size, error))
            return false;
        if (write(descriptor, chunk, (size_t)count) != count)
            return report_errno(error);
    }
    gzerror(packed, &status);
    return status == Z_OK || tsl_refuse_damaged(error, NULL);
}

TslUnpacked *tsl_unpack(const TslInput *input, GError **error)
{
    const int descriptor = memfd_create("unpacked", MFD_CLOEXEC);

    if (descriptor < 0) {
        report_errno(error);
        return NULL;
    }

    g_autoptr(TslUnpacked) unpacked = g_new(TslUnpacked, 1);

    *unpacked = (TslUnpacked){descriptor, g_strdup_printf("/proc/%d/fd/%d", getpid(), descriptor)};
    if (inflate_into(input, descriptor, error))
        unpacked->file = tsl_map_file(unpacked->path, error);
    return unpacked->file ? g_steal_pointer(&unpacked) : NULL;
}

void tsl_unpacked_free(TslUnpacked *unpacked)
{
    g_clear_pointer(&unpacked->file, g_mapped_file_unref);
    close(unpacked->descriptor);
    g_free(unpacked->path);
    g_free(unpacked);
}
