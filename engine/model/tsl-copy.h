/* Copies of estimates and results, which their maker may change before anyone else sees them. */
#pragma once

#include "data/tsl-element.h"
#include "model/tsl-result.h"

typedef enum {
    TSL_PART_VALUES,
    TSL_PART_DEVIATIONS,
    TSL_PART_LABELS,
    TSL_PART_PROBABILITIES,
    TSL_PART_ENTROPIES,
    TSL_PART_CONTOURS,
    TSL_PART_VARIANCES,
    TSL_PART_SPECTROGRAM,
    TSL_N_PARTS,
} TslPart;

/* The planes of a TslSource, for code that treats them all alike. */
typedef struct {
    const char *name;
    size_t offset;      /* of its pointer in TslSource */
    TslElement element; /* bytes or floats */
    bool is_hidden;     /* it lies on the result's `hidden_grid` */
} TslPartInfo;

const TslPartInfo *tsl_part_info(TslPart id);

/* NULL where the source has no such plane. */
const void *tsl_source_part(const TslSource *source, TslPart id);
void tsl_source_set_part(TslSource *source, TslPart id, void *plane);

/* In bytes. */
size_t tsl_part_size(const TslResult *result, size_t source, TslPart id);

/* Channel i of the copy is channel `rows[i]` of `estimate`. NULL keeps the order. */
TslEstimate *tsl_estimate_copy(const TslEstimate *estimate, const size_t *rows);

/* With an estimate and planes of its own. */
TslResult *tsl_result_copy(const TslResult *result);

/* Gives `result` the status, trials, warnings and notes of `model`. */
void tsl_result_copy_record(TslResult *result, const TslResult *model);
