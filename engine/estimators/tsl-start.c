#include "estimators/tsl-start.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "estimators/tsl-class-start.h"
#include "estimators/tsl-ica.h"
#include "model/tsl-arrangement.h"

/* Starts are compared on a small sample, and the best is then fitted on a larger one. */
#define TRIAL_SITES ((size_t)20736)
#define FITTING_SITES ((size_t)82944)
#define TRIAL_ITERATIONS ((size_t)10)
#define FITTING_ITERATIONS ((size_t)80)

#define MAX_ICA_STEPS 30
#define SETTLED_ANGLE 0.01

/* As a share of each channel's ceiling. Too much is hard to shed, since it blurs the classes. */
#define FIRST_NOISE 0.02

typedef struct {
    /* Averaging takes noise out of regions, but the signal out of anything else. */
    size_t image_radius, signal_radius;
    bool turns_at_random;
} Recipe;

static const Recipe recipes[] = {
    {0, 0, false},
    {1, 3, false},
    {2, 10, true},
    {0, 0, true},
};

typedef struct {
    TslPlanes *sample;
    TslSettings settings; /* of the trials */
    GCancellable *cancellable;
    /* The best so far. */
    TslModel *first, *fitted;
    double objective;
} Contest;

static void contest_clear(Contest *contest)
{
    tsl_planes_unref(contest->sample);
    g_clear_pointer(&contest->first, tsl_model_free);
    g_clear_pointer(&contest->fitted, tsl_model_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contest, contest_clear)

static Contest contest_make(TslPlanes *planes, const TslSettings *settings,
                            GCancellable *cancellable)
{
    Contest contest = {tsl_planes_sample(planes, TRIAL_SITES), *settings,
                       .cancellable = cancellable};

    contest.settings.estimator = TSL_ESTIMATOR_VB;
    return contest;
}

static size_t radius_of(const Contest *contest, const Recipe *recipe)
{
    if (contest->settings.prior == TSL_PRIOR_IGM)
        return 0;
    return contest->sample->grid.kind == TSL_KIND_IMAGE ? recipe->image_radius
                                                        : recipe->signal_radius;
}

/* Appends each step to `path`, which may be NULL. */
static void run_ica(TslPlanes *planes, TslModel *model, GPtrArray *path, GCancellable *cancellable)
{
    g_autoptr(TslIca) ica = tsl_ica_new(planes, model, cancellable);
    double angle = INFINITY;

    for (int step = 0;
         step < MAX_ICA_STEPS && angle > SETTLED_ANGLE && !g_cancellable_is_cancelled(cancellable);
         step++) {
        if (path)
            g_ptr_array_add(path, tsl_model_copy(model));
        angle = tsl_ica_step(ica);
        tsl_ica_get_mixing(ica, model);
    }
}

static double run_vb(TslPlanes *planes, TslModel *model, const Contest *contest, size_t limit)
{
    g_autoptr(TslFit) fit = tsl_fit_new(planes, model, &contest->settings, contest->cancellable);
    TslProgress progress = {.objective = -INFINITY};

    for (size_t i = 0;
         i < limit && !progress.has_converged && !g_cancellable_is_cancelled(contest->cancellable);
         i++)
        progress = tsl_fit_iterate(fit);
    tsl_model_assign(model, fit->model);
    return progress.objective;
}

/* Gives classes to the sources that lack the right number, from `planes` smoothed by `radius`. */
static void add_classes(const Contest *contest, const TslPlanes *planes, size_t radius,
                        TslModel *model)
{
    const TslSpace *space = model->space;
    const size_t n = model->n_sources;
    const bool is_image = planes->grid.kind == TSL_KIND_IMAGE;
    g_autofree double *unmixing = tsl_model_unmixing(model);
    g_autoptr(TslPlanes) unmixed = tsl_planes_transform(planes, n, model->n_dims, unmixing);
    g_autofree double *moments = tsl_matrix_new(n, n);

    for (size_t i = 0; i < space->n_channels; i++)
        model->noise[i] = model->noise[i] > 0 ? model->noise[i] : FIRST_NOISE * space->ceiling[i];
    g_autofree double *noise = tsl_model_source_noise(model);
    tsl_planes_moments(unmixed, n, moments);
#pragma omp parallel for schedule(dynamic)
    for (size_t j = 0; j < n; j++) {
        TslSourceModel *source = &model->sources[j];
        const size_t n_classes = (size_t)contest->settings.n_classes[j];
        if (source->n_classes != n_classes) {
            const double smoothed_away = radius > 0 ? 1 - moments[j * n + j] : 0;
            tsl_start_classes(unmixed, j, n_classes, source);
            for (size_t k = 0; k < n_classes; k++)
                source->variance[k] =
                    fmax(source->variance[k] + smoothed_away - noise[j], source->variance[k] / 4);
        }
        if (source->alpha == 0)
            source->alpha = is_image ? 0.9 : 3;
    }
}

static void enter(Contest *contest, const TslModel *first)
{
    g_autoptr(TslModel) fitted = tsl_model_copy(first);
    const double objective = run_vb(contest->sample, fitted, contest, TRIAL_ITERATIONS);

    if (contest->first && !(objective > contest->objective))
        return;
    g_clear_pointer(&contest->first, tsl_model_free);
    g_clear_pointer(&contest->fitted, tsl_model_free);
    contest->first = tsl_model_copy(first);
    contest->fitted = g_steal_pointer(&fitted);
    contest->objective = objective;
}

/* On small data VB does all its work in view. Otherwise the start does the bulk on a sample, and
 * JMAP and Gibbs, which cannot leave a poor start, get a good one. */
static TslModel *take_winner(Contest *contest, TslPlanes *planes, TslEstimator estimator)
{
    if (estimator == TSL_ESTIMATOR_VB && tsl_grid_sites(planes->grid) <= FITTING_SITES)
        return g_steal_pointer(&contest->first);

    g_autoptr(TslPlanes) sample = tsl_planes_sample(planes, FITTING_SITES);
    run_vb(sample, contest->fitted, contest, FITTING_ITERATIONS);
    return g_steal_pointer(&contest->fitted);
}

static void arrange(TslModel *model, const TslModel *reference)
{
    g_autofree TslPlacement *arrangement = tsl_arrangement_matching(model, reference);

    tsl_arrange_model(arrangement, model);
}

static void hold_contest(Contest *contest, const TslModel *reference)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    const size_t n = reference->n_sources;

    gsl_rng_set(random, (unsigned long)contest->settings.seed + 1);
    for (const Recipe *recipe = recipes; recipe < recipes + G_N_ELEMENTS(recipes); recipe++) {
        const size_t radius = radius_of(contest, recipe);
        if (radius == 0 && recipe->image_radius > 0 && !recipe->turns_at_random)
            continue;
        g_autoptr(TslPlanes) planes = tsl_planes_smooth(contest->sample, radius);
        g_autoptr(TslModel) model = tsl_model_copy(reference);
        for (size_t i = 0; recipe->turns_at_random && i < n * n; i++)
            model->mixing[i] = gsl_ran_gaussian_ziggurat(random, 1);
        run_ica(planes, model, NULL, contest->cancellable);
        arrange(model, reference);
        add_classes(contest, planes, radius, model);
        enter(contest, model);
    }
    gsl_rng_free(random);
}

