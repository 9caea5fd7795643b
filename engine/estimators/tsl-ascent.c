/* The two estimators that climb: variational EM weighs the hidden variables, and joint MAP keeps
 * the best. Both integrate the sources out; with them kept in, MAP's variances would collapse to
 * zero. */
#include "estimators/tsl-fit.h"

static TslReport vb_iterate(TslFit *fit)
{
    return tsl_fit_report(fit, tsl_hidden_climb(fit->hidden));
}

static TslModel *vb_read(TslFit *fit, TslDetail detail, TslSource *sources)
{
    return tsl_fit_read(fit->hidden, TSL_LABELS_WEIGHED, detail, sources);
}

/* Without classes, the mode of the hidden variances is what VB's bound finds too. */
static TslReport jmap_iterate(TslFit *fit)
{
    if (fit->model->prior.law != TSL_LAW_CLASSES)
        return vb_iterate(fit);
    return tsl_fit_report(fit,
                          tsl_hidden_step(fit->hidden, (TslStep){TSL_LABELS_BEST, true, true}));
}

static TslModel *jmap_read(TslFit *fit, TslDetail detail, TslSource *sources)
{
    return tsl_fit_read(fit->hidden, TSL_LABELS_BEST, detail, sources);
}

const TslMethod tsl_method_vb = {.can_stall = true, .iterate = vb_iterate, .read = vb_read};
const TslMethod tsl_method_jmap = {.can_stall = true, .iterate = jmap_iterate, .read = jmap_read};
