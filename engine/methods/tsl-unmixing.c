/* Unmixing with a mixture of Dirichlet laws (Nascimento and Bioucas-Dias, 2012) under a Potts field
 * (Eches, Dobigeon and Tourneret, 2011). Each site has a brightness of its own, and its fractions
 * are integrated out. A step first moves the parameters by what the last one found, so the hidden
 * variables always go with the model. */
#include <glib/gi18n-lib.h>
#include <gsl/gsl_cblas.h>
#include <math.h>

#include "core/tsl-brake.h"
#include "core/tsl-matrix.h"
#include "inference/tsl-class-table.h"
#include "inference/tsl-clouds.h"
#include "inference/tsl-label-field.h"
#include "inference/tsl-posterior-output.h"
#include "inference/tsl-simplex-step.h"
#include "methods/tsl-endmembers.h"
#include "methods/tsl-formulas.h"
#include "methods/tsl-methods.h"

#define FIRST_LARGEST 12.0
#define FIRST_OTHERS 1.2
#define DARK_COLUMN 1e-6 /* the sites have a mean square of 1 */
#define LABEL_SWEEPS 2
/* Drawn regions move slowly, and a sweep costs little beside the fractions. */
#define DRAWING_SWEEPS 12
#define SHIFTS 8 /* of the clouds in a step, since mean shift creeps */
#define SAMPLE_STEPS ((size_t)60)

/* The classes find their shape before the spectra are let go. */
#define SHAPING_STEPS ((size_t)4)

/* A sampler keeps this share of its parameters' error from one draw to the next, which makes it
 * proof against a curvature that is too small. */
#define PERSISTENCE 0.3

/* Its first draw is this many times too wide, so that agreement of the chains means something. */
#define SCATTER 3.0

/* Where the faces are sharp, a step may overshoot by far. One that loses more nats a site than the
 * labels' own movement can is cut to a share of its length, and so on. */
#define OVERSHOT 2e-3
#define CUT 0.3
#define MOST_CUTS 3
#define LEAST_REACH 0.05
#define MOST_REACH 4.0

typedef struct {
    TslPlanes *planes;
    TslLabelField *field; /* NULL without labels */
    TslPlanes *weights;   /* of the classes at each site */
    uint32_t seed, n_sweeps;
    size_t n_shaping; /* steps to go */
    bool has_drawn;

    /* What the last pass found. */
    TslSimplex *simplex;
    double *totals;
    double objective;
    TslSimplexStep *step;
    double *clouds; /* where the spectra vary */
    double reach;   /* the share of Newton's step that is taken */
} Unmixing;

/* Class k begins as mostly source k, and any further ones as even mixtures or mostly two. */
static void start_classes(TslModel *model, size_t n_classes)
{
    const size_t n = model->n_sources;

    for (size_t j = 0; j < n; j++) {
        TslSourceModel *source = &model->sources[j];

        source->n_classes = n_classes;
        for (size_t k = 0; k < n_classes; k++) {
            const bool is_paired = k > n && (j == k % n || j == (k + k / n) % n);

            source->weight[k] = source->share[k] = 1 / (double)n_classes;
            source->concentration[k] = k == j && n_classes > 1 ? FIRST_LARGEST
                                       : is_paired             ? FIRST_LARGEST / 3
                                                               : FIRST_OTHERS;
        }
    }
}

static void take_weights(void *data, const int32_t *sites, size_t length, const float *marginals)
{
    TslPlanes *weights = data;

    for (size_t k = 0; k < weights->n_planes; k++)
        tsl_scatter(marginals + k * TSL_SPAN_LENGTH, sites, length, tsl_plane(weights, k));
}

/* Replaces the evidence in the weights' planes by the classes' probabilities. */
static TslSweepTotals *sweep_labels(const TslHidden *hidden, TslDecision decision)
{
    Unmixing *state = hidden->state;
    g_autoptr(TslClassTable) table = tsl_class_table_new_votes(&hidden->model->sources[0], 1);
    TslPass pass = {.sweep = {table, decision, .seed = state->seed, .reads_draw = true},
                    .data = state->weights,
                    .held = hidden->held,
                    .cancellable = hidden->cancellable};

    tsl_label_field_load(state->field, state->weights, 0, hidden->cancellable);
    for (int i = 1; i < (decision == TSL_LABELS_DRAWN ? DRAWING_SWEEPS : LABEL_SWEEPS); i++) {
        pass.sweep.draw = state->n_sweeps++;
        g_free(tsl_label_field_sweep(state->field, &pass));
    }
    pass.sweep.draw = state->n_sweeps++;
    pass.take_outputs = take_weights;
    return tsl_label_field_sweep(state->field, &pass);
}

