#include "model/tsl-match.h"

#include <math.h>

#include "core/tsl-assignment.h"
#include "core/tsl-matrix.h"

/* The squared gap, for sources of unit variance, beyond which classes have nothing in common. */
#define FURTHEST_CLASSES 1e4

#define MOSTLY (2.0 / 3)

/* A on standardised channels, filled up with zeros to `n_columns`. */
static double *standardise(const TslDataset *dataset, const TslEstimate *estimate, size_t n_columns)
{
    double *mixing = tsl_matrix_new(estimate->n_channels, n_columns);

    for (size_t row = 0; row < estimate->n_channels; row++) {
        const double deviation = dataset->data[row]->deviation;

        for (size_t j = 0; j < estimate->n_sources && deviation > 0; j++)
            mixing[row * n_columns + j] =
                estimate->mixing[row * estimate->n_sources + j] / deviation;
    }
    return mixing;
}

void tsl_match_classes(const TslSourceEstimate *reference, const TslSourceEstimate *found,
                       TslPlacement *placement)
{
    const size_t n = MAX(reference->n_classes, found->n_classes);
    double gains[TSL_MAX_CLASSES * TSL_MAX_CLASSES] = {0};

    for (size_t place = 0; place < reference->n_classes; place++) {
        for (size_t k = 0; k < found->n_classes; k++) {
            const TslClass *a = &found->classes[k];
            const TslClass *b = &reference->classes[place];
            const double gap =
                hypot(placement->sign * a->mean - b->mean, sqrt(a->variance) - sqrt(b->variance));

            gains[place * n + k] = fmax(FURTHEST_CLASSES - gap * gap, 0);
        }
    }
    tsl_assign(n, gains, placement->classes);
    placement->n_classes = n;
}

/* As tsl_match_columns(). Filters differ from fit to fit far more than columns do, so a source that
 * is mostly another one counts as that one. */
static void match_rooms(const TslRoom *reference, const TslRoom *found, size_t n, double *pairs,
                        size_t *matches)
{
    double shares[TSL_MAX_MICROPHONES * TSL_MAX_MICROPHONES];

    tsl_room_compare(reference, found, shares);
    for (size_t j = 0; j < reference->n_sources; j++)
        for (size_t k = 0; k < found->n_sources; k++)
            pairs[j * n + k] = fmin(shares[j * found->n_sources + k] / MOSTLY, 1);
    tsl_assign(n, pairs, matches);
}

TslPlacement *tsl_match_sources(const TslDataset *dataset, const TslEstimate *reference,
                                const TslEstimate *found, double *cosines)
{
    const size_t n = MAX(reference->n_sources, found->n_sources);
    g_autofree double *wanted = standardise(dataset, reference, n);
    g_autofree double *offered = standardise(dataset, found, n);
    g_autofree double *pairs = tsl_matrix_new(n, n);
    TslPlacement *arrangement = g_new0(TslPlacement, n);
    size_t matches[TSL_MAX_SOURCES];

    if (reference->room && found->room)
        match_rooms(reference->room, found->room, n, pairs, matches);
    else
        tsl_match_columns(found->n_channels, n, wanted, offered, pairs, matches);
    for (size_t place = 0; place < n; place++) {
        const size_t source = matches[place];
        const double cosine = pairs[place * n + source];

        if (cosines)
            cosines[place] = fabs(cosine);
        if (source >= found->n_sources)
            continue;
        arrangement[place] = (TslPlacement){source, .sign = cosine < 0 ? -1 : 1};
        if (place < reference->n_sources &&
            reference->sources[place].n_classes == found->sources[source].n_classes)
            tsl_match_classes(&reference->sources[place], &found->sources[source],
                              &arrangement[place]);
    }
    return arrangement;
}

bool tsl_history_align(GPtrArray *history, const TslDataset *dataset, const TslEstimate *later)
{
    const TslEstimate *last = history->len > 0 ? history->pdata[history->len - 1] : NULL;

    if (!last || last->n_sources != later->n_sources)
        return false;

    g_autofree TslPlacement *arrangement = tsl_match_sources(dataset, later, last, NULL);
    if (tsl_arrangement_changes_nothing(arrangement, later->n_sources))
        return false;
    for (size_t i = 0; i < history->len; i++) {
        TslEstimate *estimate = history->pdata[i];

        if (estimate->n_sources == later->n_sources) {
            history->pdata[i] = tsl_arrange_estimate(arrangement, estimate);
            tsl_estimate_unref(estimate);
        }
    }
    return true;
}
