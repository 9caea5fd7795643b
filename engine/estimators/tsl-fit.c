#include "estimators/tsl-fit.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "estimators/tsl-label-prior.h"

/* An image's messages need a few sweeps to spread; a chain's cross whole segments in one. */
#define POTTS_SETTLING 2

const TslMethod *tsl_method_for(TslEstimator estimator)
{
    static const TslMethod *const methods[] = {
        [TSL_ESTIMATOR_VB] = &tsl_method_vb,
        [TSL_ESTIMATOR_JMAP] = &tsl_method_jmap,
        [TSL_ESTIMATOR_GIBBS] = &tsl_method_gibbs,
        [TSL_ESTIMATOR_FASTICA] = &tsl_method_fastica,
    };
    return methods[estimator];
}

static TslFieldKind field_kind(const TslSettings *settings, TslGrid grid)
{
    if (settings->prior == TSL_PRIOR_IGM)
        return TSL_FIELD_INDEPENDENT;
    return grid.kind == TSL_KIND_IMAGE ? TSL_FIELD_POTTS : TSL_FIELD_CHAIN;
}

static void begin(TslFit *fit, const TslSettings *settings)
{
    const bool is_independent = field_kind(settings, fit->grid) == TSL_FIELD_INDEPENDENT;

    fit->settings = *settings;
    fit->method = tsl_method_for(settings->estimator);
    for (size_t j = 0; j < fit->model->n_sources; j++) {
        TslSourceModel *source = &fit->model->sources[j];
        if (!fit->method->has_labels)
            *source = (TslSourceModel){0};
        else if (is_independent || settings->alpha[j] != TSL_AUTO)
            source->alpha = is_independent ? 0 : settings->alpha[j];
    }
    if (fit->method->begin)
        fit->method->begin(fit);
}

static void end(TslFit *fit)
{
    if (fit->method->end)
        fit->method->end(fit);
}

TslFit *tsl_fit_new(TslPlanes *planes, const TslModel *model, const TslSettings *settings,
                    GCancellable *cancellable)
{
    TslFit *fit = g_new0(TslFit, 1);

    fit->hyper = tsl_hyperparameters_default();
    fit->cancellable = cancellable;
    fit->model = tsl_model_copy(model);
    fit->grid = planes->grid;
    if (tsl_method_for(settings->estimator)->has_labels) {
        const TslFieldKind kind = field_kind(settings, planes->grid);
        fit->field = tsl_label_field_new(planes, kind);
        fit->n_settling = kind == TSL_FIELD_POTTS ? POTTS_SETTLING : kind == TSL_FIELD_CHAIN;
    } else {
        fit->planes = tsl_planes_ref(planes);
    }
    begin(fit, settings);
    return fit;
}

void tsl_fit_free(TslFit *fit)
{
    end(fit);
    g_clear_pointer(&fit->planes, tsl_planes_unref);
    g_clear_pointer(&fit->field, tsl_label_field_free);
    tsl_model_free(fit->model);
    g_free(fit);
}

bool tsl_fit_configure(TslFit *fit, const TslSettings *settings)
{
    if (tsl_method_for(settings->estimator)->has_labels != fit->method->has_labels)
        return false;
    if (fit->field && field_kind(settings, fit->grid) != tsl_label_field_kind(fit->field))
        return false;
    for (size_t j = 0; fit->field && j < fit->model->n_sources; j++)
        if (fit->model->sources[j].n_classes != (size_t)settings->n_classes[j])
            return false;
    end(fit);
    begin(fit, settings);
    return true;
}

void tsl_findings_clear(TslFindings *findings)
{
    g_free(findings->totals);
    tsl_class_sums_free(findings->sums);
}

TslFindings tsl_fit_sweep(TslFit *fit, const TslModel *model, TslPass pass)
{
    g_autoptr(TslClassTable) table = tsl_class_table_new(model);
    TslFindings findings;

    pass.sweep.table = table;
    pass.sweep.seed = (uint32_t)fit->settings.seed;
    pass.sweep.draw = fit->n_sweeps++;
    pass.cancellable = fit->cancellable;
    findings.totals = tsl_label_field_sweep(fit->field, &pass);
    findings.sums = tsl_class_sums_new(table, findings.totals->sums);
    findings.criterion = tsl_criterion_make(fit->model, findings.sums, &fit->hyper);
    findings.n_sites = tsl_label_prior_count(fit->model, findings.sums);
    return findings;
}

TslProgress tsl_fit_likelihood(const TslFit *fit, const TslFindings *findings)
{
    return (TslProgress){
        .objective = findings->totals->log_likelihood / findings->n_sites,
        .objective_name = tsl_label_field_kind(fit->field) == TSL_FIELD_POTTS
                              ? N_("Held-out log-likelihood")
                              : N_("Log-likelihood"),
    };
}

TslProgress tsl_fit_iterate(TslFit *fit)
{
    if (fit->n_settling == 0)
        return fit->method->iterate(fit);

    g_auto(TslFindings) findings = tsl_fit_sweep(fit, fit->model, (TslPass){0});
    fit->n_settling--;
    return tsl_fit_likelihood(fit, &findings);
}

bool tsl_gain_is_negligible(double gain, double n_sites)
{
    /* A gain of 0.02 is a move by a fifth of a standard error. */
    return gain < fmax(0.02, 1e-6 * n_sites);
}
