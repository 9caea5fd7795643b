#include "inference/tsl-fisher-step.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"

#define MAX_HALVINGS 12

/* The next sweep changes the criterion, so the last part of the way is not worth going. */
#define NEGLIGIBLE_SHARE 0.03
#define NEGLIGIBLE_GAIN 1e-3

/* The most that one step takes off a variance, as a share of it. */
#define DEEPEST_CUT 0.85

/* The criterion around one point, as a parabola. */
typedef struct {
    size_t n;
    double cost;
    double *point;
    double *step;   /* to the parabola's minimum */
    double *factor; /* Cholesky, of its curvature */
    double log_determinant;
    double gain; /* that the step promises */
} FisherStep;

static void fisher_step_free(FisherStep *step)
{
    g_free(step->point);
    g_free(step->step);
    g_free(step->factor);
    g_free(step);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FisherStep, fisher_step_free)

/* NULL where the model is degenerate. */
static FisherStep *fisher_step_new(const TslCriterion *criterion, const TslModel *model)
{
    const size_t n = criterion->n_parameters;
    g_autofree double *gradient = tsl_matrix_new(n, 1);
    g_autoptr(FisherStep) step = g_new0(FisherStep, 1);

    step->n = n;
    step->point = tsl_matrix_new(n, 1);
    step->step = tsl_matrix_new(n, 1);
    step->factor = tsl_matrix_new(n, n);
    step->cost = tsl_criterion_evaluate(criterion, model, gradient, step->factor);
    if (isinf(step->cost) || !tsl_matrix_cholesky(n, step->factor, &step->log_determinant))
        return NULL;
    tsl_criterion_pack(criterion, model, step->point);
    for (size_t p = 0; p < n; p++)
        step->step[p] = -gradient[p];
    tsl_matrix_cholesky_solve(n, step->factor, step->step);
    step->gain = -cblas_ddot((int)n, gradient, 1, step->step, 1) / 2;
    return g_steal_pointer(&step);
}

/* Noise and class variances trade against each other along a ridge that is straight in the
 * variances and curved in their logarithms. So a move multiplies a variance by 1 + move, not by
 * e^move. */
static void move_point(const TslCriterion *criterion, const double *from, const double *move,
                       double length, double *to)
{
    for (size_t p = 0; p < criterion->n_parameters; p++)
        to[p] =
            from[p] + (p < criterion->first_variance ? length * move[p] : log1p(length * move[p]));
}

/* Moves the model along the step, as far as lowers the criterion. Returns by how much it did. */
static double search_line(const TslCriterion *criterion, const FisherStep *here, TslModel *model)
{
    g_autofree double *point = tsl_matrix_new(here->n, 1);
    g_autoptr(TslModel) trial = tsl_model_copy(model);
    double length = 1;

    for (size_t p = criterion->first_variance; p < here->n; p++)
        length = fmin(length, DEEPEST_CUT / fmax(-here->step[p], DEEPEST_CUT));
    for (int halving = 0; halving < MAX_HALVINGS; halving++, length /= 2) {
        move_point(criterion, here->point, here->step, length, point);
        tsl_criterion_unpack(criterion, point, trial);
        const double gain = here->cost - tsl_criterion_evaluate(criterion, trial, NULL, NULL);
        if (gain > 0.1 * length * here->gain) {
            tsl_model_assign(model, trial);
            return gain;
        }
    }
    return 0;
}

double tsl_parameters_improve(const TslCriterion *criterion, TslModel *model, int max_steps)
{
    double total = 0;

    for (int step = 0; step < max_steps; step++) {
        g_autoptr(FisherStep) here = fisher_step_new(criterion, model);
        if (!here)
            break;
        const double gain = search_line(criterion, here, model);
        total += gain;
        if (gain == 0 || fabs(gain - here->gain) < fmax(NEGLIGIBLE_SHARE * total, NEGLIGIBLE_GAIN))
            break;
    }
    return total;
}

