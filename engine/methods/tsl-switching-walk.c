/* Equations 16 to 19: in a signal, a source follows the sample before it inside a class, and starts
 * at the class's mean where its label changes. This is Ghahramani and Hinton's structured
 * variational EM for switching state-space models, or the Gibbs sampler with the same blocks.
 *
 * The regression of the channels on the sources would freeze at low noise. So each step also adds
 * the sources to one another, which leaves A f as it is: Liu and Wu's parameter expansion. */
#include <gsl/gsl_cblas.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "inference/tsl-posterior-output.h"
#include "methods/tsl-first-guess.h"
#include "methods/tsl-formulas.h"
#include "methods/tsl-methods.h"
#include "methods/tsl-textbook.h"
#include "methods/tsl-walk-inference.h"
#include "priors/tsl-label-prior.h"

#define SHEARING_ROUNDS ((size_t)3)
#define LEAST_STEP_VARIANCE 1e-8

/* The noise goes on improving the objective long after A and the classes have stopped. */
#define OBJECTIVE_SHARE 0.1

typedef struct {
    TslWalk walk;
    double last_objective;
} State;

/* A walk's classes as regions: how far it has wandered, on average, since its run began. */
static void widen_classes(TslModel *model)
{
    for (TslSourceModel *source = model->sources; source < model->sources + model->n_sources;
         source++)
        for (size_t k = 0; source->is_walk && k < source->n_classes; k++)
            source->variance[k] =
                fmax(source->variance[k] * (1 + expm1(source->alpha) * source->weight[k]) /
                         fmax(1 - source->weight[k], 0.01),
                     tsl_least_variance(&model->prior));
}

/* The first labels are those of regions without a walk. */
static void walk_begin(TslHidden *hidden, TslPlanes *planes)
{
    const size_t n = hidden->model->n_sources;
    g_autoptr(TslModel) regions = tsl_model_copy(hidden->model);
    TslSource first[TSL_MAX_JOINT_SOURCES] = {{0}};
    State *state = hidden->state = g_new(State, 1);
    size_t n_marginals = 0;

    for (size_t j = 0; j < n; j++)
        n_marginals += regions->sources[j].n_classes;
    *state = (State){{tsl_planes_ref(planes), tsl_planes_new(planes->grid, n_marginals),
                      tsl_planes_new(planes->grid, n_marginals), tsl_planes_new(planes->grid, n),
                      tsl_planes_new(planes->grid, n), tsl_planes_new(planes->grid, n),
                      hidden->cancellable},
                     -HUGE_VAL};
    widen_classes(regions);

    g_autoptr(TslHidden) labels = tsl_hidden_new(&tsl_joint_labels, planes, regions,
                                                 &hidden->settings, 0, hidden->cancellable);
    while (labels->n_settling > 0)
        tsl_hidden_step(labels, (TslStep){0});
    tsl_joint_labels.read(labels, TSL_LABELS_WEIGHED, TSL_DETAIL_NONE, first);
    for (size_t j = 0, m = 0; j < n; m += regions->sources[j++].n_classes) {
        for (size_t site = 0; site < planes->grid.width && tsl_goes_on(site, hidden->cancellable);
             site++) {
            const uint8_t *label = first[j].labels + site;

            tsl_plane(state->walk.marginals, m + *label)[site] = 1;
            tsl_plane(state->walk.stays, m + *label)[site] = site > 0 && label[-1] == *label;
        }
        tsl_source_clear(&first[j]);
    }
}

static void clear_sources(TslWalk *walk)
{
    tsl_planes_unref(walk->means);
    tsl_planes_unref(walk->spreads);
    tsl_planes_unref(walk->step_spreads);
}

static void walk_end(TslHidden *hidden)
{
    State *state = hidden->state;

    tsl_planes_unref(state->walk.planes);
    tsl_planes_unref(state->walk.marginals);
    tsl_planes_unref(state->walk.stays);
    clear_sources(&state->walk);
    g_free(state);
}

