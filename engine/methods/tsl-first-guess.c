#include "methods/tsl-first-guess.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-brake.h"
#include "inference/tsl-ica.h"
#include "methods/tsl-methods.h"

#define LEAST_ICA_STEPS ((size_t)30) /* that it may take; many sources need one each */
#define SETTLED_ANGLE 0.01
#define ICA_ROUNDS 3

/* Of the slow end of each stage of GMM-PARAFAC, only every so many steps are shown. */
#define FIRST_SHOWN ((size_t)5)
#define SHOWING_PERIOD ((size_t)4)

void tsl_trial_ica(TslPlanes *planes, TslModel *model, GArray *trace, GCancellable *cancellable)
{
    g_autoptr(TslIca) ica = tsl_ica_new(planes, model, cancellable);
    TslStepRecord step = {TSL_STAGE_GUESS, .method = &tsl_fastica, .made.moves = true};

    for (int round = 0; round == 0 || (round < ICA_ROUNDS && tsl_ica_leave_saddles(ica)); round++) {
        const size_t end = step.count + MAX(LEAST_ICA_STEPS, model->n_sources);

        for (double angle = HUGE_VAL; angle > SETTLED_ANGLE && step.count < end;) {
            if (tsl_must_stop(cancellable))
                return;
            angle = tsl_ica_step(ica);
            step.count++;
            tsl_ica_get_mixing(ica, model);
            tsl_trace_add(
                trace, model, step,
                &(TslProgress){tsl_ica_negentropy(ica), .objective_name = N_("Negentropy")});
        }
    }
}

TslModel *tsl_guess_axes(const TslTrialData *data, const TslSettings *settings)
{
    return tsl_model_new(data->whitening, (size_t)settings->n_sources);
}

static void follow_gmm_parafac(const TslTrialData *data, const TslSettings *settings,
                               TslModel *model)
{
    const TslPriorParts prior = {tsl_prior_parts(settings).domain, tsl_prior_parts(settings).hop,
                                 .law = TSL_LAW_NONE};
    g_autoptr(TslPlanes) sample = tsl_trial_sample(data, &prior, TSL_TRIAL_SITES);
    TslSettings own = *settings;
    TslProgress progress = {0};

    own.n_components = MIN(3 * settings->n_sources, TSL_MAX_COMPONENTS);
    tsl_initialise_prior(sample, TSL_PLANES_PLAIN, &prior, NULL, model);

    g_autoptr(TslHidden) hidden =
        tsl_hidden_new(&tsl_gmm_parafac, sample, model, &own, 0, data->cancellable);
    for (size_t count = 1; !progress.has_ended && !tsl_must_stop(data->cancellable); count++) {
        const TslStage before = progress.stage;

        progress = tsl_hidden_step(hidden, (TslStep){.moves = true});
        count = progress.stage == before ? count : 1;

        TslStepRecord step = tsl_hidden_record(
            hidden, progress.has_ended ? TSL_STAGE_DIRECTIONS : progress.stage, progress);
        step.count = count;
        if (count <= FIRST_SHOWN || count % SHOWING_PERIOD == 0)
            tsl_trace_add(data->trace, model, step, &progress);
    }
    tsl_model_normalise(model, NULL);
}

TslModel *tsl_guess_directions(const TslTrialData *data, const TslSettings *settings)
{
    const TslPriorParts prior = tsl_prior_parts(settings);
    TslModel *model = tsl_guess_axes(data, settings);
    const size_t n = model->n_sources;

    if (n > model->n_dims) {
        follow_gmm_parafac(data, settings, model);
    } else {
        g_autoptr(TslPlanes) sample = tsl_trial_sample(data, &prior, tsl_trial_sites(n));
        tsl_trial_ica(sample, model, data->trace, data->cancellable);
    }
    return model;
}
