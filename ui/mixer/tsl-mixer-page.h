/* The Mixer page: known sources, a mixing matrix and noise make a mixture. It holds the actions
 * "mixer.separate" and "mixer.reset-matrix". */
#pragma once

#include <adwaita.h>

#include "mixer/tsl-mixing.h"

#define TSL_TYPE_MIXER_PAGE (tsl_mixer_page_get_type())
G_DECLARE_FINAL_TYPE(TslMixerPage, tsl_mixer_page, TSL, MIXER_PAGE, AdwBin)

/* Signals:
 *   "separate" (TslInputs *)    the mixture is to be opened; the inputs are borrowed. */

GtkWidget *tsl_mixer_page_new(void);

void tsl_mixer_page_set_recipe(TslMixerPage *self, const TslRecipe *recipe);

/* Borrowed. */
TslMixing *tsl_mixer_page_get_mixing(TslMixerPage *self);

/* While it is active, the plot of the channels has the pictures' room too. */
GtkToggleButton *tsl_mixer_page_get_enlarger(TslMixerPage *self);
