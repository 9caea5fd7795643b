/* An estimate together with the sources and labels at every site. Immutable and
 * reference-counted; any thread may read it. */
#pragma once

#include "data/tsl-dataset.h"
#include "model/tsl-estimate.h"
#include "model/tsl-observation.h"
#include "model/tsl-plan.h"
#include "settings/tsl-remedy.h"

typedef enum {
    TSL_STATUS_RUNNING,
    TSL_STATUS_CONVERGED, /* for a sampler: it has made all its draws */
    TSL_STATUS_STALLED,   /* the objective stopped rising while the parameters still move */
    TSL_STATUS_LIMIT,     /* the iteration limit came first */
} TslStatus;

/* The status says how the iteration ended, and this what its sources are worth. */
typedef enum {
    TSL_VERDICT_UNCHECKED,
    TSL_VERDICT_SOUND,
    TSL_VERDICT_DOUBTFUL,    /* there is a warning */
    TSL_VERDICT_UNSEPARATED, /* and it names every source */
} TslVerdict;

/* What a result holds. */
typedef enum {
    TSL_DETAIL_NONE = 0,
    TSL_DETAIL_PROBABILITIES = 1 << 0,
    /* Deviations and entropies, and the probabilities too. */
    TSL_DETAIL_UNCERTAINTY = 1 << 1,
    /* With the uncertainty: a sampler's present draw, instead of its running mean. */
    TSL_DETAIL_DRAW = 1 << 2,
} TslDetail;

/* A plane is NULL where the prior, the estimator or the detail does not give it. */
typedef struct {
    /* On the data set's grid. */
    float *values;     /* NaN where a channel is missing and nothing else tells more */
    float *deviations; /* the posterior's, of each value */

    /* On the result's `hidden_grid`. */
    uint8_t *labels;        /* from 0 */
    uint8_t *probabilities; /* classes x sites, with 255 for certainty */
    float *entropies;       /* of each label, in bits */
    uint8_t *contours;      /* 1 where the label to the left or above is another */
    float *variances;       /* the hidden variance, on the scale of `values` */
    float *spectrogram;     /* the source's power, where the grid is time by frequency */

    /* The true source that this one matches, its sign, and the scores against it. Without a truth
     * of as many sources, `truth_sign` is 0 and the scores are NaN. */
    size_t truth_index;
    int truth_sign;
    double sdr; /* dB */
    double label_error;
} TslSource;

/* One candidate for a setting that was left to Teasel. */
typedef struct {
    TslSettingId setting;
    size_t source; /* or TSL_ALL_SOURCES */
    double value;
    TslDomain domain; /* of a candidate for the prior */
    /* The quantity that decided, among candidates for one setting and source; see docs/auto.md. */
    double score;
    bool is_chosen;
} TslTrial;

typedef struct TslResult TslResult;

struct TslResult {
    TslDataset *dataset;
    TslObservation *observation; /* of `dataset`; NULL stands for a perfect instrument */
    TslPlan *plan;
    TslSettings settings; /* the plan's, with what the run has learnt, in the order of `sources` */
    TslEstimate *estimate;
    TslStatus status;
    TslVerdict verdict;
    TslRemedy remedy;

    TslSource *sources; /* `estimate->n_sources` of them */
    /* The data set's grid, unless `hop` is above 0. Then it has a row for each frequency, from 0 up
     * to half the sample rate, and column c is centred on sample c x hop. */
    TslGrid hidden_grid;
    size_t hop;
    /* Where the prior's domain is not the values: the channels at a few thousand of its sites, in
     * their units and centred on zero, for scatter plots and histograms. Otherwise NULL. */
    GArray *domain_points; /* of float: points x the estimate's channels */
    GArray *trials;        /* of TslTrial, grouped by setting and source; never NULL */
    GStrv warnings;        /* reasons to distrust it, as translated sentences; never NULL */
    GStrv notes;           /* likewise, what was merely done or noticed */
    float *errors;         /* see tsl_result_errors() */
    TslResult *lenders[2]; /* that own the planes of a spliced result; otherwise NULL */
};

/* The channels on the model's scale, with their flaws still in. */
static inline const TslDataset *tsl_result_observed(const TslResult *result)
{
    return result->observation && result->observation->densities ? result->observation->densities
                                                                 : result->dataset;
}

/* The channels as the model saw them. */
static inline const TslDataset *tsl_result_corrected(const TslResult *result)
{
    return result->observation ? result->observation->corrected : result->dataset;
}

/* Frees the planes, which come from tsl_buffer_new(). */
void tsl_source_clear(TslSource *source);

/* Takes the estimate and the sources; the solver fills in the rest. */
TslResult *tsl_result_new(TslDataset *dataset, TslPlan *plan, TslEstimate *estimate,
                          TslSource *sources);
/* A moment between two results with the same kinds of planes: the parameters of `later`, the
 * hidden variables of `hidden` and the sources of `earlier`. It copies no planes. */
TslResult *tsl_result_splice(TslResult *later, TslResult *hidden, TslResult *earlier);

/* A source less the true one that it matches, at each site. Borrowed, and made when first asked
 * for.
 */
const float *tsl_result_errors(const TslResult *result, size_t source);

/* Bytes in its planes. */
size_t tsl_result_size(const TslResult *result);

TslResult *tsl_result_ref(TslResult *result);
void tsl_result_unref(TslResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslResult, tsl_result_unref)
