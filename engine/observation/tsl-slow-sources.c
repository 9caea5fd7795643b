/* Slow sources have directions of their own, which are empty without them. Drift lies on top of a
 * whole mixture. */
#include "observation/tsl-slow-sources.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "core/tsl-matrix.h"

/* Of more channels, so many are enough to tell. */
#define MOST_CHANNELS ((size_t)48)

/* The channels' own noises are uncorrelated, white and Gaussian, unlike a mixture. Under waves,
 * which leave their edges behind, its correlations must have eigenvalues this many times apart. */
#define LEAST_SPREAD 1.6

/* An excess kurtosis counts from this many standard errors on. */
#define LEAST_KURTOSIS 4.0

/* Drift outweighs all that is faster, in some direction, by this factor. The broad shades of
 * photographs reach 5. */
#define LEAST_SWAMPING 2.0
#define LEAST_PICTURE_SWAMPING 7.0

/* What a spline misses of smooth sources is faint in every direction, and smooth itself. */
#define FAINT 300.0
#define SMOOTH 0.05

/* A mixture is seldom so many times smoother than the channels. */
#define SMOOTHER 4.0

/* White noise has a roughness of 2. */
#define WHITE 1.5

/* A direction is empty with less than the first share of the strongest one's power, or with less
 * than the second if what it has is Gaussian noise. The third takes the second's place where a
 * single slow part is no larger against the fast one, in any channel, than a source might be. */
#define EMPTY 3e-4
#define NOISY 0.01
#define VERY_NOISY 0.1
#define SOURCE_SIZED 30.0

/* So many sources may be slower than the record is long. */
#define MOST_SLOW_SOURCES ((size_t)2)

/* Waves are drift only where every direction has this much of them, against what is faster. */
#define LEAST_WANDER 0.1

/* Of a histogram, in standard deviations of the fast part. */
#define BIN_WIDTH 0.25

/* Of the entropy power that independent parts must reach; the rest allows for a short record. */
#define LEAST_ENTROPY_SHARE 0.8

/* Covariances on the scale of each channel's fast part. */
typedef struct {
    size_t n_channels;
    double slow[MOST_CHANNELS * MOST_CHANNELS], fast[MOST_CHANNELS * MOST_CHANNELS];
    size_t n_points;
    double points[TSL_DRAFT_SAMPLE * MOST_CHANNELS]; /* of the fast part, on that scale */
    double slow_points[TSL_DRAFT_SAMPLE * MOST_CHANNELS];
    /* The most of any channel: the fast part's mean squared step between neighbours, over its
     * variance. */
    double roughness;
    double steps[MOST_CHANNELS * MOST_CHANNELS]; /* the covariance of those steps */
} Parts;

static void find_covariance(double *points, size_t count, size_t m, double *covariance)
{
    for (size_t a = 0; a < m; a++) {
        double mean = 0;

        for (size_t i = 0; i < count; i++)
            mean += points[i * m + a] / (double)count;
        for (size_t i = 0; i < count; i++)
            points[i * m + a] -= mean;
    }
    tsl_matrix_multiply(TSL_ATB, m, count, m, points, points, covariance);
}

/* Whether a weighted sum of the fast parts has a Gaussian's kurtosis. */
static bool looks_gaussian(const Parts *parts, const double *weights)
{
    const size_t m = parts->n_channels;
    const double count = (double)parts->n_points;
    double squares = 0;
    double fourths = 0;

    for (size_t i = 0; i < parts->n_points; i++) {
        double value = 0;

        for (size_t a = 0; a < m; a++)
            value += weights[a] * parts->points[i * m + a];
        squares += value * value;
        fourths += pow(value * value, 2);
    }
    return fabs(count * fourths / (squares * squares) - 3) < LEAST_KURTOSIS * sqrt(24 / count);
}

