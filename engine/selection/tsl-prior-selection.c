#include "selection/tsl-prior-selection.h"

#include <float.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "methods/tsl-first-guess.h"
#include "methods/tsl-noiseless-ica.h"
#include "selection/tsl-causal-potts.h"

#define STEPS ((size_t)10)
#define JUDGING_CLASSES 4

/* Tails as heavy as Laplace's. A drifting signal looks far from Gaussian too, but has none. */
#define SPIKY_KURTOSIS 3.0

/* Shorter signals have too few frames to tell. */
#define LEAST_SOUND_LENGTH ((size_t)2048)

/* The parameters that a law fits to pure noise, besides a row of the unmixing matrix. */
#define CHANCE_PARAMETERS 12

/* Of the largest saving: what a trace of that source lends to a direction of noise. */
#define LEAKED_SHARE 0.01

typedef struct {
    TslPrior prior;
    TslDomain domain;
    TslPrior stand_in; /* that is judged in its place */
    bool is_usual;     /* tried even when the domain is left open */
} Candidate;

enum {
    INDEPENDENT,
    REGIONS,
    BURSTS,
    RESONANCES,
    EDGES,
    TONE_CLASSES,
    TONES,
    N_CANDIDATES
};

/* Classes separate edges best, as they allow for noise exactly; but a causal form suits tied
 * variances better, so those speak for the domain. */
static const Candidate candidates[N_CANDIDATES] = {
    [INDEPENDENT] = {TSL_PRIOR_IGM, TSL_DOMAIN_VALUES, TSL_PRIOR_IGM, true},
    [REGIONS] = {TSL_PRIOR_CGM, TSL_DOMAIN_VALUES, TSL_PRIOR_CGM, true},
    [BURSTS] = {TSL_PRIOR_STUDENT, TSL_DOMAIN_VALUES, TSL_PRIOR_STUDENT, true},
    [RESONANCES] = {TSL_PRIOR_AR, TSL_DOMAIN_AUTO, TSL_PRIOR_AR, true},
    [EDGES] = {TSL_PRIOR_CGM, TSL_DOMAIN_DIFFERENCES, TSL_PRIOR_STUDENT, true},
    [TONE_CLASSES] = {TSL_PRIOR_CGM, TSL_DOMAIN_TIME_FREQUENCY, TSL_PRIOR_CGM, false},
    [TONES] = {TSL_PRIOR_STUDENT, TSL_DOMAIN_TIME_FREQUENCY, TSL_PRIOR_STUDENT, true},
};

static double count_parameters(const TslPriorParts *prior, const TslSourceModel *source)
{
    return 3 * (double)source->n_classes + (double)source->order + prior->ties_neighbours +
           (tsl_prior_has_classes(prior) ? -1 : 2);
}

static double log_density(const TslHidden *hidden, size_t j, double scale)
{
    if (!tsl_prior_has_classes(&hidden->model->prior) || !hidden->model->prior.ties_neighbours ||
        hidden->grid.kind != TSL_KIND_IMAGE)
        return tsl_noiseless_ica_log_density(hidden, j);
    return tsl_causal_potts_log_density(tsl_noiseless_ica_sources(hidden), j,
                                        &hidden->model->sources[j]) +
           log(scale);
}

/* A Gaussian component may be a source too, if it is stronger than one that clearly is. */
static size_t count_apparent(const TslModel *model, const double *savings)
{
    const size_t m = model->whitening->n_channels;
    const size_t n = model->n_sources;
    g_autoptr(TslModel) normalised = tsl_model_copy(model);
    g_autofree double *columns = tsl_matrix_new(m, n);
    const double least = LEAKED_SHARE * fmax(gsl_stats_max(savings, 1, n), 0);
    double weakest = HUGE_VAL;
    size_t count = 0;

    tsl_model_normalise(normalised, NULL);
    tsl_matrix_multiply(TSL_AB, m, model->n_dims, n, model->whitening->lifting, normalised->mixing,
                        columns);
    for (size_t j = 0; j < n; j++)
        if (savings[j] > least)
            weakest = fmin(weakest, tsl_matrix_column_length(m, n, columns, j));
    for (size_t j = 0; j < n; j++)
        count += savings[j] > least || tsl_matrix_column_length(m, n, columns, j) > weakest;
    return count;
}