/* The amounts' moments, in all and in each class. */
static void describe_amounts(const TslHidden *hidden)
{
    const Unmixing *state = hidden->state;
    const size_t n = hidden->model->n_sources;
    const double *sums = state->totals + tsl_fraction_totals(&state->simplex->table).classes;

    for (size_t j = 0; j < n; j++) {
        TslSourceModel *source = &hidden->model->sources[j];
        double mean = 0;
        double square = 0;

        for (size_t k = 0; k < state->weights->n_planes; k++) {
            const double *sum = sums + k * (1 + 2 * n);
            const double count = fmax(sum[0], 1e-6);

            mean += sum[1 + j] / hidden->n_sites;
            square += sum[1 + n + j] / hidden->n_sites;
            source->share[k] = sum[0] / hidden->n_sites;
            source->mean[k] = sum[1 + j] / count;
            source->variance[k] = fmax(sum[1 + n + j] / count - pow(source->mean[k], 2), 1e-12);
        }
        source->power = fmax(square - mean * mean, 0);
    }
}

static double learn_labels(TslHidden *hidden, TslStep step, const TslSweepTotals *totals)
{
    const Unmixing *state = hidden->state;
    TslModel *model = hidden->model;
    const TslLabelCounts counts = {&model->prior,  tsl_label_field_kind(state->field), totals, 0, 0,
                                   hidden->n_sites};

    /* A sampler keeps the field that was fitted for its start, so all chains have one target. */
    return step.learns && step.decision != TSL_LABELS_DRAWN
               ? tsl_learn_shared_labels(hidden, step.decision, &counts)
               : 0;
}

/* A secant along the last step tells whether it fell short or overshot. */
static void adapt_reach(Unmixing *state, const TslSimplexStep *next, double taken)
{
    const TslSimplexStep *last = state->step;

    if (!last || !(last->gain > 0) || taken == 0)
        return;

    const double left =
        cblas_ddot((int)last->n_parameters, last->step, 1, next->gradient, 1) / (2 * last->gain);
    state->reach = CLAMP(taken * CLAMP(1 / fmax(1 - left, 0.1), 0.3, 1.6), LEAST_REACH, MOST_REACH);
}

/* Brings the hidden variables up to the model, and finds the next step. */
static TslProgress infer(TslHidden *hidden, TslStep step, double taken)
{
    Unmixing *state = hidden->state;
    TslModel *model = hidden->model;
    const bool holds_spectra = model->prior.spectra_vary || state->n_shaping > 0;

    g_clear_pointer(&state->simplex, tsl_simplex_free);
    state->simplex = tsl_simplex_new(model, state->planes, hidden->cancellable);

    double sum = tsl_simplex_weigh(state->simplex, state->weights, hidden->cancellable);
    g_autofree TslSweepTotals *labels = state->field ? sweep_labels(hidden, step.decision) : NULL;

    for (size_t site = 0; !labels && site < tsl_grid_sites(hidden->grid); site++)
        state->weights->values[site] = 1;
    g_free(state->totals);
    state->totals = tsl_simplex_sum(state->simplex, state->weights, hidden->cancellable);
    describe_amounts(hidden);

    TslSimplexStep *next = tsl_simplex_step_new(state->simplex, model, state->totals,
                                                holds_spectra ? model->n_sources : model->n_locked);
    adapt_reach(state, next, taken);
    g_clear_pointer(&state->step, tsl_simplex_step_free);
    state->step = next;
    for (size_t j = 0; j < model->n_sources; j++)
        model->sources[j].column_variance = next->column_variances[j];

    sum += state->totals[tsl_fraction_totals(&state->simplex->table).misfit];
    sum += labels ? labels->log_likelihood : 0;
    state->objective = sum / hidden->n_sites - state->simplex->log_volume;
    return (TslProgress){.objective = state->objective,
                         .objective_name =
                             tsl_likelihood_name(labels && model->prior.ties_neighbours),
                         .gain = next->gain + (labels ? learn_labels(hidden, step, labels) : 0)};
}