/* Adds as much of each source to each other as suits that one's prior, or draws how much. */
static void shear(const TslHidden *hidden, const TslWalkSums *sums, gsl_rng *random, TslWalk *walk)
{
    TslModel *model = hidden->model;
    const int d = (int)model->n_dims;
    const size_t n = model->n_sources;
    const int size = (int)n;
    const double ridge = pow(hidden->settings.hyper.mixing_deviation, -2);
    double rows[TSL_MAX_JOINT_SOURCES * TSL_MAX_JOINT_SOURCES];

    tsl_matrix_identity(n, n, rows);
    for (size_t pair = 0; pair < SHEARING_ROUNDS * n * n; pair++) {
        const size_t to = pair / n % n;
        const size_t from = pair % n;
        double *columns = model->mixing;
        double pulled[TSL_MAX_JOINT_SOURCES];

        if (to == from || from < model->n_locked)
            continue;
        tsl_matrix_multiply(TSL_AB, n, n, 1, sums->costs[to], rows + from * n, pulled);

        const double precision = cblas_ddot(size, pulled, 1, rows + from * n, 1) +
                                 ridge * cblas_ddot(d, columns + to, size, columns + to, size);
        const double pull = cblas_ddot(size, sums->pulls[to], 1, rows + from * n, 1) -
                            cblas_ddot(size, pulled, 1, rows + to * n, 1) +
                            ridge * cblas_ddot(d, columns + from, size, columns + to, size);
        const double share = pull / precision +
                             (random ? gsl_ran_gaussian_ziggurat(random, 1 / sqrt(precision)) : 0);

        cblas_daxpy(size, share, rows + from * n, 1, rows + to * n, 1);
        cblas_daxpy(d, -share, columns + to, size, columns + from, size);
    }

    g_autoptr(TslPlanes) before = walk->means;
    walk->means = tsl_planes_transform(before, n, n, rows);
}

/* A mean is seen only where a run starts, and a variance at every sample. */
static void update_classes(const TslHidden *hidden, size_t j, size_t first, gsl_rng *random)
{
    const TslWalk *walk = &((const State *)hidden->state)->walk;
    const TslHyperparameters *hyper = &hidden->settings.hyper;
    TslSourceModel *source = &hidden->model->sources[j];

    source->is_walk = true;
    for (size_t k = 0; k < source->n_classes && !tsl_must_stop(hidden->cancellable); k++) {
        const float *marginals = tsl_plane(walk->marginals, first + k);
        const float *stays = tsl_plane(walk->stays, first + k);
        const double inverse = 1 / source->variance[k];
        double precision = pow(hyper->mean_deviation, -2);
        double pull = 0;
        double shape = hyper->variance_shape;
        double scale = hyper->variance_scale;

        for (size_t site = 0; site < hidden->grid.width; site++) {
            const double weight = (double)MAX(marginals[site] - stays[site], 0) * inverse;

            precision += weight;
            pull += weight * (double)tsl_plane(walk->means, j)[site];
        }
        source->mean[k] = pull / precision +
                          (random ? gsl_ran_gaussian_ziggurat(random, 1 / sqrt(precision)) : 0);
        for (size_t site = 0; site < hidden->grid.width; site++) {
            shape += (double)marginals[site] / 2;
            scale += ((double)stays[site] * tsl_walk_step_square(walk, j, site) +
                      (double)MAX(marginals[site] - stays[site], 0) *
                          tsl_walk_gap_square(walk, j, site, source->mean[k])) /
                     2;
        }
        source->variance[k] =
            fmax(scale / (random ? tsl_draw_precision(random, shape) : shape), LEAST_STEP_VARIANCE);
    }
}

