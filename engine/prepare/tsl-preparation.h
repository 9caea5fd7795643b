/* What is done to the copy of a data set that is fitted, and one table that sets and spells it. */
#pragma once

#include "data/tsl-dataset.h"
#include "formats/tsl-option.h"

/* In pixels from the top left. */
typedef struct {
    size_t left, top, width, height;
} TslCrop;

/* From the first sample: in seconds, or in samples where the rate is unknown. `end` is left out. */
typedef struct {
    double start, end;
} TslTimeRange;

/* All zeros do nothing. It owns no memory, since parsed texts are interned: copy it by assignment.
 */
typedef struct {
    TslCrop crop;
    const char *mask; /* an image file of the same size, whose zero pixels become missing */
    TslTimeRange range;
    double high_pass; /* Hz */
    double notch;     /* Hz */
    /* Rectangles or ranges that become missing, spelt as above and parted by commas; or NULL. */
    const char *left_out;
    /* As in version 0.1, for its projects: the notch has no harmonics, and glitches are filtered.
     */
    bool has_plain_filters;
} TslPreparation;

static inline bool tsl_preparation_filters(const TslPreparation *preparation)
{
    return preparation->high_pass > 0 || preparation->notch > 0;
}

typedef enum {
    TSL_PREPARE_CROP,
    TSL_PREPARE_MASK,
    TSL_PREPARE_RANGE,
    TSL_PREPARE_LEAVE_OUT,
    TSL_PREPARE_HIGH_PASS,
    TSL_PREPARE_NOTCH,
    TSL_N_PREPARE_STEPS,
} TslPrepareStep;

const TslOptionInfo *tsl_prepare_step_info(TslPrepareStep step);

/* Crops and masks are for images, and ranges and filters for signals; filters need a rate. */
bool tsl_prepare_step_applies(TslPrepareStep step, const TslDataset *dataset);

/* NULL or "" leaves the step out. A failure changes nothing. */
bool tsl_preparation_parse(TslPreparation *preparation, TslPrepareStep step, const char *text,
                           GError **error);

/* A new string that parses back to the same, or NULL where the step is left out. */
char *tsl_preparation_format(const TslPreparation *preparation, TslPrepareStep step);

/* Appends one rectangle or range to the parts that are left out. */
bool tsl_preparation_leave_out(TslPreparation *preparation, const char *part, GError **error);

/* Each of those parts as a preparation of its own, with only a crop or a range. */
GArray *tsl_preparation_list_left_out(const TslPreparation *preparation);
