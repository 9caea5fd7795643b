#include "solver/tsl-gaps.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"

/* As a share of a channel's variance. It keeps the weights finite where a model has no noise. */
#define LEAST_NOISE 1e-6

/* With P the present channels' precisions, sources of unit variance about f move by
 * (I + A' P A)^-1 A' P (g - b - A f): their best linear estimate. */
typedef struct {
    TslResult *result;
    const TslDataset *channels;
    double precisions[TSL_MAX_CHANNELS]; /* 0 for a flat channel */
    double *whole;                       /* I + A' P A with every channel */
    double *factor;                      /* Cholesky's, without those that are not `is_present` */
    bool is_present[TSL_MAX_CHANNELS];
    bool is_factored;
} Filler;

static void add_channel(const Filler *filler, size_t row, double sign, double *gram)
{
    const size_t n = filler->result->estimate->n_sources;
    const double *mixing = filler->result->estimate->mixing + row * n;

    for (size_t a = 0; a < n; a++)
        for (size_t b = 0; b < n; b++)
            gram[a * n + b] += sign * filler->precisions[row] * mixing[a] * mixing[b];
}

static void factor_for(Filler *filler, size_t site)
{
    const size_t n = filler->result->estimate->n_sources;
    bool is_same = filler->is_factored;
    double log_determinant;

    for (size_t row = 0; row < filler->channels->n_data; row++) {
        const bool is_present = !isnan(filler->channels->data[row]->values[site]);

        is_same &= is_present == filler->is_present[row];
        filler->is_present[row] = is_present;
    }
    if (is_same)
        return;
    memcpy(filler->factor, filler->whole, n * n * sizeof(double));
    for (size_t row = 0; row < filler->channels->n_data; row++)
        if (!filler->is_present[row])
            add_channel(filler, row, -1, filler->factor);
    filler->is_factored = tsl_matrix_cholesky(n, filler->factor, &log_determinant);
}

static void fill_site(Filler *filler, size_t site)
{
    const TslResult *result = filler->result;
    const TslEstimate *estimate = result->estimate;
    const size_t n = estimate->n_sources;
    const bool is_non_negative = result->plan && result->plan->prior.law == TSL_LAW_NON_NEGATIVE;
    double sources[TSL_MAX_SOURCES];
    double move[TSL_MAX_SOURCES] = {0};

    factor_for(filler, site);
    for (size_t j = 0; j < n; j++)
        sources[j] =
            isnan(result->sources[j].values[site]) ? 0 : (double)result->sources[j].values[site];
    for (size_t row = 0; filler->is_factored && row < estimate->n_channels; row++) {
        const TslChannel *channel = filler->channels->data[row];
        double error = channel->origin - estimate->offset[row] + (double)channel->values[site];

        for (size_t j = 0; j < n; j++)
            error -= estimate->mixing[row * n + j] * sources[j];
        for (size_t j = 0; filler->is_present[row] && j < n; j++)
            move[j] += estimate->mixing[row * n + j] * filler->precisions[row] * error;
    }
    if (filler->is_factored)
        tsl_matrix_cholesky_solve(n, filler->factor, move);
    for (size_t j = 0; j < n; j++)
        result->sources[j].values[site] =
            (float)fmax(sources[j] + move[j], is_non_negative ? 0 : -HUGE_VAL);
}

/* For a method that gave the site none. */
static void fill_deviations(const Filler *filler, size_t site)
{
    const size_t n = filler->result->estimate->n_sources;

    for (size_t j = 0; j < n; j++) {
        float *deviations = filler->result->sources[j].deviations;

        if (!deviations || !isnan(deviations[site]))
            continue;

        double column[TSL_MAX_SOURCES] = {0};
        column[j] = 1;
        if (filler->is_factored)
            tsl_matrix_cholesky_solve(n, filler->factor, column);
        deviations[site] = (float)sqrt(column[j]);
    }
}

static bool has_value(const TslDataset *input, size_t site)
{
    for (size_t row = 0; row < input->n_data; row++)
        if (input->data[row]->deviation > 0 && !isnan(input->data[row]->values[site]))
            return true;
    return false;
}

void tsl_fill_gaps(TslResult *result, TslGaps gaps, GCancellable *cancellable)
{
    const TslEstimate *estimate = result->estimate;
    const size_t n = estimate->n_sources;
    Filler filler = {result, .channels = tsl_result_corrected(result)};
    const float *incomplete[TSL_MAX_CHANNELS];
    size_t n_incomplete = 0;
    bool is_one_dead = false;

    for (size_t row = 0; row < estimate->n_channels; row++) {
        const TslChannel *channel = filler.channels->data[row];

        if (!(channel->deviation > 0)) {
            is_one_dead |= tsl_matrix_column_length(n, 1, estimate->mixing + row * n, 0) > 0;
            continue;
        }
        filler.precisions[row] =
            1 / fmax(estimate->noise[row], LEAST_NOISE * channel->deviation * channel->deviation);
        if (channel->n_missing > 0)
            incomplete[n_incomplete++] = channel->values;
    }
    if (n_incomplete == 0 && !is_one_dead)
        return;

    g_autofree double *whole = tsl_matrix_new(2 * n, n);
    filler.whole = whole;
    filler.factor = whole + n * n;
    tsl_matrix_identity(n, n, whole);
    for (size_t row = 0; row < estimate->n_channels; row++)
        add_channel(&filler, row, 1, whole);
    for (size_t site = 0;
         site < tsl_grid_sites(filler.channels->grid) && tsl_goes_on(site, cancellable); site++) {
        bool is_gap = is_one_dead;

        for (size_t i = 0; i < n_incomplete; i++)
            is_gap |= isnan(incomplete[i][site]);
        if (is_gap && (gaps == TSL_GAPS_ALL || isnan(result->sources[0].values[site])) &&
            has_value(result->dataset, site)) {
            fill_site(&filler, site);
            fill_deviations(&filler, site);
        }
    }
}
