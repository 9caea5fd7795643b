#include "selection/tsl-underdetermined.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "domains/tsl-domain.h"
#include "inference/tsl-line-clustering.h"
#include "model/tsl-arrangement.h"
#include "selection/tsl-start.h"

#define TRIAL_STEPS ((size_t)14)
#define CHOOSING_STEPS ((size_t)40)
#define MOST_CLASSES 4

/* Of the points, those that are clustered into lines. */
static const double strong_shares[] = {0.3, 0.1, 0.03};

typedef enum {
    CLASSES_BY_WIDTH,
    CLASSES_BY_LEVEL,
} ClassShape;

static void guess_classes(size_t n_classes, ClassShape shape, double power, TslSourceModel *source)
{
    double variance = 0;

    source->n_classes = n_classes;
    for (size_t k = 0; k < n_classes; k++) {
        const double place = (double)k - (double)(n_classes - 1) / 2;
        source->mean[k] = shape == CLASSES_BY_LEVEL ? place : 0;
        source->variance[k] =
            shape == CLASSES_BY_LEVEL ? 0.06 : pow(20, place / sqrt((double)MAX(n_classes - 1, 1)));
        source->weight[k] = shape == CLASSES_BY_LEVEL ? 1 : pow(0.5, place);
    }
    tsl_normalise_weights(source);
    for (size_t k = 0; k < n_classes; k++)
        variance += source->weight[k] * (source->variance[k] + pow(source->mean[k], 2));
    for (size_t k = 0; k < n_classes; k++) {
        source->share[k] = source->weight[k];
        source->mean[k] *= sqrt(power / variance);
        source->variance[k] *= power / variance;
    }
}

/* Enters the columns of `directions` with each plausible shape of classes. */
static void enter_directions(TslMultistart *multistart, const TslModel *directions,
                             const TslModel *reference, const char *name, size_t n_steps)
{
    const TslPriorParts *prior = &multistart->prior;

    const ClassShape last = tsl_prior_has_means(prior) ? CLASSES_BY_LEVEL : CLASSES_BY_WIDTH;
    double power = 0;

    tsl_planes_moments(multistart->sample, 1, &power);
    for (ClassShape shape = prior->has_equal_classes ? CLASSES_BY_LEVEL : CLASSES_BY_WIDTH;
         shape <= last; shape++) {
        g_autoptr(TslModel) model = tsl_model_new(reference->whitening, reference->n_sources);
        memcpy(model->mixing, directions->mixing,
               model->n_dims * model->n_sources * sizeof(double));
        tsl_even_out(model);
        tsl_arrange_like(model, reference);
        model->prior = *prior;
        model->n_locked = reference->n_locked;
        for (size_t j = 0; j < model->n_sources; j++)
            guess_classes(prior->n_classes > 0 ? prior->n_classes
                                               : (size_t)multistart->settings.n_classes[j],
                          shape, power, &model->sources[j]);
        tsl_initialise_prior(multistart->sample, TSL_PLANES_PLAIN, prior,
                             multistart->settings.n_classes, model);
        tsl_multistart_enter(multistart, model, name, n_steps);
    }
}

static void enter_lines(TslMultistart *multistart, const TslModel *reference)
{
    const bool has_regions =
        multistart->prior.ties_neighbours && tsl_prior_has_means(&multistart->prior);
    g_autoptr(gsl_rng) random = tsl_random_new((unsigned long)multistart->settings.seed, 1);
    g_autoptr(TslModel) lines = tsl_model_new(reference->whitening, reference->n_sources);

    for (size_t i = 0; i < G_N_ELEMENTS(strong_shares); i++) {
        g_autoptr(TslPlanes) points = tsl_planes_ref(multistart->sample);
        /* Regions are not sparse, but their edges are: one source changes at a time. */
        if (has_regions && i > 0) {
            g_autoptr(TslPlanes) smooth = tsl_planes_smooth(multistart->sample, i - 1);
            tsl_planes_unref(points);
            points = tsl_domain_differences.enter(smooth, NULL, NULL);
        }
        tsl_cluster_lines(points, strong_shares[has_regions ? MIN(i, 1) : i], random, lines);
        enter_directions(multistart, lines, reference,
                         has_regions && i > 0 ? N_("lines through the strongest edges")
                                              : N_("lines through the strongest points"),
                         TRIAL_STEPS);
    }
}

