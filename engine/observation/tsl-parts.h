/* The parts of an observation, each of which adds what it finds to a draft. Each reads its own
 * switch in the draft's settings, and leaves the draft sealed. */
#pragma once

#include "observation/tsl-draft.h"

/* One value that a channel holds again and again, at an extreme or at zero. Far from all its other
 * values it is no measurement, as in padding or a border. Where they run up to it, it is clipped.
 */
void tsl_find_plateaus(TslDraft *draft);

/* Stretches over which one channel of a signal holds its value while others go on. */
void tsl_find_holds(TslDraft *draft);

/* Sudden values that neither the tail of a channel's law nor a recurring direction explains. */
void tsl_find_glitches(TslDraft *draft);

/* The sites at which a signal's offset jumps, rising; of size_t. It changes nothing. */
GArray *tsl_find_jumps(const TslDraft *draft);

/* An offset that drifts or jumps, in place of any that the draft has. */
void tsl_find_offset(TslDraft *draft);

/* Fills in the missing values that the other channels determine, where many sites are at stake. */
void tsl_impute(TslDraft *draft);

/* Replaces each clipped value by a draw from beyond its limit. */
void tsl_draw_censored(TslDraft *draft);
