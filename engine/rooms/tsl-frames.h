/* The short-time Fourier transform that rooms are modelled in, with Hann's window. White noise
 * keeps its variance in each bin. Any thread may call these. */
#pragma once

#include <gio/gio.h>

#include "data/tsl-dataset.h"
#include "model/tsl-room.h"

typedef struct TslFrames TslFrames;

TslFrames *tsl_frames_new(size_t frame);
void tsl_frames_free(TslFrames *frames);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslFrames, tsl_frames_free)

/* Bytes for a frame or its spectrum, such that the next is aligned too. */
size_t tsl_frame_size(size_t frame);

/* The spectrum of a channel less its mean, times `gain`, in the frame about sample `centre`.
 * Missing values count as the mean. `work` and `spectrum` are aligned, and of tsl_frame_size(). */
void tsl_frames_analyse(const TslFrames *frames, const TslChannel *channel, size_t centre,
                        double gain, float *work, float complex *spectrum);

/* Adds to each of `n_outputs` planes a sum of the data channels, each through a filter. `filters`
 * is outputs x channels x bins. */
void tsl_filter_channels(const TslDataset *dataset, size_t frame, const float complex *filters,
                         size_t n_outputs, float *const *outputs, GCancellable *cancellable);

/* Adds to a plane for each source what the reference microphone heard of it. */
void tsl_room_add_sources(const TslRoom *room, const TslDataset *dataset, float *const *planes,
                          GCancellable *cancellable);

/* Adds to `plane` what channel `row` heard of the sources, each times its weight. */
void tsl_room_add_image(const TslRoom *room, const TslDataset *dataset, size_t row,
                        const double *weights, float *plane, GCancellable *cancellable);
