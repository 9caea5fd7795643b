/* The fuzz targets. libFuzzer drives them, and test-replay.c replays their seeds and findings. */
#pragma once

#include "formats/tsl-reader.h"
#include "tsl-scratch.h"

typedef struct {
    const char *name;
    /* Aborts unless the input is either read into something sound or refused with a message.
     * Returns whether it was read. */
    bool (*feed)(const uint8_t *bytes, size_t size);
    /* Adds valid inputs, as GBytes. */
    void (*add_seeds)(GPtrArray *seeds);
} TslFuzzTarget;

extern const TslFuzzTarget tsl_fuzz_brainvision;
extern const TslFuzzTarget tsl_fuzz_edf;
extern const TslFuzzTarget tsl_fuzz_envi;
extern const TslFuzzTarget tsl_fuzz_framing;
extern const TslFuzzTarget tsl_fuzz_nifti;
extern const TslFuzzTarget tsl_fuzz_npy;
extern const TslFuzzTarget tsl_fuzz_options;
extern const TslFuzzTarget tsl_fuzz_project;
extern const TslFuzzTarget tsl_fuzz_table;
extern const TslFuzzTarget tsl_fuzz_tiff;
extern const TslFuzzTarget tsl_fuzz_wfdb;

/* Of GBytes. */
GPtrArray *tsl_fuzz_seeds(const TslFuzzTarget *target);

/* Takes `seed`. */
void tsl_fuzz_add_seed(GPtrArray *seeds, GString *seed);

/* Writes a scratch file without waiting for the disk, and returns its path. */
const char *tsl_fuzz_write(const char *name, const void *bytes, size_t size);

/* Runs a reader on a copy of `bytes` whose end AddressSanitizer guards, as it cannot guard a mapped
 * file's, and checks the outcome. `options` may be NULL. Returns the sealed data set, or NULL. */
TslDataset *tsl_fuzz_read(TslReader *read, const char *path, const uint8_t *bytes, size_t size,
                          const TslReadOptions *options);

/* The same for an input whose first line holds options, such as "as=image channel-axis=0". */
TslDataset *tsl_fuzz_read_with_options(TslReader *read, const uint8_t *bytes, size_t size);

/* There must be either a success or a message fit to show. */
void tsl_fuzz_check_outcome(bool is_success, const GError *error);

/* Whatever was read must be written, or else refused with a message. */
void tsl_fuzz_export(const TslDataset *dataset, TslFormat format);
