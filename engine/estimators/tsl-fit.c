#include "estimators/tsl-fit.h"

#include <math.h>

#include "inference/tsl-posterior-output.h"

static const TslMethod *const methods[TSL_N_ESTIMATORS] = {
    [TSL_ESTIMATOR_VB] = &tsl_method_vb,
    [TSL_ESTIMATOR_JMAP] = &tsl_method_jmap,
    [TSL_ESTIMATOR_GIBBS] = &tsl_method_gibbs,
    [TSL_ESTIMATOR_LAPLACE] = &tsl_method_laplace,
    [TSL_ESTIMATOR_FASTICA] = &tsl_method_fastica,
    [TSL_ESTIMATOR_GMM_PARAFAC] = &tsl_method_gmm_parafac,
};

TslFit *tsl_fit_new(TslPlanes *planes, const TslModel *model, const TslSettings *settings,
                    TslFit *earlier, GCancellable *cancellable)
{
    TslFit *fit = g_new(TslFit, 1);

    *fit = (TslFit){
        .method = methods[settings->estimator],
        .settings = *settings,
        .cancellable = cancellable,
        .grid = planes->grid,
        .model = tsl_model_copy(model),
        .draws = g_ptr_array_new_with_free_func(tsl_model_destroy),
        .log_evidence = NAN,
    };
    if (model->prior.law != TSL_LAW_NONE) {
        if (earlier && earlier->hidden && tsl_hidden_adopt(earlier->hidden, fit->model, settings))
            fit->hidden = g_steal_pointer(&earlier->hidden);
        else
            fit->hidden = tsl_hidden_new(tsl_family_for(model, settings), planes, fit->model,
                                         settings, 0, cancellable);
    }
    if (fit->method->begin)
        fit->method->begin(fit, planes);
    return fit;
}

void tsl_fit_free(TslFit *fit)
{
    if (fit->method->end)
        fit->method->end(fit);
    g_clear_pointer(&fit->hidden, tsl_hidden_free);
    g_ptr_array_unref(fit->draws);
    tsl_model_free(fit->model);
    g_free(fit);
}

TslReport tsl_fit_report(const TslFit *fit, TslProgress progress)
{
    TslReport report = {progress.objective, progress.objective_name, TSL_STATUS_RUNNING,
                        progress.gain};

    if (tsl_hidden_has_converged(fit->hidden, progress))
        report.status = progress.is_stuck ? TSL_STATUS_STALLED : TSL_STATUS_CONVERGED;
    return report;
}

TslModel *tsl_fit_read(TslHidden *hidden, TslDecision decision, TslDetail detail,
                       TslSource *sources)
{
    TslModel *model = tsl_model_copy(hidden->model);
    TslScaling scalings[TSL_MAX_SOURCES];

    hidden->family->read(hidden, decision, detail, sources);
    tsl_model_normalise(model, scalings);
    tsl_posterior_output_rescale(scalings, model->n_sources, hidden->grid, sources);
    return model;
}
