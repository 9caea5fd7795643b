/* A gzipped file is unpacked into a file in memory, which any reader can then open or map. */
#pragma once

#include "formats/tsl-reader.h"

typedef struct {
    int descriptor;
    char *path; /* it holds for the decoder's process too */
    GMappedFile *file;
} TslUnpacked;

bool tsl_is_gzip(const TslInput *input);

TslUnpacked *tsl_unpack(const TslInput *input, GError **error);
void tsl_unpacked_free(TslUnpacked *unpacked);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslUnpacked, tsl_unpacked_free)
