/* A room: one complex mixing matrix for each frequency of a short-time Fourier transform.
 *
 * Immutable once it is shared, and reference-counted. */
#pragma once

#include <complex.h>
#include <glib.h>

typedef struct {
    size_t n_channels; /* the data set's `n_data`; one that does not vary has zeros */
    size_t n_sources;
    size_t reference; /* the channel that the sources are given at */
    size_t frame;     /* samples, a multiple of 4; bin k lies at k / frame cycles a sample */
    size_t n_bins;
    /* In the channels' units, for sources whose mean power is 1 in each bin. */
    float complex *mixing;   /* bins x channels x sources */
    float complex *unmixing; /* bins x sources x channels; it follows `mixing` in one block */
} TslRoom;

#define TSL_MAX_ROOM_FRAME ((size_t)1 << 18)

/* Zeros. */
TslRoom *tsl_room_new(size_t n_channels, size_t n_sources, size_t frame);
/* NULL for NULL. */
TslRoom *tsl_room_ref(TslRoom *room);
void tsl_room_unref(TslRoom *room);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslRoom, tsl_room_unref)

/* Bytes in both arrays. */
static inline size_t tsl_room_size(size_t n_channels, size_t n_sources, size_t frame)
{
    return 2 * (frame / 2 + 1) * n_channels * n_sources * sizeof(float complex);
}

static inline float complex *tsl_room_mixing(const TslRoom *room, size_t bin, size_t row, size_t j)
{
    return room->mixing + (bin * room->n_channels + row) * room->n_sources + j;
}

static inline float complex *tsl_room_unmixing(const TslRoom *room, size_t bin, size_t j,
                                               size_t row)
{
    return room->unmixing + (bin * room->n_sources + j) * room->n_channels + row;
}

static inline double tsl_complex_power(float complex value)
{
    return (double)crealf(value) * (double)crealf(value) +
           (double)cimagf(value) * (double)cimagf(value);
}

/* The variance of source `j` in a channel. */
double tsl_room_power(const TslRoom *room, size_t row, size_t j);

/* Its channel i is `rows[i]`, and its source j is `sources[j]`; NULL keeps an order. */
TslRoom *tsl_room_reorder(const TslRoom *room, const size_t *rows, const size_t *sources);

/* Sources x sources: how much of each of `reference`'s is each of `found`'s, from 0 to 1. */
void tsl_room_compare(const TslRoom *reference, const TslRoom *found, double *shares);
