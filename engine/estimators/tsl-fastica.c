/* The noise-free baseline: sources are linear in the channels, and as far from Gaussian as can be.
 */
#include <glib/gi18n-lib.h>

#include "estimators/tsl-ica.h"
#include "estimators/tsl-reading.h"

#define SETTLED_ANGLE 1e-3

static void fastica_begin(TslFit *fit)
{
    g_autoptr(TslModel) plain = tsl_model_new(fit->model->space, fit->model->n_sources);

    fit->state = tsl_ica_new(fit->planes, fit->model, fit->cancellable);
    tsl_ica_get_mixing(fit->state, plain);
    tsl_model_assign(fit->model, plain);
}

static void fastica_end(TslFit *fit)
{
    tsl_ica_free(fit->state);
}

static TslProgress fastica_iterate(TslFit *fit)
{
    const double angle = tsl_ica_step(fit->state);

    tsl_ica_get_mixing(fit->state, fit->model);
    return (TslProgress){tsl_ica_negentropy(fit->state), N_("Negentropy"), angle < SETTLED_ANGLE};
}

static TslModel *fastica_read(TslFit *fit, G_GNUC_UNUSED TslDetail detail, TslSource *sources)
{
    tsl_read_linear(fit->planes, fit->model, sources);
    return tsl_model_copy(fit->model);
}

const TslMethod tsl_method_fastica = {
    .begin = fastica_begin,
    .end = fastica_end,
    .iterate = fastica_iterate,
    .read = fastica_read,
};
