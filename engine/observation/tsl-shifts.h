/* Pictures that are shifted, turned or slightly scaled against the first. */
#pragma once

#include "observation/tsl-draft.h"

/* Notes each channel's warp, and changes no value. */
void tsl_find_shifts(TslDraft *draft);

/* Resamples the channels into the frame of the first, and seals. */
void tsl_undo_shifts(TslDraft *draft);
