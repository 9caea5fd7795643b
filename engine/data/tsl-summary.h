/* A channel's range, mean, deviation and missing values, in one pass. */
#pragma once

#include "data/tsl-dataset.h"

/* Turns infinities into missing values, and sets the fields that sealing sets. */
void tsl_channel_summarise(TslChannel *channel);
