/* How a source reaches a microphone, against how it reaches the reference. */
#pragma once

#include "model/tsl-room.h"

#define TSL_PATH_BANDS ((size_t)48)
#define TSL_PATH_OCTAVES 7.0

/* NaN where the source or the channel is silent. */
typedef struct {
    double frequency; /* cycles a sample */
    double delay;     /* samples by which it comes later */
    double level;     /* dB */
    double weight;    /* the source's amplitude in the band, as a share of the greatest */
} TslPathBand;

typedef struct {
    /* Of the whole sound. The delay is the strongest one, as a rule that of the direct path. */
    double delay, level;
    /* Evenly spaced over the top octaves. A band's delay is its phase, unwrapped about that delay.
     */
    TslPathBand bands[TSL_PATH_BANDS];
} TslPath;

/* Its phase is that of the path, in one bin. */
static inline double complex tsl_room_cross(const TslRoom *room, size_t bin, size_t row,
                                            size_t source)
{
    return (double complex) * tsl_room_mixing(room, bin, row, source) *
           conj((double complex) * tsl_room_mixing(room, bin, room->reference, source));
}

/* Any thread may call this. */
TslPath tsl_room_path(const TslRoom *room, size_t row, size_t source);

/* Its delay alone. */
double tsl_room_delay(const TslRoom *room, size_t row, size_t source);
