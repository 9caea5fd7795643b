/* Variational EM with q(labels) q(sources given labels): belief propagation in an image, and exact
 * for chains and for independent labels. */
#include "estimators/tsl-label-prior.h"
#include "estimators/tsl-parameter-step.h"
#include "estimators/tsl-reading.h"

static TslProgress vb_iterate(TslFit *fit)
{
    g_auto(TslFindings) findings = tsl_fit_sweep(fit, fit->model, (TslPass){0});
    TslProgress progress = tsl_fit_likelihood(fit, &findings);
    const double gain =
        tsl_parameters_improve(&findings.criterion, fit->model) +
        tsl_label_prior_learn(fit->model, &fit->settings, tsl_label_field_kind(fit->field),
                              findings.totals, findings.n_sites);

    progress.has_converged = tsl_gain_is_negligible(gain, findings.n_sites);
    return progress;
}

static TslModel *vb_read(TslFit *fit, TslDetail detail, TslSource *sources)
{
    return tsl_read_labels(fit, TSL_LABELS_WEIGHED, detail, sources);
}

const TslMethod tsl_method_vb = {.has_labels = true, .iterate = vb_iterate, .read = vb_read};
