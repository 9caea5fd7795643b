#include "inference/tsl-relative-lbfgs.h"

#include <gsl/gsl_cblas.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"

#define MEMORY ((size_t)10)
#define MAX_RETREATS 2

/* Two sources that are much alike have almost no curvature between them. A rough one cannot tell
 * how little. */
#define LEAST_ROUGH_CURVATURE 0.02
#define LEAST_EXACT_CURVATURE 0.003

/* No source takes in more than this much of the others in one move. */
#define LONGEST_MOVE 0.4

#define LEAST_REACH 0.03
#define RECOVERY 1.5

/* The laws learn between the moves, so the objective may sag a little through no fault of theirs.
 */
#define TOLERATED_DROP 1e-4

struct TslRelativeLbfgs {
    size_t n;
    size_t n_pairs;  /* remembered, the newest first */
    double *moves;   /* MEMORY x n x n */
    double *changes; /* of the gradient, likewise */
    double *last_move, *last_gradient, *last_unmixing;
    double last_objective;
    double reach; /* the share of a move that is taken; it shrinks where moves overshoot */
    int n_retreats;
    bool is_stale; /* the last gradient */
};

TslRelativeLbfgs *tsl_relative_lbfgs_new(size_t n)
{
    TslRelativeLbfgs *stepper = g_new(TslRelativeLbfgs, 1);

    *stepper = (TslRelativeLbfgs){
        .n = n,
        .moves = tsl_matrix_new(MEMORY, n * n),
        .changes = tsl_matrix_new(MEMORY, n * n),
        .last_move = tsl_matrix_new(n, n),
        .last_gradient = tsl_matrix_new(n, n),
        .last_unmixing = tsl_matrix_new(n, n),
        .last_objective = -HUGE_VAL,
        .reach = 1,
    };
    return stepper;
}

void tsl_relative_lbfgs_free(TslRelativeLbfgs *stepper)
{
    g_free(stepper->moves);
    g_free(stepper->changes);
    g_free(stepper->last_move);
    g_free(stepper->last_gradient);
    g_free(stepper->last_unmixing);
    g_free(stepper);
}

void tsl_relative_lbfgs_forget(TslRelativeLbfgs *stepper)
{
    stepper->n_pairs = 0;
    stepper->is_stale = true;
}

static double dot(const TslRelativeLbfgs *stepper, const double *a, const double *b)
{
    return cblas_ddot((int)(stepper->n * stepper->n), a, 1, b, 1);
}

static void add(const TslRelativeLbfgs *stepper, double factor, const double *from, double *to)
{
    cblas_daxpy((int)(stepper->n * stepper->n), factor, from, 1, to, 1);
}

/* Each pair of entries (i, j) and (j, i) has the Hessian [h_ij 1; 1 h_ji]. */
static void precondition(size_t n, const TslRelativeSlope *slope, double *matrix)
{
    const double *curvatures = slope->curvatures;
    const double least = slope->is_exact ? LEAST_EXACT_CURVATURE : LEAST_ROUGH_CURVATURE;

    for (size_t i = 0; i < n; i++) {
        matrix[i * n + i] = 0;
        for (size_t j = 0; j < i; j++) {
            const double lift =
                fmax(1, (1 + least) / sqrt(curvatures[i * n + j] * curvatures[j * n + i] + 1e-30));
            const double a = lift * curvatures[i * n + j] + 1e-9;
            const double b = lift * curvatures[j * n + i] + 1e-9;
            const double upper = matrix[i * n + j];
            const double lower = matrix[j * n + i];
            const double determinant = fmax(a * b - 1, least);
            matrix[i * n + j] = (b * upper - lower) / determinant;
            matrix[j * n + i] = (a * lower - upper) / determinant;
        }
    }
}

static void remember(TslRelativeLbfgs *stepper, const double *gradient)
{
    const size_t size = stepper->n * stepper->n;
    g_autofree double *change = tsl_matrix_copy(size, 1, gradient);

    add(stepper, -1, stepper->last_gradient, change);
    if (!(dot(stepper, change, stepper->last_move) > 0))
        return;
    memmove(stepper->moves + size, stepper->moves, (MEMORY - 1) * size * sizeof(double));
    memmove(stepper->changes + size, stepper->changes, (MEMORY - 1) * size * sizeof(double));
    memcpy(stepper->moves, stepper->last_move, size * sizeof(double));
    memcpy(stepper->changes, change, size * sizeof(double));
    stepper->n_pairs = MIN(stepper->n_pairs + 1, MEMORY);
}

/* The two-loop recursion. */
static void find_move(const TslRelativeLbfgs *stepper, const TslRelativeSlope *slope, double *move)
{
    const size_t size = stepper->n * stepper->n;
    double shares[MEMORY];

    memset(move, 0, size * sizeof(double));
    add(stepper, -1, slope->gradient, move);
    for (size_t i = 0; i < stepper->n_pairs; i++) {
        const double *past = stepper->moves + i * size;
        const double *change = stepper->changes + i * size;
        shares[i] = dot(stepper, past, move) / dot(stepper, past, change);
        add(stepper, -shares[i], change, move);
    }
    precondition(stepper->n, slope, move);
    for (size_t i = stepper->n_pairs; i-- > 0;) {
        const double *past = stepper->moves + i * size;
        const double *change = stepper->changes + i * size;
        add(stepper, shares[i] - dot(stepper, change, move) / dot(stepper, past, change), past,
            move);
    }
}

double tsl_relative_lbfgs_step(TslRelativeLbfgs *stepper, const TslRelativeSlope *slope,
                               double *unmixing)
{
    const size_t n = stepper->n;
    double rise = HUGE_VAL;
    double length = 0.5;

    if (slope->objective < stepper->last_objective - TOLERATED_DROP &&
        stepper->n_retreats < MAX_RETREATS) {
        stepper->n_retreats++;
        stepper->reach = fmax(stepper->reach * length, LEAST_REACH);
    } else {
        stepper->n_pairs = stepper->n_retreats == MAX_RETREATS ? 0 : stepper->n_pairs;
        stepper->reach = fmin(stepper->reach * (stepper->n_retreats == 0 ? RECOVERY : 1), 1);
        stepper->n_retreats = 0;
        stepper->last_objective = slope->objective;
        if (!stepper->is_stale)
            remember(stepper, slope->gradient);
        stepper->is_stale = false;

        memcpy(stepper->last_gradient, slope->gradient, n * n * sizeof(double));
        memcpy(stepper->last_unmixing, unmixing, n * n * sizeof(double));
        find_move(stepper, slope, stepper->last_move);
        rise = fabs(dot(stepper, slope->gradient, stepper->last_move)) / 2;
        /* Under a rough curvature, a drop is as often the laws' doing. */
        length = slope->is_exact ? stepper->reach : 1;
        for (size_t i = 0; i < n; i++)
            length =
                fmin(length, LONGEST_MOVE / cblas_dnrm2((int)n, stepper->last_move + i * n, 1));
    }
    cblas_dscal((int)(n * n), length, stepper->last_move, 1);
    tsl_matrix_multiply(TSL_AB, n, n, n, stepper->last_move, stepper->last_unmixing, unmixing);
    add(stepper, 1, stepper->last_unmixing, unmixing);
    return rise;
}