static bool all_look_gaussian(const Parts *parts)
{
    for (size_t a = 0; a < parts->n_channels; a++) {
        double weights[MOST_CHANNELS] = {0};

        weights[a] = 1;
        if (!looks_gaussian(parts, weights))
            return false;
    }
    return true;
}

static bool measure(const TslDraft *draft, float *const *planes, Parts *parts)
{
    const size_t step = (draft->input->n_data + MOST_CHANNELS - 1) / MOST_CHANNELS;
    const size_t n_sampled = MIN(draft->n_sites, TSL_DRAFT_SAMPLE);
    size_t rows[MOST_CHANNELS];
    double scales[MOST_CHANNELS];

    size_t m = 0;
    size_t count = 0;

    for (size_t row = 0; row < draft->input->n_data; row += step)
        if (planes[row])
            rows[m++] = row;
    parts->n_channels = m;
    parts->roughness = 0;
    if (m < 2)
        return false;

    g_autofree double *steps = tsl_matrix_new(n_sampled, m);
    double *slow = parts->slow_points;
    double *fast = parts->points;
    for (size_t i = 0; i < n_sampled; i++) {
        const size_t site = tsl_draft_sample_site(draft, i);
        bool is_complete = true;

        for (size_t a = 0; a < m; a++) {
            const float *values = tsl_draft_channel(draft, rows[a])->values;
            const float value = values[site];
            const size_t last = site % draft->input->grid.width > 0 ? site - 1 : site;
            const float change =
                value - values[last] - planes[rows[a]][site] + planes[rows[a]][last];

            slow[count * m + a] = (double)planes[rows[a]][site];
            fast[count * m + a] = (double)value - slow[count * m + a];
            steps[count * m + a] = isnan(change) ? 0 : (double)change;
            is_complete &= !isnan(value);
        }
        count += is_complete;
    }
    if (count < 4 * m)
        return false;
    find_covariance(slow, count, m, parts->slow);
    find_covariance(fast, count, m, parts->fast);
    find_covariance(steps, count, m, parts->steps);
    parts->n_points = count;
    for (size_t a = 0; a < m; a++) {
        if (!(parts->fast[a * m + a] > 0))
            return false;
        scales[a] = 1 / sqrt(parts->fast[a * m + a]);
        parts->roughness = fmax(parts->roughness, parts->steps[a * m + a] / parts->fast[a * m + a]);
    }
    for (size_t i = 0; i < count * m; i++) {
        slow[i] *= scales[i % m];
        fast[i] *= scales[i % m];
    }
    for (size_t i = 0; i < m * m; i++) {
        parts->slow[i] *= scales[i / m] * scales[i % m];
        parts->fast[i] *= scales[i / m] * scales[i % m];
        parts->steps[i] *= scales[i / m] * scales[i % m];
    }
    return true;
}

/* The generalised eigenvalues of the slow part against the fast one, from the largest down. Returns
 * the fast part's power along the first of their directions, which `direction` receives. */
static double compare(const Parts *parts, double *ratios, double *direction)
{
    const size_t m = parts->n_channels;
    g_autofree double *ridged = tsl_matrix_copy(m, m, parts->fast);
    g_autofree double *root = tsl_matrix_new(m, m);
    g_autofree double *half = tsl_matrix_new(m, m);
    g_autofree double *axes = tsl_matrix_new(m, m);

    for (size_t a = 0; a < m; a++)
        ridged[a * m + a] += 1e-6;
    tsl_matrix_power(m, ridged, -0.5, root);
    tsl_matrix_multiply(TSL_AB, m, m, m, root, parts->slow, half);
    tsl_matrix_multiply(TSL_AB, m, m, m, half, root, ridged);
    tsl_matrix_eigen(m, ridged, ratios, axes);
    tsl_matrix_multiply(TSL_AB, m, m, m, root, axes, half);
    for (size_t a = 0; a < m; a++)
        direction[a] = half[a * m];
    return 1 / pow(tsl_matrix_column_length(m, m, half, 0), 2);
}

