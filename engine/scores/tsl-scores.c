#include "scores/tsl-scores.h"

#include <math.h>

#include "core/tsl-assignment.h"
#include "core/tsl-brake.h"
#include "core/tsl-matrix.h"

/* So many tell which source is which. */
#define MATCHING_SITES ((size_t)16384)

/* How far a line of magnitudes is from holding a single one: 0 to n - 1. */
static double spread(size_t n, const double *line, size_t stride)
{
    double sum = 0;
    double largest = 1e-300;

    for (size_t i = 0; i < n; i++) {
        sum += fabs(line[i * stride]);
        largest = fmax(largest, fabs(line[i * stride]));
    }
    return sum / largest - 1;
}

double tsl_amari_index(size_t n_channels, size_t n_sources, const double *truth,
                       const double *found)
{
    const size_t n = n_sources;
    g_autofree double *unmixing = tsl_matrix_new(n, n_channels);
    g_autofree double *gains = tsl_matrix_new(n, n);
    double total = 0;

    tsl_matrix_pseudo_inverse(n_channels, n, found, unmixing);
    tsl_matrix_multiply(TSL_AB, n, n_channels, n, unmixing, truth, gains);
    for (double *row = gains; row < gains + n * n; row += n) {
        double length = 1e-300;
        for (size_t j = 0; j < n; j++)
            length = hypot(length, row[j]);
        for (size_t j = 0; j < n; j++)
            row[j] /= length;
    }
    for (size_t j = 0; j < n; j++)
        total += spread(n, gains + j * n, 1) + spread(n, gains + j, n);
    return n > 1 ? total / (double)(2 * n * (n - 1)) : 0;
}

double tsl_column_angle(size_t n_channels, size_t n_sources, const double *truth,
                        const double *found)
{
    g_autofree double *cosines = tsl_matrix_new(n_sources, n_sources);
    g_autofree size_t *matches = g_new(size_t, n_sources);
    double total = 0;

    tsl_match_columns(n_channels, n_sources, truth, found, cosines, matches);
    for (size_t j = 0; j < n_sources; j++)
        total += acos(fmin(fabs(cosines[j * n_sources + matches[j]]), 1));
    return total / (double)n_sources * 180 / G_PI;
}

double tsl_label_error(size_t n_sites, const uint8_t *truth, const uint8_t *found)
{
    double counts[TSL_MAX_CLASSES * TSL_MAX_CLASSES] = {0};
    size_t matches[TSL_MAX_CLASSES];
    double right = 0;

    for (size_t site = 0; site < n_sites; site++)
        counts[truth[site] * TSL_MAX_CLASSES + found[site]]++;
    tsl_assign(TSL_MAX_CLASSES, counts, matches);
    for (size_t k = 0; k < TSL_MAX_CLASSES; k++)
        right += counts[k * TSL_MAX_CLASSES + matches[k]];
    return 1 - right / (double)n_sites;
}

void tsl_score_estimate(const TslTruth *truth, TslEstimate *estimate)
{
    const size_t m = estimate->n_channels;
    const size_t n = estimate->n_sources;

    if (!truth || truth->n_sources != n || estimate->room)
        return;
    estimate->angle = tsl_column_angle(m, n, truth->mixing, estimate->mixing);
    if (m >= n)
        estimate->amari = tsl_amari_index(m, n, truth->mixing, estimate->mixing);
}

static double correlate(size_t n_sites, size_t step, const float *a, const float *b)
{
    double count = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_yy = 0, sum_xy = 0;

    for (size_t site = 0; site < n_sites; site += step) {
        const double x = (double)a[site];
        const double y = (double)b[site];
        if (isnan(x + y))
            continue;
        count++;
        sum_x += x;
        sum_y += y;
        sum_xx += x * x;
        sum_yy += y * y;
        sum_xy += x * y;
    }
    return (count * sum_xy - sum_x * sum_y) /
           sqrt((count * sum_xx - sum_x * sum_x) * (count * sum_yy - sum_y * sum_y));
}

double tsl_correlation(size_t n_sites, const float *a, const float *b)
{
    return correlate(n_sites, 1, a, b);
}

/* 0 where a source is flat. */
static double match(size_t n_sites, size_t step, const float *truth, const float *found)
{
    const double r = correlate(n_sites, step, truth, found);

    return isfinite(r) ? r : 0;
}

void tsl_score_sources(const TslTruth *truth, size_t n_sources, size_t n_sites, bool scores_labels,
                       TslSource *sources, GCancellable *cancellable)
{
    const size_t n = n_sources;

    for (size_t j = 0; j < n; j++)
        sources[j].sdr = sources[j].label_error = NAN;
    if (!truth || truth->n_sources != n)
        return;

    g_autofree double *correlations = tsl_matrix_new(n, n);
    g_autofree size_t *matches = g_new(size_t, n);
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < n * n; i++)
        if (!tsl_must_stop(cancellable))
            correlations[i] = match(n_sites, (n_sites / MATCHING_SITES) | 1,
                                    truth->sources + i % n * n_sites, sources[i / n].values);
    tsl_assign(n, correlations, matches);
#pragma omp parallel for schedule(dynamic)
    for (size_t j = 0; j < n; j++) {
        if (tsl_must_stop(cancellable))
            continue;

        TslSource *source = &sources[j];
        const double r = match(n_sites, 1, truth->sources + matches[j] * n_sites, source->values);
        source->truth_index = matches[j];
        source->truth_sign = r < 0 ? -1 : 1;
        source->sdr = -10 * log10(fmax(1 - r * r, 1e-15));
        if (scores_labels && truth->labels && source->labels)
            source->label_error =
                tsl_label_error(n_sites, truth->labels + matches[j] * n_sites, source->labels);
    }
}
