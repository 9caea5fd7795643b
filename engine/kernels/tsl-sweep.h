/* What passes between a label field and the kernels that update it.
 *
 * Given its joint class, a site is Gaussian, so its log-likelihood is linear in its features: 1,
 * each coordinate y_a, and each product y_a y_b with b <= a. The same features, summed over each
 * class, are all that the parameter step needs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/tsl-limits.h"

#define TSL_MAX_LANES ((size_t)16)
#define TSL_PADDING (4 * TSL_MAX_LANES)

/* A signal is cut into segments, and a span holds one segment in each lane. */
#define TSL_SEGMENT_LENGTH ((size_t)128)
#define TSL_SPAN_LENGTH (TSL_SEGMENT_LENGTH * TSL_MAX_LANES)

#define TSL_MAX_DIMS ((size_t)24)
#define TSL_MAX_MARGINALS ((size_t)TSL_MAX_JOINT_SOURCES * TSL_MAX_CLASSES)

/* The site in a slot that is only padding. */
#define TSL_NO_SITE (-1)

/* What becomes of a site's posterior over the joint classes. */
typedef enum {
    TSL_LABELS_WEIGHED, /* kept as it is */
    TSL_LABELS_BEST,    /* all weight goes to the most probable class */
    TSL_LABELS_DRAWN,   /* all weight goes to a class drawn from it */
} TslDecision;

/* Joint classes count with the last source's label fastest. A marginal is one class of one source;
 * they count source by source. */
typedef struct {
    size_t n_dims, n_features, n_sources, n_joint, n_marginals;
    size_t n_classes[TSL_MAX_JOINT_SOURCES];
    float coupling[TSL_MAX_JOINT_SOURCES]; /* e^alpha - 1 */
    float weights[TSL_MAX_MARGINALS];      /* each source's sum to 1 */
    float *basis;                          /* dims x dims: y = basis x */
    float *coefficients;                   /* joint classes x features */
    /* Each output is the posterior mean of a class's value at an unobserved site, plus something
     * linear in the first `n_terms` features. */
    size_t n_outputs, n_terms;
    float *readout; /* outputs x joint classes x (1 + terms) */
} TslClassTable;

typedef struct {
    const TslClassTable *table;
    TslDecision decision;
    bool read_only; /* send no messages */
    uint32_t seed;
    uint32_t draw;   /* numbers the sweeps, so that each draws afresh */
    bool reads_draw; /* an image's outputs follow the drawn labels, not their probabilities */
} TslSweep;

/* Sites have two colours, and only unlike colours are neighbours. Pointers are to the span's first
 * slot. */
typedef struct {
    size_t index; /* among the spans of both colours */
    size_t length;
    size_t stride;        /* of `values`, `sent` and `received` */
    const float *values;  /* dims planes; NaN in the first where nothing was observed */
    const int32_t *sites; /* each slot's site, or TSL_NO_SITE */

    /* An image: one plane for each marginal. Byte d of a word is the class's probability, out of
     * 255, as told to the neighbour in direction d; d ^ 1 is the opposite direction. `received[d]`
     * points at what the neighbours in direction d sent. All NULL for independent labels. */
    uint32_t *sent;
    const uint32_t *received[6];
    /* A volume: the same for directions 4 and 5, which cross the slices, with two marginals to a
     * word; NULL for any other grid. Alpha counts `ties` times: within a slice, and across. */
    uint32_t *sent_across;
    float ties[2];

    /* A signal: one plane for each joint class, one entry for each segment. A head is the evidence
     * from a segment's first site onward, and a tail is the belief at its last site. */
    size_t n_sites;
    size_t boundary_stride;
    float *heads, *tails;
    const float *next_heads, *previous_tails;

    /* For each source, a plane of `n_sites` in their natural order: the class, from 1, that a site
     * is held to, or 0. May be NULL. */
    const uint8_t *held;

    /* Planes of TSL_SPAN_LENGTH that receive the table's outputs, then the marginals; or NULL. */
    float *outputs;
} TslSpan;

/* Nothing but doubles, so that totals add up as arrays. */
typedef struct {
    /* Of each site given the others in an image, and given the earlier ones in a signal. */
    double log_likelihood;
    double agreements[TSL_MAX_JOINT_SOURCES]; /* neighbour pairs with equal labels */
    /* In an image: the slope of `log_likelihood` in alpha, the sum of its squares over the sites,
     * * the count of each class that the neighbours alone predict, and the curvature in the
     * logarithm of its weight. */
    double alpha_slope[TSL_MAX_JOINT_SOURCES];
    double alpha_information[TSL_MAX_JOINT_SOURCES];
    double predicted[TSL_MAX_MARGINALS];
    double weight_information[TSL_MAX_MARGINALS];
    double alpha_limit; /* above which that slope misleads; 0 for none. Set by the field. */
    double sums[];      /* joint classes x features */
} TslSweepTotals;

static inline size_t tsl_count_features(size_t n_dims)
{
    return (n_dims + 1) * (n_dims + 2) / 2;
}

/* Bytes of scratch that are enough for either kernel. */
static inline size_t tsl_sweep_scratch_size(const TslClassTable *table, bool is_chain)
{
    const size_t tile = 4 * (table->n_features + 2 * table->n_joint + 3 * table->n_marginals);
    const size_t chain = (2 * TSL_SEGMENT_LENGTH + table->n_sources + 3) * table->n_joint;
    const size_t vectors = tile + table->n_joint * table->n_features + (is_chain ? chain : 0);

    return (vectors * TSL_MAX_LANES + TSL_SPAN_LENGTH) * sizeof(float);
}
