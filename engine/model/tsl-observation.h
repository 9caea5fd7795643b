/* What the instrument added to a mixture: g(r) = A f(r) + b(r) + e(r), where the offset b may vary
 * and a hidden flag marks each value that is no measurement. observation/tsl-observe.h infers it.
 * Immutable once it is shared, and reference-counted. */
#pragma once

#include "data/tsl-dataset.h"
#include "data/tsl-warp.h"

typedef enum {
    TSL_FLAG_NONE,
    TSL_FLAG_GLITCH,  /* it says nothing of the sources */
    TSL_FLAG_CLIPPED, /* the true value lies beyond it */
} TslFlag;

typedef enum {
    TSL_WARP_GIVEN, /* which is none */
    TSL_WARP_GUESSED,
    TSL_WARP_FOUND,
    TSL_N_WARP_STEPS,
} TslWarpStep;

/* The `detail` of each on the timeline. */
extern const char *const tsl_warp_step_details[TSL_N_WARP_STEPS];

/* Of the other side's ink, on one side of a leaf. */
typedef struct {
    double strength; /* as a share of that ink's depth */
    double blur;     /* a deviation, in pixels */
} TslGhost;

/* Planes on the data set's grid, in the channel's own frame; but `detail` is in the first's. */
typedef struct {
    uint8_t *flags; /* of TslFlag; NULL where there is none */
    float *offset;  /* b(r) less its mean; NULL where b is constant */
    float least_offset, most_offset;
    float *detail; /* what a registered picture has beyond the band that is fitted; or NULL */
    size_t stroke; /* where the offset is paper, the usual width of a mark */
    TslWarp warps[TSL_N_WARP_STEPS]; /* from the first channel's frame to its own */
} TslChannelFlaws;

typedef struct {
    /* What the methods fit: the input less the varying offset. A flagged or missing value is drawn
     * from its posterior, or is left missing. Where nothing was found, the input itself. */
    TslDataset *corrected;
    /* Where g is optical density: the data channels as that, with their flaws still in, and each
     * one's white point. Otherwise NULL. */
    TslDataset *densities;
    double *white;
    TslChannelFlaws *channels; /* one for each data channel */
    size_t n_glitches, n_clipped;
    size_t n_jumps;
    size_t drift_span;  /* the sites between the knots of the offset's spline; 0 without drift */
    size_t paper_span;  /* the width of the widest mark that is not taken for paper; or 0 */
    bool has_one_ink;   /* the offset holds all marks but those of the main ink's spectrum */
    size_t n_shifted;   /* channels that `corrected` has in the first's frame, and not their own */
    size_t n_front;     /* rows of a leaf's front, which its back follows; 0 without two sides */
    TslGhost ghosts[2]; /* on those sides; they are part of the offset */
} TslObservation;

/* Of a perfect instrument. */
TslObservation *tsl_observation_new(TslDataset *dataset);
/* NULL for NULL. */
TslObservation *tsl_observation_ref(TslObservation *observation);
void tsl_observation_unref(TslObservation *observation);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslObservation, tsl_observation_unref)

/* These take NULL for a perfect instrument. */

static inline TslChannelFlaws tsl_observation_flaws(const TslObservation *observation, size_t row)
{
    return observation ? observation->channels[row] : (TslChannelFlaws){0};
}

static inline bool tsl_observation_has_flags(const TslObservation *observation)
{
    return observation && observation->n_glitches + observation->n_clipped > 0;
}

static inline bool tsl_observation_has_offset(const TslObservation *observation)
{
    return observation &&
           observation->n_jumps + observation->drift_span + observation->paper_span > 0;
}

/* From where `corrected` and the sources have a point to where the input's channel has it. */
static inline TslWarp tsl_observation_shift(const TslObservation *observation, size_t row)
{
    return observation && observation->n_shifted > 0
               ? observation->channels[row].warps[TSL_WARP_FOUND]
               : (TslWarp){0};
}

static inline bool tsl_observation_is_leaf(const TslObservation *observation)
{
    return observation && observation->n_front > 0;
}

static inline bool tsl_observation_has_warps(const TslObservation *observation)
{
    return observation && observation->n_shifted + observation->n_front > 0;
}