/* Returns the square of how far they turned. A sampler keeps the clouds that it has climbed to. */
static double centre_clouds(const TslHidden *hidden, gsl_rng *random)
{
    Unmixing *state = hidden->state;
    double turned = 0;

    for (int shift = 0; shift < (random ? 1 : SHIFTS) && !tsl_must_stop(hidden->cancellable);
         shift++) {
        if (!random || !state->clouds) {
            g_free(state->clouds);
            state->clouds = tsl_clouds_sum(state->planes, hidden->model);
        }
        turned += sqrt(tsl_clouds_centre(state->clouds, random, hidden->model));
    }
    return turned * turned;
}

static TslProgress draw_step(TslHidden *hidden, TslStep step)
{
    Unmixing *state = hidden->state;
    const double spread = state->has_drawn ? sqrt(1 - PERSISTENCE * PERSISTENCE) : SCATTER;

    tsl_simplex_step_take(state->step, state->simplex, 1 - PERSISTENCE, hidden->random, spread,
                          hidden->model);
    if (hidden->model->prior.spectra_vary)
        centre_clouds(hidden, hidden->random);
    state->has_drawn = true;
    return infer(hidden, step, 0);
}

static TslProgress climb(TslHidden *hidden, TslStep step, const TslModel *before)
{
    Unmixing *state = hidden->state;
    TslModel *model = hidden->model;
    const double least = model->prior.spectra_vary ? -HUGE_VAL : state->objective - OVERSHOT;
    double taken = tsl_simplex_step_take(state->step, state->simplex, state->reach, NULL, 0, model);
    const double turned = model->prior.spectra_vary ? centre_clouds(hidden, NULL) : 0;
    TslProgress progress = infer(hidden, step, taken);

    for (int cut = 0; cut < MOST_CUTS && progress.objective < least; cut++) {
        tsl_model_blend(model, before, 1 - CUT);
        state->reach = fmax(taken *= CUT, LEAST_REACH);
        progress = infer(hidden, step, 0);
    }
    /* A move by a fifth of a standard error in each parameter is at rest. */
    progress.gain = progress.gain / (double)state->step->n_parameters + turned * hidden->n_sites;
    return progress;
}

static TslProgress unmixing_step(TslHidden *hidden, TslStep step)
{
    Unmixing *state = hidden->state;
    g_autoptr(TslModel) before = tsl_model_copy(hidden->model);

    state->n_shaping -= step.moves && state->n_shaping > 0;

    TslProgress progress = !step.moves                         ? infer(hidden, step, 0)
                           : step.decision == TSL_LABELS_DRAWN ? draw_step(hidden, step)
                                                               : climb(hidden, step, before);
    /* Data of both signs fill no simplex, and can send a spectrum off to any length. */
    const bool has_diverged =
        !isfinite(progress.objective) || !(cblas_dasum((int)(before->n_dims * before->n_sources),
                                                       hidden->model->mixing, 1) < 1 / DARK_COLUMN);

    if (has_diverged) {
        tsl_model_assign(hidden->model, before);
        progress = infer(hidden, step, 0);
        progress.gain = 0;
    }
    progress.gain = state->n_shaping > 0 ? HUGE_VAL : progress.gain;
    progress.is_stuck = has_diverged || !state->step->factor;
    return progress;
}

/* Large data have the bulk of the work done on a sample. So has an estimator that is slow to leave
 * a rough start, or cannot learn alpha. */
static bool fit_on_sample(const TslHidden *hidden, TslPlanes *planes)
{
    TslSettings settings = hidden->settings;

    if (settings.start != TSL_START_AUTO || (planes->n_observed <= TSL_FITTING_SITES &&
                                             !tsl_estimator_info(&settings)->needs_fitted_start))
        return false;

    g_autoptr(TslPlanes) sample = tsl_planes_sample(planes, TSL_TRIAL_SITES);
    settings.estimator = TSL_ESTIMATOR_VB;

    g_autoptr(TslHidden) trial =
        tsl_hidden_new(hidden->method, sample, hidden->model, &settings, 0, hidden->cancellable);
    ((Unmixing *)trial->state)->n_shaping = SHAPING_STEPS;
    tsl_hidden_ascend(trial, SAMPLE_STEPS);
    return true;
}

