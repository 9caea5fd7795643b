#include "inference/tsl-class-likelihood.h"

#include <math.h>

#include "core/tsl-matrix.h"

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
static size_t list_effects(const Derivatives *work, size_t joint_class, const TslClassLaw *law)
{
    const TslCriterion *criterion = work->criterion;
    const TslModel *model = work->model;
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    const size_t n_means = criterion->first_variance > criterion->first_mean ? n : 0;
    /* Free source means make up for any change of so many columns. */
    const double mean_share = model->mixture && n >= d ? 0 : 1;
    Effect *effect = work->effects + d * n;

    for (size_t j = 0, first = 0; j < n; first += model->sources[j++].n_classes) {
        const double variance = law->source_variances[j];
        const size_t at = model->mixture ? joint_class * n + j : first + law->labels[j];
        for (size_t a = 0; a < d; a++)
            work->effects[a * n + j] =
                (Effect){a * n + j, a, d + j, mean_share * law->source_means[j], variance};
        effect[j] = (Effect){criterion->first_mean + at, d + j, d + j, 1, 0};
        effect[n_means + j] =
            (Effect){criterion->first_variance + (model->prior.has_equal_classes ? j : at), d + j,
                     d + j, 0, tsl_excess_variance(&model->prior, variance) / 2};
    }
    effect += n_means + n;
    for (size_t i = 0; d + n + i < work->n_directions; i++)
        *effect++ =
            (Effect){criterion->first_noise + i, d + n + i, d + n + i, 0, model->noise[i] / 2};
    return (size_t)(effect - work->effects);
}

static void add_class(const Derivatives *work, size_t joint_class, const TslClassLaw *law,
                      double count, const double *miss, const double *scatter)
{
    const size_t d = work->model->n_dims;
    const size_t n = work->n_directions;
    const size_t n_effects = list_effects(work, joint_class, law);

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
    const TslClassSums *sums = criterion->data;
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
            return HUGE_VAL;
        for (size_t a = 0; a < d; a++)
            miss[a] = sums->means[c * d + a] - law.mean[a];
        for (size_t a = 0; a < d; a++)
            for (size_t b = 0; b < d; b++)
                scatter[a * d + b] = sums->covariances[(c * d + a) * d + b] + miss[a] * miss[b];
        cost +=
            sums->counts[c] / 2 *
            ((double)d * log(2 * G_PI) + law.log_determinant + dot(d * d, law.precision, scatter));
        if (derivatives)
            add_class(derivatives, c, &law, sums->counts[c], miss, scatter);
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
            directions[(d + n + i) * d + a] = model->whitening->projection[a * n_noises + i];
    }

    return sum_classes(criterion, model,
                       &(Derivatives){criterion, model, gradient, information, n_directions,
                                      directions, effects, pulled, strained, overlaps});
}

static double class_likelihood(const TslCriterion *criterion, const TslModel *model,
                               double *gradient, double *information)
{
    return gradient ? differentiate_classes(criterion, model, gradient, information)
                    : sum_classes(criterion, model, NULL);
}

TslCriterion tsl_class_criterion(const TslModel *model, const TslClassSums *sums,
                                 const TslHyperparameters *hyper)
{

    return tsl_criterion_make(model, hyper, class_likelihood, sums, tsl_class_sums_total(sums));
}
