#include "diagnostics/tsl-projection-law.h"

#include <math.h>

#include "inference/tsl-criterion.h"

#define N_BINS ((size_t)160)
#define EM_STEPS 60
#define SCALE_STEPS 24

/* A class that lies further off than this, in nats, adds nothing that a double could hold. */
#define NEGLIGIBLE 600
#define LEAST_DENSITY 1e-300

/* Values that share their class probabilities, which leaves the likelihood a close lower bound. */
typedef struct {
    double count, mean, variance;
} Bin;

typedef struct {
    Bin bins[N_BINS];
    size_t n_bins;
    double total;
} Histogram;

/* The bins widen toward the tails. */
static Histogram bin_values(const double *values, size_t count)
{
    const double reach = 2;
    Histogram histogram = {.total = (double)count};

    for (size_t i = 0; i < count; i++) {
        const double place = values[i] / (reach + fabs(values[i]));
        Bin *bin = &histogram.bins[(size_t)((place + 1) / 2 * N_BINS)];

        *bin = (Bin){bin->count + 1, bin->mean + values[i], bin->variance + pow(values[i], 2)};
    }
    for (const Bin *bin = histogram.bins; bin < histogram.bins + N_BINS; bin++) {
        const double mean = bin->mean / fmax(bin->count, 1);

        if (bin->count > 0)
            histogram.bins[histogram.n_bins++] =
                (Bin){bin->count, mean, fmax(bin->variance / bin->count - mean * mean, 0)};
    }
    return histogram;
}

/* Returns the log-likelihood, and adds up each class's count, sum and sum of squares. */
static double weigh_classes(const TslProjectionLaw *law, const Histogram *histogram, Bin *sums)
{
    double peaks[TSL_MAX_CLASSES];
    double height = 0;

    for (size_t k = 0; k < law->n_classes; k++)
        peaks[k] = law->weight[k] / sqrt(2 * G_PI * law->variance[k]);
    for (const Bin *bin = histogram->bins; bin < histogram->bins + histogram->n_bins; bin++) {
        double parts[TSL_MAX_CLASSES];
        double density = LEAST_DENSITY;

        for (size_t k = 0; k < law->n_classes; k++) {
            const double square = pow(bin->mean - law->mean[k], 2) + bin->variance;

            parts[k] = peaks[k] * exp(-fmin(square / (2 * law->variance[k]), NEGLIGIBLE));
            density += parts[k];
        }
        for (size_t k = 0; k < law->n_classes; k++) {
            const double count = bin->count * parts[k] / density;

            sums[k].count += count;
            sums[k].mean += count * bin->mean;
            sums[k].variance += count * (pow(bin->mean, 2) + bin->variance);
        }
        height += bin->count * log(density);
    }
    return height;
}

/* Returns the log prior of the new variances' logarithms. */
static double update_classes(const TslLawFamily *family, const Bin *sums, double total,
                             TslProjectionLaw *law)
{
    const bool are_equal = family->prior.has_equal_classes;
    const double shape = family->hyper.variance_shape;
    const double scale = tsl_variance_scale(&family->prior, &family->hyper);
    double scatters[TSL_MAX_CLASSES];
    double pooled = 0;
    double height = 0;

    for (size_t k = 0; k < law->n_classes; k++) {
        law->mean[k] = tsl_prior_has_means(&family->prior)
                           ? sums[k].mean / (sums[k].count + pow(family->hyper.mean_deviation, -2))
                           : 0;
        scatters[k] = fmax(sums[k].variance - law->mean[k] * sums[k].mean, 0);
        pooled += scatters[k];
    }
    for (size_t k = 0; k < law->n_classes; k++) {
        law->variance[k] = ((are_equal ? pooled : scatters[k]) + 2 * scale) /
                           ((are_equal ? total : sums[k].count) + 2 * shape);
        law->variance[k] = fmax(law->variance[k], tsl_least_variance(&family->prior));
        if (!are_equal)
            law->weight[k] = (sums[k].count + 1) / (total + (double)law->n_classes);
        if (!are_equal || k == 0)
            height -= shape * log(law->variance[k]) + scale / law->variance[k];
    }
    return height;
}

/* EM, from classes that lie side by side or one within another. */
static TslProjectionLaw fit_classes(const TslLawFamily *family, const Histogram *histogram,
                                    bool are_nested)
{
    const double count = (double)family->n_classes;
    TslProjectionLaw law = {family->n_classes, .height = 0};
    double log_prior = 0;

    for (size_t k = 0; k < law.n_classes; k++) {
        const double place = (2 * (double)k + 1) / count - 1;

        law.mean[k] = are_nested ? 0 : 1.7 * place;
        law.variance[k] = are_nested ? exp(3 * place - 1) : 1 / (count * count);
        law.weight[k] = 1 / count;
    }
    for (int step = 0;; step++) {
        Bin sums[TSL_MAX_CLASSES] = {0};

        law.height = weigh_classes(&law, histogram, sums) + log_prior;
        if (step == EM_STEPS)
            return law;
        log_prior = update_classes(family, sums, histogram->total, &law);
    }
}

