/* The fit of a room, step by step. It begins with short frames, of which there are enough to bring
 * the bins into one order, and ends with frames that hold the whole echo. */
#pragma once

#include "rooms/tsl-scales.h"
#include "settings/tsl-settings.h"

/* The tie of a source's scales to their surroundings, unless it is set. */
#define TSL_ROOM_ALPHA 8.0

typedef enum {
    TSL_ROOM_SHARED,   /* a sweep with one scale for each frame */
    TSL_ROOM_LOW_RANK, /* with a few spectra */
    TSL_ROOM_BANDS,    /* with the neighbouring bins */
    TSL_ROOM_ORDER,    /* the bins are brought into one order */
    TSL_ROOM_LENGTHEN, /* the frames are made twice as long */
    TSL_N_ROOM_STEPS,
} TslRoomStep;

typedef struct {
    TslRoomStep step;
    double objective; /* the log-likelihood of a cell, at the last sweep */
    bool has_ended;
} TslRoomProgress;

typedef struct TslRoomFit TslRoomFit;

/* For the settings' N, prior and seed. It borrows the channels, and `cancellable`, which may be
 * NULL. */
TslRoomFit *tsl_room_fit_new(const TslChannels *channels, const TslSettings *settings,
                             GCancellable *cancellable);
void tsl_room_fit_free(TslRoomFit *fit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslRoomFit, tsl_room_fit_free)

/* `alphas` has one for each source, or TSL_AUTO. Once the fit has ended, steps refine it. */
TslRoomProgress tsl_room_fit_step(TslRoomFit *fit, const double *alphas);

/* A new one, as the fit stands. */
TslRoom *tsl_room_fit_room(const TslRoomFit *fit);

/* The frames that a fit begins with, and ends with. */
TslBinsShape tsl_room_first_shape(const TslChannels *channels, size_t n_sources);
TslBinsShape tsl_room_last_shape(const TslChannels *channels, size_t n_sources);
