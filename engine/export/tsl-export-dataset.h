/* A data set's values as a file, in a format chosen by name. Any thread may call these. */
#pragma once

#include <gio/gio.h>

#include "data/tsl-dataset.h"
#include "formats/tsl-option.h"

typedef enum {
    TSL_FORMAT_NPY,
    TSL_FORMAT_PNG,
    TSL_FORMAT_TIFF,
    TSL_FORMAT_CSV,
    TSL_FORMAT_WAV,
    TSL_FORMAT_EDF,
    TSL_FORMAT_FITS,
    TSL_FORMAT_NIFTI,
    TSL_N_FORMATS,
} TslFormat;

/* Its choices are the formats' names, in this order. */
const TslOptionInfo *tsl_format_option(void);

/* The format that suits what was read. */
TslFormat tsl_format_default(const TslDataset *dataset);

/* Without the dot. */
const char *tsl_format_suffix(TslFormat format, const TslDataset *dataset);

/* Fails, with the reason, where the format cannot hold this data set or its sources. */
bool tsl_format_check(TslFormat format, const TslDataset *dataset, GError **error);

/* A new sentence that names the channels which the format has no room for, or NULL. */
char *tsl_format_describe_losses(TslFormat format, const TslDataset *dataset);

/* Writes `path` whole or not at all, and never over one of the data set's inputs. Where PNG needs
 * several pictures, "name.png" becomes "name-1.png" and so on, none of which may exist yet. */
bool tsl_export_dataset(const TslDataset *dataset, TslFormat format, const char *path,
                        GCancellable *cancellable, GError **error);
