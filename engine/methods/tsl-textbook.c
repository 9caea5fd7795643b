#include "methods/tsl-textbook.h"

#include <glib/gi18n-lib.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_psi.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "priors/tsl-label-prior.h"

/* From an inverse-gamma posterior: 1 / E[1 / v], which is the mode of ln v; or a draw. */
static double settle_variance(double shape, double scale, gsl_rng *random)
{
    return scale / (random ? tsl_draw_precision(random, shape) : shape);
}

static void add_mixing_noise(TslModel *model, const double *spread, gsl_rng *random)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autofree double *noise = tsl_model_noise_covariance(model);
    g_autofree double *left = tsl_matrix_new(d, d);
    g_autofree double *right = tsl_matrix_new(n, n);
    g_autofree double *draws = tsl_matrix_new(d, n);
    g_autofree double *half = tsl_matrix_new(d, n);

    for (size_t i = 0; i < d * n; i++)
        draws[i] = gsl_ran_gaussian_ziggurat(random, 1);
    tsl_matrix_power(d, noise, 0.5, left);
    tsl_matrix_power(n, spread, 0.5, right);
    tsl_matrix_multiply(TSL_AB, d, d, n, left, draws, half);
    tsl_matrix_multiply(TSL_AB, d, n, n, half, right, draws);
    for (size_t i = 0; i < d * n; i++)
        model->mixing[i] += draws[i];
}

/* The regression of x on the sources. `spread` receives each row's covariance over the noise. */
static void update_mixing(const TslHidden *hidden, const double *moments, gsl_rng *random,
                          double *spread)
{
    TslModel *model = hidden->model;
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autofree double *cross = tsl_matrix_new(d, n);
    g_autofree double *gram = tsl_matrix_new(n, n);

    for (size_t a = 0; a < d + n; a++)
        memcpy(a < d ? cross + a * n : gram + (a - d) * n, moments + a * (d + n) + d,
               n * sizeof(double));
    for (size_t j = 0; j < n; j++)
        gram[j * n + j] += pow(hidden->settings.hyper.mixing_deviation, -2);
    tsl_matrix_power(n, gram, -1, spread);
    g_autofree double *before = tsl_matrix_copy(d, n, model->mixing);
    tsl_matrix_multiply(TSL_AB, d, n, n, cross, spread, model->mixing);
    if (random)
        add_mixing_noise(model, spread, random);
    for (size_t a = 0; a < d; a++)
        memcpy(model->mixing + a * n, before + a * n, model->n_locked * sizeof(double));
}

static void update_noise(const TslHidden *hidden, const double *moments, gsl_rng *random)
{
    TslModel *model = hidden->model;
    const TslHyperparameters *hyper = &hidden->settings.hyper;
    const size_t d = model->n_dims;
    const size_t size = d + model->n_sources;
    g_autofree double *residual = tsl_matrix_new(size, 1);

    for (size_t i = 0; i < model->whitening->n_channels && !model->holds_noise; i++) {
        /* The channel's residual is this combination of x and the sources. */
        memcpy(residual, model->whitening->lifting + i * d, d * sizeof(double));
        tsl_matrix_multiply(TSL_AB, 1, d, model->n_sources, residual, model->mixing, residual + d);
        double squares = 0;
        for (size_t a = 0; a < size; a++)
            for (size_t b = 0; b < size; b++)
                squares += ((a < d) == (b < d) ? 1 : -1) * residual[a] * moments[a * size + b] *
                           residual[b];
        model->noise[i] =
            settle_variance(hyper->noise_shape + hidden->n_sites / 2,
                            tsl_noise_scale(model, hyper, i) + fmax(squares, 0) / 2, random);
    }
}

static void update_classes(const TslHidden *hidden, const double (*sums)[3], gsl_rng *random,
                           TslSourceModel *source, double *penalties)
{
    const TslPriorParts *prior = &hidden->model->prior;
    const TslHyperparameters *hyper = &hidden->settings.hyper;
    double squares[TSL_MAX_CLASSES];
    double all_squares = 0;

    for (size_t k = 0; k < source->n_classes; k++) {
        const double precision = sums[k][0] / source->variance[k] + pow(hyper->mean_deviation, -2);
        if (tsl_prior_has_means(prior))
            source->mean[k] =
                sums[k][1] / source->variance[k] / precision +
                (random ? gsl_ran_gaussian_ziggurat(random, pow(precision, -0.5)) : 0);
        squares[k] =
            fmax(sums[k][2] - source->mean[k] * (2 * sums[k][1] - source->mean[k] * sums[k][0]), 0);
        all_squares += squares[k];
        penalties[k] = 1 / (2 * precision * source->variance[k]);
    }
    for (size_t k = 0; k < source->n_classes; k++) {
        const bool is_pooled = prior->has_equal_classes;
        const double shape = hyper->variance_shape + (is_pooled ? hidden->n_sites : sums[k][0]) / 2;
        const double scale =
            tsl_variance_scale(prior, hyper) + (is_pooled ? all_squares : squares[k]) / 2;
        source->variance[k] = is_pooled && k > 0 ? source->variance[0]
                                                 : fmax(settle_variance(shape, scale, random),
                                                        2 * tsl_least_variance(prior));
        penalties[k] += (log(shape) - gsl_sf_psi(shape)) / 2;
    }
}