/* A start may have taken a site without any light for a spectrum. */
static void replace_dark_columns(TslModel *model)
{
    const size_t n = model->n_sources;

    for (size_t j = 0; j < n; j++)
        if (tsl_matrix_column_length(model->n_dims, n, model->mixing, j) < DARK_COLUMN)
            model->mixing[j * n + j] = 1;
}

static void unmixing_begin(TslHidden *hidden, TslPlanes *planes)
{
    TslModel *model = hidden->model;
    const size_t n_classes = model->prior.shares_labels ? (size_t)hidden->settings.n_classes[0] : 0;
    const bool is_new =
        model->sources[0].n_classes != n_classes || model->sources[0].concentration[0] == 0;
    Unmixing *state = hidden->state = g_new(Unmixing, 1);

    *state = (Unmixing){tsl_planes_ref(planes),
                        .weights = tsl_planes_new_like(planes, MAX(n_classes, 1)),
                        .seed = (uint32_t)gsl_rng_get(hidden->random), .reach = 1};
    replace_dark_columns(model);
    if (is_new) {
        start_classes(model, n_classes);
        model->sources[0].concentration[0] = fmax(model->sources[0].concentration[0], 1);

        g_autoptr(TslSimplex) simplex = tsl_simplex_new(model, planes, hidden->cancellable);
        if (model->n_dims > model->n_sources)
            model->photon_share = tsl_simplex_photon_share(simplex);
        state->n_shaping = fit_on_sample(hidden, planes) ? 0 : SHAPING_STEPS;
    }
    if (n_classes > 0)
        state->field =
            tsl_label_field_new(state->weights, 0, n_classes,
                                tsl_field_kind(&model->prior, planes->grid), hidden->cancellable);
    infer(hidden, (TslStep){.decision = TSL_LABELS_WEIGHED}, 0);
}

static void unmixing_end(TslHidden *hidden)
{
    Unmixing *state = hidden->state;

    tsl_planes_unref(state->planes);
    tsl_planes_unref(state->weights);
    g_clear_pointer(&state->field, tsl_label_field_free);
    tsl_simplex_free(state->simplex);
    tsl_simplex_step_free(state->step);
    g_free(state->totals);
    g_free(state->clouds);
    g_free(state);
}

static void unmixing_read(TslHidden *hidden, G_GNUC_UNUSED TslDecision decision, TslDetail detail,
                          TslSource *sources)
{
    const Unmixing *state = hidden->state;
    const TslModel *model = hidden->model;
    const size_t n = model->n_sources;

    g_autoptr(TslSimplex) simplex = tsl_simplex_new(model, state->planes, hidden->cancellable);

    if (model->sources[0].alpha > 0 && !tsl_must_stop(hidden->cancellable))
        tsl_simplex_denoise(simplex);

    g_autoptr(TslPlanes) amounts = tsl_simplex_read(simplex, state->weights, hidden->cancellable);
    tsl_posterior_output_allocate(model, hidden->grid, detail, sources);
    if (tsl_must_stop(hidden->cancellable))
        return;
    if (state->field)
        tsl_read_shared_labels(model, state->weights, sources);
    for (size_t j = 0; j < n; j++) {
        tsl_planes_read(amounts, j, sources[j].values);
        if (sources[j].deviations)
            tsl_planes_read(amounts, n + j, sources[j].deviations);
    }
}

/* Other spectra give other amounts, by whose deviations a draw is then scaled. */
static void carry_powers(const TslHidden *hidden, TslModel *draw)
{
    const Unmixing *state = hidden->state;
    const TslFractionTotals at = tsl_fraction_totals(&state->simplex->table);
    const size_t n = draw->n_sources;
    g_autofree double *unmixing = tsl_model_unmixing(draw);
    g_autofree double *change = tsl_matrix_new(n, n);
    double means[TSL_MAX_MATERIALS] = {0};

    tsl_matrix_multiply(TSL_AB, n, draw->n_dims, n, unmixing, hidden->model->mixing, change);
    for (size_t k = 0; k < state->weights->n_planes; k++)
        cblas_daxpy((int)n, 1 / hidden->n_sites, state->totals + at.classes + k * (1 + 2 * n) + 1,
                    1, means, 1);
    for (size_t j = 0; j < n; j++) {
        double power = 0;
        double own = 1e-30;

        for (size_t i = 0; i < n * n; i++) {
            const double covariance =
                state->totals[at.products + i] / hidden->n_sites - means[i / n] * means[i % n];

            power += change[j * n + i / n] * covariance * change[j * n + i % n];
            own += i == j * n + j ? covariance : 0;
        }
        draw->sources[j].power *= fmax(power / own, 0);
    }
}

