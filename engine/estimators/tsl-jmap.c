/* The mode of the labels and parameters, with the sources integrated out; then the sources' mode.
 * With the sources kept in, the variances would collapse to zero. */
#include <glib/gi18n-lib.h>

#include "estimators/tsl-label-prior.h"
#include "estimators/tsl-parameter-step.h"
#include "estimators/tsl-reading.h"

static TslProgress jmap_iterate(TslFit *fit)
{
    const TslFieldKind kind = tsl_label_field_kind(fit->field);
    g_auto(TslFindings) findings =
        tsl_fit_sweep(fit, fit->model, (TslPass){.sweep.decision = TSL_LABELS_BEST});
    double gain = tsl_parameters_improve(&findings.criterion, fit->model);

    /* The best labels are smoother than the true ones, so alpha stays as the start learnt it. */
    if (kind == TSL_FIELD_INDEPENDENT)
        gain += tsl_label_prior_learn(fit->model, &fit->settings, kind, findings.totals,
                                      findings.n_sites);
    const double log_posterior =
        tsl_label_prior_log_density(fit->model, kind, findings.totals, findings.n_sites) -
        tsl_criterion_evaluate(&findings.criterion, fit->model, NULL, NULL);
    return (TslProgress){log_posterior / findings.n_sites, N_("Log-posterior"),
                         tsl_gain_is_negligible(gain, findings.n_sites)};
}

static TslModel *jmap_read(TslFit *fit, TslDetail detail, TslSource *sources)
{
    return tsl_read_labels(fit, TSL_LABELS_BEST, detail, sources);
}

const TslMethod tsl_method_jmap = {.has_labels = true, .iterate = jmap_iterate, .read = jmap_read};
