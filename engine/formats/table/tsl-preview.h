/* A few of a table's lines as they were written, for a user to check how they were read. */
#pragma once

#include "formats/table/tsl-body.h"

/* Sets the provenance's preview to the lines about the first sample. `body` is NULL where none was
 * found, and then the lines are those after the skipped ones. */
void tsl_note_preview(const TslInput *input, const TslSheet *sheet, const TslBody *body);