static void draw_gaussian(size_t n, const double *factor, double deviation, gsl_rng *random,
                          double *draw)
{
    for (size_t p = 0; p < n; p++)
        draw[p] = gsl_ran_gaussian_ziggurat(random, deviation);
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, (int)n, factor, (int)n, draw,
                1);
}

void tsl_parameters_scatter(const TslCriterion *criterion, const double *factor, double deviation,
                            gsl_rng *random, TslModel *model)
{
    const size_t n = criterion->n_parameters;
    g_autofree double *point = tsl_matrix_new(n, 1);
    g_autofree double *move = tsl_matrix_new(n, 1);

    tsl_criterion_pack(criterion, model, point);
    draw_gaussian(n, factor, deviation, random, move);
    cblas_daxpy((int)n, 1, move, 1, point, 1);
    tsl_criterion_unpack(criterion, point, model);
}

/* The proposal keeps `memory` of the way from the parabola's minimum, and adds as much noise as
 * would leave the parabola's own Gaussian unchanged. */
static bool propose(const TslCriterion *criterion, const FisherStep *from, double memory,
                    gsl_rng *random, double *to)
{
    g_autofree double *move = tsl_matrix_new(from->n, 1);

    draw_gaussian(from->n, from->factor, sqrt(1 - memory * memory), random, move);
    cblas_daxpy((int)from->n, 1 - memory, from->step, 1, move, 1);
    for (size_t p = criterion->first_variance; p < from->n; p++)
        if (move[p] <= -1)
            return false;
    move_point(criterion, from->point, move, 1, to);
    return true;
}

static double log_proposal(const TslCriterion *criterion, const FisherStep *from, double memory,
                           const double *to)
{
    const int n = (int)from->n;
    g_autofree double *noise = tsl_matrix_new(from->n, 1);
    double log_jacobian = 0;

    for (size_t p = 0; p < from->n; p++) {
        const double change = to[p] - from->point[p];
        const bool is_variance = p >= criterion->first_variance;
        noise[p] = (is_variance ? expm1(change) : change) - (1 - memory) * from->step[p];
        log_jacobian += is_variance ? change : 0;
    }
    cblas_dtrmv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, n, from->factor, n, noise, 1);
    return log_jacobian +
           (from->log_determinant - cblas_ddot(n, noise, 1, noise, 1) / (1 - memory * memory)) / 2;
}

void tsl_parameters_draw(const TslCriterion *rigid, TslModel *model, int n_steps, gsl_rng *random)
{
    /* Bold moves mix at once where the posterior is Gaussian, and timid ones pass where not. */
    static const double memories[] = {0.4, 0.9, 0.7, 0.98};
    /* A column that has turned could not turn back under a rigid scale, so no move would pass. */
    TslCriterion soft = *rigid;
    const TslCriterion *criterion = &soft;
    soft.stiffness = soft.n_sites;
    soft.holds_columns = true;

    g_autofree double *point = tsl_matrix_new(criterion->n_parameters, 1);
    g_autoptr(TslModel) trial = tsl_model_copy(model);
    g_autoptr(FisherStep) here = fisher_step_new(criterion, model);

    for (size_t move = 0; here && move < 2 * (size_t)n_steps; move++) {
        const double memory = memories[move % G_N_ELEMENTS(memories)];
        if (!propose(criterion, here, memory, random, point))
            continue;
        tsl_criterion_unpack(criterion, point, trial);
        g_autoptr(FisherStep) there = fisher_step_new(criterion, trial);
        if (!there)
            continue;
        const double log_odds = here->cost - there->cost +
                                log_proposal(criterion, there, memory, here->point) -
                                log_proposal(criterion, here, memory, point);
        if (log(gsl_rng_uniform_pos(random)) < log_odds) {
            tsl_model_assign(model, trial);
            fisher_step_free(here);
            here = g_steal_pointer(&there);
        }
    }
}