static void weigh_evidence(const TslHidden *hidden, TslPriorScore *verdict)
{
    const TslModel *model = hidden->model;
    const size_t n = model->n_sources;
    const double charge = log(hidden->n_sites) / 2 / hidden->n_sites; /* for each parameter */
    g_autofree double *unmixing = tsl_matrix_new(n, n);
    g_autofree double *gram = tsl_matrix_new(n, n);
    double squares[TSL_MAX_SOURCES]; /* of the rows */
    double log_determinant = -HUGE_VAL;

    tsl_matrix_pseudo_inverse(n, n, model->mixing, unmixing);
    tsl_matrix_multiply(TSL_ABT, n, n, n, unmixing, unmixing, gram);
    for (size_t j = 0; j < n; j++)
        squares[j] = gram[j * n + j];
    tsl_matrix_cholesky(n, gram, &log_determinant);
#pragma omp parallel for schedule(dynamic)
    for (size_t j = 0; j < n; j++)
        verdict->savings[j] = log_density(hidden, j, sqrt(squares[j])) + (1 + log(2 * G_PI)) / 2;

    verdict->score = (log_determinant / 2 + tsl_noiseless_ica_shared_noise(hidden)) / (double)n;
    for (size_t j = 0; j < n; j++) {
        verdict->score += (verdict->savings[j] - log(sqrt(squares[j])) -
                           charge * count_parameters(&model->prior, &model->sources[j])) /
                          (double)n;
        verdict->kurtosis +=
            gsl_stats_float_kurtosis(tsl_plane(tsl_noiseless_ica_sources(hidden), j), 1,
                                     MIN(tsl_grid_sites(hidden->grid), TSL_TRIAL_SITES)) /
            (double)n;
        verdict->savings[j] -= charge * (double)(n + CHANCE_PARAMETERS);
    }
    verdict->n_apparent = count_apparent(model, verdict->savings);
    for (size_t j = 0; j < n; j++)
        verdict->savings[j] = -verdict->savings[j];
    gsl_sort(verdict->savings, 1, n);
    for (size_t j = 0; j < n; j++)
        verdict->savings[j] = -verdict->savings[j];
}

static TslPriorScore judge(const TslTrialData *data, size_t n_sources, TslSettings settings)
{
    TslPriorScore verdict = {settings.prior, settings.domain, .n_sources = n_sources};
    TslPriorParts prior = tsl_prior_parts(&settings);

    /* Which component will be which source is not yet known. */
    bool is_uniform = settings.n_listed == 0 && (size_t)settings.n_sources <= n_sources;
    for (size_t j = 0; j < n_sources; j++)
        is_uniform &= settings.n_classes[j] != TSL_AUTO;
    if (!is_uniform)
        tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, JUDGING_CLASSES);
    tsl_settings_set(&settings, TSL_SETTING_ALPHA, TSL_ALL_SOURCES, TSL_AUTO);
    prior.is_causal = true;
    prior.shares_labels = false;

    g_autoptr(TslPlanes) planes = tsl_trial_sample(data, &prior, TSL_TRIAL_SITES);
    g_autoptr(TslModel) model = tsl_model_new(data->whitening, n_sources);
    tsl_trial_ica(planes, model, NULL, data->cancellable);
    tsl_initialise_prior(planes, TSL_PLANES_PLAIN, &prior, settings.n_classes, model);

    g_autoptr(TslHidden) hidden =
        tsl_hidden_new(&tsl_noiseless_ica, planes, model, &settings, 0, data->cancellable);
    tsl_hidden_ascend(hidden, STEPS);
    tsl_hidden_step(hidden, (TslStep){0});
    weigh_evidence(hidden, &verdict);
    return verdict;
}

