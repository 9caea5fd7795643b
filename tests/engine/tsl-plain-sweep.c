#include "tsl-plain-sweep.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"

#define DIRECTIONS ((size_t)4)

TslPlain tsl_plain_make(const TslModel *model, const TslPlanes *planes)
{
    g_autofree double *noise = tsl_model_noise_covariance(model);
    TslPlain plain = {.model = model,
                      .planes = planes,
                      .n_sites = tsl_grid_sites(planes->grid),
                      .n_joint = tsl_model_count_joint(model)};

    for (size_t j = 0; j < model->n_sources; j++) {
        plain.first_marginal[j] = plain.n_marginals;
        plain.n_marginals += model->sources[j].n_classes;
    }
    plain.laws = g_new(TslClassLaw, plain.n_joint);
    for (size_t c = 0; c < plain.n_joint; c++)
        g_assert_true(tsl_model_class_law(model, noise, c, &plain.laws[c]));
    plain.messages = g_malloc0_n(plain.n_sites, plain.n_marginals * DIRECTIONS);
    plain.sums = tsl_matrix_new(plain.n_joint, tsl_count_features(model->n_dims));
    return plain;
}

void tsl_plain_clear(TslPlain *plain)
{
    g_free(plain->laws);
    g_free(plain->messages);
    g_free(plain->sums);
    g_free(plain->outputs);
}

static double value(const TslPlain *plain, size_t dim, size_t site)
{
    return (double)tsl_plane(plain->planes, dim)[site];
}

double tsl_plain_log_likelihood(const TslPlain *plain, size_t site, size_t joint_class)
{
    const size_t d = plain->model->n_dims;
    const TslClassLaw *law = &plain->laws[joint_class];
    double sum = law->log_determinant + (double)d * log(2 * G_PI);
    double miss[TSL_MAX_DIMS];

    if (!tsl_planes_observes(plain->planes, site))
        return 0;
    for (size_t a = 0; a < d; a++) {
        miss[a] = value(plain, a, site) - law->mean[a];
        sum += miss[a] * miss[a] * law->precision[a * d + a];
        for (size_t b = 0; b < a; b++)
            sum += 2 * miss[a] * miss[b] * law->precision[a * d + b];
    }
    return -sum / 2;
}

static double source_mean(const TslPlain *plain, size_t site, const TslClassLaw *law, size_t j)
{
    const TslModel *model = plain->model;
    const size_t d = model->n_dims;
    double pull = 0;

    for (size_t a = 0; a < d && tsl_planes_observes(plain->planes, site); a++)
        for (size_t b = 0; b < d; b++)
            pull += model->mixing[a * model->n_sources + j] * law->precision[a * d + b] *
                    (value(plain, b, site) - law->mean[b]);
    return model->sources[j].mean[law->labels[j]] +
           model->sources[j].variance[law->labels[j]] * pull;
}

/* Takes a site's posterior into the sums and outputs, and gives its marginals. */
static void record(TslPlain *plain, size_t site, const double *posterior, double *marginals)
{
    const size_t n = plain->model->n_sources;
    const size_t d = plain->model->n_dims;
    double features[(TSL_MAX_DIMS + 1) * (TSL_MAX_DIMS + 2) / 2];
    size_t n_features = 1 + d;

    features[0] = tsl_planes_observes(plain->planes, site);
    for (size_t a = 0; a < d; a++) {
        features[1 + a] = value(plain, a, site);
        for (size_t b = 0; b <= a; b++)
            features[n_features++] = features[1 + a] * features[1 + b];
    }
    memset(marginals, 0, plain->n_marginals * sizeof *marginals);
    for (size_t c = 0; c < plain->n_joint; c++) {
        for (size_t f = 0; f < n_features; f++)
            plain->sums[c * n_features + f] += posterior[c] * features[f];
        for (size_t j = 0; j < n; j++)
            marginals[plain->first_marginal[j] + plain->laws[c].labels[j]] += posterior[c];
    }
    for (size_t j = 0; plain->outputs && j < n; j++) {
        double mean = 0;
        for (size_t c = 0; c < plain->n_joint; c++)
            mean += posterior[c] * source_mean(plain, site, &plain->laws[c], j);
        plain->outputs[j * plain->n_sites + site] = mean;
    }
    for (size_t m = 0; plain->outputs && m < plain->n_marginals; m++)
        plain->outputs[(n + m) * plain->n_sites + site] = marginals[m];
}

