/* The noise-free baseline: sources are linear in the channels, and as far from Gaussian as can be.
 */
#include <glib/gi18n-lib.h>

#include "estimators/tsl-fit.h"
#include "inference/tsl-ica.h"
#include "inference/tsl-posterior-output.h"

#define SETTLED_ANGLE 1e-3

static void fastica_begin(TslFit *fit, TslPlanes *planes)
{
    fit->state = tsl_ica_new(planes, fit->model, fit->cancellable);
    tsl_ica_get_mixing(fit->state, fit->model);
}

static void fastica_end(TslFit *fit)
{
    tsl_ica_free(fit->state);
}

static TslReport fastica_iterate(TslFit *fit)
{
    const double angle = tsl_ica_step(fit->state);

    tsl_ica_get_mixing(fit->state, fit->model);
    return (TslReport){tsl_ica_negentropy(fit->state), N_("Negentropy"),
                       angle < SETTLED_ANGLE ? TSL_STATUS_CONVERGED : TSL_STATUS_RUNNING, angle};
}

static TslModel *fastica_read(TslFit *fit, G_GNUC_UNUSED TslDetail detail, TslSource *sources)
{
    tsl_read_linear(tsl_ica_planes(fit->state), fit->model, sources);
    return tsl_model_copy(fit->model);
}

const TslMethod tsl_method_fastica = {true, fastica_begin, fastica_end, fastica_iterate,
                                      fastica_read};
