/* The channels of a data set that vary, standardised, and their second-order statistics. */
#pragma once

#include <gio/gio.h>

#include "data/tsl-planes.h"
#include "data/tsl-silence.h"

typedef struct {
    TslDataset *dataset;
    size_t n_used;
    size_t *used;       /* indexes into the data set's `data` */
    size_t n_observed;  /* sites where every used channel is present */
    double *mean;       /* of the standardised channels over those sites: zero if none is missing */
    double *covariance; /* used x used */
    double *powers;     /* its eigenvalues, from the largest down */
    size_t rank;
    double *unexplained; /* of each channel's variance, by the others; NULL short of full rank */
    GArray *silence;     /* of TslStretch, which count as unobserved; or NULL */
} TslChannels;

TslChannels *tsl_channels_new(TslDataset *dataset, GCancellable *cancellable);
/* For a fit: the same, but for their silence. */
TslChannels *tsl_channels_new_sounding(TslDataset *dataset, GCancellable *cancellable);
void tsl_channels_free(TslChannels *channels);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslChannels, tsl_channels_free)

/* `matrix` (`n_rows` x used) times the centred, standardised channels. */
TslPlanes *tsl_channels_project(const TslChannels *channels, size_t n_rows, const double *matrix,
                                GCancellable *cancellable);