static double normalise(size_t count, double *weights)
{
    double total = 0;

    for (size_t i = 0; i < count; i++)
        total += weights[i];
    for (size_t i = 0; i < count; i++)
        weights[i] /= total;
    return total;
}

static void reset(TslPlain *plain)
{
    plain->log_likelihood = 0;
    memset(plain->agreements, 0, sizeof plain->agreements);
    memset(plain->alpha_slope, 0, sizeof plain->alpha_slope);
    memset(plain->sums, 0,
           plain->n_joint * tsl_count_features(plain->model->n_dims) * sizeof(double));
}

typedef struct {
    double couplings[TSL_MAX_JOINT_SOURCES];
    double votes[TSL_MAX_MARGINALS][DIRECTIONS];
    double priors[TSL_MAX_MARGINALS];
    double marginals[TSL_MAX_MARGINALS];
    double posterior[TSL_MAX_JOINT_CLASSES];
} Pixel;

static void listen(const TslPlain *plain, size_t row, size_t column, Pixel *pixel)
{
    const TslGrid grid = plain->planes->grid;
    const size_t site = row * grid.width + column;
    const size_t neighbours[] = {site - 1, site + 1, site - grid.width, site + grid.width};
    const bool exists[] = {column > 0, column + 1 < grid.width, row > 0, row + 1 < grid.height};

    for (size_t j = 0, m = 0; j < plain->model->n_sources; j++) {
        const TslSourceModel *source = &plain->model->sources[j];
        for (size_t k = 0; k < source->n_classes; k++, m++) {
            pixel->priors[m] = source->weight[k];
            for (size_t d = 0; d < DIRECTIONS; d++) {
                const size_t at = (neighbours[d] * plain->n_marginals + m) * DIRECTIONS + (d ^ 1);
                pixel->votes[m][d] = exists[d] ? plain->messages[at] / 255.0 : 0;
                pixel->priors[m] *= 1 + pixel->couplings[j] * pixel->votes[m][d];
            }
        }
        normalise(source->n_classes, pixel->priors + plain->first_marginal[j]);
    }
}

static void speak(TslPlain *plain, size_t site, size_t j, bool counts_pairs, const Pixel *pixel)
{
    const size_t n_classes = plain->model->sources[j].n_classes;
    const size_t first = plain->first_marginal[j];

    for (size_t d = 0; d < DIRECTIONS; d++) {
        double message[TSL_MAX_CLASSES];
        for (size_t k = 0, m = first; k < n_classes; k++, m++) {
            const double heard = 1 + pixel->couplings[j] * pixel->votes[m][d];
            message[k] = pixel->marginals[m] / heard;
            plain->agreements[j] += counts_pairs ? pixel->marginals[m] * pixel->votes[m][d] : 0;
            plain->alpha_slope[j] += (pixel->marginals[m] - pixel->priors[m]) *
                                     (1 + pixel->couplings[j]) * pixel->votes[m][d] / heard;
        }
        normalise(n_classes, message);
        for (size_t k = 0; k < n_classes; k++)
            plain->messages[(site * plain->n_marginals + first + k) * DIRECTIONS + d] =
                (uint8_t)lrint(255 * message[k]);
    }
}

