/* Sets of settings for what a user is looking for. A preset is nothing but its settings, so no
 * result records one. */
#pragma once

#include "settings/tsl-settings.h"

#define TSL_MAX_PRESET_VALUES 12

typedef enum {
    TSL_PRESET_NONE, /* the defaults */
    TSL_PRESET_EEG,
    TSL_PRESET_INK,
    TSL_PRESET_SEGMENT,
    TSL_PRESET_SPECTRA,
    TSL_PRESET_STAINS,

    TSL_N_PRESETS,
} TslPreset;

typedef struct {
    TslSettingId setting;
    const char *text; /* as on the command line */
} TslPresetValue;

typedef struct {
    TslChoice choice;
    TslPresetValue values[TSL_MAX_PRESET_VALUES]; /* up to the first without a text */
} TslPresetInfo;

const TslPresetInfo *tsl_preset_info(TslPreset preset);

bool tsl_preset_parse(const char *name, TslPreset *preset, GError **error);

/* Gives the settings the preset's values. Those that only the preset which they followed had set go
 * back to their defaults. */
void tsl_preset_apply(TslPreset preset, TslSettings *settings);

/* The preset with the most values that the settings all have. */
TslPreset tsl_preset_of(const TslSettings *settings);