static void learn_labels(const TslHidden *hidden, TslStep step, size_t j, size_t first)
{
    const TslWalk *walk = &((const State *)hidden->state)->walk;
    const double length = (double)hidden->grid.width;
    TslSourceModel *source = &hidden->model->sources[j];
    TslSweepTotals totals = {0};

    for (size_t k = 0; k < source->n_classes && !tsl_must_stop(hidden->cancellable); k++) {
        double count = 0;
        double agreements = 0;

        for (size_t site = 0; site < hidden->grid.width; site++) {
            count += (double)tsl_plane(walk->marginals, first + k)[site];
            agreements += (double)tsl_plane(walk->stays, first + k)[site];
        }
        source->share[k] = count / length;
        totals.agreements[0] += agreements;
    }
    if (step.learns && step.decision != TSL_LABELS_BEST)
        tsl_label_prior_learn(
            source,
            &(TslLabelCounts){&hidden->model->prior, TSL_FIELD_CHAIN, &totals, 0, 0, length},
            tsl_hidden_learns_alpha(hidden, j));
}

/* Each source's classes and labels, given its values. Returns their log-density. */
static double update_sources(const TslHidden *hidden, TslStep step)
{
    const TslWalk *walk = &((const State *)hidden->state)->walk;
    const TslModel *model = hidden->model;
    const unsigned long seed = gsl_rng_get(hidden->random);
    size_t firsts[TSL_MAX_JOINT_SOURCES] = {0};
    double densities[TSL_MAX_JOINT_SOURCES];
    double sum = 0;

    for (size_t j = 1; j < model->n_sources; j++)
        firsts[j] = firsts[j - 1] + model->sources[j - 1].n_classes;
#pragma omp parallel for schedule(dynamic)
    for (size_t j = 0; j < model->n_sources; j++) {
        g_autoptr(gsl_rng) random =
            step.decision == TSL_LABELS_DRAWN ? tsl_random_new(seed, j) : NULL;

        if (step.moves)
            update_classes(hidden, j, firsts[j], random);
        densities[j] = tsl_walk_label(&model->sources[j], walk, j, firsts[j],
                                      tsl_hidden_held(hidden, j), step.decision, random);
        learn_labels(hidden, step, j, firsts[j]);
    }
    for (size_t j = 0; j < model->n_sources; j++)
        sum += densities[j];
    return sum;
}

/* The mean of ln p(x | f). */
static double find_fit(const TslHidden *hidden, const double *moments)
{
    const TslModel *model = hidden->model;
    const size_t d = model->n_dims;
    const size_t size = d + model->n_sources;
    g_autofree double *precision = tsl_model_noise_covariance(model);
    g_autofree double *residual = tsl_matrix_new(d, size);
    g_autofree double *half = tsl_matrix_new(d, size);
    g_autofree double *squares = tsl_matrix_new(d, d);
    double log_determinant = 0;

    for (size_t a = 0; a < d; a++)
        for (size_t b = 0; b < size; b++)
            residual[a * size + b] = b < d ? a == b : -model->mixing[a * model->n_sources + b - d];
    tsl_matrix_multiply(TSL_AB, d, size, size, residual, moments, half);
    tsl_matrix_multiply(TSL_ABT, d, size, d, half, residual, squares);
    tsl_matrix_invert_symmetric(d, precision, &log_determinant);
    return -(cblas_ddot((int)(d * d), precision, 1, squares, 1) +
             hidden->n_sites * (log_determinant + (double)d * log(2 * G_PI))) /
           2;
}

static TslProgress walk_step(TslHidden *hidden, TslStep step)
{
    State *state = hidden->state;
    TslModel *model = hidden->model;
    gsl_rng *random = step.decision == TSL_LABELS_DRAWN ? hidden->random : NULL;
    g_autofree TslWalkSums *sums = g_new0(TslWalkSums, 1);

    tsl_walk_smooth(model, &state->walk, random, sums);
    if (step.moves)
        tsl_textbook_regress(hidden, sums->moments, random);

    double bound = find_fit(hidden, sums->moments) + sums->entropy;
    if (step.moves)
        shear(hidden, sums, random, &state->walk);
    bound += update_sources(hidden, step);

    const TslProgress progress = {
        bound / hidden->n_sites, random ? N_("Log-posterior") : N_("Lower bound"),
        .is_likelihood = !random, .gain = OBJECTIVE_SHARE * fabs(bound - state->last_objective)};
    state->last_objective = bound;
    return progress;
}

