#include "selection/tsl-stroke-order.h"

#include "domains/tsl-domain.h"
#include "model/tsl-arrangement.h"

/* The order is settled long before the fit is. */
#define ORDERING_STEPS ((size_t)15)

void tsl_order_for_strokes(const TslTrialData *data, const TslMethod *method, bool keeps_sources,
                           TslModel *model, TslSettings *settings, GArray *trials)
{
    g_autoptr(TslPlanes) sample = tsl_planes_sample(data->values, TSL_FITTING_SITES);
    g_autoptr(TslPlanes) planes = tsl_domain_enter(&model->prior, sample, NULL);
    TslSettings unpainted = *settings;

    unpainted.painting = NULL;

    /* Shared classes are only found here. Others have their start, which a trial must not spoil. */
    g_autoptr(TslModel) copy = tsl_model_copy(model);
    TslModel *tried = model->prior.shares_labels ? model : copy;
    g_autoptr(TslHidden) hidden =
        tsl_hidden_new(method, planes, tried, &unpainted, 0, data->cancellable);
    if (settings->start == TSL_START_AUTO)
        tsl_hidden_ascend(hidden, ORDERING_STEPS);

    g_autoptr(TslModel) normalised = tsl_model_copy(tried);
    tsl_model_normalise(normalised, NULL);

    g_autofree TslPlacement *arrangement = tsl_arrangement_conventional(normalised, keeps_sources);
    tsl_arrange_model(arrangement, model);
    tsl_arrange_settings(arrangement, model->n_sources, settings);
    tsl_arrange_trials(arrangement, model->n_sources, trials);
}
