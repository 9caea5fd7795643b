#include "estimators/tsl-fit.h"

#include <math.h>

#include "inference/tsl-posterior-output.h"

#define N_CHEAP_DRAWS ((size_t)400)

static const TslScheme *const schemes[TSL_N_ESTIMATORS] = {
    [TSL_ESTIMATOR_MEAN_FIELD] = &tsl_scheme_vb,
    [TSL_ESTIMATOR_VB] = &tsl_scheme_vb,
    [TSL_ESTIMATOR_JMAP] = &tsl_scheme_jmap,
    [TSL_ESTIMATOR_GIBBS] = &tsl_scheme_gibbs,
    [TSL_ESTIMATOR_LAPLACE] = &tsl_scheme_laplace,
    [TSL_ESTIMATOR_FASTICA] = &tsl_scheme_direct,
    [TSL_ESTIMATOR_GMM_PARAFAC] = &tsl_scheme_gmm_parafac,
};

const TslScheme *tsl_scheme_for(const TslSettings *settings)
{
    /* Without a law nothing is hidden, so there is nothing for an estimator to decide. */
    const bool is_idle = !tsl_estimator_info(settings)->ignores_prior &&
                         tsl_prior_parts(settings).law == TSL_LAW_NONE;

    return is_idle ? &tsl_scheme_direct : schemes[settings->estimator];
}

TslFit *tsl_fit_new(TslPlanes *planes, const TslModel *model, const TslPlan *plan, TslFit *earlier,
                    GCancellable *cancellable)
{
    TslFit *fit = g_new(TslFit, 1);

    *fit = (TslFit){
        .scheme = tsl_scheme_for(&plan->settings),
        .settings = plan->settings,
        .cancellable = cancellable,
        .grid = planes->grid,
        .model = tsl_model_copy(model),
        .draws = g_ptr_array_new_with_free_func(tsl_model_destroy),
        .log_evidence = NAN,
    };
    if (earlier && tsl_hidden_adopt(earlier->hidden, plan->method, fit->model, &plan->settings))
        fit->hidden = g_steal_pointer(&earlier->hidden);
    else
        fit->hidden =
            tsl_hidden_new(plan->method, planes, fit->model, &plan->settings, 0, cancellable);
    if (fit->scheme->begin)
        fit->scheme->begin(fit, planes);
    return fit;
}

TslModel *tsl_fit_read(TslFit *fit, TslDetail detail, TslSource *sources)
{
    return fit->scheme->read
               ? fit->scheme->read(fit, detail, sources)
               : tsl_read_hidden(fit->hidden, tsl_estimator_info(&fit->settings)->decision, detail,
                                 sources);
}

void tsl_fit_free(TslFit *fit)
{
    if (fit->scheme->end)
        fit->scheme->end(fit);
    g_clear_pointer(&fit->hidden, tsl_hidden_free);
    g_ptr_array_unref(fit->draws);
    tsl_model_free(fit->model);
    g_free(fit);
}

TslPlanes *tsl_fit_sample(const TslFit *fit, TslPlanes *planes, size_t max_sites)
{
    return fit->hidden->method == &tsl_joint_labels &&
                   planes->n_observed > TSL_LEAST_THINNING * max_sites
               ? tsl_planes_sample(planes, max_sites)
               : NULL;
}

TslReport tsl_fit_report(const TslFit *fit, TslProgress progress)
{
    TslReport report = {progress.objective, progress.objective_name, TSL_STATUS_RUNNING,
                        progress.gain, tsl_hidden_record(fit->hidden, progress.stage, progress)};

    if (tsl_hidden_has_converged(fit->hidden, progress))
        report.status = progress.is_stuck ? TSL_STATUS_STALLED : TSL_STATUS_CONVERGED;
    return report;
}

void tsl_fit_collect_draws(TslFit *fit)
{
    while (fit->draws->len < N_CHEAP_DRAWS) {
        TslModel *draw = fit->hidden->method->draw(fit->hidden);

        tsl_model_normalise(draw, NULL);
        g_ptr_array_add(fit->draws, draw);
    }
}

TslModel *tsl_read_hidden(TslHidden *hidden, TslDecision decision, TslDetail detail,
                          TslSource *sources)
{
    TslModel *model = tsl_model_copy(hidden->model);
    TslScaling scalings[TSL_MAX_SOURCES];

    hidden->method->read(hidden, decision, detail, sources);
    tsl_model_normalise(model, scalings);
    tsl_posterior_output_rescale(scalings, model->n_sources, hidden->grid, sources,
                                 hidden->cancellable);
    return model;
}
