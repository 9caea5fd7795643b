#include "estimators/tsl-criterion.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"

/* The kernel's single precision cannot resolve a narrower class. */
#define LEAST_VARIANCE 1e-4

TslHyperparameters tsl_hyperparameters_default(void)
{
    return (TslHyperparameters){
        .mixing_deviation = 3,
        .mean_deviation = 10,
        .variance_shape = 0.5,
        .variance_scale = 0.05,
        .noise_shape = 1,
        .noise_scale = 1e-3,
        .noise_spread = 0.7,
    };
}

TslCriterion tsl_criterion_make(const TslModel *model, const TslClassSums *sums,
                                const TslHyperparameters *hyper)
{
    const size_t n_noises = model->space->noise_is_fixed ? 0 : model->space->n_channels;
    const size_t n_mixing = model->n_dims * model->n_sources;
    size_t n_classes = 0;

    for (size_t j = 0; j < model->n_sources; j++)
        n_classes += model->sources[j].n_classes;
    return (TslCriterion){sums,
                          *hyper,
                          n_mixing + 2 * n_classes + n_noises,
                          n_mixing,
                          n_mixing + n_classes,
                          n_mixing + 2 * n_classes};
}

static double excess_variance(double variance)
{
    return fmax(variance - LEAST_VARIANCE, 1e-8 * LEAST_VARIANCE);
}

void tsl_criterion_pack(const TslCriterion *criterion, const TslModel *model, double *parameters)
{
    memcpy(parameters, model->mixing, criterion->first_mean * sizeof(double));
    for (size_t j = 0, at = 0; j < model->n_sources; j++) {
        for (size_t k = 0; k < model->sources[j].n_classes; k++, at++) {
            parameters[criterion->first_mean + at] = model->sources[j].mean[k];
            parameters[criterion->first_variance + at] =
                log(excess_variance(model->sources[j].variance[k]));
        }
    }
    for (size_t p = criterion->first_noise; p < criterion->n_parameters; p++)
        parameters[p] = log(model->noise[p - criterion->first_noise]);
}

void tsl_criterion_unpack(const TslCriterion *criterion, const double *parameters, TslModel *model)
{
    memcpy(model->mixing, parameters, criterion->first_mean * sizeof(double));
    for (size_t j = 0, at = 0; j < model->n_sources; j++) {
        for (size_t k = 0; k < model->sources[j].n_classes; k++, at++) {
            model->sources[j].mean[k] = parameters[criterion->first_mean + at];
            model->sources[j].variance[k] =
                LEAST_VARIANCE + exp(parameters[criterion->first_variance + at]);
        }
    }
    for (size_t p = criterion->first_noise; p < criterion->n_parameters; p++)
        model->noise[p - criterion->first_noise] = exp(parameters[p]);
}

/* How one parameter moves a class: its mean by `mean_rate` a, and its covariance by
 * `covariance_rate` (a b' + b a'), where a and b index the directions below. */
typedef struct {
    size_t parameter;
    size_t a, b;
    double mean_rate, covariance_rate;
} Effect;

typedef struct {
    const TslCriterion *criterion;
    const TslModel *model;
    double *gradient;
    double *information;
    /* Rows: the axes, the columns of the mixing matrix, and the direction of each noise. */
    size_t n_directions;
    double *directions;
    Effect *effects;
    double *pulled;   /* directions x dims, times the precision */
    double *strained; /* the same, times the class's scatter */
    double *overlaps; /* directions x directions, under the precision */
} Derivatives;

