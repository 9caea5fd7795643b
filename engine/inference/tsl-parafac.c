#include "inference/tsl-parafac.h"

#include <float.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"

#define ROUNDS 40

/* As shares of a component's power, and of a channel's uniqueness_bound. */
#define LEAST_VARIANCE 0.01
#define LEAST_NOISE 1e-3

typedef struct {
    size_t sizes[3];    /* dims, dims, components */
    double *factors[3]; /* each size x sources */
    size_t n_sources;
    double *weights; /* of the slices */
    double *tensor;  /* components x dims x dims: the weighted covariances less the noise */
} Parafac;

bool tsl_parafac_is_unique(size_t n_dims, size_t n_sources)
{
    const size_t n_pairs = n_dims * (n_dims - 1);

    return n_sources <= n_dims || 2 * n_sources * (n_sources - 1) <= n_pairs * n_pairs;
}

static double trace(size_t d, const double *matrix)
{
    double sum = 1e-30;

    for (size_t a = 0; a < d; a++)
        sum += matrix[a * d + a];
    return sum;
}

static void fill_tensor(const Parafac *parafac, const TslModel *model)
{
    const size_t size = model->n_dims * model->n_dims;
    g_autofree double *noise = tsl_model_noise_covariance(model);

    for (size_t i = 0; i < model->mixture->n_joint * size; i++)
        parafac->tensor[i] =
            parafac->weights[i / size] * (model->mixture->covariances[i] - noise[i % size]);
}

/* Least squares for one factor, given the other two. */
static void solve_factor(const Parafac *parafac, size_t mode)
{
    const size_t n = parafac->n_sources;
    const size_t d = parafac->sizes[0];
    const size_t others[] = {(mode + 1) % 3, (mode + 2) % 3};
    g_autofree double *grams = tsl_matrix_new(2, n * n);
    g_autofree double *products = tsl_matrix_new(parafac->sizes[mode], n);

    for (size_t o = 0; o < 2; o++)
        tsl_matrix_multiply(TSL_ATB, n, parafac->sizes[others[o]], n, parafac->factors[others[o]],
                            parafac->factors[others[o]], grams + o * n * n);
    for (size_t i = 0; i < n * n; i++)
        grams[i] *= grams[n * n + i] * (i % (n + 1) == 0 ? 1 + 1e-6 : 1);
    for (size_t i = 0; i < parafac->sizes[2] * d * d; i++) {
        const size_t places[] = {i % d, i / d % d, i / (d * d)};
        for (size_t j = 0; j < n; j++)
            products[places[mode] * n + j] +=
                parafac->tensor[i] * parafac->factors[others[0]][places[others[0]] * n + j] *
                parafac->factors[others[1]][places[others[1]] * n + j];
    }
    if (tsl_matrix_invert_symmetric(n, grams, NULL))
        tsl_matrix_multiply(TSL_AB, parafac->sizes[mode], n, n, products, grams,
                            parafac->factors[mode]);
}

/* Each channel's noise takes up what the decomposition leaves along its direction. */
static void solve_noise(const Parafac *parafac, TslModel *model)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    const size_t m = model->whitening->n_channels;

    for (size_t channel = 0; channel < m && !model->holds_noise; channel++) {
        const double *direction = model->whitening->projection + channel;
        double pull = 0;
        double size = 1e-300;
        for (size_t i = 0; i < parafac->sizes[2] * d * d; i++) {
            const double entry =
                parafac->weights[i / (d * d)] * direction[i % d * m] * direction[i / d % d * m];
            double rest = parafac->tensor[i];
            for (size_t j = 0; j < n; j++)
                rest -= parafac->factors[0][i % d * n + j] *
                        parafac->factors[1][i / d % d * n + j] *
                        parafac->factors[2][i / (d * d) * n + j];
            pull += entry * rest;
            size += entry * entry;
        }
        const double uniqueness_bound = model->whitening->uniqueness_bound[channel];
        model->noise[channel] = CLAMP(model->noise[channel] + pull / size / (double)m,
                                      LEAST_NOISE * uniqueness_bound, uniqueness_bound);
    }
}

/* The two factors for the channels agree up to scale, as the slices are symmetric. */
static void merge_factors(const Parafac *parafac, TslModel *model)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    const double length = sqrt(fmin((double)d / (double)n, 1));

    for (size_t j = 0; j < n; j++) {
        double square = 1e-300;
        double overlap = 0;
        for (size_t a = 0; a < d; a++) {
            square += pow(parafac->factors[0][a * n + j], 2);
            overlap += parafac->factors[0][a * n + j] * parafac->factors[1][a * n + j];
        }
        for (size_t a = 0; a < d; a++)
            model->mixing[a * n + j] = length * parafac->factors[0][a * n + j] / sqrt(square);
        for (size_t c = 0; c < parafac->sizes[2]; c++) {
            /* Rounding can take a component of equal values below zero. */
            const double power =
                fmax(trace(d, model->mixture->covariances + c * d * d), DBL_EPSILON);
            const double variance = parafac->factors[2][c * n + j] * overlap / parafac->weights[c];
            model->component_variances[c * n + j] =
                CLAMP(variance, LEAST_VARIANCE * power, power) / (length * length);
        }
    }
}

void tsl_parafac_decompose(TslModel *model, gsl_rng *random)
{
    const TslClassSums *mixture = model->mixture;
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autofree double *factors = tsl_matrix_new(2 * d + mixture->n_joint, n);
    g_autofree double *weights = tsl_matrix_new(mixture->n_joint, 1);
    g_autofree double *tensor = tsl_matrix_new(mixture->n_joint, d * d);
    const Parafac parafac = {{d, d, mixture->n_joint},
                             {factors, factors + d * n, factors + 2 * d * n},
                             n,
                             weights,
                             tensor};

    /* A covariance's error goes with its size over the root of its count. */
    for (size_t c = 0; c < mixture->n_joint; c++)
        weights[c] =
            sqrt(mixture->counts[c] + 1e-12) / (trace(d, mixture->covariances + c * d * d) + 1e-6);
    for (size_t i = 0; i < d * n; i++)
        factors[i] = factors[d * n + i] = gsl_ran_gaussian_ziggurat(random, 1);
    for (int round = 0; round < ROUNDS; round++) {
        fill_tensor(&parafac, model);
        for (size_t mode = 3; mode-- > 0;)
            solve_factor(&parafac, mode);
        solve_noise(&parafac, model);
    }
    g_free(model->component_variances);
    model->component_variances = tsl_matrix_new(mixture->n_joint, n);
    merge_factors(&parafac, model);
}
