#include "inference/tsl-class-start.h"

#include <math.h>

#define N_BINS ((size_t)64)
#define MOST_ROUNDS 30
#define LEAST_GAIN 0.02 /* of a round, in nats */

/* As a share of the whole variance. */
#define LEAST_VARIANCE 2e-3

typedef struct {
    double count, sum, squares;
} Moments;

typedef struct {
    Moments bins[N_BINS];
    double count, mean, variance;
} Histogram;

typedef enum {
    GUESS_EQUAL_SHARES, /* levels, at the quantiles */
    GUESS_EQUAL_GAPS,   /* levels, of which some are rare */
    GUESS_WIDTHS,       /* one level, quiet and loud */
    N_GUESSES,
} Guess;

static void add_moments(Moments *total, const Moments *part, double share)
{
    total->count += share * part->count;
    total->sum += share * part->sum;
    total->squares += share * part->squares;
}

static Histogram count_values(const TslPlanes *planes, size_t plane)
{
    const float *values = tsl_plane(planes, plane);
    const size_t n_sites = tsl_grid_sites(planes->grid);
    Histogram histogram = {.count = (double)MAX(planes->n_observed, 1)};
    double sum = 0;
    double squares = 0;

#pragma omp simd reduction(+ : sum, squares)
    for (size_t site = 0; site < n_sites; site++) {
        sum += (double)values[site];
        squares += (double)(values[site] * values[site]);
    }
    histogram.mean = sum / histogram.count;
    histogram.variance = fmax(squares / histogram.count - pow(histogram.mean, 2), 1e-6);

    /* Bins widen toward the tails, so that none is cut off. */
    const double knee = 2 * sqrt(histogram.variance);
    for (size_t site = 0; site < n_sites; site++) {
        const double value = (double)values[site];
        const double place = (value - histogram.mean) / (fabs(value - histogram.mean) + knee);
        const size_t bin = MIN((size_t)(int)((place + 1) * N_BINS / 2), N_BINS - 1);
        if (tsl_planes_observes(planes, site))
            add_moments(&histogram.bins[bin], &(Moments){1, value, value * value}, 1);
    }
    return histogram;
}

static double quantile(const Histogram *histogram, double share)
{
    double below = 0;

    for (const Moments *bin = histogram->bins; bin < histogram->bins + N_BINS; bin++) {
        below += bin->count;
        if (bin->count > 0 && below >= share * histogram->count)
            return bin->sum / bin->count;
    }
    return histogram->mean;
}

static TslSourceModel make_guess(const Histogram *histogram, size_t n_classes, Guess guess)
{
    const double low = quantile(histogram, 0.002);
    const double high = quantile(histogram, 0.998);
    TslSourceModel source = {.n_classes = n_classes};

    for (size_t k = 0; k < n_classes; k++) {
        const double place = ((double)k + 0.5) / (double)n_classes;
        source.weight[k] = 1 / (double)n_classes;
        if (guess == GUESS_WIDTHS) {
            source.mean[k] = quantile(histogram, 0.5);
            source.variance[k] = histogram->variance * exp(5 * (place - 0.6));
        } else {
            source.mean[k] = guess == GUESS_EQUAL_SHARES ? quantile(histogram, place)
                                                         : low + place * (high - low);
            source.variance[k] =
                histogram->variance * (0.9 + 0.2 * place) / (double)(n_classes * n_classes);
        }
    }
    return source;
}

/* One round of EM with each bin kept together. Returns the log-likelihood before it. */
static double refine(const Histogram *histogram, bool has_means, TslSourceModel *source)
{
    Moments classes[TSL_MAX_CLASSES] = {{0}};
    double heights[TSL_MAX_CLASSES];
    double slopes[TSL_MAX_CLASSES];
    double log_likelihood = 0;

    for (size_t k = 0; k < source->n_classes; k++) {
        heights[k] = source->weight[k] / sqrt(source->variance[k]);
        slopes[k] = -1 / (2 * source->variance[k]);
    }
    for (const Moments *bin = histogram->bins; bin < histogram->bins + N_BINS; bin++) {
        double weights[TSL_MAX_CLASSES];
        double total = 1e-300;
        if (bin->count == 0)
            continue;

        const double centre = bin->sum / bin->count;
        const double spread = bin->squares / bin->count - centre * centre;
        for (size_t k = 0; k < source->n_classes; k++)
            total += weights[k] =
                heights[k] * exp(slopes[k] * (spread + pow(centre - source->mean[k], 2)));
        for (size_t k = 0; k < source->n_classes; k++)
            add_moments(&classes[k], bin, weights[k] / total);
        log_likelihood += bin->count * log(total);
    }
    for (size_t k = 0; k < source->n_classes; k++) {
        /* One imagined site keeps an empty class where it is. */
        const double mean = source->mean[k];
        add_moments(&classes[k], &(Moments){1, mean, mean * mean + histogram->variance / 10}, 1);
        source->mean[k] = has_means ? classes[k].sum / classes[k].count : 0;
        source->variance[k] = fmax(classes[k].squares / classes[k].count - pow(source->mean[k], 2),
                                   LEAST_VARIANCE * histogram->variance);
        source->share[k] = source->weight[k] =
            classes[k].count / (histogram->count + (double)source->n_classes);
    }
    return log_likelihood;
}

static void equalise(TslSourceModel *source)
{
    double variance = 0;

    for (size_t k = 0; k < source->n_classes; k++)
        variance += source->share[k] * source->variance[k];
    for (size_t k = 0; k < source->n_classes; k++) {
        source->variance[k] = variance;
        source->weight[k] = 1 / (double)source->n_classes;
    }
}

double tsl_start_classes(const TslPlanes *planes, size_t plane, size_t n_classes,
                         const TslPriorParts *prior, TslSourceModel *source)
{
    const Histogram histogram = count_values(planes, plane);
    const bool has_means = tsl_prior_has_means(prior);
    const Guess end = prior->has_equal_classes ? GUESS_WIDTHS : N_GUESSES;
    double best = -HUGE_VAL;

    for (Guess guess = has_means ? 0 : GUESS_WIDTHS; guess < end; guess++) {
        TslSourceModel trial = make_guess(&histogram, n_classes, guess);
        double log_likelihood = -HUGE_VAL;
        double gain = HUGE_VAL;
        for (int round = 0; round < MOST_ROUNDS && gain > LEAST_GAIN; round++) {
            const double before = log_likelihood;

            log_likelihood = refine(&histogram, has_means, &trial);
            gain = fabs(log_likelihood - before);
            if (prior->has_equal_classes)
                equalise(&trial);
        }
        /* A later guess must be clearly better, or noise would pick among equals. */
        if (log_likelihood > best + 3 || isinf(best)) {
            best = log_likelihood;
            *source = trial;
        }
    }
    return histogram.variance;
}
