/* What the readers share. A reader is one function, and one row in the table in tsl-read.c. */
#pragma once

#include "formats/tsl-read.h"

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

TslReader tsl_read_brainvision;
TslReader tsl_read_brainvision_part;
TslReader tsl_read_edf;
TslReader tsl_read_envi_header;
TslReader tsl_read_envi_raw;
TslReader tsl_read_fits;
TslReader tsl_read_jpeg;
TslReader tsl_read_mat;
TslReader tsl_read_nifti;
TslReader tsl_read_npy;
TslReader tsl_read_npz;
TslReader tsl_read_png;
TslReader tsl_read_sound;
TslReader tsl_read_table;
TslReader tsl_read_tiff;
TslReader tsl_read_wfdb;
TslReader tsl_read_wfdb_part;

/* Has teasel-decode run the reader of `provenance->format`; see decoder/tsl-decoder.h. */
TslReader tsl_read_apart;

/* For the formats that a few first bytes do not give away. */
bool tsl_is_brainvision(const TslInput *input);
bool tsl_is_brainvision_part(const TslInput *input);
bool tsl_is_edf(const TslInput *input);

bool tsl_is_envi_raw(const TslInput *input);
bool tsl_is_mat_4(const TslInput *input);
bool tsl_is_nifti(const TslInput *input);

bool tsl_is_sound(const TslInput *input);
bool tsl_is_wfdb(const TslInput *input);
bool tsl_is_wfdb_part(const TslInput *input);

/* Whether the file starts as text does, in an encoding that extends ASCII. */
bool tsl_starts_as_text(const TslInput *input);

static inline bool tsl_reads_as_first_release(const TslInput *input)
{
    return input->options->rules == TSL_RULES_FIRST;
}

/* Fails, without naming the file, unless it is a regular file with something in it. */
GMappedFile *tsl_map_file(const char *path, GError **error);

/* `input` with the bytes of another file, which must outlive it. */
TslInput tsl_input_for(const TslInput *input, const char *path, GMappedFile *file);

/* Maps a file that belongs to the input, and notes it as a companion. An error names it. */
GMappedFile *tsl_map_companion(const TslInput *input, const char *path, GError **error);
void tsl_note_companion(TslProvenance *provenance, const char *path);

/* A new path: the file beside `path` that a header calls `name`, without any folder in that. */
char *tsl_path_beside(const char *path, const char *name);

/* A new string: a file's name without its suffix, and without any ".gz" after that. */
char *tsl_name_stem(const char *name);

/* A new path with another suffix, which includes its dot. */
char *tsl_path_with_suffix(const char *path, const char *suffix);

/* Reads the input, which holds only values, by running `read` on the header beside it. */
TslDataset *tsl_read_by_header(const TslInput *input, const char *suffix, TslReader *read,
                               GError **error);

/* Notes the arrays that a file offers, and finds the one that --variable names. Without that
 * option, `index` is left as it was. */
bool tsl_choose_variable(const TslInput *input, const char *const *names, size_t *index,
                         GError **error);

void tsl_note_variable(const TslInput *input, const char *name);

/* Sets a TSL_ERROR_FORMAT and returns false. */
bool tsl_refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same for a file that ends early or that a library found fault with. `detail` may be NULL. */
bool tsl_refuse_damaged(GError **error, const char *detail);

/* The same for a header whose entry `key` cannot be used. */
bool tsl_refuse_key(const char *key, GError **error);

bool tsl_refuse_complex(GError **error);

/* Fails unless a file of values has the size that its header describes, with under `slack` bytes
 * to spare. */
bool tsl_check_values_size(size_t described, size_t size, size_t slack, GError **error);

/* Whether a recording's signal of this name holds event codes. The second sets its role if so. */
bool tsl_is_trigger_name(const char *name);
void tsl_mark_trigger(TslChannel *channel);

/* With its origin. */
static inline double tsl_channel_value(const TslChannel *channel, size_t site)
{
    return channel->origin + (double)channel->values[site];
}

/* Takes `name`. */
void tsl_channel_rename(TslChannel *channel, char *name);

/* Both copy a file's own text, mend it to UTF-8, and pass over one that is NULL or empty. */
void tsl_channel_take_name(TslChannel *channel, const char *name);
void tsl_channel_take_unit(TslChannel *channel, const char *unit);

/* Exchanges black and white, in a channel that has a white. */
void tsl_channel_invert(TslChannel *channel);

/* Of a stack whose pixel size is set: the distance between slices in the same unit, and the seconds
 * between volumes. Either may be 0, or a header's nonsense. */
void tsl_set_spacing(TslDataset *dataset, double distance, double interval);

/* From a vector of any length. */
TslElectrode tsl_electrode(double right, double front, double up);

/* Copies `text`. An event without a finite onset is passed over. */
void tsl_add_event(TslDataset *dataset, double onset, double duration, const char *text);

/* `word` is in English, and marked for translation. */
void tsl_name_by_word(TslChannel *channel, const char *word);

/* Sets a channel's wavelength and names it so: "532 nm". */
void tsl_name_wavelength(const TslDataset *dataset, TslChannel *channel, double wavelength);

/* Names the `n_colours` channels from `first` on: grey, RGB or CMYK. */
void tsl_name_colours(TslDataset *dataset, size_t first, size_t n_colours);

void tsl_name_alpha(TslDataset *dataset, size_t index);
