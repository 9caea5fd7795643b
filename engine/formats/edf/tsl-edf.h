/* The layout of EDF and BDF, shared by the reader and the writer.
 *
 * A header of fixed-width text fields comes first: 256 bytes for the file, then each field for all
 * the signals in turn. Records follow, each with a stretch of every signal as little-endian
 * integers of 2 bytes in EDF and 3 in BDF. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The header has one such block for the file, and as much again for each signal. */
#define TSL_EDF_BLOCK_SIZE ((size_t)256)
#define TSL_EDF_NUMBER_WIDTH 8

/* The bytes that divide a time-stamped annotation list: +onset [15 duration] 14 {text 14} 00. */
#define TSL_EDF_DURATION_MARK "\x15"
#define TSL_EDF_TEXT_MARK "\x14"

typedef enum {
    TSL_EDF_VERSION,
    TSL_EDF_PATIENT,
    TSL_EDF_RECORDING,
    TSL_EDF_START, /* dd.mm.yyhh.mm.ss */
    TSL_EDF_HEADER_SIZE,
    TSL_EDF_VARIANT, /* EDF+C, EDF+D, or anything */
    TSL_EDF_N_RECORDS,
    TSL_EDF_DURATION,
    TSL_EDF_N_SIGNALS,
    /* For each signal: */
    TSL_EDF_LABEL,
    TSL_EDF_TRANSDUCER,
    TSL_EDF_UNIT,
    TSL_EDF_PHYSICAL_MIN,
    TSL_EDF_PHYSICAL_MAX,
    TSL_EDF_DIGITAL_MIN,
    TSL_EDF_DIGITAL_MAX,
    TSL_EDF_FILTERS,
    TSL_EDF_N_SAMPLES,
} TslEdfField;

typedef struct {
    bool is_annotations;
    size_t n_samples; /* in a record */
    size_t offset;    /* in a record, in bytes */
    /* The physical "minimum" is the greater where the amplifier inverts. */
    double physical_min, physical_max, digital_min, digital_max;
} TslEdfSignal;

typedef struct {
    const uint8_t *bytes; /* borrowed; the header at least */
    size_t header_size, record_size, sample_size;
    size_t n_records; /* 0 where the header does not say */
    double duration;  /* of a record, in seconds */
    size_t n_signals;
    TslEdfSignal *signals;
} TslEdf;

/* Parses the header, and does not look past it. */
TslEdf *tsl_edf_new(const uint8_t *bytes, size_t size, GError **error);
void tsl_edf_free(TslEdf *edf);

/* Checks `n_records` against the size of the whole file, and sets it if it was unknown. */
bool tsl_edf_count_records(TslEdf *edf, size_t size, GError **error);

/* A new UTF-8 string without the padding. `signal` is ignored for the file's own fields. */
char *tsl_edf_get(const TslEdf *edf, TslEdfField field, size_t signal);

/* Pads or cuts `text` into a field of a header for `n_signals`. */
void tsl_edf_set(uint8_t *header, size_t n_signals, TslEdfField field, size_t signal,
                 const char *text);

static inline const uint8_t *tsl_edf_record(const TslEdf *edf, size_t record)
{
    return edf->bytes + edf->header_size + record * edf->record_size;
}

/* Recorders fill spare inputs with a signal whose range is empty. */
static inline bool tsl_edf_is_blank(const TslEdfSignal *signal)
{
    return signal->digital_min == signal->digital_max &&
           signal->physical_min == signal->physical_max;
}

/* Physical units for each digital step. */
static inline double tsl_edf_gain(const TslEdfSignal *signal)
{
    return (signal->physical_max - signal->physical_min) /
           (signal->digital_max - signal->digital_min);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslEdf, tsl_edf_free)
