/* A synthesised room: each path from a source to a microphone is a direct sound and a tail of
 * reflections that die away. */
#pragma once

#include <gio/gio.h>
#include <gsl/gsl_rng.h>

#include "data/tsl-dataset.h"

/* Adds to the channels what they hear of the true sources, which become what the first hears, at
 * unit variance. The truth's matrix gives the direct sounds, which come later where they are
 * weaker. `seconds` is the time in which the echo falls by 60 dB. */
void tsl_add_echoes(TslDataset *dataset, double seconds, gsl_rng *random,
                    GCancellable *cancellable);
