/* What an exported picture says of where it came from. */
#pragma once

#include "model/tsl-result.h"

/* "name=value" lines: the data's name, the settings in force as the command line spells them, and
 * the iteration. */
char *tsl_describe_settings(const TslResult *result);

/* One such line, without its end. */
char *tsl_spell_setting(const TslSettings *settings, TslSettingId id, size_t n_sources);

/* One value in such a line. */
char *tsl_spell_value(const TslSettingInfo *info, double value);
