/* The ordinary sites of a draft, as a Gaussian cloud against which a far one is measured. */
#pragma once

#include "observation/tsl-draft.h"

typedef struct {
    const TslDraft *draft;
    size_t n_channels;
    double *mean, *scale; /* of each channel; a constant one has a scale of 0 */
    double *precision;    /* channels x channels, after scaling */
    double ordinary;      /* the squared distance that hardly an ordinary site exceeds */
} TslCloud;

/* From the sampled sites where each channel is within its entry of `limits` from `centres`. NULL
 * where those are too few. */
TslCloud *tsl_cloud_new(const TslDraft *draft, const float *centres, const float *limits);
void tsl_cloud_free(TslCloud *cloud);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslCloud, tsl_cloud_free)

/* The channels at a site, centred and scaled; 0 where one is missing. */
void tsl_cloud_read(const TslCloud *cloud, size_t site, double *point);

/* Sets `pull` to the precision times the point, and returns Mahalanobis's squared distance. */
double tsl_cloud_pull(const TslCloud *cloud, const double *point, double *pull);

/* The part of that distance which one channel adds to the others'. */
static inline double tsl_cloud_own_part(const TslCloud *cloud, const double *pull, size_t row)
{
    return pull[row] * pull[row] / cloud->precision[row * (cloud->n_channels + 1)];
}
