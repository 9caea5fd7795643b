/* A run from start to end, with what there is to say of it on standard error. */
#pragma once

#include "tsl-cli-output.h"

/* Fits the project's settings on its preparation of `dataset`. Replaces its history, and its result
 * with one that covers all of `dataset`. `strokes` may be the path of a picture of them. */
bool tsl_cli_solve(TslProject *project, TslDataset *dataset, const char *strokes,
                   const TslCliOutput *output, GCancellable *cancellable, GError **error);

void tsl_cli_tell_notes(const TslResult *result);
