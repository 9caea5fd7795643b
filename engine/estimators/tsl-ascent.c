/* The two estimators that climb: variational EM weighs the hidden variables, and joint MAP keeps
 * the best. Both integrate the sources out; with them kept in, MAP's variances would collapse to
 * zero. */
#include "estimators/tsl-fit.h"

static TslReport vb_iterate(TslFit *fit)
{
    const TslReport report = tsl_fit_report(fit, tsl_hidden_climb(fit->hidden));

    if (report.status != TSL_STATUS_RUNNING && fit->hidden->method->draw)
        tsl_fit_collect_draws(fit);
    return report;
}

/* Without classes, the mode of the hidden variances is what VB's bound finds too. */
static TslReport jmap_iterate(TslFit *fit)
{
    if (!tsl_prior_has_classes(&fit->model->prior) && !fit->model->prior.shares_labels)
        return vb_iterate(fit);
    return tsl_fit_report(fit,
                          tsl_hidden_step(fit->hidden, (TslStep){TSL_LABELS_BEST, true, true}));
}

const TslScheme tsl_scheme_vb = {.can_stall = true, .iterate = vb_iterate};
const TslScheme tsl_scheme_jmap = {.can_stall = true, .iterate = jmap_iterate};
