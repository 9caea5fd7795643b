/* What runs where no law is assumed: sources are linear in the channels, uncorrelated, and as far
 * from white Gaussian noise as their moments can be. */
#include "core/tsl-matrix.h"
#include "inference/tsl-diagonaliser.h"
#include "inference/tsl-posterior-output.h"
#include "methods/tsl-first-guess.h"
#include "methods/tsl-formulas.h"
#include "methods/tsl-methods.h"

#define SETTLED_ANGLE 5e-3

typedef struct {
    TslPlanes *planes;
    TslDiagonaliser *diagonaliser;
} Rotation;

static bool rotation_suits(const TslProblemShape *shape)
{
    return shape->prior.law == TSL_LAW_NONE;
}

static const char *rotation_refuse(const TslProblemShape *shape)
{
    return tsl_estimator_info(shape->settings)->gives_intervals
               ? N_("Moments alone give no posterior to take intervals from; choose another prior.")
               : NULL;
}

static const char *rotation_refuse_more(G_GNUC_UNUSED const TslProblemShape *shape)
{
    return N_("Moments alone give only an unmixing matrix, which needs as many channels as "
              "sources; choose another prior.");
}

static TslMemoryEstimate rotation_measure(const TslProblemShape *shape)
{
    const double values = TSL_PLANE_BYTES * (double)shape->n_dims;

    return (TslMemoryEstimate){.fit = values, .begun = values};
}

static void take_mixing(const TslHidden *hidden)
{
    const Rotation *state = hidden->state;
    TslModel *model = hidden->model;
    g_autofree double *unmixing = tsl_matrix_new(model->n_sources, model->n_sources);

    tsl_diagonaliser_get_unmixing(state->diagonaliser, unmixing);
    tsl_model_set_unmixing(model, unmixing);
}

static void rotation_begin(TslHidden *hidden, TslPlanes *planes)
{
    const size_t n = hidden->model->n_sources;
    g_autoptr(TslPlanes) sample = tsl_planes_sample(planes, TSL_FITTING_SITES);
    g_autofree double *unmixing = tsl_matrix_new(n, n);
    Rotation *state = hidden->state = g_new(Rotation, 1);

    tsl_matrix_pseudo_inverse(n, n, hidden->model->mixing, unmixing);
    *state = (Rotation){tsl_planes_ref(planes), tsl_diagonaliser_new(sample, n, unmixing)};
    take_mixing(hidden);
}

static void rotation_end(TslHidden *hidden)
{
    Rotation *state = hidden->state;

    tsl_planes_unref(state->planes);
    tsl_diagonaliser_free(state->diagonaliser);
    g_free(state);
}

static TslProgress rotation_step(TslHidden *hidden, G_GNUC_UNUSED TslStep step)
{
    const Rotation *state = hidden->state;
    const double angle = tsl_diagonaliser_sweep(state->diagonaliser, hidden->cancellable);

    take_mixing(hidden);
    return (TslProgress){tsl_diagonaliser_contrast(state->diagonaliser), N_("Contrast"),
                         .gain = angle, .has_ended = angle < SETTLED_ANGLE};
}

static void rotation_read(TslHidden *hidden, G_GNUC_UNUSED TslDecision decision,
                          G_GNUC_UNUSED TslDetail detail, TslSource *sources)
{
    const Rotation *state = hidden->state;

    tsl_read_linear(state->planes, hidden->model, sources, hidden->cancellable);
}

static TslIterationText rotation_describe(G_GNUC_UNUSED const TslStepRecord *step)
{
    return (TslIterationText){
        N_("Joint diagonalisation"),
        {"θ_{ij} ← argmax J(f_i) + J(f_j)",
         N_("Each pair of sources turns to where its autocorrelations, skewness and kurtosis are "
            "largest.")},
        .sources = TSL_LINEAR_SOURCES};
}

const TslMethod tsl_joint_diagonalisation = {
    .name = "joint-diagonalisation",
    .label = N_("Joint diagonalisation"),
    .suits = rotation_suits,
    .refuse = rotation_refuse,
    .refuse_more_sources = rotation_refuse_more,
    .guess = tsl_guess_axes,
    .starts = TSL_TRIES_NO_START,
    .measure = rotation_measure,
    .gives_only_values = true,
    .begin = rotation_begin,
    .end = rotation_end,
    .step = rotation_step,
    .read = rotation_read,
    .describe = rotation_describe,
};
