/* Variational EM, then a Gaussian around the parameters' mode.
 *
 * The criterion's own curvature takes the hidden variables as known. By Oakes's identity, the true
 * curvature adds how its gradient changes when they follow the parameters, which is measured here
 * by nudging each parameter and letting them settle. */
#include <gsl/gsl_cblas.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "estimators/tsl-fit.h"
#include "hidden/tsl-parameter-step.h"

#define NUDGE 1.0 /* in standard errors */
#define SETTLING_STEPS 5
#define N_DRAWS 1000

/* No direction counts as having lost more of its information than this leaves. */
#define LEAST_SHARE 0.01

/* The gradient at `mode`, with the hidden variables settled at the hidden's own model. */
static void settled_gradient(TslHidden *hidden, const TslModel *mode, double *gradient,
                             double *information)
{
    for (int step = 0; step < SETTLING_STEPS; step++)
        tsl_hidden_step(hidden, (TslStep){.decision = TSL_LABELS_WEIGHED, .learns = true});

    const TslCriterion criterion = hidden->family->criterion(hidden);
    tsl_criterion_evaluate(&criterion, mode, gradient, information);
    tsl_model_assign(hidden->model, mode);
}

/* The share of the information that is left, between the directions that `factor` makes white. */
static void measure_shares(TslHidden *hidden, const TslCriterion *layout, const double *factor,
                           double *shares)
{
    const size_t n = layout->n_parameters;
    g_autoptr(TslModel) mode = tsl_model_copy(hidden->model);
    g_autofree double *point = tsl_matrix_new(n, 1);
    g_autofree double *gradient = tsl_matrix_new(n, 1);
    g_autofree double *information = tsl_matrix_new(n, n);

    tsl_matrix_identity(n, n, shares);
    for (size_t i = 0; i < 2 * n && !g_cancellable_is_cancelled(hidden->cancellable); i++) {
        const double nudge = i % 2 ? -NUDGE : NUDGE;
        g_autofree double *move = tsl_matrix_new(n, 1);
        move[i / 2] = nudge;
        cblas_dtrsv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, (int)n, factor, (int)n,
                    move, 1);
        tsl_criterion_pack(layout, mode, point);
        cblas_daxpy((int)n, 1, move, 1, point, 1);
        tsl_criterion_unpack(layout, point, hidden->model);
        settled_gradient(hidden, mode, gradient, information);
        cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, (int)n, factor, (int)n,
                    gradient, 1);
        /* Half goes to the row and half to the column, which keeps the matrix symmetric. */
        cblas_daxpy((int)n, 1 / (4 * nudge), gradient, 1, shares + i / 2 * n, 1);
        cblas_daxpy((int)n, 1 / (4 * nudge), gradient, 1, shares + i / 2, (int)n);
    }
    for (int step = 0; step < SETTLING_STEPS; step++)
        tsl_hidden_step(hidden, (TslStep){.decision = TSL_LABELS_WEIGHED});
}

/* Replaces the factor of the criterion's curvature by that of the true one. */
static bool allow_for_hidden(TslHidden *hidden, const TslCriterion *layout, double *factor,
                             double *log_determinant)
{
    const size_t n = layout->n_parameters;
    g_autofree double *shares = tsl_matrix_new(n, n);
    g_autofree double *values = tsl_matrix_new(n, 1);
    g_autofree double *root = tsl_matrix_new(n, n);

    measure_shares(hidden, layout, factor, shares);
    tsl_matrix_eigen(n, shares, values, root);
    for (size_t i = 0; i < n * n; i++)
        root[i] *= sqrt(fmax(values[i % n], LEAST_SHARE));
    cblas_dtrmm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, (int)n, (int)n, 1,
                factor, (int)n, root, (int)n);
    tsl_matrix_multiply(TSL_ABT, n, n, n, root, root, factor);
    return tsl_matrix_cholesky(n, factor, log_determinant);
}

static void expand(TslFit *fit, TslProgress progress)
{
    TslHidden *hidden = fit->hidden;
    const TslCriterion layout = hidden->family->criterion(hidden);
    const size_t n = layout.n_parameters;
    g_autofree double *gradient = tsl_matrix_new(n, 1);
    g_autofree double *factor = tsl_matrix_new(n, n);
    double log_determinant = 0;

    tsl_criterion_evaluate(&layout, fit->model, gradient, factor);
    if (!tsl_matrix_cholesky(n, factor, NULL) ||
        !allow_for_hidden(hidden, &layout, factor, &log_determinant))
        return;
    for (int i = 0; i < N_DRAWS; i++) {
        TslModel *draw = tsl_model_copy(fit->model);
        tsl_parameters_scatter(&layout, factor, 1, hidden->random, draw);
        tsl_model_normalise(draw, NULL);
        g_ptr_array_add(fit->draws, draw);
    }

    /* The sources' scales were stiffened, but are in truth as free as their priors. */
    log_determinant -= (double)fit->model->n_sources * log(tsl_criterion_stiffness(&layout));
    if (progress.is_likelihood && (fit->model->prior.domain == TSL_DOMAIN_VALUES ||
                                   fit->model->prior.domain == TSL_DOMAIN_FREQUENCY))
        fit->log_evidence = progress.objective * hidden->n_sites -
                            tsl_criterion_add_priors(&layout, fit->model, NULL, NULL) +
                            ((double)n * log(2 * G_PI) - log_determinant) / 2;
}

static void laplace_begin(TslFit *fit, G_GNUC_UNUSED TslPlanes *planes)
{
    fit->state = g_new0(int, 1);
}

static void laplace_end(TslFit *fit)
{
    g_free(fit->state);
}

static TslReport laplace_iterate(TslFit *fit)
{
    int *n_iterations = fit->state;
    const TslProgress progress = tsl_hidden_climb(fit->hidden);
    const TslReport report = tsl_fit_report(fit, progress);

    if (report.status != TSL_STATUS_RUNNING || ++*n_iterations == fit->settings.max_iterations)
        expand(fit, progress);
    return report;
}

static TslModel *laplace_read(TslFit *fit, TslDetail detail, TslSource *sources)
{
    return tsl_fit_read(fit->hidden, TSL_LABELS_WEIGHED, detail, sources);
}

const TslMethod tsl_method_laplace = {
    .begin = laplace_begin,
    .end = laplace_end,
    .iterate = laplace_iterate,
    .read = laplace_read,
};
