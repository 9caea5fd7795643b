/* What an exported picture says of where it came from. */
#pragma once

#include "model/tsl-result.h"

/* "name=value" lines: the data's name, the settings in force as the command line spells them, and
 * the iteration. */
char *tsl_describe_settings(const TslResult *result);