void tsl_textbook_regress(const TslHidden *hidden, const double *moments, gsl_rng *random)
{
    g_autofree double *spread = tsl_matrix_new(hidden->model->n_sources, hidden->model->n_sources);

    update_mixing(hidden, moments, random, spread);
    update_noise(hidden, moments, random);
}

void tsl_textbook_update(const TslHidden *hidden, TslDecision decision,
                         const TslMeanFieldTotals *totals, TslMeanField *state)
{
    TslModel *model = hidden->model;
    const size_t n = model->n_sources;
    gsl_rng *random = decision == TSL_LABELS_DRAWN ? hidden->random : NULL;

    update_mixing(hidden, totals->moments, random, state->precision_bonus);
    update_noise(hidden, totals->moments, random);
    for (size_t j = 0, first = 0; j < n; first += model->sources[j++].n_classes) {
        TslSourceModel *source = &model->sources[j];
        update_classes(hidden, totals->classes + first, random, source,
                       state->class_penalties + first);
        if (model->prior.ties_neighbours || model->prior.has_equal_classes)
            continue;
        if (random)
            tsl_label_prior_draw(source, hidden->n_sites, random);
        for (size_t k = 0; !random && k < source->n_classes; k++)
            source->weight[k] =
                (totals->classes[first + k][0] + 1) / (hidden->n_sites + (double)source->n_classes);
    }

    /* Only the variational scheme averages over the parameters. */
    const double share = decision == TSL_LABELS_WEIGHED;
    for (size_t i = 0; i < n * n; i++)
        state->precision_bonus[i] *= share * (double)model->n_dims;
    for (size_t m = 0; m < TSL_MAX_MARGINALS; m++)
        state->class_penalties[m] *= share;
}

#define PULL "A^T R^{−1} (g − b) + V^{−1} m"
#define SPREAD "   C = (A^T R^{−1} A + V^{−1})^{−1}"
#define BALANCE                                                                                 \
    N_("The sources balance the data against their classes’ means m, by the noise R and the " \
       "variances V.")
#define REGRESSION                                                                                 \
    N_("A is fitted to sources that were just computed from A, so it hardly moves when the noise " \
       "is low.")

TslIterationText tsl_textbook_describe(const TslStepRecord *step)
{
    static const TslIterationText texts[] = {
        [TSL_LABELS_WEIGHED] = {N_("Mean-field variational Bayes"),
                                {"E[A] = ∑_r (g − b) E[f]^T (∑_r E[f f^T] + σ_A^{−2} I)^{−1}",
                                 REGRESSION},
                                {"q(z) ∝ w_z exp(E[ln N(f; m_z, v_z)] + α ∑_n q_n(z))",
                                 N_("A label is judged by the present estimate of its source, and "
                                    "by its neighbours n.")},
                                {"q(f) = N(C (" PULL "), C)," SPREAD, BALANCE}},
        [TSL_LABELS_BEST] =
            {N_("Joint MAP by alternation"),
             {"A ← ∑_r (g − b) f^T (∑_r f f^T + σ_A^{−2} I)^{−1}", REGRESSION},
             {"z ← argmax N(f; m_z, v_z) · w_z exp(α n_z)",
              N_("Each site takes its most probable label; n counts the neighbours that have it.")},
             {"f ← C (" PULL ")," SPREAD, BALANCE}},
        [TSL_LABELS_DRAWN] =
            {N_("Gibbs sampling"),
             {"A ~ N(∑_r (g − b) f^T S, R ⊗ S),   S = (∑_r f f^T + σ_A^{−2} I)^{−1}", REGRESSION},
             {"z ~ N(f; m_z, v_z) · w_z exp(α n_z)",
              N_("Each label is drawn at random; n counts the neighbours that have it.")},
             {"f ~ N(C (" PULL "), C)," SPREAD, BALANCE}},
    };

    return texts[step->made.decision];
}
