/* Hyvärinen's FastICA, the noise-free baseline: sources are linear in the channels, and as far from
 * Gaussian as can be. */
#include "inference/tsl-ica.h"
#include "inference/tsl-posterior-output.h"
#include "methods/tsl-first-guess.h"
#include "methods/tsl-formulas.h"
#include "methods/tsl-methods.h"

#define SETTLED_ANGLE 1e-3

static bool fastica_suits(const TslProblemShape *shape)
{
    return shape->settings->estimator == TSL_ESTIMATOR_FASTICA;
}

static const char *fastica_refuse_more(G_GNUC_UNUSED const TslProblemShape *shape)
{
    return N_("FastICA inverts the mixing matrix, which needs as many channels as sources; "
              "choose another estimator.");
}

static TslMemoryEstimate fastica_measure(const TslProblemShape *shape)
{
    const double values = TSL_PLANE_BYTES * (double)shape->n_dims;

    return (TslMemoryEstimate){.fit = values, .begun = values};
}

static void fastica_begin(TslHidden *hidden, TslPlanes *planes)
{
    hidden->state = tsl_ica_new(planes, hidden->model, hidden->cancellable);
    tsl_ica_get_mixing(hidden->state, hidden->model);
}

static void fastica_end(TslHidden *hidden)
{
    tsl_ica_free(hidden->state);
}

static TslProgress fastica_step(TslHidden *hidden, G_GNUC_UNUSED TslStep step)
{
    const double angle = tsl_ica_step(hidden->state);

    tsl_ica_get_mixing(hidden->state, hidden->model);
    return (TslProgress){tsl_ica_negentropy(hidden->state), N_("Negentropy"), .gain = angle,
                         .has_ended = angle < SETTLED_ANGLE};
}

static void fastica_read(TslHidden *hidden, G_GNUC_UNUSED TslDecision decision,
                         G_GNUC_UNUSED TslDetail detail, TslSource *sources)
{
    tsl_read_linear(tsl_ica_planes(hidden->state), hidden->model, sources, hidden->cancellable);
}

static TslIterationText fastica_describe(G_GNUC_UNUSED const TslStepRecord *step)
{
    return (TslIterationText){
        N_("FastICA"),
        {"w ← E[g tanh(w^T g)] − E[1 − tanh^2(w^T g)] w",
         N_("FastICA turns each row w of the unmixing matrix toward a less Gaussian projection.")},
        .sources = TSL_LINEAR_SOURCES};
}

const TslMethod tsl_fastica = {
    .name = "fastica",
    .label = N_("FastICA"),
    .suits = fastica_suits,
    .refuse_more_sources = fastica_refuse_more,
    .guess = tsl_guess_directions,
    .starts = TSL_TRIES_NO_START,
    .measure = fastica_measure,
    .gives_only_values = true,
    .begin = fastica_begin,
    .end = fastica_end,
    .step = fastica_step,
    .read = fastica_read,
    .describe = fastica_describe,
};