static double dot(size_t n, const double *a, const double *b)
{
    double sum = 0;

    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

/* In the order of the parameters. */
static size_t list_effects(const Derivatives *work, const size_t *labels)
{
    const TslCriterion *criterion = work->criterion;
    const TslModel *model = work->model;
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    Effect *effect = work->effects + d * n;

    for (size_t j = 0, first = 0; j < n; first += model->sources[j++].n_classes) {
        const double variance = model->sources[j].variance[labels[j]];
        const size_t at = first + labels[j];
        for (size_t a = 0; a < d; a++)
            work->effects[a * n + j] =
                (Effect){a * n + j, a, d + j, model->sources[j].mean[labels[j]], variance};
        effect[j] = (Effect){criterion->first_mean + at, d + j, d + j, 1, 0};
        effect[n + j] = (Effect){criterion->first_variance + at, d + j, d + j, 0,
                                 excess_variance(variance) / 2};
    }
    effect += 2 * n;
    for (size_t i = 0; d + n + i < work->n_directions; i++)
        *effect++ =
            (Effect){criterion->first_noise + i, d + n + i, d + n + i, 0, model->noise[i] / 2};
    return (size_t)(effect - work->effects);
}

static void add_class(const Derivatives *work, const TslClassLaw *law, double count,
                      const double *miss, const double *scatter)
{
    const size_t d = work->model->n_dims;
    const size_t n = work->n_directions;
    const size_t n_effects = list_effects(work, law->labels);

    for (size_t a = 0; a < n; a++) {
        for (size_t i = 0; i < d; i++)
            work->pulled[a * d + i] = dot(d, law->precision + i * d, work->directions + a * d);
        for (size_t i = 0; i < d; i++)
            work->strained[a * d + i] = dot(d, scatter + i * d, work->pulled + a * d);
        for (size_t b = 0; b <= a; b++)
            work->overlaps[a * n + b] = work->overlaps[b * n + a] =
                dot(d, work->pulled + a * d, work->directions + b * d);
    }
    for (const Effect *p = work->effects; p < work->effects + n_effects; p++) {
        const double *with_a = work->overlaps + p->a * n;
        const double *with_b = work->overlaps + p->b * n;
        const double *pulled = work->pulled + p->a * d;
        const double mean_rate = count * p->mean_rate;
        const double covariance_rate = count * p->covariance_rate;
        double *row = work->information + p->parameter * work->criterion->n_parameters;

        work->gradient[p->parameter] +=
            covariance_rate * (with_a[p->b] - dot(d, pulled, work->strained + p->b * d)) -
            mean_rate * dot(d, pulled, miss);
        for (const Effect *q = work->effects; q <= p; q++)
            row[q->parameter] += mean_rate * q->mean_rate * with_a[q->a] +
                                 covariance_rate * q->covariance_rate *
                                     (with_a[q->a] * with_b[q->b] + with_a[q->b] * with_b[q->a]);
    }
}

static double sum_classes(const TslCriterion *criterion, const TslModel *model,
                          const Derivatives *derivatives)
{
    const TslClassSums *sums = criterion->sums;
    const size_t d = model->n_dims;
    g_autofree double *noise = tsl_model_noise_covariance(model);
    double cost = 0;

    for (size_t c = 0; c < sums->n_joint; c++) {
        TslClassLaw law;
        double miss[TSL_MAX_DIMS];
        double scatter[TSL_MAX_DIMS * TSL_MAX_DIMS]; /* about the model's mean */
        if (sums->counts[c] == 0)
            continue;
        if (!tsl_model_class_law(model, noise, c, &law))
            return INFINITY;
        for (size_t a = 0; a < d; a++)
            miss[a] = sums->means[c * d + a] - law.mean[a];
        for (size_t a = 0; a < d; a++)
            for (size_t b = 0; b < d; b++)
                scatter[a * d + b] = sums->covariances[(c * d + a) * d + b] + miss[a] * miss[b];
        cost +=
            sums->counts[c] / 2 *
            ((double)d * log(2 * G_PI) + law.log_determinant + dot(d * d, law.precision, scatter));
        if (derivatives)
            add_class(derivatives, &law, sums->counts[c], miss, scatter);
    }
    return cost;
}

static double differentiate_classes(const TslCriterion *criterion, const TslModel *model,
                                    double *gradient, double *information)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    const size_t n_noises = criterion->n_parameters - criterion->first_noise;
    const size_t n_directions = d + n + n_noises;
    g_autofree double *directions = tsl_matrix_new(n_directions, d);
    g_autofree Effect *effects = g_new(Effect, criterion->n_parameters);
    g_autofree double *pulled = tsl_matrix_new(n_directions, d);
    g_autofree double *strained = tsl_matrix_new(n_directions, d);
    g_autofree double *overlaps = tsl_matrix_new(n_directions, n_directions);

    for (size_t a = 0; a < d; a++) {
        directions[a * d + a] = 1;
        for (size_t j = 0; j < n; j++)
            directions[(d + j) * d + a] = model->mixing[a * n + j];
        for (size_t i = 0; i < n_noises; i++)
            directions[(d + n + i) * d + a] = model->space->projection[a * n_noises + i];
    }
    memset(gradient, 0, criterion->n_parameters * sizeof(double));
    memset(information, 0, criterion->n_parameters * criterion->n_parameters * sizeof(double));
    return sum_classes(criterion, model,
                       &(Derivatives){criterion, model, gradient, information, n_directions,
                                      directions, effects, pulled, strained, overlaps});
}