static void walk_read(TslHidden *hidden, G_GNUC_UNUSED TslDecision decision, TslDetail detail,
                      TslSource *sources)
{
    const size_t n = hidden->model->n_sources;
    TslWalk walk = ((const State *)hidden->state)->walk;

    walk.means = tsl_planes_new(hidden->grid, n);
    walk.spreads = tsl_planes_new(hidden->grid, n);
    walk.step_spreads = tsl_planes_new(hidden->grid, n);
    tsl_walk_smooth(hidden->model, &walk, NULL, NULL);
    tsl_read_kept_sources(hidden->model, walk.means, walk.spreads, walk.marginals, detail, sources,
                          hidden->cancellable);
    clear_sources(&walk);
}

static bool walk_suits(const TslProblemShape *shape)
{
    return shape->prior.follows_neighbours && shape->kind == TSL_KIND_SIGNAL;
}

static const char *walk_refuse(const TslProblemShape *shape)
{
    const TslEstimatorInfo *estimator = tsl_estimator_info(shape->settings);

    if (shape->prior.is_textbook ||
        (estimator->gives_intervals && estimator->decision != TSL_LABELS_DRAWN))
        return N_("A walk’s samples depend on one another, so it takes Variational EM, Joint MAP "
                  "or Gibbs "
                  "sampling.");
    return NULL;
}

static TslMemoryEstimate walk_measure(const TslProblemShape *shape)
{
    const double n = (double)shape->n_sources;
    const double held = TSL_PLANE_BYTES * ((double)shape->n_dims + 3 * n + 2 * shape->n_classes);
    const double blocks = sizeof(double) * n * (n + 1);

    return (TslMemoryEstimate){held, held, shape->n_busy * blocks,
                               .reading = blocks + 3 * TSL_PLANE_BYTES * n};
}

static TslIterationText walk_describe(const TslStepRecord *step)
{
    const bool draws = step->made.decision == TSL_LABELS_DRAWN;

    return (TslIterationText){
        draws                                    ? N_("Gibbs sampling")
        : step->made.decision == TSL_LABELS_BEST ? tsl_label_step_name(step)
                                                 : N_("Structured variational EM"),
        {draws ? "θ ~ p(θ) p(g | f, θ) p(f | z, θ),   f ← B f,   A ← A B^{−1}"
               : "θ ← argmax E[ln p(θ) p(g | f, θ) p(f | z, θ)],   f ← B f,   A ← A B^{−1}",
         N_("The parameters follow the sources, and B adds the sources to one another without "
            "changing A f.")},
        tsl_label_formula(step, draws ? "N(f_r; q_r m_z + (1 − q_r) f_{r−1}, v_z)"
                                      : "exp E[ln N(f_r; q_r m_z + (1 − q_r) f_{r−1}, v_z)]"),
        {"p(f | g, z) ∝ ∏_r N(g; A f_r + b, R) N(f_r; q_r m_z + (1 − q_r) f_{r−1}, v_z)",
         N_("Kalman’s smoother finds the sources; q is 1 where the label changes.")},
    };
}

const TslMethod tsl_switching_walk = {
    .name = "switching-walk",
    .label = N_("Switching random walks, by Kalman’s smoother"),
    .suits = walk_suits,
    .refuse = walk_refuse,
    .joins_sources = true,
    .joins_labels = true,
    .guess = tsl_guess_directions,
    .needs_fitted_start = true,
    .measure = walk_measure,
    .takes_momentum = true,
    .follows_changes = true,
    .begin = walk_begin,
    .end = walk_end,
    .step = walk_step,
    .read = walk_read,
    .describe = walk_describe,
    .applier = &tsl_switching_walk,
};
