/* Variational EM, then a Gaussian around the parameters' mode.
 *
 * The criterion's own curvature takes the hidden variables as known. The true curvature is how
 * its gradient changes when they follow the parameters, which is measured here by nudging each
 * parameter and letting them settle. With many sites, the share that they take
 * away is measured on a sample. */
#include <glib/gi18n-lib.h>
#include <gsl/gsl_cblas.h>
#include <math.h>
#include <string.h>

#include "core/tsl-brake.h"
#include "core/tsl-matrix.h"
#include "domains/tsl-domain.h"
#include "estimators/tsl-fit.h"
#include "inference/tsl-fisher-step.h"

#define NUDGE 1.0 /* in standard errors */
#define SETTLING_STEPS 5
#define N_LABELLINGS ((size_t)60)

#define SAMPLED_SITES ((size_t)1 << 15)
#define SAMPLE_CLIMBS ((size_t)12)

/* No direction counts as having lost more of its information than this leaves. */
#define LEAST_KEPT 0.01

typedef struct {
    int n_iterations;
    TslPlanes *sample; /* or NULL */
} Laplace;

/* How the classes' shares of the sites vary, since a source is standardised by them. */
typedef struct {
    size_t n_shares;
    double *slopes; /* for each direction that the criterion's factor makes white */
    double *spread; /* for each of N_LABELLINGS: what drawn labels add; it follows `slopes` */
} Shares;

static void add_shares(const TslModel *model, double factor, double *shares)
{
    for (size_t j = 0; j < model->n_sources; j++)
        cblas_daxpy(TSL_MAX_CLASSES, factor, model->sources[j].share, 1,
                    shares + j * TSL_MAX_CLASSES, 1);
}

static void settle(TslHidden *hidden, TslStep step)
{
    for (int i = 0; i < SETTLING_STEPS; i++)
        tsl_hidden_step(hidden, step);
}

static void draw_labellings(TslHidden *hidden, const Shares *shares)
{
    g_autoptr(TslModel) mode = tsl_model_copy(hidden->model);

    for (size_t i = 0; i < N_LABELLINGS && tsl_prior_has_classes(&mode->prior); i++) {
        tsl_hidden_step(hidden, (TslStep){.decision = TSL_LABELS_DRAWN});
        add_shares(hidden->model, 1, shares->spread + i * shares->n_shares);
        for (size_t other = 0; other < N_LABELLINGS; other++)
            add_shares(hidden->model, -1.0 / N_LABELLINGS,
                       shares->spread + other * shares->n_shares);
        tsl_model_assign(hidden->model, mode);
    }
    settle(hidden, (TslStep){.decision = TSL_LABELS_WEIGHED});
}

/* The part of the criterion's curvature that holds the sources' scales, and has no gradient. */
static double *find_stiffening(const TslCriterion *layout, const TslModel *model)
{
    const size_t n = layout->n_parameters;
    g_autofree double *gradient = tsl_matrix_new(n, 1);
    g_autofree double *loose_information = tsl_matrix_new(n, n);
    double *stiffening = tsl_matrix_new(n, n);
    TslCriterion loose = *layout;

    loose.stiffness = 0;
    tsl_criterion_evaluate(layout, model, gradient, stiffening);
    tsl_criterion_evaluate(&loose, model, gradient, loose_information);
    cblas_daxpy((int)(n * n), -1, loose_information, 1, stiffening, 1);
    return stiffening;
}

