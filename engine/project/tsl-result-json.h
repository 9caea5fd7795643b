/* A result apart from its planes, in JSON: for summary.json and for projects. */
#pragma once

#include "formats/json/tsl-codec.h"
#include "model/tsl-result.h"

/* Enough of a data channel to know it again. The strings are interned. */
typedef struct {
    const char *name, *unit;
    double mean, deviation;
} TslChannelOutline;

/* Newly allocated, for the data channels. */
TslChannelOutline *tsl_outline_channels(const TslDataset *dataset);

/* Writes the members of a summary into the present object. */
void tsl_result_summarise(TslCodec *writer, const TslResult *result, const char *const *names);

/* Writes those and all that tsl_result_decode() needs. */
void tsl_result_encode(TslCodec *writer, const TslResult *result);

/* The result has no planes, and its data set has a name, a grid and a rate but no channels.
 * `outlines` receives a new array that describes those. NULL after a fault. */
TslResult *tsl_result_decode(TslCodec *reader, TslChannelOutline **outlines);

/* The member "history": of each TslEstimate, its mixing matrix, objective and scores. A long
 * history is thinned. */
void tsl_history_code(TslCodec *codec, GPtrArray *history, size_t n_channels);
