/* A result's scores against its truth, for a person to read. */
#pragma once

#include "model/tsl-result.h"

/* To standard output; nothing where there are no scores. */
void tsl_cli_print_scores(const TslResult *result);
