/* The space that estimators work in: x = projection g, for centred, standardised channels g.
 *
 * x is white, and its first dimensions span the sources. Where there are so many channels that
 * their covariance fixes the noise, the other dimensions hold nothing more and are dropped. */
#pragma once

#include "data/tsl-channels.h"

typedef struct {
    const TslChannels *channels; /* borrowed */
    size_t n_dims;
    size_t n_channels;  /* the used ones */
    double *projection; /* dims x channels */
    double *lifting;    /* channels x dims: takes a column of the mixing matrix back */
    /* Variances on the standardised channels. */
    double *noise;            /* by factor analysis; zero with no more channels than sources */
    double *uniqueness_bound; /* what the other channels leave unexplained */
    bool noise_is_fixed;
    bool is_uncentred; /* for non-negative sources; see tsl-cube.h */
} TslWhitening;

TslWhitening *tsl_whitening_new(const TslChannels *channels, size_t n_sources);
/* Zeros, to be filled in. */
TslWhitening *tsl_whitening_new_blank(const TslChannels *channels, size_t n_dims);
void tsl_whitening_free(TslWhitening *whitening);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslWhitening, tsl_whitening_free)

/* x at every site. */
TslPlanes *tsl_whitening_project(const TslWhitening *whitening, GCancellable *cancellable);

/* Takes `n_given` columns, of all data channels in their units, to the first of `n_columns` in x.
 */
void tsl_whiten_columns(const TslWhitening *whitening, size_t n_given, const double *given,
                        size_t n_columns, double *columns);
