/* The bytes of a project file: a signature, a version, JSON text, arrays, and a checksum.
 * docs/projects.md gives the layout. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

#define TSL_PROJECT_VERSION 1

/* An array of bytes or of floats, in this machine's order. */
typedef struct {
    const void *data;
    size_t size; /* in bytes */
    bool holds_floats;
} TslBlock;

/* Writes `path` whole or not at all. */
bool tsl_container_write(const char *path, const char *text, const TslBlock *blocks,
                         size_t n_blocks, GCancellable *cancellable, GError **error);

typedef struct {
    GMappedFile *file;
    const char *text; /* not NUL-terminated */
    size_t text_size;
    const uint8_t *next; /* the arrays that have not been taken yet */
    size_t n_left;
} TslContainer;

/* Checks the whole file. An error gives the cause; the caller adds the name. */
bool tsl_container_open(TslContainer *container, const char *path, GCancellable *cancellable,
                        GError **error);
void tsl_container_clear(TslContainer *container);

/* Copies out the next array. `size` is at most `n_left`. */
void tsl_container_take(TslContainer *container, void *data, size_t size, bool holds_floats);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslContainer, tsl_container_clear)
