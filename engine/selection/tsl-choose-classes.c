/* K for each source, by the Bayesian information criterion on its linear estimate. */
#include <gsl/gsl_statistics.h>
#include <math.h>

#include "core/tsl-brake.h"
#include "methods/tsl-noiseless-ica.h"
#include "selection/tsl-prior-selection.h"

#define STEPS 14
#define UNTIED_STEPS 4 /* the histogram has already fitted those classes */
#define LEAST_CLASSES 2
#define MOST_CLASSES 6

/* In nats a site. What is left of the other sources, and the noise, always give a little. */
#define LEAST_WORTH 0.002

/* Up to this many sources, K gives way so that they can be treated together. */
#define MOST_SOURCES_TRIMMED ((size_t)5)

typedef double Scores[TSL_MAX_CLASSES + 1];

static void score_classes(const TslTrialData *data, TslPlanes *planes, const TslModel *unmixed,
                          TslSettings settings, int n_classes, Scores *scores)
{
    const TslPriorParts prior = tsl_prior_parts(&settings);
    g_autoptr(TslModel) model = tsl_model_copy(unmixed);

    tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, n_classes);
    tsl_initialise_prior(planes, TSL_PLANES_PLAIN, &prior, settings.n_classes, model);

    g_autoptr(TslHidden) hidden =
        tsl_hidden_new(&tsl_noiseless_ica, planes, model, &settings, 0, data->cancellable);
    const double charge = fmax(3 * log(hidden->n_sites) / 2 / hidden->n_sites, LEAST_WORTH);
    for (int step = 0; step < (prior.ties_neighbours ? STEPS : UNTIED_STEPS); step++)
        if (tsl_hidden_has_converged(hidden, tsl_hidden_step(hidden, (TslStep){.learns = true})))
            break;
    for (size_t j = 0; j < model->n_sources; j++)
        scores[j][n_classes] = tsl_noiseless_ica_log_density(hidden, j) + (1 + log(2 * G_PI)) / 2 -
                               charge * (n_classes - 1);
}

static void pool(Scores *scores, size_t n_sources, int n_classes)
{
    const double mean = gsl_stats_mean(&scores[0][n_classes], G_N_ELEMENTS(scores[0]), n_sources);

    for (size_t j = 0; j < n_sources; j++)
        scores[j][n_classes] = mean;
}

/* Takes away the classes that are worth least, until the joint classes are few enough. */
static void trim(const TslSettings *asked, Scores *scores, double most_joint, int *n_classes)
{
    for (;;) {
        double n_joint = 1;
        double least = HUGE_VAL;
        int *cheapest = NULL;
        for (int j = 0; j < asked->n_sources; j++) {
            n_joint *= n_classes[j];
            if (asked->n_classes[j] == TSL_AUTO && n_classes[j] > LEAST_CLASSES &&
                scores[j][n_classes[j]] - scores[j][n_classes[j] - 1] < least) {
                least = scores[j][n_classes[j]] - scores[j][n_classes[j] - 1];
                cheapest = &n_classes[j];
            }
        }
        if (n_joint <= most_joint || !cheapest)
            return;
        --*cheapest;
    }
}

void tsl_choose_classes(const TslTrialData *data, const TslModel *model, bool is_pooled,
                        TslSettings *settings, GArray *trials)
{
    const TslSettings asked = *settings;
    const TslPriorParts prior = tsl_prior_parts(settings);
    const size_t n = model->n_sources;
    g_autoptr(TslPlanes) planes = tsl_trial_sample(data, &prior, TSL_TRIAL_SITES);
    g_autofree Scores *scores = g_malloc0_n(n, sizeof(Scores));
    int tried = LEAST_CLASSES - 1;

    for (bool goes_on = true; goes_on && tried < MOST_CLASSES;) {
        score_classes(data, planes, model, asked, ++tried, scores);
        if (is_pooled)
            pool(scores, n, tried);
        goes_on = tried < 4;
        for (size_t j = 0; j < n; j++) {
            if (asked.n_classes[j] == TSL_AUTO &&
                (tried == LEAST_CLASSES || scores[j][tried] > scores[j][settings->n_classes[j]])) {
                settings->n_classes[j] = tried;
                goes_on = true;
            }
        }
        goes_on &= !tsl_must_stop(data->cancellable);
    }
    if (n <= MOST_SOURCES_TRIMMED ||
        tsl_must_join_sources(settings, data->values->grid.kind, model->n_dims))
        trim(&asked, scores, TSL_CHEAP_JOINT_CLASSES, settings->n_classes);

    for (size_t j = 0; j < n; j++) {
        for (int k = LEAST_CLASSES; asked.n_classes[j] == TSL_AUTO && k <= tried; k++) {
            const TslTrial trial = {TSL_SETTING_CLASSES,        j, k, prior.domain, scores[j][k],
                                    k == settings->n_classes[j]};
            g_array_append_val(trials, trial);
        }
    }
}
