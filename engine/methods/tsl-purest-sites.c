/* Non-negative sources without a prior: each spectrum is the mean of its purest sites. That is the
 * start of the unmixing method, and all there is for more sources than that takes. */
#include <glib/gi18n-lib.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>

#include "inference/tsl-non-negative-fit.h"
#include "inference/tsl-posterior-output.h"
#include "methods/tsl-endmembers.h"
#include "methods/tsl-methods.h"

typedef struct {
    TslPlanes *planes;
    TslPlanes *sources;
} PureSites;

static void unmix(const TslHidden *hidden)
{
    PureSites *state = hidden->state;
    const size_t n_sites = tsl_grid_sites(hidden->grid);
    const double share = (double)n_sites / hidden->n_sites; /* missing sites hold zeros */

    g_clear_pointer(&state->sources, tsl_planes_unref);
    state->sources = tsl_non_negative_unmix(state->planes, hidden->model);
    for (size_t j = 0; j < hidden->model->n_sources; j++) {
        const float *values = tsl_plane(state->sources, j);

        hidden->model->sources[j] = (TslSourceModel){
            .power = share * gsl_stats_float_variance_with_fixed_mean(values, 1, n_sites, 0) -
                     pow(share * gsl_stats_float_mean(values, 1, n_sites), 2)};
    }
}

static void pure_begin(TslHidden *hidden, TslPlanes *planes)
{
    PureSites *state = hidden->state = g_new0(PureSites, 1);

    state->planes = tsl_planes_ref(planes);
    unmix(hidden);
}

static void pure_end(TslHidden *hidden)
{
    PureSites *state = hidden->state;

    tsl_planes_unref(state->planes);
    tsl_planes_unref(state->sources);
    g_free(state);
}

static TslProgress pure_step(TslHidden *hidden, TslStep step)
{
    PureSites *state = hidden->state;
    TslModel *model = hidden->model;
    TslProgress progress = {.objective_name = N_("Signal to residual, in dB")};

    if (step.moves) {
        progress.gain = hidden->n_sites *
                        tsl_non_negative_turn(state->planes, state->planes, model->n_locked, model);
        unmix(hidden);
    }
    /* The space is scaled to a mean square of 1. */
    progress.objective =
        -10 * log10(tsl_non_negative_misfit(state->planes, state->sources, model, NULL) /
                        hidden->n_sites +
                    1e-15);
    return progress;
}

static void pure_read(TslHidden *hidden, G_GNUC_UNUSED TslDecision decision,
                      G_GNUC_UNUSED TslDetail detail, TslSource *sources)
{
    const PureSites *state = hidden->state;
    const TslModel *model = hidden->model;

    tsl_posterior_output_allocate(model, hidden->grid, TSL_DETAIL_NONE, sources);
    for (size_t j = 0; j < model->n_sources; j++)
        tsl_planes_read(state->sources, j, sources[j].values);
}

static bool pure_suits(const TslProblemShape *shape)
{
    return shape->prior.law == TSL_LAW_NON_NEGATIVE;
}

static const char *pure_refuse(const TslProblemShape *shape)
{
    return tsl_estimator_info(shape->settings)->gives_intervals
               ? N_("More than 16 non-negative sources have no posterior, and so no intervals.")
               : tsl_refuse_signed_start(shape);
}

static TslMemoryEstimate pure_measure(const TslProblemShape *shape)
{
    const double d = (double)shape->n_dims;
    const double n = (double)shape->n_sources;
    const double held = TSL_PLANE_BYTES * (d + n);

    return (TslMemoryEstimate){held, held, .work = TSL_PLANE_BYTES * (d + n)};
}

static TslIterationText pure_describe(G_GNUC_UNUSED const TslStepRecord *step)
{
    return (TslIterationText){
        N_("Averaging the purest sites"),
        {"a_j ← ∑_r p_j^{12} g / ∑_r p_j^{12}",
         N_("Each column of A is the mean spectrum of the sites where its source’s share p is "
            "highest.")},
        {0},
        {"f = argmin_{f ≥ 0} |g − A f|^2",
         N_("The sources are the amounts, none below zero, that best rebuild each site.")},
    };
}

const TslMethod tsl_purest_sites = {
    .name = "purest-sites",
    .label = N_("Non-negative, from the purest sites"),
    .suits = pure_suits,
    .refuse = pure_refuse,
    .refuse_more_sources = tsl_refuse_more_materials,
    .guess = tsl_guess_endmembers,
    .starts = TSL_TRIES_NO_START,
    .measure = pure_measure,
    .gives_only_values = true,
    .begin = pure_begin,
    .end = pure_end,
    .step = pure_step,
    .read = pure_read,
    .describe = pure_describe,
    .applier = &tsl_purest_sites,
    .project_uncentred = tsl_project_on_spectra,
};
