/* The Mixer page: known sources, a mixing matrix and noise make a mixture. */
#pragma once

#include <adwaita.h>

#define TSL_TYPE_MIXER_PAGE (tsl_mixer_page_get_type())
G_DECLARE_FINAL_TYPE(TslMixerPage, tsl_mixer_page, TSL, MIXER_PAGE, AdwBin)

/* Signals:
 *   "separate" (TslInputs *)    the mixture is to be opened; the inputs are borrowed. */

GtkWidget *tsl_mixer_page_new(void);
