/* The fits without a law, each of which is its method's own steps and stopping test. */
#include "estimators/tsl-fit.h"

static TslReport direct_iterate(TslFit *fit)
{
    const TslProgress progress = tsl_hidden_step(fit->hidden, (TslStep){.moves = true});
    TslReport report = tsl_fit_report(fit, progress);

    report.status = progress.has_ended ? TSL_STATUS_CONVERGED : TSL_STATUS_RUNNING;
    return report;
}

/* A free mixture's sources have no means of their own to shift by, so the model is scaled first. */
static TslModel *direct_read(TslFit *fit, TslDetail detail, TslSource *sources)
{
    TslHidden scaled = *fit->hidden;

    scaled.model = tsl_model_copy(fit->model);
    tsl_model_normalise(scaled.model, NULL);
    scaled.method->read(&scaled, TSL_LABELS_WEIGHED, detail, sources);
    return scaled.model;
}

const TslScheme tsl_scheme_direct = {
    .can_stall = true, .iterate = direct_iterate, .read = direct_read};
const TslScheme tsl_scheme_gmm_parafac = {.iterate = direct_iterate, .read = direct_read};
