#include "inference/tsl-simplex-step.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"

/* The prior of the logarithm of a concentration's excess over the least is Gaussian about 0, and
 * cut off. A class may be nearly pure. But were it free to huddle in the middle too, no face of the
 * simplex would be held by anything. */
#define CONCENTRATION_DEVIATION 2.0
#define MOST_FOR_LARGEST 500.0
#define MOST_FOR_OTHERS 2.0

/* As a share of an edge: how far a vertex is thought to be off where the data are silent, and the
 * longest step. */
#define VERTEX_DEVIATION 0.3
#define LONGEST_MOVE 0.1
#define LONGEST_LOG_MOVE 0.7
#define LEAST_EXCESS 1e-4

static double most_concentration(const TslModel *model, size_t j, size_t k)
{
    for (size_t other = 0; other < model->n_sources; other++)
        if (model->sources[other].concentration[k] > model->sources[j].concentration[k])
            return MOST_FOR_OTHERS;
    return MOST_FOR_LARGEST;
}

/* Fills in the gradient and which parameters are free. Gives each one's prior precision, and the
 * slope of the kernel's parameter in it. */
static void add_priors(const TslModel *model, const double *scores, size_t n_held,
                       TslSimplexStep *step, double *precisions, double *slopes)
{
    const size_t n = model->n_sources;

    g_assert(n > 0);
    for (size_t p = 0; p < n * (n - 1); p++) {
        step->is_free[p] = p / (n - 1) >= n_held;
        step->gradient[p] = scores[p];
        precisions[p] = pow(VERTEX_DEVIATION, -2);
        slopes[p] = 1;
    }
    for (size_t i = 0, p = n * (n - 1); i < n * model->sources[0].n_classes; i++, p++) {
        const double concentration = model->sources[i % n].concentration[i / n];
        const double excess = fmax(concentration - TSL_LEAST_CONCENTRATION, LEAST_EXCESS);

        slopes[p] = excess;
        step->gradient[p] = excess * scores[p] - log(excess) * pow(CONCENTRATION_DEVIATION, -2);
        /* Near the least, the curvature in the logarithm is mostly that of the logarithm itself. */
        precisions[p] = pow(CONCENTRATION_DEVIATION, -2) + fmax(-excess * scores[p], 0);
        step->is_free[p] = n > 1 && (step->gradient[p] < 0 ||
                                     concentration < most_concentration(model, i % n, i / n));
    }
}

/* Off the simplex the spectra are a plain regression on the fractions. */
static void regress(const TslSimplex *simplex, const double *sums, size_t n_held,
                    TslSimplexStep *step)
{
    const size_t n = simplex->table.n_sources;
    g_autofree double *inverse = tsl_matrix_copy(n, n, sums);
    const double ridge = 1e-9 * cblas_dasum((int)n, sums, (int)n + 1) + 1;

    for (size_t i = 0; i < n * n; i++) {
        inverse[i] = MIN(i / n, i % n) < n_held ? 0 : inverse[i];
        inverse[i] += i / n == i % n ? ridge : 0;
    }
    if (!tsl_matrix_invert_symmetric(n, inverse, NULL))
        return;
    for (size_t j = 0; j < n; j++) {
        inverse[j * n + j] = j < n_held ? 0 : inverse[j * n + j];
        step->column_variances[j] =
            inverse[j * n + j] / simplex->noise / pow((double)simplex->table.amounts[j], 2);
    }
    if (simplex->table.n_dims > n && !simplex->table.counts_variability)
        tsl_matrix_multiply(TSL_AB, simplex->table.n_dims - n, n, n, sums + n * n, inverse,
                            step->lifts);
}

