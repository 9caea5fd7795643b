/* How the pages of a microscope's TIFF file fall into channels, slices and times, by the
 * descriptions of ImageJ, OME, Zeiss and Python's tifffile. */
#pragma once

#include "data/tsl-element.h"
#include "formats/tiff/tsl-tiff-page.h"

/* A plane is a page, which may itself hold several samples. Planes count by channel, then by slice,
 * then by time. */
typedef struct {
    TslHyperstack kind;
    size_t n_channels, depth, n_volumes; /* all 0 where the file declares nothing */
    size_t *pages;                       /* each plane's page; NULL where they are in that order */
    GPtrArray *names; /* of the channels, samples included, each perhaps NULL; or NULL */
    TslPixelSize pixel_size;
    double slice_distance; /* in the unit of the pixel size; 0 when unknown */
    double interval;       /* seconds from one volume to the next; 0 when unknown */
} TslTiffAxes;

/* By the first page, which must be the present one. */
void tsl_tiff_axes_read(TIFF *tiff, size_t n_pages, TslTiffAxes *axes);
void tsl_tiff_axes_clear(TslTiffAxes *axes);

/* Of a spectral scan from a Zeiss microscope. The first page must be the present one. */
void tsl_lsm_read_wavelengths(const TslTiffFile *file, TslDataset *dataset);

/* The length of the axis 'C', 'Z' or 'T'. */
size_t tsl_tiff_axes_length(const TslTiffAxes *axes, char axis);

/* The plane at a `place` among planes that run through the axes in `order`, the fastest first. */
size_t tsl_tiff_axes_plane(const TslTiffAxes *axes, const char *order, size_t place);

/* Returns false, and changes nothing, unless `description` is OME-XML. */
bool tsl_ome_read(const char *description, size_t n_samples, size_t n_pages, TslTiffAxes *axes);

/* For the first page of a file whose planes are the data set's `channels`, in the order above. */
void tsl_imagej_write(TIFF *tiff, const TslDataset *dataset, const GPtrArray *channels);
void tsl_ome_write(TIFF *tiff, const TslDataset *dataset, const GPtrArray *channels,
                   TslElement element);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslTiffAxes, tsl_tiff_axes_clear)
