/* Settings and trials in JSON, by the names in the table of settings. */
#pragma once

#include "formats/json/tsl-codec.h"
#include "model/tsl-result.h"

/* The member "settings", with all of them. Those that a reader does not find take their defaults;
 * one that it does not know is a fault. */
void tsl_settings_code(TslCodec *codec, TslSettings *settings);

/* The same member with only those that apply, and a value for each of so many sources. */
void tsl_settings_summarise(TslCodec *writer, const TslSettings *settings, size_t n_sources);

/* The member "trials". */
void tsl_trials_code(TslCodec *codec, GArray *trials, size_t n_sources);
