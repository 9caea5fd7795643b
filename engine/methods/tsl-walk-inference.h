/* The two halves of inference for sources that walk inside a class and start afresh where it
 * changes: the sources given the labels, and the labels given the sources. Both are exact along the
 * signal. */
#pragma once

#include "inference/tsl-hidden.h"

typedef struct {
    TslPlanes *planes;
    /* For each class of each source: the chance that a sample has it, and that the one before has
     * it too. */
    TslPlanes *marginals, *stays;
    /* For each source: its mean, its variance, and the variance of its step from the sample before.
     */
    TslPlanes *means, *spreads, *step_spreads;
    GCancellable *cancellable;
} TslWalk;

/* Sums over the samples, of the sources' posterior or of their draw. */
typedef struct {
    double moments[(TSL_MAX_DIMS + TSL_MAX_JOINT_SOURCES) * (TSL_MAX_DIMS + TSL_MAX_JOINT_SOURCES)];
    /* Were source j the combination w' f, its prior would cost w' costs[j] w / 2 - w' pulls[j]. */
    double costs[TSL_MAX_JOINT_SOURCES][TSL_MAX_JOINT_SOURCES * TSL_MAX_JOINT_SOURCES];
    double pulls[TSL_MAX_JOINT_SOURCES][TSL_MAX_JOINT_SOURCES];
    double entropy;
} TslWalkSums;

/* Kalman's smoother, in information form. It fills the walk's last three, with a draw unless
 * `random` is NULL, and adds to `sums`, which may be NULL. */
void tsl_walk_smooth(const TslModel *model, const TslWalk *walk, gsl_rng *random,
                     TslWalkSums *sums);

/* Forward-backward, Viterbi or backward sampling for source `j`, whose classes begin at `first`.
 * Returns the log-density of its values. */
double tsl_walk_label(const TslSourceModel *source, const TslWalk *walk, size_t j, size_t first,
                      const uint8_t *held, TslDecision decision, gsl_rng *random);

/* The mean squares of a sample's step, and of its distance from `mean`. */
static inline double tsl_walk_step_square(const TslWalk *walk, size_t j, size_t site)
{
    const float *means = tsl_plane(walk->means, j);
    const double step = site > 0 ? (double)means[site] - (double)means[site - 1] : 0;

    return step * step + (double)tsl_plane(walk->step_spreads, j)[site];
}

static inline double tsl_walk_gap_square(const TslWalk *walk, size_t j, size_t site, double mean)
{
    const double gap = (double)tsl_plane(walk->means, j)[site] - mean;

    return gap * gap + (double)tsl_plane(walk->spreads, j)[site];
}
