#include "core/tsl-buffer.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/tsl-error.h"
#include "core/tsl-memory.h"

#define HUGE_PAGE ((size_t)2 << 20)

#ifdef __GLIBC__
/* Every sweep takes and returns the same few megabytes. Left to itself, malloc() would hand them
 * back each time, and the kernel would fault them in again. */
__attribute__((constructor)) static void keep_small_buffers(void)
{
    mallopt(M_MMAP_THRESHOLD, 2 * HUGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, 16 * HUGE_PAGE);
}
#endif

/* By whole pages, which then read as zeros. */
static size_t drop_pages(G_GNUC_UNUSED void *buffer, G_GNUC_UNUSED size_t bytes)
{
#ifdef __linux__
    const size_t whole = bytes - bytes % (size_t)sysconf(_SC_PAGESIZE);

    if (bytes >= HUGE_PAGE && madvise(buffer, whole, MADV_DONTNEED) == 0)
        return whole;
#endif
    return 0;
}

/* A large buffer takes its memory only as it is filled, which is work that can be cancelled. */
static void *allocate(size_t count, size_t item_size)
{
    size_t bytes = 0;
    void *buffer = NULL;

    if (!g_size_checked_mul(&bytes, count, item_size) ||
        posix_memalign(&buffer, bytes < HUGE_PAGE ? TSL_ALIGNMENT : HUGE_PAGE, MAX(bytes, 1)) != 0)
        return NULL;

#ifdef MADV_HUGEPAGE
    /* Faulting a large buffer in by small pages costs more than a sweep over it. */
    if (bytes >= HUGE_PAGE)
        madvise(buffer, bytes, MADV_HUGEPAGE);
#endif
    const size_t n_zeros = drop_pages(buffer, bytes);
    memset((char *)buffer + n_zeros, 0, MAX(bytes, 1) - n_zeros);
    return buffer;
}

/* So that the next check of the memory counts it. */
static void take_pages(char *buffer, size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);

#pragma omp parallel for if (bytes >= 2 * HUGE_PAGE)
    for (size_t at = 0; at < bytes; at += page)
        buffer[at] = 0;
}

void *tsl_buffer_new(size_t count, size_t item_size)
{
    void *buffer = allocate(count, item_size);

    if (!buffer)
        g_error("failed to allocate %zu items of %zu bytes", count, item_size);
    return buffer;
}

void *tsl_buffer_try_new(size_t count, size_t item_size, GError **error)
{
    if (!tsl_memory_check((double)count * (double)item_size, TSL_MEMORY_FOR_DATA, error))
        return NULL;

    void *buffer = allocate(count, item_size);
    if (!buffer) {
        g_autofree char *size = g_format_size((guint64)count * item_size);
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT,
                    _("It needs %s more memory, and that is not free."), size);
        return NULL;
    }
    take_pages(buffer, count * item_size);
    return buffer;
}

void tsl_buffer_free(void *buffer)
{
#ifdef __GLIBC__
    /* free() would hand the pages back under a lock that the window's thread needs too. */
    drop_pages(buffer, malloc_usable_size(buffer));
#endif
    g_free(buffer);
}
