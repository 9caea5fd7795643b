/* A room's sources as its reference microphone heard them. Any thread may call these. */
#pragma once

#include <gio/gio.h>

#include "model/tsl-result.h"

/* The grid of their spectrograms, as a result has it. Its hop is its height less 1. */
TslGrid tsl_heard_grid(const TslDataset *dataset);

/* Gives each source its values and its spectrogram. */
void tsl_hear_sources(const TslRoom *room, const TslDataset *dataset, TslSource *sources,
                      GCancellable *cancellable);

/* What of their log-magnitudes is compared. */
typedef enum {
    TSL_HEARD_LEVELS, /* an echo follows those of its source, but so may another voice */
    TSL_HEARD_STEPS,  /* from frame to frame; only outputs that hold the same sound share them */
} TslHeardFeature;

/* Sources x sources, with zeros on the diagonal: the correlation within a frequency, averaged over
 * the frequencies by the first's amplitude. */
void tsl_heard_dependences(const TslDataset *dataset, size_t n_sources, const TslSource *sources,
                           TslHeardFeature feature, double *dependences, GCancellable *cancellable);

/* For each source, how far the others sound in the same cells as it does: 0 where it is always
 * alone, and 1 where all are like noise. Sounds seldom coincide, so this is mostly what has leaked.
 */
void tsl_heard_overlaps(const TslDataset *dataset, size_t n_sources, const TslSource *sources,
                        double *overlaps, GCancellable *cancellable);