void tsl_plain_sweep_image(TslPlain *plain)
{
    const TslGrid grid = plain->planes->grid;
    const size_t n = plain->model->n_sources;
    Pixel pixel = {.couplings = {0}};

    reset(plain);
    for (size_t j = 0; j < n; j++)
        pixel.couplings[j] = expm1(plain->model->sources[j].alpha);
    for (size_t colour = 0; colour < 2; colour++) {
        for (size_t row = 0; row < grid.height; row++) {
            for (size_t column = (row + colour) % 2; column < grid.width; column += 2) {
                const size_t site = row * grid.width + column;
                listen(plain, row, column, &pixel);
                for (size_t c = 0; c < plain->n_joint; c++) {
                    pixel.posterior[c] = exp(tsl_plain_log_likelihood(plain, site, c));
                    for (size_t j = 0; j < n; j++)
                        pixel.posterior[c] *=
                            pixel.priors[plain->first_marginal[j] + plain->laws[c].labels[j]];
                }
                plain->log_likelihood += log(normalise(plain->n_joint, pixel.posterior));
                record(plain, site, pixel.posterior, pixel.marginals);
                for (size_t j = 0; j < n; j++)
                    speak(plain, site, j, colour == 1, &pixel);
            }
        }
    }
}

double tsl_plain_transition(const TslPlain *plain, size_t from, size_t to)
{
    double probability = 1;

    for (size_t j = 0; j < plain->model->n_sources; j++) {
        const TslSourceModel *source = &plain->model->sources[j];
        const size_t before = plain->laws[from].labels[j];
        const size_t after = plain->laws[to].labels[j];
        probability *= source->weight[after] * (before == after ? exp(source->alpha) : 1) /
                       (1 + expm1(source->alpha) * source->weight[before]);
    }
    return probability;
}

static void count_agreements(TslPlain *plain, const double *belief, const double *transitions,
                             const double *ahead, double total)
{
    for (size_t from = 0; from < plain->n_joint; from++)
        for (size_t to = 0; to < plain->n_joint; to++)
            for (size_t j = 0; j < plain->model->n_sources; j++)
                if (plain->laws[from].labels[j] == plain->laws[to].labels[j])
                    plain->agreements[j] +=
                        belief[from] * transitions[from * plain->n_joint + to] * ahead[to] / total;
}

void tsl_plain_sweep_chain(TslPlain *plain)
{
    const size_t n = plain->n_joint;
    g_autofree double *transitions = tsl_matrix_new(n, n);
    g_autofree double *filtered = tsl_matrix_new(plain->n_sites + 1, n);
    g_autofree double *ahead = tsl_matrix_new(n, 1);
    g_autofree double *behind = tsl_matrix_new(n, 1);
    g_autofree double *posterior = tsl_matrix_new(n, 1);
    double marginals[TSL_MAX_MARGINALS];

    reset(plain);
    for (size_t i = 0; i < n * n; i++)
        transitions[i] = tsl_plain_transition(plain, i / n, i % n);
    for (size_t c = 0; c < n; c++)
        filtered[c] = ahead[c] = 1 / (double)n;
    for (size_t site = 0; site < plain->n_sites; site++) {
        double *belief = filtered + (site + 1) * n;
        tsl_matrix_multiply(TSL_AB, 1, n, n, belief - n, transitions, belief);
        for (size_t c = 0; c < n; c++)
            belief[c] *= exp(tsl_plain_log_likelihood(plain, site, c));
        plain->log_likelihood += log(normalise(n, belief));
    }
    for (size_t site = plain->n_sites; site-- > 0;) {
        const double *belief = filtered + (site + 1) * n;
        tsl_matrix_multiply(TSL_AB, n, n, 1, transitions, ahead, behind);
        for (size_t c = 0; c < n; c++)
            posterior[c] = belief[c] * behind[c];
        const double total = normalise(n, posterior);
        record(plain, site, posterior, marginals);
        if (site + 1 < plain->n_sites && tsl_planes_observes(plain->planes, site))
            count_agreements(plain, belief, transitions, ahead, total);
        for (size_t c = 0; c < n; c++)
            ahead[c] = behind[c] * exp(tsl_plain_log_likelihood(plain, site, c));
        normalise(n, ahead);
    }
}
