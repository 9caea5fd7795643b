#include "methods/tsl-formulas.h"

#include "priors/tsl-label-prior.h"

typedef struct {
    const char *name;
    const char *before, *after; /* the evidence */
    const char *meaning;
} LabelStep;

static const LabelStep label_steps[][3] = {
    [TSL_FIELD_INDEPENDENT] =
        {
            [TSL_LABELS_WEIGHED] =
                {N_("EM"), "q(z) ∝ ", " · w_z",
                 N_("A label’s probability is its fit to the site’s values, times its weight.")},
            [TSL_LABELS_BEST] = {N_("Joint MAP"), "z ← argmax ", " · w_z",
                                 N_("Each site takes its most probable label.")},
            [TSL_LABELS_DRAWN] = {N_("Collapsed Gibbs sampling"), "z ~ ", " · w_z",
                                  N_("Each label is drawn at random.")},
        },
    [TSL_FIELD_POTTS] =
        {
            [TSL_LABELS_WEIGHED] = {N_("Variational EM with belief propagation"), "q(z) ∝ ",
                                    " · w_z ∏_n (1 + (e^α − 1) q_n(z))",
                                    N_("A label’s probability is its fit to the site’s values, "
                                       "times its weight and the vote of "
                                       "each neighbour n.")},
            [TSL_LABELS_BEST] = {N_("Joint MAP by iterated conditional modes"), "z ← argmax ",
                                 " · w_z exp(α n_z)",
                                 N_("Each site takes its most probable label; n counts the "
                                    "neighbours that have it.")},
            [TSL_LABELS_DRAWN] =
                {N_("Collapsed Gibbs sampling"), "z ~ ", " · w_z exp(α n_z)",
                 N_("Each label is drawn at random; n counts the neighbours that have it.")},
        },
    [TSL_FIELD_CHAIN] =
        {
            [TSL_LABELS_WEIGHED] =
                {N_("EM with forward-backward"), "q(z) ∝ ∏_r ", " · p(z_r | z_{r−1})",
                 N_("Each label is weighed by all the samples before it and after it.")},
            [TSL_LABELS_BEST] = {N_("Joint MAP by Viterbi’s algorithm"), "z ← argmax ∏_r ",
                                 " · p(z_r | z_{r−1})",
                                 N_("The labels take the most probable path through time.")},
            [TSL_LABELS_DRAWN] = {N_("Collapsed Gibbs sampling"), "z ~ ∏_r ", " · p(z_r | z_{r−1})",
                                  N_("The labels’ path through time is drawn at random.")},
        },
};

static const LabelStep *find_label_step(const TslStepRecord *step)
{
    return &label_steps[tsl_field_kind(&step->prior, (TslGrid){.kind = step->kind})]
                       [step->made.decision];
}

TslFormula tsl_label_formula(const TslStepRecord *step, const char *evidence)
{
    const LabelStep *label_step = find_label_step(step);
    g_autofree char *text = g_strconcat(label_step->before, evidence, label_step->after, NULL);

    return (TslFormula){g_intern_string(text), label_step->meaning};
}

const char *tsl_label_step_name(const TslStepRecord *step)
{
    return find_label_step(step)->name;
}

TslFormula tsl_class_parameter_formula(TslDecision decision)
{
    static const TslFormula formulas[] = {
        [TSL_LABELS_WEIGHED] = {"θ ← argmax ln p(θ) + ∑_r ∑_z q(z) ln " TSL_CLASS_LAW,
                                N_("The classes, the noise and A’s free columns are fitted to all "
                                   "labels z, each weighed by its probability q.")},
        [TSL_LABELS_BEST] = {"θ ← argmax ln p(θ) + ∑_r ln " TSL_CLASS_LAW,
                             N_("The classes, the noise and A’s free columns are fitted as if the "
                                "labels z were certain.")},
        [TSL_LABELS_DRAWN] = {"θ ~ p(θ) ∏_r " TSL_CLASS_LAW,
                              N_("The classes, the noise and A’s free columns are drawn at random, "
                                 "given the labels z.")},
    };

    return formulas[decision];
}

TslFormula tsl_class_source_formula(TslDecision decision)
{
    static const TslFormula formulas[] = {
        [TSL_LABELS_WEIGHED] =
            {"f = ∑_z q(z) [" TSL_CLASS_MEAN "]",
             N_("Each class pulls the sources toward its mean, as strongly as it is probable.")},
        [TSL_LABELS_BEST] = {"f = " TSL_CLASS_MEAN,
                             N_("The chosen class pulls the sources toward its mean.")},
        [TSL_LABELS_DRAWN] = {"E[f | z, θ] = " TSL_CLASS_MEAN,
                              N_("A draw scatters about this mean, and the running mean averages "
                                 "it over the draws.")},
    };

    return formulas[decision];
}

TslFormula tsl_variance_formula(const TslStepRecord *step)
{
    if (tsl_prior_has_filter(&step->prior))
        return (TslFormula){
            "v(ω) = σ^2 |H(ω)|^2",
            N_("The variance at each frequency ω is the spectrum of the source’s filter H.")};
    if (step->made.decision == TSL_LABELS_DRAWN)
        return (TslFormula){"v ~ N(f; 0, v) p(v)",
                            N_("Each variance is drawn at random, given its source there.")};
    return (TslFormula){"v = s^2 t / φ′(t),   t^2 = E[f^2] / s^2",
                        N_("The potential φ gives a site a large variance "
                           "where its source is large; s is the scale there.")};
}

const char *tsl_likelihood_name(bool is_tied)
{
    return is_tied ? N_("Held-out log-likelihood") : N_("Log-likelihood");
}