static void free_model(gpointer model)
{
    tsl_model_free(model);
}

TslStart tsl_start_find(const TslSpace *space, TslPlanes *planes, const TslSettings *settings,
                        GCancellable *cancellable)
{
    g_auto(Contest) contest = contest_make(planes, settings, cancellable);
    g_autoptr(TslModel) reference = tsl_model_new(space, (size_t)settings->n_sources);
    TslStart start = {.path = g_ptr_array_new_with_free_func(free_model)};

    run_ica(contest.sample, reference, start.path, cancellable);
    g_autofree TslPlacement *arrangement = tsl_arrangement_conventional(reference, false);
    tsl_arrange_model(arrangement, reference);
    for (size_t i = 0; i < start.path->len; i++)
        tsl_arrange_model(arrangement, start.path->pdata[i]);

    if (!tsl_method_for(settings->estimator)->has_labels) {
        start.model = g_steal_pointer(&reference);
        return start;
    }
    hold_contest(&contest, reference);
    start.model = take_winner(&contest, planes, settings->estimator);
    arrange(start.model, start.model);
    return start;
}

TslModel *tsl_start_from(const TslModel *model, TslPlanes *planes, const TslSettings *settings,
                         GCancellable *cancellable)
{
    if (!tsl_method_for(settings->estimator)->has_labels)
        return tsl_model_copy(model);

    g_auto(Contest) contest = contest_make(planes, settings, cancellable);
    for (const Recipe *recipe = recipes; !recipe->turns_at_random; recipe++) {
        const size_t radius = radius_of(&contest, recipe);
        g_autoptr(TslPlanes) smooth = tsl_planes_smooth(contest.sample, radius);
        g_autoptr(TslModel) first = tsl_model_copy(model);
        add_classes(&contest, smooth, radius, first);
        enter(&contest, first);
    }
    TslModel *winner = take_winner(&contest, planes, settings->estimator);
    arrange(winner, winner);
    return winner;
}

void tsl_start_clear(TslStart *start)
{
    g_clear_pointer(&start->model, tsl_model_free);
    g_clear_pointer(&start->path, g_ptr_array_unref);
}
