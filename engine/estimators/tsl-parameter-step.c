#include "estimators/tsl-parameter-step.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"

#define MAX_STEPS 6
#define MAX_HALVINGS 12

/* The next sweep changes the criterion, so the last part of the way is not worth going. */
#define NEGLIGIBLE_SHARE 0.03
#define NEGLIGIBLE_GAIN 1e-3

/* Scoring overshoots wildly on a variance that is far too small. */
#define LONGEST_LOG_STEP 2.0

/* The criterion around one point, as a parabola. */
typedef struct {
    size_t n;
    double cost;
    double *point;
    double *step;   /* to the parabola's minimum */
    double *factor; /* Cholesky, of its curvature */
    double log_determinant;
    double gain; /* that the step promises */
} Parabola;

static void parabola_free(Parabola *parabola)
{
    g_free(parabola->point);
    g_free(parabola->step);
    g_free(parabola->factor);
    g_free(parabola);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parabola, parabola_free)

/* NULL where the model is degenerate. */
static Parabola *parabola_new(const TslCriterion *criterion, const TslModel *model)
{
    const size_t n = criterion->n_parameters;
    g_autofree double *gradient = tsl_matrix_new(n, 1);
    g_autoptr(Parabola) parabola = g_new0(Parabola, 1);

    parabola->n = n;
    parabola->point = tsl_matrix_new(n, 1);
    parabola->step = tsl_matrix_new(n, 1);
    parabola->factor = tsl_matrix_new(n, n);
    parabola->cost = tsl_criterion_evaluate(criterion, model, gradient, parabola->factor);
    if (isinf(parabola->cost) ||
        !tsl_matrix_cholesky(n, parabola->factor, &parabola->log_determinant))
        return NULL;
    tsl_criterion_pack(criterion, model, parabola->point);
    for (size_t p = 0; p < n; p++)
        parabola->step[p] = -gradient[p];
    tsl_matrix_cholesky_solve(n, parabola->factor, parabola->step);
    parabola->gain = -cblas_ddot((int)n, gradient, 1, parabola->step, 1) / 2;
    return g_steal_pointer(&parabola);
}

/* Moves the model along the step, as far as lowers the criterion. Returns by how much it did. */
static double search_line(const TslCriterion *criterion, const Parabola *here, TslModel *model)
{
    g_autofree double *point = tsl_matrix_new(here->n, 1);
    g_autoptr(TslModel) trial = tsl_model_copy(model);
    double length = 1;

    for (size_t p = criterion->first_variance; p < here->n; p++)
        length = fmin(length, LONGEST_LOG_STEP / fabs(here->step[p]));
    for (int halving = 0; halving < MAX_HALVINGS; halving++, length /= 2) {
        for (size_t p = 0; p < here->n; p++)
            point[p] = here->point[p] + length * here->step[p];
        tsl_criterion_unpack(criterion, point, trial);
        const double gain = here->cost - tsl_criterion_evaluate(criterion, trial, NULL, NULL);
        if (gain > 0.1 * length * here->gain) {
            tsl_model_assign(model, trial);
            return gain;
        }
    }
    return 0;
}

double tsl_parameters_improve(const TslCriterion *criterion, TslModel *model)
{
    double total = 0;

    for (int step = 0; step < MAX_STEPS; step++) {
        g_autoptr(Parabola) here = parabola_new(criterion, model);
        if (!here)
            break;
        const double gain = search_line(criterion, here, model);
        total += gain;
        if (gain == 0 || fabs(gain - here->gain) < fmax(NEGLIGIBLE_SHARE * total, NEGLIGIBLE_GAIN))
            break;
    }
    return total;
}

/* The proposal keeps `memory` of the way from the parabola's minimum, and adds as much noise as
 * would leave the parabola's own Gaussian unchanged. */
static void propose(const Parabola *from, double memory, gsl_rng *random, double *to)
{
    const int n = (int)from->n;

    for (size_t p = 0; p < from->n; p++)
        to[p] = gsl_ran_gaussian_ziggurat(random, sqrt(1 - memory * memory));
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, n, from->factor, n, to, 1);
    for (size_t p = 0; p < from->n; p++)
        to[p] += from->point[p] + (1 - memory) * from->step[p];
}

static double log_proposal(const Parabola *from, double memory, const double *to)
{
    const int n = (int)from->n;
    g_autofree double *noise = tsl_matrix_new(from->n, 1);

    for (size_t p = 0; p < from->n; p++)
        noise[p] = to[p] - from->point[p] - (1 - memory) * from->step[p];
    cblas_dtrmv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, n, from->factor, n, noise, 1);
    return (from->log_determinant - cblas_ddot(n, noise, 1, noise, 1) / (1 - memory * memory)) / 2;
}

void tsl_parameters_draw(const TslCriterion *criterion, TslModel *model, gsl_rng *random)
{
    /* Bold moves mix at once where the posterior is Gaussian, and timid ones pass where not. */
    static const double memories[] = {0.3, 0.8, 0.95, 0.99};
    g_autofree double *point = tsl_matrix_new(criterion->n_parameters, 1);
    g_autoptr(TslModel) trial = tsl_model_copy(model);
    g_autoptr(Parabola) here = parabola_new(criterion, model);

    for (size_t move = 0; here && move < G_N_ELEMENTS(memories); move++) {
        propose(here, memories[move], random, point);
        tsl_criterion_unpack(criterion, point, trial);
        g_autoptr(Parabola) there = parabola_new(criterion, trial);
        if (!there)
            continue;
        const double log_odds = here->cost - there->cost +
                                log_proposal(there, memories[move], here->point) -
                                log_proposal(here, memories[move], point);
        if (log(gsl_rng_uniform_pos(random)) < log_odds) {
            tsl_model_assign(model, trial);
            parabola_free(here);
            here = g_steal_pointer(&there);
        }
    }
}
