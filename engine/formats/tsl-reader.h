/* What the readers share. A reader is one function, and one row in the table in tsl-read.c. */
#pragma once

#include "formats/tsl-read.h"

/* In metres. */
#define TSL_INCH 0.0254
#define TSL_CENTIMETRE 0.01

typedef struct {
    const char *path;
    const char *name;     /* for the data set */
    const uint8_t *bytes; /* the whole file */
    size_t size;          /* at least 1 */
    const TslReadOptions *options;
    TslProvenance *provenance; /* for the reader to note what it found */
    GCancellable *cancellable;
} TslInput;

/* Returns a data set that is not yet sealed. An error gives the cause; the caller adds the name. */
typedef TslDataset *TslReader(const TslInput *input, GError **error);

TslReader tsl_read_edf;
TslReader tsl_read_envi_header;
TslReader tsl_read_envi_raw;
TslReader tsl_read_fits;
TslReader tsl_read_jpeg;
TslReader tsl_read_mat;
TslReader tsl_read_npy;
TslReader tsl_read_png;
TslReader tsl_read_sound;
TslReader tsl_read_table;
TslReader tsl_read_tiff;

/* Has teasel-decode run the reader of `provenance->format`; see decoder/tsl-decoder.h. */
TslReader tsl_read_apart;

/* For the formats that a few first bytes do not give away. */
bool tsl_is_edf(const TslInput *input);
bool tsl_is_envi_raw(const TslInput *input);

/* Fails, without naming the file, unless it is a regular file with something in it. */
GMappedFile *tsl_map_file(const char *path, GError **error);

/* Notes the arrays that a file offers, and finds the one that --variable names. Without that
 * option, `index` is left as it was. */
bool tsl_choose_variable(const TslInput *input, const char *const *names, size_t *index,
                         GError **error);

void tsl_note_variable(const TslInput *input, const char *name);

/* Sets a TSL_ERROR_FORMAT and returns false. */
bool tsl_refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same for a file that ends early or that a library found fault with. `detail` may be NULL. */
bool tsl_refuse_damaged(GError **error, const char *detail);

/* Takes `name`. */
void tsl_channel_rename(TslChannel *channel, char *name);

/* `word` is in English, and marked for translation. */
void tsl_name_by_word(TslChannel *channel, const char *word);

/* Sets a channel's wavelength and names it so: "532 nm". */
void tsl_name_wavelength(const TslDataset *dataset, TslChannel *channel, double wavelength);

/* Names the `n_colours` channels from `first` on: grey, RGB or CMYK. */
void tsl_name_colours(TslDataset *dataset, size_t first, size_t n_colours);

void tsl_name_alpha(TslDataset *dataset, size_t index);
