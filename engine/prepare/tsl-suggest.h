/* Which preset some data call for. */
#pragma once

#include "data/tsl-dataset.h"
#include "settings/tsl-presets.h"

/* Whether the preset can be used on such data at all. */
bool tsl_preset_fits(TslPreset preset, const TslDataset *dataset);

/* TSL_PRESET_NONE unless the data clearly suit one. It looks at a sample only. */
TslPreset tsl_suggest_preset(const TslDataset *dataset);
