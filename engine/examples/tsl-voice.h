/* Babble: vowels and hisses in syllables, with pauses between the words. */
#pragma once

#include "examples/tsl-waveforms.h"

/* A low voice, or for an odd `variant` a high one. */
void tsl_waveform_voice(const TslTrack *track, size_t variant, gsl_rng *random);
