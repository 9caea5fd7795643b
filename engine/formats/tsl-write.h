/* Values to files.
 *
 * A file appears whole or not at all: after a failure or a cancellation, whatever was at `path` is
 * as it was. An error names the file and the cause. `cancellable` may be NULL. Any thread may call
 * these. */
#pragma once

#include <gio/gio.h>

#include "core/tsl-palette.h"
#include "data/tsl-dataset.h"
#include "data/tsl-element.h"

/* Planes of one type on one grid, each in its own block of memory. */
typedef struct {
    TslElement element;
    TslGrid grid;
    size_t n_planes;
    const void *const *planes;
    bool is_bottom_up; /* the lowest row of each slice is to come first */
} TslStack;

/* Writes a sealed data set's data channels, on or off, with what else the format has room for. */
typedef bool TslWriter(const char *path, const TslDataset *dataset, GCancellable *cancellable,
                       GError **error);

/* Every channel that lies on the grid, after the time where only the rate gives it. */
TslWriter tsl_write_csv_dataset;

/* A data set from one EDF or BDF file gives that file, with only its altered channels changed.
 * Any other becomes EDF+, or BDF+ where tsl_edf_suffix() says so. */
TslWriter tsl_write_edf;

/* These hold floats, doubles where a channel has an origin, or bytes where all are labels. Each
 * keeps the placement that it has room for. NIfTI is gzipped. */
TslWriter tsl_write_fits;
TslWriter tsl_write_nifti;
TslWriter tsl_write_npy_dataset;
TslWriter tsl_write_tiff;

/* Floats. Sound keeps its level; other signals are scaled together as tsl_write_wav() scales. */
TslWriter tsl_write_wav_dataset;

/* "edf", or "bdf" for data that came from BDF. */
const char *tsl_edf_suffix(const TslDataset *dataset);

/* Whether a new EDF file takes this channel along with the data. */
static inline bool tsl_edf_takes_trigger(const TslChannel *channel)
{
    return channel->is_trigger && channel->own_rate == 0 && channel->n_missing == 0;
}

/* Fails where EDF cannot hold signals of this rate and length, or they have missing values. */
bool tsl_edf_check(const TslDataset *dataset, GError **error);

bool tsl_write_bytes(const char *path, const void *bytes, size_t size, GCancellable *cancellable,
                     GError **error);

/* The first of the three planes that is not NULL is written. */
typedef struct {
    TslGrid grid;
    /* 16-bit grey, from black at the least value to white at the greatest. NaN is black. */
    const float *values;
    /* A palette picture: a pixel's index is its label, and its colour is tsl_class_colour(). */
    const uint8_t *labels;
    const uint32_t *colours; /* 0xRRGGBB, with anything in the top byte */
    const TslRgb *palette; /* TSL_MAX_CLASSES colours for the labels, in place of those; or NULL */
    const char *settings;  /* UTF-8 for the file's comment, or NULL */
    TslPixelSize pixel_size;
} TslPng;

bool tsl_write_png(const char *path, const TslPng *png, GCancellable *cancellable, GError **error);

static inline bool tsl_write_png_values(const char *path, TslGrid grid, const float *values,
                                        GCancellable *cancellable, GError **error)
{
    return tsl_write_png(path, &(TslPng){grid, .values = values}, cancellable, error);
}

/* Grey or red, green and blue, then perhaps opacity, from 0 to the first channel's `white`: 8 bits
 * where that is enough, else 16. Values past either end are clipped, and NaN is black. */
bool tsl_write_png_channels(const char *path, const TslDataset *dataset, size_t first, size_t count,
                            GCancellable *cancellable, GError **error);

/* Shaped planes x height x width, with a stack's slices before the height; or planes x samples. */
bool tsl_write_npy(const char *path, const TslStack *stack, GCancellable *cancellable,
                   GError **error);

/* One column of a table: numbers, or text. */
typedef struct {
    const char *name;
    TslElement element;
    const void *values;       /* NULL for a column of text */
    double origin;            /* added to each value */
    const char *const *texts; /* used where `values` is NULL */
} TslColumn;

/* Commas and decimal points in any locale, with a header row. NaN is an empty cell. */
bool tsl_write_csv(const char *path, const TslColumn *columns, size_t n_columns, size_t n_rows,
                   GCancellable *cancellable, GError **error);

/* One channel of 32-bit floats, scaled to peak just under full scale. NaN is silence. */
bool tsl_write_wav(const char *path, const float *values, size_t n_samples, double rate,
                   GCancellable *cancellable, GError **error);