static double set_open_classes(TslMultistart *multistart, const TslSettings *asked, int n_classes)
{
    double n_joint = 1;

    for (int j = 0; j < asked->n_sources; j++)
        n_joint *= multistart->settings.n_classes[j] =
            asked->n_classes[j] == TSL_AUTO ? n_classes : asked->n_classes[j];
    return n_joint;
}

/* One K for all sources that leave it open, by the Bayesian information criterion. */
static void choose_classes(TslMultistart *multistart, TslSettings *settings, GArray *trials)
{
    const double n_sites = (double)MAX(multistart->sample->n_observed, 2);
    const double charge = 3 * settings->n_sources * log(n_sites) / 2 / n_sites;
    const double n_dims = (double)multistart->sample->n_planes;
    g_autoptr(TslModel) directions = tsl_model_copy(multistart->best.fitted);
    TslTrial *best = NULL;
    TslTrial tried[MOST_CLASSES + 1];
    int k = 2;

    tsl_model_normalise(directions, NULL);
    for (; k <= MOST_CLASSES && (k == 2 || best->value == k - 1); k++) {
        g_auto(TslMultistart) round = tsl_multistart_make(multistart->data, &multistart->settings);
        if (set_open_classes(&round, settings, k) > TSL_CHEAP_JOINT_CLASSES && k > 2)
            break;
        enter_directions(&round, directions, directions, N_("the best so far, for the choice of K"),
                         CHOOSING_STEPS);
        const double score =
            (round.best.progress.objective - charge * (k - 1)) / n_dims + (1 + log(2 * G_PI)) / 2;
        tried[k] = (TslTrial){TSL_SETTING_CLASSES,      TSL_ALL_SOURCES, k,
                              multistart->prior.domain, score,           false};
        if (best && !(score > best->score))
            continue;
        best = &tried[k];
        if (k > 2) {
            const TslMultistart beaten = *multistart;
            *multistart = round;
            round = beaten;
        }
    }
    best->is_chosen = true;
    g_array_append_vals(trials, tried + 2, (guint)k - 2);
    memcpy(settings->n_classes, multistart->settings.n_classes, sizeof settings->n_classes);
}

void tsl_underdetermined_starts(TslMultistart *multistart, const TslModel *reference,
                                bool tries_lines, TslSettings *settings, GArray *trials)
{
    g_autoptr(TslModel) normalised = tsl_model_copy(reference);

    tsl_model_normalise(normalised, NULL);
    set_open_classes(multistart, settings, 2);
    enter_directions(multistart, normalised, normalised, N_("the first guess"), TRIAL_STEPS);
    if (tries_lines)
        enter_lines(multistart, normalised);
    if (tsl_leaves_classes_open(settings))
        choose_classes(multistart, settings, trials);
}

TslSettings tsl_lending_settings(const TslSettings *settings)
{
    const TslPriorParts prior = tsl_prior_parts(settings);
    TslSettings lending = *settings;

    lending.prior = tsl_prior_has_means(&prior) ? TSL_PRIOR_IGM : TSL_PRIOR_CGM;
    lending.domain = prior.domain;
    lending.estimator = TSL_ESTIMATOR_VB;
    tsl_settings_set(&lending, TSL_SETTING_ALPHA, TSL_ALL_SOURCES, TSL_AUTO);
    tsl_settings_set(&lending, TSL_SETTING_CLASSES, TSL_ALL_SOURCES,
                     (size_t)settings->n_sources <= TSL_MOST_SOURCES_MEASURED ? 3 : 2);
    return lending;
}
