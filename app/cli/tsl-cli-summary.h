/* Everything about a result except its sources and labels, as the text of summary.json. */
#pragma once

#include "model/tsl-result.h"

char *tsl_summary_to_json(const TslResult *result);