static TslModel *unmixing_draw(const TslHidden *hidden)
{
    const Unmixing *state = hidden->state;
    TslModel *draw = tsl_model_copy(hidden->model);

    tsl_simplex_step_take(state->step, state->simplex, 0, hidden->random, 1, draw);
    if (state->clouds)
        tsl_clouds_centre(state->clouds, hidden->random, draw);
    carry_powers(hidden, draw);
    return draw;
}

static bool unmixing_suits(const TslProblemShape *shape)
{
    return shape->prior.law == TSL_LAW_NON_NEGATIVE && shape->n_sources <= TSL_MAX_MATERIALS;
}

static TslMemoryEstimate unmixing_measure(const TslProblemShape *shape)
{
    const double d = (double)shape->n_dims;
    const double n = (double)shape->n_sources;
    const double k = fmax(shape->n_classes / n, 1);
    const double held = TSL_PLANE_BYTES * (2 * d + 1 + k) + tsl_measure_field(shape, k, k, k).fit;

    return (TslMemoryEstimate){held, held, .work = TSL_PLANE_BYTES * (d + 1),
                               .reading =
                                   TSL_PLANE_BYTES * (d + 1 + fmax(2 * n, 6 * shape->n_busy))};
}

#define SITE_LAW "∫ N(g; s A p, R) Dir(p; c_z) dp"

static TslIterationText unmixing_describe(const TslStepRecord *step)
{
    static const TslFormula parameters[] = {
        [TSL_LABELS_WEIGHED] = {"A, c → argmax ∑_r ∑_z q(z) ln " SITE_LAW,
                                N_("A Newton step fits the spectra and each class’s concentrations "
                                   "c. The fractions p are integrated out; s is the brightness.")},
        [TSL_LABELS_BEST] = {"A, c → argmax ∑_r ln " SITE_LAW,
                             N_("A Newton step fits the spectra and each class’s concentrations c, "
                                "as if the labels z were certain.")},
        [TSL_LABELS_DRAWN] = {"A, c ~ ∏_r " SITE_LAW,
                              N_("The spectra and each class’s concentrations c are drawn from a "
                                 "Gaussian that fits their law, given the labels z.")},
    };
    const TslFormula centres = {"a_j ← ∑_{p_j > 0.87} s g",
                                N_("The materials vary, so each spectrum moves to the centre of "
                                   "the sites that are nearly pure in it.")};

    return (TslIterationText){
        step->prior.shares_labels ? tsl_label_step_name(step) : N_("Expectation propagation"),
        step->prior.spectra_vary ? centres : parameters[step->made.decision],
        step->prior.shares_labels ? tsl_label_formula(step, SITE_LAW) : (TslFormula){0},
        {"f = s ∑_z q(z) E[p | g, z]",
         N_("An amount is the site’s brightness times its expected fraction. Where alpha is above "
            "0, the neighbours first take noise out of g.")},
    };
}

const TslMethod tsl_unmixing = {
    .name = "dirichlet-unmixing",
    .label = N_("Non-negative fractions, in Dirichlet classes"),
    .suits = unmixing_suits,
    .refuse = tsl_refuse_signed_start,
    .refuse_more_sources = tsl_refuse_more_materials,
    .guess = tsl_guess_endmembers,
    .starts = TSL_TRIES_NO_START,
    .measure = unmixing_measure,
    .follows_changes = true,
    .begin = unmixing_begin,
    .end = unmixing_end,
    .step = unmixing_step,
    .draw = unmixing_draw,
    .read = unmixing_read,
    .describe = unmixing_describe,
    .applier = &tsl_unmixing,
    .project_uncentred = tsl_project_on_spectra,
};
