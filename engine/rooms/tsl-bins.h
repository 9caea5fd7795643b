/* A recording's short-time spectra, unmixed bin by bin and laid out for the kernels. */
#pragma once

#include "data/tsl-channels.h"
#include "kernels/tsl-room-pass.h"
#include "model/tsl-room.h"

typedef struct {
    const TslChannels *channels; /* borrowed; its used ones are the microphones */
    GCancellable *cancellable;   /* borrowed; may be NULL */
    size_t frame;
    size_t n_bins, n_blocks;
    size_t n_telling; /* the first bins, where most sounds have their power */
    TslRoomBlock all; /* the first block; the others follow it in each array */
    float *scales;    /* to be filled in before a sweep */
} TslBins;

typedef struct {
    size_t n_sources;
    size_t frame;
    size_t n_frames; /* spread evenly over the recording */
    bool is_student;
} TslBinsShape;

/* Begins from the matrices of `earlier`, which may have another frame; or where that is NULL, from
 * each bin's principal axes. It frees `earlier`. */
TslBins *tsl_bins_new(const TslChannels *channels, TslBinsShape shape, TslBins *earlier,
                      GCancellable *cancellable);
void tsl_bins_free(TslBins *bins);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslBins, tsl_bins_free)

/* In bytes. */
double tsl_bins_size(size_t n_channels, TslBinsShape shape);

/* Samples a second; a recording that does not say is taken for speech. */
double tsl_room_rate(const TslDataset *dataset);

/* Of a frame's bins, how many are `n_telling`. */
size_t tsl_count_telling_bins(const TslDataset *dataset, size_t frame);

TslRoomBlock tsl_bins_block(const TslBins *bins, size_t index);

/* Where the row of a source and frame begins, in the powers or the scales. */
static inline size_t tsl_bins_row(const TslBins *bins, size_t source, size_t frame)
{
    return (source * bins->all.n_frames + frame) * bins->all.stride;
}

/* A source's mean power in a bin, over all the standardised microphones. */
float tsl_bins_loudness(const TslBins *bins, size_t bin, size_t source);

/* One step of every bin's unmixing, given the scales. Returns the log-likelihood of a cell before
 * it. */
double tsl_bins_sweep(TslBins *bins);

/* In this bin, source j becomes what was `order[j]`. */
void tsl_bins_reorder(TslBins *bins, size_t bin, const size_t *order);

TslRoom *tsl_bins_room(const TslBins *bins);
