#include "methods/tsl-methods.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "domains/tsl-domain.h"
#include "methods/tsl-formulas.h"

static const TslMethod *const methods[] = {
    &tsl_convolutive,    &tsl_fastica,        &tsl_gmm_parafac, &tsl_joint_diagonalisation,
    &tsl_unmixing,       &tsl_purest_sites,   &tsl_segments,    &tsl_shared_labels,
    &tsl_switching_walk, &tsl_smooth_regions, &tsl_mean_field,  &tsl_noiseless_ica,
    &tsl_joint_labels,   &tsl_site_variances,
};

TslProblemShape tsl_problem_shape(const TslSettings *settings, TslKind kind, size_t n_dims,
                                  int open_classes)
{
    const TslPriorParts prior = tsl_prior_parts(settings);
    const size_t n = (size_t)MAX(settings->n_sources, 1);
    TslProblemShape shape = {settings,
                             prior,
                             tsl_domain_type(prior.domain)->is_image ? TSL_KIND_IMAGE : kind,
                             n_dims,
                             n,
                             .n_joint = 1,
                             .n_busy = fmin((double)n, settings->n_threads > 0
                                                           ? settings->n_threads
                                                           : (int)g_get_num_processors())};

    for (size_t j = 0; j < n && tsl_prior_has_classes(&prior); j++) {
        const int asked =
            settings->n_classes[j] == TSL_AUTO ? open_classes : settings->n_classes[j];
        const double n_classes = prior.n_classes > 0 ? (double)prior.n_classes : asked;

        shape.n_classes += n_classes;
        shape.n_joint *= n_classes;
    }
    if (prior.shares_labels && !tsl_prior_has_classes(&prior))
        shape.n_classes = (double)n * (settings->n_classes[0] == TSL_AUTO ? TSL_MAX_CLASSES
                                                                          : settings->n_classes[0]);
    return shape;
}

const TslMethod *tsl_method_for(const TslProblemShape *shape)
{
    size_t i = 0;

    while (i + 1 < G_N_ELEMENTS(methods) && !methods[i]->suits(shape))
        i++;
    return methods[i];
}

const TslMethod *tsl_method_for_model(const TslModel *model, const TslSettings *settings,
                                      TslKind kind)
{
    TslProblemShape shape = {settings,      model->prior,     kind,
                             model->n_dims, model->n_sources, .n_joint = 1};

    for (size_t j = 0; j < model->n_sources; j++)
        shape.n_joint *= (double)MAX(model->sources[j].n_classes, 1);
    return tsl_method_for(&shape);
}

const TslMethod *tsl_method_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (g_str_equal(name, methods[i]->name))
            return methods[i];
    return NULL;
}

bool tsl_must_join_sources(const TslSettings *settings, TslKind kind, size_t n_dims)
{
    TslProblemShape shape = tsl_problem_shape(settings, kind, n_dims, 1);

    shape.n_joint = HUGE_VAL;
    return tsl_method_for(&shape)->joins_sources;
}

const char *tsl_settings_refusal(const TslSettings *settings, TslKind kind)
{
    const TslProblemShape shape = tsl_problem_shape(settings, kind, 1, 1);
    const TslMethod *method = tsl_method_for(&shape);
    const char *reason = method->refuse ? method->refuse(&shape) : NULL;

    if (tsl_domain_type(shape.prior.domain)->is_image && kind == TSL_KIND_IMAGE)
        return _("An image has no time axis, so it has no time-frequency grid.");
    if (!reason && tsl_estimator_info(settings)->is_textbook && !shape.prior.is_textbook)
        return _("Equation 28 is for classes, with labels for each source; choose such a prior.");
    return reason ? _(reason) : NULL;
}

TslIterationText tsl_step_text(const TslStepRecord *step)
{
    TslIterationText text = step->method ? step->method->describe(step) : (TslIterationText){0};
    const TslFormula *in_domain = &tsl_domain_type(step->prior.domain)->sources;

    if (step->method && !step->made.moves)
        text.parameters =
            (TslFormula){"θ ← θ", N_("The parameters are held while the hidden variables settle.")};
    if (step->is_start) {
        text.hidden = (TslFormula){0};
        text.sources =
            step->stage == TSL_STAGE_MIXTURE ? text.hidden : (TslFormula)TSL_LINEAR_SOURCES;
    } else if (text.sources.text && in_domain->text) {
        text.sources = *in_domain;
    }
    return text;
}

/* A label field holds its own copy of the values, and the sites' numbers. Between sweeps, an
 * image's holds a message for each class at each site, and a signal's the ends of each segment. */
TslMemoryEstimate tsl_measure_field(const TslProblemShape *shape, double n_dims, double n_classes,
                                    double n_joint)
{
    const double begun = TSL_PLANE_BYTES * (n_dims + 1);
    const double messages = !shape->prior.ties_neighbours ? 0
                            : shape->kind == TSL_KIND_IMAGE
                                ? TSL_PLANE_BYTES * n_classes
                                : 2 * TSL_PLANE_BYTES * n_joint / (double)TSL_SEGMENT_LENGTH;

    return (TslMemoryEstimate){begun + messages, begun,
                               .work = fmax(TSL_PLANE_BYTES * n_dims - messages, messages / 8)};
}

double tsl_measure_site_laws(const TslProblemShape *shape)
{
    const bool pools = shape->prior.ties_neighbours && shape->n_sources > shape->n_dims;

    return TSL_PLANE_BYTES * shape->n_busy * (pools || tsl_prior_has_filter(&shape->prior) ? 4 : 1);
}