/* The share of the information that is left, between the directions that `factor` makes white. */
static void measure_response(TslHidden *hidden, const TslCriterion *layout, const double *factor,
                             double *kept, const Shares *shares)
{
    const size_t n = layout->n_parameters;
    g_autoptr(TslModel) mode = tsl_model_copy(hidden->model);
    g_autofree double *point = tsl_matrix_new(n, 1);
    g_autofree double *gradient = tsl_matrix_new(n, 1);
    g_autofree double *information = tsl_matrix_new(n, n);
    g_autofree double *stiffening = find_stiffening(layout, mode);

    memset(kept, 0, n * n * sizeof *kept);
    for (size_t i = 0; i < 2 * n && !tsl_must_stop(hidden->cancellable); i++) {
        const double nudge = i % 2 ? -NUDGE : NUDGE;
        g_autofree double *move = tsl_matrix_new(n, 1);
        move[i / 2] = nudge;
        cblas_dtrsv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, (int)n, factor, (int)n,
                    move, 1);
        tsl_criterion_pack(layout, mode, point);
        cblas_daxpy((int)n, 1, move, 1, point, 1);
        tsl_criterion_unpack(layout, point, hidden->model);
        settle(hidden, (TslStep){.decision = TSL_LABELS_WEIGHED, .learns = true});
        add_shares(hidden->model, 1 / (2 * nudge), shares->slopes + i / 2 * shares->n_shares);
        const TslCriterion settled = hidden->method->criterion(hidden);
        tsl_criterion_evaluate(&settled, hidden->model, gradient, information);
        cblas_dsymv(CblasRowMajor, CblasLower, (int)n, 1, stiffening, (int)n, move, 1, 1, gradient,
                    1);
        tsl_model_assign(hidden->model, mode);
        cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, (int)n, factor, (int)n,
                    gradient, 1);
        /* Half goes to the row and half to the column, which keeps the matrix symmetric. */
        cblas_daxpy((int)n, 1 / (4 * nudge), gradient, 1, kept + i / 2 * n, 1);
        cblas_daxpy((int)n, 1 / (4 * nudge), gradient, 1, kept + i / 2, (int)n);
    }
}

/* The Cholesky factor of the criterion's own curvature, newly allocated; or NULL. */
static double *factor_curvature(const TslCriterion *layout, const TslModel *model)
{
    const size_t n = layout->n_parameters;
    g_autofree double *gradient = tsl_matrix_new(n, 1);
    g_autofree double *factor = tsl_matrix_new(n, n);

    tsl_criterion_evaluate(layout, model, gradient, factor);
    return tsl_matrix_cholesky(n, factor, NULL) ? g_steal_pointer(&factor) : NULL;
}

static bool measure_hidden(TslHidden *hidden, double *kept, const Shares *shares)
{
    const TslCriterion layout = hidden->method->criterion(hidden);
    g_autofree double *factor = factor_curvature(&layout, hidden->model);

    if (!factor)
        return false;
    measure_response(hidden, &layout, factor, kept, shares);
    draw_labellings(hidden, shares);
    return true;
}

/* `kept` does not depend on the number of sites, and the shares vary as its root. */
static bool measure_sample(const TslFit *fit, TslPlanes *sample, size_t n, double *kept,
                           const Shares *shares)
{
    g_autoptr(TslModel) model = tsl_model_copy(fit->model);
    g_autoptr(TslHidden) hidden =
        tsl_hidden_new(fit->hidden->method, sample, model, &fit->settings, 1, fit->cancellable);

    tsl_hidden_step(hidden, (TslStep){.decision = TSL_LABELS_WEIGHED});
    tsl_hidden_ascend(hidden, SAMPLE_CLIMBS);
    if (!measure_hidden(hidden, kept, shares))
        return false;
    cblas_dscal((int)((n + N_LABELLINGS) * shares->n_shares),
                sqrt(hidden->n_sites / fit->hidden->n_sites), shares->slopes, 1);
    return true;
}

/* Replaces the factor of the criterion's curvature by that of the true one. */
static bool allow_for_hidden(TslFit *fit, size_t n, const Shares *shares, double *factor,
                             double *log_determinant)
{
    const Laplace *laplace = fit->state;
    g_autofree double *kept = tsl_matrix_new(n, n);
    g_autofree double *values = tsl_matrix_new(n, 1);
    g_autofree double *root = tsl_matrix_new(n, n);

    if (!(laplace->sample && measure_sample(fit, laplace->sample, n, kept, shares)) &&
        !measure_hidden(fit->hidden, kept, shares))
        return false;
    tsl_matrix_eigen(n, kept, values, root);
    for (size_t i = 0; i < n * n; i++)
        root[i] *= sqrt(fmax(values[i % n], LEAST_KEPT));
    cblas_dtrmm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, (int)n, (int)n, 1,
                factor, (int)n, root, (int)n);
    tsl_matrix_multiply(TSL_ABT, n, n, n, root, root, factor);
    return tsl_matrix_cholesky(n, factor, log_determinant);
}

