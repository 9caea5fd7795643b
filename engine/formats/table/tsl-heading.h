/* What the rows above a table's data say about it. */
#pragma once

#include "formats/table/tsl-body.h"

/* Either row may be NULL. */
typedef struct {
    const TslRow *names;
    const TslRow *units;
    double rate;       /* from a title such as "Sample rate: 250 Hz" or "Increment: 2e-6", or 0 */
    size_t n_channels; /* from one such as "Number of channels = 8", or 0 */
} TslHeading;

/* Fails where the names show that commas inside numbers were taken for separators. */
bool tsl_heading_find(const TslBody *body, const TslInput *input, TslHeading *heading,
                      GError **error);

/* The text in `row`, which may be NULL, that stands over a column; or "". */
const char *tsl_heading_text(const TslBody *body, const TslRow *row, size_t column);

/* New strings from a name cell and a unit cell. "Time (ms)" holds both. */
void tsl_heading_split(const char *name_text, const char *unit_text, char **name, char **unit);