static TslProjectionLaw try_scale(const TslDensity *density, double scale,
                                  const Histogram *histogram)
{
    TslProjectionLaw law = {.density = *density, .scale = scale};

    for (const Bin *bin = histogram->bins; bin < histogram->bins + histogram->n_bins; bin++)
        for (int side = -1; side <= 1; side += 2)
            law.height += bin->count / 2 *
                          tsl_projection_log_density(&law, bin->mean + side * sqrt(bin->variance));
    return law;
}

/* A pattern search, from the scale that gives a variance of 1. */
static TslProjectionLaw fit_scale(const TslDensity *density, int sign, const Histogram *histogram)
{
    TslProjectionLaw best = try_scale(density, sign / sqrt(density->mean_square), histogram);
    double stride = -0.5;

    for (int step = 0; step < SCALE_STEPS; step++) {
        const TslProjectionLaw law = try_scale(density, best.scale * exp(stride), histogram);

        if (law.height > best.height)
            best = law;
        else
            stride *= -0.6;
    }
    return best;
}

TslLawFamily tsl_law_family_make(const TslPriorParts *prior, const TslHyperparameters *hyper,
                                 size_t n_classes)
{
    const TslPotentialInfo *info = tsl_potential_info(prior->potential);
    TslLawFamily family = {*prior, *hyper, .n_classes = n_classes};

    if (tsl_prior_has_classes(prior))
        return family;
    family.n_shapes = info->max_shape > 0 ? TSL_MOST_SHAPES : 1;
    for (size_t i = 0; i < family.n_shapes; i++) {
        const double part = (double)i / (TSL_MOST_SHAPES - 1);

        family.shapes[i] = tsl_density_make(
            prior->potential, pow(info->min_shape, 1 - part) * pow(info->max_shape, part),
            !tsl_prior_has_means(prior));
    }
    return family;
}

static void keep_better(TslProjectionLaw *best, TslProjectionLaw law)
{
    if (law.height > best->height)
        *best = law;
}

TslProjectionLaw tsl_projection_law_fit(const TslLawFamily *family, const double *values,
                                        size_t count)
{
    const Histogram histogram = bin_values(values, count);
    TslProjectionLaw best = {.height = -HUGE_VAL};

    if (family->n_shapes == 0) {
        best = fit_classes(family, &histogram, true);
        if (tsl_prior_has_means(&family->prior))
            keep_better(&best, fit_classes(family, &histogram, false));
    }
    for (const TslDensity *shape = family->shapes; shape < family->shapes + family->n_shapes;
         shape++) {
        keep_better(&best, fit_scale(shape, 1, &histogram));
        if (shape->info->is_lopsided)
            keep_better(&best, fit_scale(shape, -1, &histogram));
    }
    return best;
}

double tsl_projection_log_density(const TslProjectionLaw *law, double value)
{
    double density = LEAST_DENSITY;

    if (law->n_classes == 0)
        return -tsl_density_cost(&law->density, value / law->scale + law->density.mean) -
               law->density.log_normaliser - log(fabs(law->scale));
    for (size_t k = 0; k < law->n_classes; k++)
        density += law->weight[k] / sqrt(2 * G_PI * law->variance[k]) *
                   exp(-fmin(pow(value - law->mean[k], 2) / (2 * law->variance[k]), NEGLIGIBLE));
    return log(density);
}

double tsl_projection_pair_log_density(const TslProjectionLaw *const laws[2], double covariance,
                                       const double values[2])
{
    /* Beside the nearest joint class, one this many nats further off does not count. */
    const double far = 16;
    double least_cost = NEGLIGIBLE;
    double density = LEAST_DENSITY;

    if (laws[0]->n_classes == 0)
        return tsl_projection_log_density(laws[0], values[0]) +
               tsl_projection_log_density(laws[1], values[1]);
    for (size_t k = 0; k < laws[0]->n_classes; k++) {
        for (size_t l = 0; l < laws[1]->n_classes; l++) {
            const double x = values[0] - laws[0]->mean[k];
            const double y = values[1] - laws[1]->mean[l];
            const double determinant =
                laws[0]->variance[k] * laws[1]->variance[l] - covariance * covariance;
            const double cost = (x * x * laws[1]->variance[l] + y * y * laws[0]->variance[k] -
                                 2 * covariance * x * y) /
                                (2 * determinant);

            least_cost = MIN(least_cost, cost);
            if (cost < least_cost + far)
                density += laws[0]->weight[k] * laws[1]->weight[l] * exp(-cost) / sqrt(determinant);
        }
    }
    return log(density / (2 * G_PI));
}