/* `white` is the criterion's own factor, and `factor` the true one. */
static TslModel *draw_model(const TslFit *fit, const TslCriterion *layout, const double *white,
                            const double *factor, const Shares *shares)
{
    const size_t n = layout->n_parameters;
    g_autofree double *points = tsl_matrix_new(2, n);
    g_autofree double *changes = tsl_matrix_new(shares->n_shares, 1);
    const double *spread = shares->spread + fit->draws->len % N_LABELLINGS * shares->n_shares;
    TslModel *draw = tsl_model_copy(fit->model);

    tsl_parameters_scatter(layout, factor, 1, fit->hidden->random, draw);
    tsl_criterion_pack(layout, draw, points);
    tsl_criterion_pack(layout, fit->model, points + n);
    cblas_daxpy((int)n, -1, points + n, 1, points, 1);
    cblas_dtrmv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, (int)n, white, (int)n, points,
                1);
    tsl_matrix_multiply(TSL_AB, 1, n, shares->n_shares, points, shares->slopes, changes);
    for (size_t i = 0; i < shares->n_shares; i++) {
        double *share = &draw->sources[i / TSL_MAX_CLASSES].share[i % TSL_MAX_CLASSES];
        *share = fmax(*share + changes[i] + spread[i], 0);
    }
    tsl_model_normalise(draw, NULL);
    return draw;
}

static void expand(TslFit *fit, TslProgress progress)
{
    TslHidden *hidden = fit->hidden;
    const TslCriterion layout = hidden->method->criterion(hidden);
    const size_t n = layout.n_parameters;
    g_autofree double *factor = factor_curvature(&layout, fit->model);
    const size_t n_shares = fit->model->n_sources * TSL_MAX_CLASSES;
    g_autofree double *variation = tsl_matrix_new(n + N_LABELLINGS, n_shares);
    const Shares shares = {n_shares, variation, variation + n * n_shares};
    double log_determinant = 0;

    if (!factor)
        return;
    g_autofree double *white = tsl_matrix_copy(n, n, factor);
    if (!allow_for_hidden(fit, n, &shares, factor, &log_determinant))
        return;
    while (fit->draws->len < TSL_LAPLACE_DRAWS)
        g_ptr_array_add(fit->draws, draw_model(fit, &layout, white, factor, &shares));

    /* The sources' scales were stiffened, but are in truth as free as their priors. */
    log_determinant -= (double)fit->model->n_sources * log(layout.stiffness);
    if (progress.is_likelihood && tsl_domain_type(fit->model->prior.domain)->has_likelihood)
        fit->log_evidence = progress.objective * hidden->n_sites -
                            tsl_criterion_add_priors(&layout, fit->model, NULL, NULL) +
                            ((double)n * log(2 * G_PI) - log_determinant) / 2;
}

static void laplace_begin(TslFit *fit, TslPlanes *planes)
{
    Laplace *laplace = fit->state = g_new0(Laplace, 1);

    laplace->sample = tsl_fit_sample(fit, planes, SAMPLED_SITES);
}

static void laplace_end(TslFit *fit)
{
    Laplace *laplace = fit->state;

    g_clear_pointer(&laplace->sample, tsl_planes_unref);
    g_free(laplace);
}

static TslReport laplace_iterate(TslFit *fit)
{
    Laplace *laplace = fit->state;
    const TslProgress progress = tsl_hidden_climb(fit->hidden);
    TslReport report = tsl_fit_report(fit, progress);

    if (report.status != TSL_STATUS_RUNNING ||
        ++laplace->n_iterations == fit->settings.max_iterations) {
        if (fit->hidden->method->draw)
            tsl_fit_collect_draws(fit);
        else
            expand(fit, progress);
        report.step.detail = N_("Laplace approximation");
    }
    return report;
}

const TslScheme tsl_scheme_laplace = {
    .begin = laplace_begin,
    .end = laplace_end,
    .iterate = laplace_iterate,

};
