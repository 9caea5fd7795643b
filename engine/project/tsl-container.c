#include "project/tsl-container.h"

#include <glib/gi18n-lib.h>
#include <string.h>
#include <zlib.h>

#include "formats/tsl-output.h"
#include "formats/tsl-reader.h"

#define SIGNATURE "\x89TEASEL\n"

/* Bytes between two looks at the cancellable. */
#define CHUNK_SIZE ((size_t)1 << 20)

typedef struct {
    char signature[sizeof SIGNATURE - 1];
    uint32_t version;
    uint32_t text_size;
} Header;

/* Between this machine's order and the file's, in either direction. */
static void copy_little_endian(uint8_t *to, const uint8_t *from, size_t size, bool holds_floats)
{
    memcpy(to, from, size);
    for (size_t i = 0; holds_floats && i < size; i += sizeof(uint32_t)) {
        uint32_t word;

        memcpy(&word, to + i, sizeof word);
        word = GUINT32_TO_LE(word);
        memcpy(to + i, &word, sizeof word);
    }
}

static void write_block(TslOutput *output, TslBlock block, uLong *checksum)
{
    g_autofree uint8_t *chunk = g_malloc(MIN(CHUNK_SIZE, block.size));

    for (size_t done = 0; done < block.size && tsl_output_is_good(output); done += CHUNK_SIZE) {
        const size_t size = MIN(CHUNK_SIZE, block.size - done);

        copy_little_endian(chunk, (const uint8_t *)block.data + done, size, block.holds_floats);
        *checksum = crc32_z(*checksum, chunk, size);
        tsl_output_write(output, chunk, size);
    }
}

bool tsl_container_write(const char *path, const char *text, const TslBlock *blocks,
                         size_t n_blocks, GCancellable *cancellable, GError **error)
{
    g_autoptr(TslOutput) output = tsl_output_new(path, cancellable, error);
    const size_t text_size = strlen(text);
    const Header header = {SIGNATURE, GUINT32_TO_LE(TSL_PROJECT_VERSION),
                           GUINT32_TO_LE((uint32_t)text_size)};
    uLong checksum = 0;

    if (!output)
        return false;
    write_block(output, (TslBlock){&header, sizeof header, false}, &checksum);
    write_block(output, (TslBlock){text, text_size, false}, &checksum);
    for (size_t i = 0; i < n_blocks; i++)
        write_block(output, blocks[i], &checksum);

    const uint32_t trailer = GUINT32_TO_LE((uint32_t)checksum);
    tsl_output_write(output, &trailer, sizeof trailer);
    return tsl_output_commit(output, error);
}

static bool check_sum(const uint8_t *bytes, size_t size, GCancellable *cancellable, GError **error)
{
    uLong checksum = 0;
    uint32_t trailer;

    for (size_t done = 0; done < size; done += CHUNK_SIZE) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return false;
        checksum = crc32_z(checksum, bytes + done, MIN(CHUNK_SIZE, size - done));
    }
    memcpy(&trailer, bytes + size, sizeof trailer);
    return checksum == GUINT32_FROM_LE(trailer) || tsl_refuse_damaged(error, NULL);
}

bool tsl_container_open(TslContainer *container, const char *path, GCancellable *cancellable,
                        GError **error)
{
    Header header;

    container->file = tsl_map_file(path, error);
    if (!container->file)
        return false;

    const uint8_t *bytes = (const uint8_t *)g_mapped_file_get_contents(container->file);
    const size_t size = g_mapped_file_get_length(container->file);
    if (memcmp(bytes, SIGNATURE, MIN(size, sizeof header.signature)) != 0)
        return tsl_refuse(error, _("It is not a Teasel project."));
    if (size < sizeof header + sizeof(uint32_t))
        return tsl_refuse_damaged(error, NULL);
    memcpy(&header, bytes, sizeof header);
    if (GUINT32_FROM_LE(header.version) > TSL_PROJECT_VERSION)
        return tsl_refuse(error,
                          _("It was saved by a newer Teasel, in version %u of the format; this "
                            "one reads up to version %d."),
                          GUINT32_FROM_LE(header.version), TSL_PROJECT_VERSION);

    const size_t body_size = size - sizeof header - sizeof(uint32_t);
    container->text_size = GUINT32_FROM_LE(header.text_size);
    if (container->text_size > body_size)
        return tsl_refuse_damaged(error, NULL);
    container->text = (const char *)bytes + sizeof header;
    container->next = bytes + sizeof header + container->text_size;
    container->n_left = body_size - container->text_size;
    return check_sum(bytes, size - sizeof(uint32_t), cancellable, error);
}

void tsl_container_clear(TslContainer *container)
{
    g_clear_pointer(&container->file, g_mapped_file_unref);
}

void tsl_container_take(TslContainer *container, void *data, size_t size, bool holds_floats)
{
    copy_little_endian(data, container->next, size, holds_floats);
    container->next += size;
    container->n_left -= size;
}