/* A source that wanders leaves a smooth rest in its direction, where drift leaves a mixture. The
 * fast part has unit power along `direction`. */
static bool goes_on_smoothly(const Parts *parts, const double *direction)
{
    const size_t m = parts->n_channels;
    double roughness = 0;

    for (size_t i = 0; i < m * m; i++)
        roughness += direction[i / m] * parts->steps[i] * direction[i % m];
    return SMOOTHER * roughness < parts->roughness;
}

/* Of a sum of the two parts along `direction`: e^2H, which is in step with a Gaussian's variance.
 */
static double measure_entropy_power(const Parts *parts, const double *direction, double slow_share,
                                    double fast_share)
{
    const size_t m = parts->n_channels;
    const size_t count = parts->n_points;
    const double width = BIN_WIDTH / sqrt((double)count);
    g_autofree double *values = tsl_matrix_new(count, 1);
    double entropy = 0;

    for (size_t i = 0; i < count * m; i++)
        values[i / m] +=
            direction[i % m] * (slow_share * parts->slow_points[i] + fast_share * parts->points[i]);
    gsl_sort(values, 1, count);
    for (size_t first = 0, end = 1; end <= count; end++) {
        if (end < count && floor(values[end] / width) == floor(values[first] / width))
            continue;

        const double share = (double)(end - first) / (double)count;
        entropy -= share * log(share);
        first = end;
    }
    return exp(2 * entropy);
}

/* Drift owes nothing to what it lies on, so by Shannon's inequality their sum has at least both
 * entropy powers. With clearly less, they are parts of one source, such as broad shapes and their
 * edges. */
static bool completes_the_rest(const Parts *parts, const double *direction)
{
    return measure_entropy_power(parts, direction, 1, 1) <
           LEAST_ENTROPY_SHARE * (measure_entropy_power(parts, direction, 1, 0) +
                                  measure_entropy_power(parts, direction, 0, 1));
}

bool tsl_slow_part_is_sources(const TslDraft *draft, float *const *slow, TslSlowness slowness)
{
    g_autofree Parts *parts = g_new(Parts, 1);
    double powers[MOST_CHANNELS];
    double ratios[MOST_CHANNELS];
    double direction[MOST_CHANNELS];
    size_t n_slow = 0;

    if (slowness == TSL_SLOWNESS_GIVEN)
        return false;
    if (!measure(draft, slow, parts))
        return true;

    const size_t m = parts->n_channels;
    g_autofree double *axes = tsl_matrix_new(m, m);
    tsl_matrix_eigen(m, parts->fast, powers, axes);
    const double chance_spread = 1.1 + 5 * sqrt((double)m / (double)parts->n_points);
    if (slowness == TSL_SLOWNESS_OF_WAVES
            ? powers[0] < LEAST_SPREAD * powers[m - 1]
            : powers[0] < chance_spread * powers[m - 1] && parts->roughness > WHITE &&
                  all_look_gaussian(parts))
        return true;

    const double left = compare(parts, ratios, direction) / powers[0];
    if (ratios[0] <
            (draft->input->grid.kind == TSL_KIND_IMAGE ? LEAST_PICTURE_SWAMPING : LEAST_SWAMPING) ||
        (ratios[m - 1] > FAINT && parts->roughness < SMOOTH) ||
        completes_the_rest(parts, direction))
        return true;
    if (slowness == TSL_SLOWNESS_OF_WAVES)
        return ratios[m - 1] < LEAST_WANDER;
    while (n_slow < m && ratios[n_slow] > 1)
        n_slow++;

    double size = 0;
    for (size_t a = 0; a < m; a++)
        size = fmax(size, parts->slow[a * m + a]);
    return n_slow <= MIN(MOST_SLOW_SOURCES, m - 1) &&
           (left < EMPTY || goes_on_smoothly(parts, direction) ||
            (left < (n_slow == 1 && size < SOURCE_SIZED ? VERY_NOISY : NOISY) &&
             looks_gaussian(parts, direction)));
}
