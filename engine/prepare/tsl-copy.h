/* Copies of estimates and results, which their maker may change before anyone else sees them. */
#pragma once

#include "formats/tsl-write.h"
#include "model/tsl-result.h"

typedef enum {
    TSL_PLANE_VALUES,
    TSL_PLANE_DEVIATIONS,
    TSL_PLANE_LABELS,
    TSL_PLANE_PROBABILITIES,
    TSL_PLANE_ENTROPIES,
    TSL_PLANE_CONTOURS,
    TSL_PLANE_VARIANCES,
    TSL_PLANE_SPECTROGRAM,
    TSL_N_PLANES,
} TslPlaneId;

/* The planes of a TslSource, for code that treats them all alike. */
typedef struct {
    const char *name;
    size_t offset;      /* of its pointer in TslSource */
    TslElement element; /* bytes or floats */
    bool is_hidden;     /* it lies on the result's `hidden_grid` */
} TslPlaneInfo;

const TslPlaneInfo *tsl_plane_info(TslPlaneId id);

/* NULL where the source has no such plane. */
const void *tsl_source_plane(const TslSource *source, TslPlaneId id);
void tsl_source_set_plane(TslSource *source, TslPlaneId id, void *plane);

/* In bytes. */
size_t tsl_plane_size(const TslResult *result, size_t source, TslPlaneId id);

/* Channel i of the copy is channel `rows[i]` of `estimate`. NULL keeps the order. */
TslEstimate *tsl_estimate_copy(const TslEstimate *estimate, const size_t *rows);

/* With an estimate and planes of its own. */
TslResult *tsl_result_copy(const TslResult *result);

/* Gives `result` the status, trials and warnings of `model`. */
void tsl_result_copy_record(TslResult *result, const TslResult *model);
