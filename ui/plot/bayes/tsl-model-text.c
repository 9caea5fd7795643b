#include "plot/bayes/tsl-model-text.h"

#include <glib/gi18n-lib.h>

static const char *formula_of(const TslScene *scene, size_t index)
{
    return tsl_prior_table[tsl_scene_result(scene)->plan->settings.prior]
        .prior->formulas[index]
        .text;
}

static bool has_hidden_variances(const TslPriorParts *prior)
{
    return tsl_prior_has_potential(prior) && prior->potential >= TSL_POTENTIAL_VARIANCE_GAMMA;
}

static bool has_noise(const TslScene *scene)
{
    return !tsl_scene_is_room(scene) &&
           tsl_scene_result(scene)->settings.estimator != TSL_ESTIMATOR_FASTICA;
}

static TslNodeText describe_channels(const TslScene *scene, const TslPriorParts *prior)
{
    const char *meaning = N_("The channels: the data");

    if (prior->is_convolutive)
        return (TslNodeText){"g", "g_r = A_ω f_r", meaning, .factor = "p(g | f, A)"};
    if (!has_noise(scene))
        return (TslNodeText){"g", "g_r = A f_r + b", meaning, .factor = "p(g | f, A, b)"};
    if (prior->law == TSL_LAW_NON_NEGATIVE)
        return (TslNodeText){"g", "g_r ∼ N(A f_r, R)", meaning, .factor = "p(g | f, A, R)"};
    return (TslNodeText){"g", "g_r ∼ N(A f_r + b, R)", meaning, .factor = "p(g | f, A, b, R)"};
}

static TslNodeText describe_sources(const TslScene *scene, const TslPriorParts *prior)
{
    if (prior->is_convolutive)
        return (TslNodeText){"f", "f_r ∼ N(0, v_r)", N_("The sources"), .factor = "p(f | v)"};
    if (prior->law == TSL_LAW_NONE)
        return (TslNodeText){"f", "p(f) = ∏_j p(f_j)", N_("The sources j, taken as independent"),
                             .factor = "p(f)"};
    if (prior->law == TSL_LAW_NON_NEGATIVE)
        return (TslNodeText){"f", "f_r ≥ 0", N_("The sources, as amounts"), .factor = "p(f)"};
    if (prior->follows_neighbours)
        return (TslNodeText){"f",
                             tsl_scene_dataset(scene)->grid.kind == TSL_KIND_IMAGE
                                 ? formula_of(scene, 1)
                                 : "f_r ∼ N(f_{r−1}, τ_{z_r}) \"if\" z_r = z_{r−1}, \"else\" "
                                   "N(m_{z_r}, τ_{z_r})",
                             N_("The sources, smooth within a region"), "p(f | z, θ)", true};
    if (tsl_prior_has_classes(prior))
        return (TslNodeText){"f",
                             tsl_prior_has_means(prior) ? "f_r ∼ N(m_{z_r}, σ_{z_r}^2)"
                                                        : "f_r ∼ N(0, σ_{z_r}^2)",
                             N_("The sources, Gaussian within a class"), .factor = "p(f | z, θ)"};
    if (has_hidden_variances(prior))
        return (TslNodeText){"f", "f_r ∼ N(0, λ_r^2 v_r)",
                             N_("The sources, Gaussian given their variance"), "p(f | v, θ)",
                             tsl_scene_estimate(scene)->sources[0].alpha > 0};
    if (tsl_prior_has_filter(prior))
        return (TslNodeText){"f", formula_of(scene, 0),
                             N_("The sources: white Gaussian noise u, filtered"), "p(f | θ)", true};
    if (tsl_prior_is_white_gaussian(prior))
        return (TslNodeText){"f", "f_r ∼ N(0, λ^2)", N_("The sources"), .factor = "p(f | θ)"};
    return (TslNodeText){"f", "p(f_r) ∝ exp(−φ(f_r / λ))", N_("The sources, under the potential φ"),
                         .factor = "p(f | θ)"};
}

static TslNodeText describe_hidden(const TslPriorParts *prior)
{
    if (prior->is_convolutive)
        return (TslNodeText){"v", "", N_("Hidden variances, shared over the frequencies"),
                             .is_tied = true};
    if (tsl_prior_has_classes(prior) || prior->shares_labels)
        return (TslNodeText){"z",
                             prior->ties_neighbours
                                 ? "p(z) ∝ ∏_r w_{z_r} exp(α ∑_{r∼s} [z_r = z_s])"
                                 : "p(z_r = k) = w_k",
                             prior->shares_labels ? N_("Hidden labels, one field for all sources")
                                                  : N_("Hidden labels: each site’s class k"),
                             "p(z | θ)", prior->ties_neighbours};
    if (!has_hidden_variances(prior))
        return (TslNodeText){0};
    return (TslNodeText){"v",
                         prior->potential == TSL_POTENTIAL_STUDENT ? "v_r ∼ IG(ν / 2, ν / 2)"
                                                                   : "v_r ∼ Gamma(3 / 2, 3 / 4)",
                         N_("Hidden variances"), .factor = "p(v | θ)"};
}

