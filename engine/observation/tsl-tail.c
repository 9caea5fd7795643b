#include "observation/tsl-tail.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "data/tsl-planes.h"

/* The ordinary sizes end at this many times their 95th percentile: 4.9 deviations of a Gaussian. */
#define LIMIT 2.5F

/* No tail is trusted to fall faster than this power. */
#define STEEPEST 5.0

/* A law is drawn only through a quantile that has this many values beyond it. */
#define LEAST_BEYOND 8.0

#define SUDDEN 0.7F

/* Law i goes through the quantiles i and i + 2. The first is not spoilt by a long burst, and the
 * second sees a single glitch. */
static const double shares[2 * TSL_N_ANCHORS] = {0.8, 0.9, 0.95, 0.99};

#define CENTRE_SAMPLE ((size_t)255)

TslTail tsl_tail_of(const TslDraft *draft, size_t row)
{
    const TslChannel *channel = tsl_draft_channel(draft, row);
    float sizes[TSL_DRAFT_SAMPLE];
    float few[CENTRE_SAMPLE];
    float quantiles[G_N_ELEMENTS(shares)];
    const size_t count = tsl_draft_sample(draft, row, sizes);
    const size_t n_few = MIN(count, CENTRE_SAMPLE);

    for (size_t i = 0; i < n_few; i++)
        few[i] = sizes[i * count / n_few];

    TslTail tail = {.centre = tsl_quantile(few, n_few, 0.5)};
    for (size_t i = 0; i < count; i++)
        sizes[i] = fabsf(sizes[i] - tail.centre);
    tsl_quantiles(sizes, count, G_N_ELEMENTS(shares), shares, quantiles);
    for (size_t i = 0; i < TSL_N_ANCHORS; i++) {
        const double inner = (double)quantiles[i];
        const double outer = (double)quantiles[i + TSL_N_ANCHORS];
        const double beyond = 1 - shares[i + TSL_N_ANCHORS];

        if (inner > 0 && beyond * (double)count >= LEAST_BEYOND)
            tail.laws[i] =
                (TslPowerLaw){outer, beyond * (double)(channel->length - channel->n_missing),
                              fmin(log((1 - shares[i]) / beyond) / log(outer / inner), STEEPEST)};
    }
    tail.limit = tail.laws[0].size > 0 ? LIMIT * (float)tail.laws[0].size : INFINITY;
    return tail;
}

static TslExcursion flood(const TslTail *tail, TslGrid grid, const float *values, size_t start,
                          uint8_t *marks, GArray *sites)
{
    TslExcursion excursion = {.first = sites->len};
    float steepest = 0;

    marks[start] = true;
    g_array_append_val(sites, start);
    for (size_t i = excursion.first; i < sites->len; i++) {
        const size_t site = g_array_index(sites, size_t, i);
        size_t neighbours[TSL_MAX_NEIGHBOURS];
        const size_t n_neighbours = tsl_grid_neighbours(grid, site, neighbours);

        if (fabsf(values[site] - tail->centre) > excursion.size) {
            excursion.size = fabsf(values[site] - tail->centre);
            excursion.peak = site;
        }
        for (size_t d = 0; d < n_neighbours; d++) {
            const size_t next = neighbours[d];

            /* What is left of a burst lies between flagged values. */
            steepest = fmaxf(steepest, fabsf((isnan(values[next]) ? tail->centre : values[next]) -
                                             values[site]));
            if (!marks[next] && fabsf(values[next] - tail->centre) > tail->limit) {
                marks[next] = true;
                g_array_append_val(sites, next);
            }
        }
    }
    excursion.n_sites = sites->len - excursion.first;
    excursion.is_sudden = steepest >= SUDDEN * excursion.size;
    return excursion;
}

static int compare_sizes(gconstpointer a, gconstpointer b)
{
    const float first = ((const TslExcursion *)a)->size;
    const float second = ((const TslExcursion *)b)->size;

    return (first < second) - (first > second);
}

GArray *tsl_tail_list_excursions(const TslTail *tail, const TslDraft *draft, size_t row,
                                 uint8_t *marks, GArray *sites)
{
    const float *values = tsl_draft_channel(draft, row)->values;
    GArray *excursions = g_array_new(FALSE, FALSE, sizeof(TslExcursion));

    for (size_t site = 0; site < draft->n_sites; site++) {
        if (fabsf(values[site] - tail->centre) > tail->limit && !marks[site]) {
            const TslExcursion found = flood(tail, draft->input->grid, values, site, marks, sites);

            g_array_append_val(excursions, found);
        }
    }
    for (size_t i = 0; i < sites->len; i++)
        marks[g_array_index(sites, size_t, i)] = false;
    g_array_sort(excursions, compare_sizes);
    return excursions;
}

double tsl_tail_explains(const TslTail *tail, const GArray *excursions)
{
    double least = 1;
    double n_larger = 0;

    for (size_t e = 0; e < excursions->len && n_larger < 64; e++) {
        const TslExcursion *excursion = &g_array_index(excursions, TslExcursion, e);

        if (!excursion->is_sudden)
            continue;
        /* The sites of a burst are no independent draws, but count for more than one. */
        n_larger += fmin(sqrt((double)excursion->n_sites), 3);
        for (size_t i = 0; i < TSL_N_ANCHORS; i++) {
            const TslPowerLaw law = tail->laws[i];
            const double expected = law.count * pow(law.size / (double)excursion->size, law.index);

            /* Poisson's probability of so many or more. */
            if (law.size > 0 && expected < n_larger)
                least = fmin(least, gsl_cdf_gamma_P(expected, n_larger, 1));
        }
    }
    return least;
}
