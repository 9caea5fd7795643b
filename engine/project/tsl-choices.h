/* What a user did with each source. Arrays of these have an entry for each. */
#pragma once

#include "export/tsl-export-result.h"
#include "model/tsl-match.h"
#include "rebuild/tsl-mend.h"

/* A plain value; all zeros leave the source as it was found. */
typedef struct {
    const char *name; /* interned; or NULL */
    bool is_flipped;
    bool is_removed; /* from the cleaned data */
    bool is_kept;    /* in the projection back onto the channels */
    bool is_ink;     /* its darkest class is all that the cleaned picture shows */
    TslClassChoice classes[TSL_MAX_CLASSES]; /* shared labels go by the first source's */
} TslSourceChoice;

bool tsl_choice_is_made(TslSourceChoice choice);

/* `result` with the flipped sources, and all that has their sign, negated, and with merged classes
 * made one. Labels keep their numbers. Where there is nothing to do, a new reference to `result`
 * itself. */
TslResult *tsl_result_flip(TslResult *result, const TslSourceChoice *choices);

typedef struct {
    bool with_residual;
    TslMending mending; /* either kind asks for cleaned.* */
} TslExportExtras;

/* tsl_export_result() with the choices applied: flips, names, cleaned.*, kept.* and ink.* where
 * they are asked for, and summary.json. */
bool tsl_export_with_choices(TslResult *result, const TslSourceChoice *choices, TslFormat format,
                             TslExportExtras extras, TslFolder *folder, GCancellable *cancellable,
                             GError **error);

/* The text of summary.json for `result` as the choices flip and name it. */
char *tsl_summary_to_json(const TslResult *result, const TslSourceChoice *choices);