static TslNodeText describe_laws(const TslPriorParts *prior)
{
    const char *law = tsl_prior_has_means(prior) ? "m ∼ N,  σ^2 ∼ IG" : "σ^2 ∼ IG";

    if (prior->is_convolutive || prior->law == TSL_LAW_NONE || prior->law == TSL_LAW_NON_NEGATIVE)
        return (TslNodeText){0};
    if (prior->follows_neighbours)
        return (TslNodeText){"θ", "θ = (m, τ, κ, w, α)",
                             N_("Class means m, variances τ and weights w; the pull of neighbours "
                                "on values, κ, and on labels, α"),
                             .factor = "p(θ)"};
    if (tsl_prior_has_classes(prior))
        return (TslNodeText){
            "θ", law,
            prior->ties_neighbours
                ? N_("Class means m, variances σ² and weights w; the neighbours’ pull α")
                : N_("Class means m, variances σ² and weights w"),
            .factor = "p(θ)"};
    if (tsl_prior_has_filter(prior))
        return (TslNodeText){"θ", "θ = (c_1, …, c_P)",
                             .meaning = N_("The filter’s P coefficients c")};
    if (has_hidden_variances(prior))
        return (TslNodeText){
            "θ", prior->potential == TSL_POTENTIAL_STUDENT ? "θ = (λ, ν, α)" : "θ = (λ, α)",
            .meaning = prior->potential == TSL_POTENTIAL_STUDENT
                           ? N_("The scale λ, which α ties to the neighbours; degrees of freedom ν")
                           : N_("The scale λ, which α ties to the neighbours")};
    return (TslNodeText){"θ", "", .meaning = N_("The scale λ, and any shape of the law")};
}

TslNodeText tsl_node_text(const TslScene *scene, TslNode node)
{
    const TslPriorParts prior = tsl_scene_prior(scene);
    const bool has_priors =
        !prior.is_convolutive && prior.law != TSL_LAW_NONE && prior.law != TSL_LAW_NON_NEGATIVE;

    switch (node) {
    case TSL_NODE_CHANNELS:
        return describe_channels(scene, &prior);
    case TSL_NODE_SOURCES:
        return describe_sources(scene, &prior);
    case TSL_NODE_HIDDEN:
        return describe_hidden(&prior);
    case TSL_NODE_LAWS:
        return describe_laws(&prior);
    case TSL_NODE_MIXING:
        return (TslNodeText){"A", has_priors ? "A ∼ N" : "",
                             prior.is_convolutive ? N_("A mixing matrix for each frequency ω")
                                                  : N_("The mixing matrix"),
                             .factor = has_priors ? "p(A)" : NULL};
    case TSL_NODE_NOISE:
        return (TslNodeText){has_noise(scene) ? "R" : NULL, has_priors ? "R ∼ IG" : "",
                             N_("The variance of each channel’s noise"),
                             .factor = has_priors ? "p(R)" : NULL};
    case TSL_NODE_OFFSET:
        return (TslNodeText){prior.is_convolutive || prior.law == TSL_LAW_NON_NEGATIVE ? NULL : "b",
                             "", .meaning = N_("Each channel’s offset")};
    default:
        return (TslNodeText){0};
    }
}

TslBayesRule tsl_bayes_rule(const TslScene *scene)
{
    GString *posterior = g_string_new("p(");
    GString *priors = g_string_new(NULL);

    for (TslNode node = TSL_NODE_SOURCES; node < TSL_N_NODES; node++) {
        const TslNodeText text = tsl_node_text(scene, node);

        if (text.symbol)
            g_string_append_printf(posterior, "%s%s", node > TSL_NODE_SOURCES ? ", " : "",
                                   text.symbol);
        if (text.symbol && text.factor)
            g_string_append_printf(priors, "%s%s", priors->len > 0 ? " " : "", text.factor);
    }
    return (TslBayesRule){g_string_free(g_string_append(posterior, " | g)"), FALSE),
                          g_strdup(tsl_node_text(scene, TSL_NODE_CHANNELS).factor),
                          g_string_free(priors, FALSE)};
}

void tsl_bayes_rule_clear(TslBayesRule *rule)
{
    g_free(rule->posterior);
    g_free(rule->likelihood);
    g_free(rule->priors);
}

char *tsl_model_footnote(const TslScene *scene)
{
    const TslPriorParts prior = tsl_scene_prior(scene);
    const char *site = prior.is_convolutive || prior.domain == TSL_DOMAIN_TIME_FREQUENCY
                           ? _("r is a point in time and frequency.")
                       : prior.domain == TSL_DOMAIN_DIFFERENCES
                           ? _("r is a step from a site to the next.")
                           : _("r is a site.");

    return g_strjoin(
        " ", site,
        _("r∼s are neighbours, and [ ] is 1 where true. p is a probability, | “given”, "
          "∝ “proportional to”, and ∼ “drawn from”. N is a Gaussian and IG an inverse "
          "gamma. Other priors are flat."),
        NULL);
}
