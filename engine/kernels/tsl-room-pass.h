/* What the kernels for rooms work on. A lane is a frequency, so that the small complex matrices of
 * many frequencies are solved at once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "core/tsl-limits.h"

/* Frequencies in a block. */
#define TSL_ROOM_LANES ((size_t)16)

/* Spectra in a source's low-rank model. */
#define TSL_ROOM_RANK ((size_t)8)

/* Of Student's law. */
#define TSL_ROOM_DEGREES 8.0F

typedef struct {
    float real[TSL_ROOM_LANES], imaginary[TSL_ROOM_LANES];
} TslComplexLanes;

/* There are as many outputs as channels. Those after the sources are a steady Gaussian rest. */
typedef struct {
    size_t n_channels, n_sources, n_frames;
    size_t n_bins;             /* the lanes that are in use; the others hold zeros */
    TslComplexLanes *outputs;  /* frames x outputs */
    TslComplexLanes *unmixing; /* outputs x channels */
    TslComplexLanes *mixing;   /* its inverse */
    float *log_determinants;   /* ln |det unmixing|^2 */
    float *powers;             /* of the sources: a row for each source and frame */
    const float *scales;       /* their s^2, likewise; or NULL */
    size_t stride;             /* between those rows */
    bool is_student;           /* or else the law is variance-gamma */
} TslRoomBlock;

static inline size_t tsl_room_block_scratch(size_t n_channels, size_t n_frames)
{
    return (n_channels + 3) * n_frames * TSL_ROOM_LANES * sizeof(float);
}

/* One source's powers, as a floor plus a few spectra that are each active at their own times. */
typedef struct {
    size_t n_frames, n_bins;
    size_t stride; /* between rows; a multiple of TSL_ROOM_LANES */
    const float *powers;
    float floor;
    float *spectra;     /* a row for each; zero past `n_bins` */
    float *activations; /* frames x spectra */
    float *fitted;      /* a row for each frame */
} TslFactorisation;
