/* Files for the tests of the formats and the command line. Start the tests with
 * G_TEST_OPTION_ISOLATE_DIRS: each then has a folder of its own, which GLib removes afterwards. */
#pragma once

#include "export/tsl-export-dataset.h"
#include "formats/tsl-read.h"

/* A path in the present test's folder. The string is interned. */
const char *tsl_scratch_path(const char *name);

/* Writes a file there and returns its path. A `size` of -1 is the length of the string. */
const char *tsl_scratch_write(const char *name, const void *bytes, gssize size);

char *tsl_scratch_load(const char *path);

/* The sorted names in a folder, hidden ones too, with spaces between. */
void tsl_assert_folder(const char *path, const char *names);

TslDataset *tsl_must_read(const char *path, const TslReadOptions *options);

/* Reading must fail with a message that has the file's name and `cause`. */
void tsl_assert_refused(const char *path, const TslReadOptions *options, const char *cause);

/* Cuts the file shorter and shorter, from `n_spare` bytes before its end. Each cut must fail. */
void tsl_assert_cuts_refused(const char *path, size_t n_spare);

/* The same for a format whose signature is plain text, and so a table when cut within it. */
void tsl_assert_cuts_after_refused(const char *path, const char *signature);

/* Bit for bit. */
void tsl_assert_same_values(const TslChannel *channel, const TslChannel *expected);

void tsl_assert_contains(const char *text, const char *part);
void tsl_assert_size(const TslDataset *dataset, size_t n_data, size_t height, size_t width);

/* A sealed data set whose channels are called a, b, c and so on. `values` is channels x sites. */
TslDataset *tsl_make_dataset(TslGrid grid, size_t n_channels, const float *values);

/* A copy with one channel's values raised by `step`, as removing a source would change them. */
TslDataset *tsl_shift_channel(const TslDataset *dataset, size_t index, float step);

/* Exports to the test's folder and reads the file back. */
TslDataset *tsl_round_trip(const TslDataset *dataset, TslFormat format, const char *name);

/* Checks that `error` has `cause` in its message, and clears it. */
void tsl_assert_failure(GError **error, const char *cause);

/* Switches numbers to a locale that writes 1,5, or else skips the test and returns false. */
bool tsl_enter_german_locale(void);

/* At one site of a data channel. */
double tsl_value_at(const TslDataset *dataset, size_t channel, size_t site);

const TslChannel *tsl_channel_at(const TslDataset *dataset, size_t index);