static bool is_open(const Candidate *candidate, const TslSettings *settings,
                    const TslSettings *trial, TslGrid grid, bool is_underdetermined)
{
    const bool wants_classes = settings->n_classes[0] != TSL_AUTO || settings->is_textbook;
    /* A potential's bound misjudges values that no linear estimate tells apart. */
    if (is_underdetermined && candidate->prior == TSL_PRIOR_STUDENT &&
        candidate->domain == TSL_DOMAIN_VALUES)
        return false;
    const bool is_in_domain =
        settings->domain == TSL_DOMAIN_AUTO
            ? (wants_classes ? candidate->domain == TSL_DOMAIN_VALUES : candidate->is_usual) &&
                  (candidate->domain != TSL_DOMAIN_TIME_FREQUENCY ||
                   grid.width >= LEAST_SOUND_LENGTH)
            : candidate->domain == settings->domain;

    return is_in_domain && (!wants_classes || tsl_prior_parts(trial).law == TSL_LAW_CLASSES) &&
           !tsl_settings_refusal(trial, grid.kind);
}

/* A filter that all sources share shortens the description, but tells nothing of the mixing matrix.
 * So a signal's spikes are taken as they are, if they save more than another domain saves beyond
 * what Gaussian filters do; sound is sparser still in time and frequency. Candidates that were not
 * tried have the score NaN, and fail each test.
 */
static size_t pick_winner(const TslPriorScore *verdicts, const TslDataset *dataset)
{
    size_t best = SIZE_MAX;

    for (size_t i = 0; i < N_CANDIDATES; i++)
        if (!isnan(verdicts[i].score) &&
            (best == SIZE_MAX || verdicts[i].score > verdicts[best].score))
            best = i;

    const double spikes = verdicts[INDEPENDENT].score;
    if (dataset->grid.kind == TSL_KIND_SIGNAL && !dataset->is_sound && best > BURSTS &&
        !isnan(verdicts[BURSTS].score) && verdicts[INDEPENDENT].kurtosis > SPIKY_KURTOSIS &&
        spikes > verdicts[best].score - verdicts[RESONANCES].score)
        return BURSTS;
    return best;
}

TslPriorScore tsl_select_prior(const TslTrialData *data, size_t n_sources,
                               const TslSettings *settings, GArray *trials)
{
    const TslGrid grid = data->values->grid;
    TslSettings named = *settings;
    TslPriorScore verdicts[N_CANDIDATES];

    /* Estimators without a prior rely on the same thing as independent classes do. */
    if (tsl_prior_parts(settings).law == TSL_LAW_NONE) {
        named = tsl_settings_default();
        named.prior = TSL_PRIOR_IGM;
    }
    /* Only the data are in question here, and classes take any shape faster than a potential does.
     */
    if (tsl_prior_parts(&named).takes_potential) {
        named.domain = tsl_prior_parts(&named).domain;
        named.prior = TSL_PRIOR_IGM;
    }
    if (named.prior != TSL_PRIOR_AUTO)
        return judge(data, n_sources, named);

#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < N_CANDIDATES; i++) {
        TslSettings trial = *settings;
        trial.prior = candidates[i].prior;
        trial.domain = candidates[i].domain;
        verdicts[i].score = NAN;
        if (!is_open(&candidates[i], settings, &trial, grid, settings->n_sources > (int)n_sources))
            continue;
        trial.prior = candidates[i].stand_in;
        verdicts[i] = judge(data, n_sources, trial);
        verdicts[i].prior = candidates[i].prior;
        verdicts[i].score = fmax(verdicts[i].score, -DBL_MAX);
    }

    const size_t winner = pick_winner(verdicts, data->whitening->channels->dataset);
    for (size_t i = 0; i < N_CANDIDATES; i++) {
        const TslTrial trial = {TSL_SETTING_PRIOR,    TSL_ALL_SOURCES,   candidates[i].prior,
                                candidates[i].domain, verdicts[i].score, i == winner};
        if (!isnan(trial.score))
            g_array_append_val(trials, trial);
    }
    return verdicts[winner];
}
