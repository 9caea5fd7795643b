/* An open TIFF file, the tags of its present page, and that page's samples. */
#pragma once

#include <tiffio.h>

#include "formats/tsl-reader.h"
#include "formats/tsl-samples.h"

typedef struct {
    const TslInput *input;
    TIFF *tiff;
    char *fault; /* libtiff's first complaint that matters */
} TslTiffFile;

typedef struct {
    TslGrid grid;
    TslSampleType type;
    uint16_t bits;
    uint16_t photometric;
    size_t n_samples; /* of a pixel */
    size_t n_planes;  /* 1 where the samples are interleaved, else `n_samples` */
    bool tiled;
    uint32_t block_width, block_height; /* of a tile or a strip */
} TslTiffPage;

/* `file` must stay where it is. */
bool tsl_tiff_open(TslTiffFile *file, const TslInput *input, GError **error);
void tsl_tiff_file_clear(TslTiffFile *file);

uint16_t tsl_tiff_short(TIFF *tiff, uint32_t tag, uint16_t fallback);
uint32_t tsl_tiff_long(TIFF *tiff, uint32_t tag);

/* A copy of the values of a tag that libtiff does not know; NULL unless it is there with `type`. */
GBytes *tsl_tiff_get_private(TIFF *tiff, uint32_t tag, TIFFDataType type);
void tsl_tiff_set_private(TIFF *tiff, uint32_t tag, TIFFDataType type, const void *values,
                          size_t size);

bool tsl_tiff_describe_page(TIFF *tiff, TslTiffPage *page, GError **error);

/* Fills `pixels` with one plane, which holds either all the samples or one of them. Where
 * `unwritten` is not NULL, a strip or tile may be absent, and its pixels are marked there. */
bool tsl_tiff_read_plane(TslTiffFile *file, const TslTiffPage *page, uint16_t plane,
                         uint8_t *pixels, uint8_t *unwritten, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslTiffFile, tsl_tiff_file_clear)
