/* The text header of an ENVI cube: lines of key = value, where a value in braces is a list that may
 * span lines. Keys are in lower case. */
#pragma once

#include "data/tsl-dataset.h"
#include "formats/tsl-samples.h"

/* A table from each key to its items, as a GStrv. */
GHashTable *tsl_envi_header_parse(const char *bytes, size_t size, GError **error);

/* The cube's grid, and where its samples lie after `offset` bytes. `samples->data` is left NULL. */
bool tsl_envi_header_layout(GHashTable *header, TslGrid *grid, TslSamples *samples, size_t *offset,
                            GError **error);

/* Gives the data set its pixel size and the channels their names, wavelengths and switches. */
bool tsl_envi_header_describe(GHashTable *header, TslDataset *dataset, GError **error);