typedef struct {
    double cost, slope, curvature;
} Penalty;

static Penalty gaussian_penalty(double value, double deviation)
{
    const double precision = 1 / (deviation * deviation);

    return (Penalty){precision * value * value / 2, precision * value, precision};
}

/* Of an inverse-gamma variable's logarithm. */
static Penalty inverse_gamma_penalty(double logarithm, double shape, double scale)
{
    const double push = scale * exp(-logarithm);

    return (Penalty){shape * logarithm + push, shape - push, fmax(push, shape)};
}

static Penalty penalty(const TslCriterion *criterion, const TslModel *model, size_t p, double value)
{
    const TslHyperparameters *hyper = &criterion->hyper;

    if (p < criterion->first_mean)
        return gaussian_penalty(value, hyper->mixing_deviation);
    if (p < criterion->first_variance)
        return gaussian_penalty(value, hyper->mean_deviation);
    if (p < criterion->first_noise)
        return inverse_gamma_penalty(value, hyper->variance_shape, hyper->variance_scale);
    return inverse_gamma_penalty(value, hyper->noise_shape,
                                 hyper->noise_scale *
                                     model->space->ceiling[p - criterion->first_noise]);
}

static double add_priors(const TslCriterion *criterion, const TslModel *model, double *gradient,
                         double *information)
{
    const size_t count = criterion->n_parameters;
    const size_t first = criterion->first_noise;
    g_autofree double *parameters = tsl_matrix_new(count, 1);
    double typical_noise = 0;
    double cost = 0;

    tsl_criterion_pack(criterion, model, parameters);
    for (size_t p = first; p < count; p++)
        typical_noise += parameters[p] / (double)(count - first);
    for (size_t p = 0; p < count; p++) {
        const Penalty own = penalty(criterion, model, p, parameters[p]);
        /* Where the data cannot tell whose noise it is, the channels share it. */
        const Penalty tie = p < first ? (Penalty){0}
                                      : gaussian_penalty(parameters[p] - typical_noise,
                                                         criterion->hyper.noise_spread);
        cost += own.cost + tie.cost;
        if (!gradient)
            continue;
        gradient[p] += own.slope + tie.slope;
        information[p * count + p] += own.curvature + tie.curvature;
        for (size_t q = first; q <= p; q++)
            information[p * count + q] -= tie.curvature / (double)(count - first);
    }
    return cost;
}

static void stiffen_scales(const TslCriterion *criterion, const TslModel *model,
                           double *information)
{
    const size_t n = model->n_sources;
    double n_sites = 0;

    for (size_t c = 0; c < criterion->sums->n_joint; c++)
        n_sites += criterion->sums->counts[c];
    for (size_t j = 0; j < n; j++) {
        double square = 1e-12;
        for (size_t p = j; p < criterion->first_mean; p += n)
            square += model->mixing[p] * model->mixing[p];
        for (size_t p = j; p < criterion->first_mean; p += n)
            for (size_t q = j; q <= p; q += n)
                information[p * criterion->n_parameters + q] +=
                    n_sites * model->mixing[p] * model->mixing[q] / (square * square);
    }
}

double tsl_criterion_evaluate(const TslCriterion *criterion, const TslModel *model,
                              double *gradient, double *information)
{
    double cost = gradient ? differentiate_classes(criterion, model, gradient, information)
                           : sum_classes(criterion, model, NULL);

    cost += add_priors(criterion, model, gradient, information);
    if (gradient)
        stiffen_scales(criterion, model, information);
    return isfinite(cost) ? cost : (double)INFINITY;
}