TslSimplexStep *tsl_simplex_step_new(const TslSimplex *simplex, const TslModel *model,
                                     const double *totals, size_t n_held)
{
    const TslFractionTotals at = tsl_fraction_totals(&simplex->table);
    const size_t size = at.n_scores;
    const double *products = totals + at.scores;
    g_autofree double *precisions = tsl_matrix_new(size, 1);
    g_autofree double *slopes = tsl_matrix_new(size, 1);
    TslSimplexStep *step = g_new(TslSimplexStep, 1);

    *step = (TslSimplexStep){size, tsl_matrix_new(size, 1), tsl_matrix_new(size, size),
                             tsl_matrix_new(size, 1),
                             .lifts = tsl_matrix_new(model->n_dims, model->n_sources)};
    add_priors(model, products + size * (size + 1), n_held, step, precisions, slopes);
    regress(simplex, totals + at.regression, model->n_locked, step);
    for (size_t p = 0; p < size; p++) {
        for (size_t q = 0; q <= p && step->is_free[p]; q++)
            step->factor[p * size + q] = step->factor[q * size + p] =
                step->is_free[q] ? slopes[p] * slopes[q] * products[p * (size + 1) + q] : 0;
        /* The sums were made in single precision. */
        step->factor[p * size + p] *= 1 + 1e-4;
        step->factor[p * size + p] += step->is_free[p] ? precisions[p] : 1;
        step->step[p] = step->is_free[p] ? step->gradient[p] : 0;
    }
    if (!isfinite(cblas_dasum((int)size, step->gradient, 1)) ||
        !tsl_matrix_cholesky(size, step->factor, NULL)) {
        g_clear_pointer(&step->factor, g_free);
        return step;
    }
    tsl_matrix_cholesky_solve(size, step->factor, step->step);
    step->gain = cblas_ddot((int)size, step->step, 1, step->gradient, 1) / 2;
    return step;
}

void tsl_simplex_step_free(TslSimplexStep *step)
{
    g_free(step->gradient);
    g_free(step->factor);
    g_free(step->step);
    g_free(step->lifts);
    g_free(step);
}

/* Each column keeps its brightness. */
static void move_spectra(const TslSimplex *simplex, const double *move, const double *lifts,
                         double lift, TslModel *model)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autofree double *before = tsl_matrix_copy(d, n, model->mixing);
    const float *amounts = simplex->table.amounts;

    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < n; i++) {
            const double share = i == j ? 0 : *move++;

            cblas_daxpy((int)d, share * (double)(amounts[i] / amounts[j]), before + i, (int)n,
                        model->mixing + j, (int)n);
            cblas_daxpy((int)d, -share, before + j, (int)n, model->mixing + j, (int)n);
        }
        for (size_t a = n; a < d; a++)
            cblas_daxpy((int)d, lift * lifts[(a - n) * n + j] / (double)amounts[j],
                        simplex->axes + a * d, 1, model->mixing + j, (int)n);
    }
}

double tsl_simplex_step_take(const TslSimplexStep *step, const TslSimplex *simplex, double share,
                             gsl_rng *random, double spread, TslModel *model)
{
    const size_t n = model->n_sources;
    const int size = (int)step->n_parameters;
    g_autofree double *move = tsl_matrix_new(step->n_parameters, 1);

    g_assert(n > 0);
    if (!step->factor)
        return 0;
    for (size_t p = 0; p < step->n_parameters; p++) {
        const double longest = p < n * (n - 1) ? LONGEST_MOVE : 3 * LONGEST_LOG_MOVE;

        share = fmin(share, longest / (fabs(step->step[p]) + 1e-30));
        move[p] = random && step->is_free[p] ? gsl_ran_gaussian_ziggurat(random, spread) : 0;
    }
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, size, step->factor, size, move,
                1);
    cblas_daxpy(size, share, step->step, 1, move, 1);
    move_spectra(simplex, move, step->lifts, fmin(share, 1), model);
    for (size_t i = 0, p = n * (n - 1); i < n * model->sources[0].n_classes; i++, p++) {
        double *concentration = &model->sources[i % n].concentration[i / n];
        const double excess = fmax(*concentration - TSL_LEAST_CONCENTRATION, LEAST_EXCESS) *
                              exp(CLAMP(move[p], -LONGEST_LOG_MOVE, LONGEST_LOG_MOVE));

        *concentration =
            fmin(TSL_LEAST_CONCENTRATION + excess, most_concentration(model, i % n, i / n));
    }
    return share;
}
