/* libsndfile reads what there is of a file that was cut short, so the framing is checked first. */
#pragma once

#include "formats/tsl-reader.h"

bool tsl_sound_is_cut_short(const TslInput *input);
