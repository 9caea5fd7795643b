#include "plot/charts/tsl-part-text.h"

#include <glib/gi18n-lib.h>

#include "methods/tsl-route.h"

#define CLASS_COVARIANCE "A V_z A^T + R"
#define CLASS_LAW "N(g; A m_z + b, " CLASS_COVARIANCE ")"
#define CLASS_MEAN "m_z + V_z A^T (" CLASS_COVARIANCE ")^{−1} (g − b − A m_z)"
#define SOFT_VOTE "w_z ∏_n (1 + (e^α − 1) q_n(z))"
#define HARD_VOTE "w_z exp(α n_z)"
#define SITE_LAW "N(g; b, A V A^T + R)"
#define SITE_MEAN "f = V A^T (A V A^T + R)^{−1} (g − b)"

typedef struct {
    TslPartText parameters, hidden, sources;
} Iteration;

#define LINEAR_SOURCES                                                                            \
    {                                                                                             \
        "f = W (g − b)", N_("The sources are plain combinations of the channels, noise and all.") \
    }
#define WEIGHED_SOURCES                                                                        \
    {                                                                                          \
        "f = ∑_z q(z) [" CLASS_MEAN "]",                                                       \
            N_("Each class pulls the sources toward its mean, as strongly as it is probable.") \
    }

static const Iteration fastica = {
    .parameters =
        {"w ← E[g tanh(w^T g)] − E[1 − tanh^2(w^T g)] w",
         N_("FastICA turns each row w of the unmixing matrix toward a less Gaussian projection.")},
    .sources = LINEAR_SOURCES,
};

static const Iteration free_mixture = {
    .parameters = {"(π, μ, Σ) ← argmax ∑_r ∑_m q(m) ln π_m N(g; μ_m, Σ_m)",
                   N_("Each Gaussian moves to the sites that it claims. A plays no part yet.")},
};

static const Iteration directions = {
    .parameters = {"A ← argmin ∑_m π_m KL(N(0, Σ_m) ‖ N(0, A C_m A^T + R))",
                   N_("The columns of A turn until they explain every Gaussian’s covariance.")},
};

static const Iteration weighed_labels = {
    {"θ ← argmax ∑_r ∑_z q(z) ln " CLASS_LAW,
     N_("A, the classes and the noise are fitted to all labels z, each weighed by its probability "
        "q.")},
    {"q(z) ∝ " CLASS_LAW " · " SOFT_VOTE,
     N_("A label’s probability is its fit to the site’s values, times its weight and the vote of "
        "each neighbour n.")},
    WEIGHED_SOURCES,
};

static const Iteration best_labels = {
    {"θ ← argmax ∑_r ln " CLASS_LAW,
     N_("A, the classes and the noise are fitted as if the labels z were certain.")},
    {"z ← argmax " CLASS_LAW " · " HARD_VOTE,
     N_("Each site takes its most probable label; n counts the neighbours that have it.")},
    {"f = " CLASS_MEAN, N_("The chosen class pulls the sources toward its mean.")},
};

static const Iteration drawn_labels = {
    {"θ ~ p(θ) ∏_r " CLASS_LAW,
     N_("A, the classes and the noise are drawn at random, given the labels z.")},
    {"z ~ " CLASS_LAW " · " HARD_VOTE,
     N_("Each label is drawn at random; n counts the neighbours that have it.")},
    {"E[f | z, θ] = " CLASS_MEAN,
     N_("A draw scatters about this mean, and the running mean averages it over the draws.")},
};

static const Iteration textbook = {
    {"A ← ∑_r (g − b) E[f]^T (∑_r E[f f^T])^{−1}",
     N_("A is fitted to sources that were just computed from A, so it hardly moves when the noise "
        "is low.")},
    {"q(z) ∝ w_z exp(E[ln N(f; m_z, v_z)] + α ∑_n q_n(z))",
     N_("A label is judged by the present estimate of its source, and by its neighbours n.")},
    {"E[f] = (A^T R^{−1} A + V^{−1})^{−1} (A^T R^{−1} (g − b) + V^{−1} m)",
     N_("The sources balance the data against their classes’ means m, by the noise R and the "
        "variances V.")},
};

static const Iteration weighed_variances = {
    {"θ ← argmax ∑_r ln " SITE_LAW,
     N_("A and the noise are fitted, given each source’s variance V at each site.")},
    {"v = s^2 t / φ′(t),   t^2 = E[f^2] / s^2",
     N_("The potential φ gives a site a large variance "
        "where its source is large; s is the scale there.")},
    {SITE_MEAN, N_("The sources share out each site’s values by their variances there.")},
};

static const TslPartText drawn_parameters = {
    "θ ~ p(θ) ∏_r " SITE_LAW,
    N_("A and the noise are drawn at random, given each source’s variance V at each site.")};
static const TslPartText drawn_variances = {
    "v ~ N(f; 0, v) p(v)", N_("Each variance is drawn at random, given its source there.")};
static const TslPartText spectra = {
    "v(ω) = σ^2 |H(ω)|^2",
    N_("The variance at each frequency ω is the spectrum of the source’s filter H.")};

static const Iteration separate_fields = {
    {"W ← (I + D) W,   D ∝ I − E[ψ(f) f^T]",
     N_("The unmixing matrix climbs the likelihood; ψ is the slope of each source’s −ln p.")},
    {"q(z) ∝ N(f; m_z, v_z) · " SOFT_VOTE,
     N_("With so many sources, each is labelled alone, from its linear estimate.")},
    LINEAR_SOURCES,
};

static const Iteration pure_sites = {
    {"a_j ← ∑_r p_j^{12} g / ∑_r p_j^{12}",
     N_("Each column of A is the mean spectrum of the sites where its source’s share p is "
        "highest.")},
    {"q(z) ∝ exp(c p_z) · " SOFT_VOTE,
     N_("A site belongs to the source with the largest share p, unless its neighbours n outvote "
        "that.")},
    {"f = argmin_{f ≥ 0} |g − A f|^2",
     N_("The sources are the amounts, none below zero, that best rebuild each site.")},
};

static Iteration with_variances(Iteration iteration, const TslResult *result)
{
    const TslPriorParts prior = tsl_prior_parts(&result->settings);
    const bool draws = result->settings.estimator == TSL_ESTIMATOR_GIBBS;

    if (prior.law == TSL_LAW_CLASSES)
        return iteration;
    iteration.hidden = prior.law != TSL_LAW_POTENTIAL ? spectra
                       : draws                        ? drawn_variances
                                                      : weighed_variances.hidden;
    if (draws)
        iteration.parameters = drawn_parameters;
    return iteration;
}

static Iteration with_labels(TslEstimator estimator)
{
    if (estimator == TSL_ESTIMATOR_GIBBS)
        return drawn_labels;
    return estimator == TSL_ESTIMATOR_JMAP ? best_labels : weighed_labels;
}

static Iteration describe(const TslResult *result)
{
    const TslStage stage = result->estimate->stage;
    const TslEstimator estimator = result->settings.estimator;

    if (stage == TSL_STAGE_START || estimator == TSL_ESTIMATOR_FASTICA)
        return fastica;
    if (stage == TSL_STAGE_MIXTURE)
        return free_mixture;
    if (stage == TSL_STAGE_DIRECTIONS)
        return directions;
    if (estimator == TSL_ESTIMATOR_GMM_PARAFAC)
        return (Iteration){directions.parameters, .sources = WEIGHED_SOURCES};

    switch (tsl_route_of(result)) {
    case TSL_ROUTE_SITE_VARIANCES:
        return with_variances(weighed_variances, result);
    case TSL_ROUTE_SEPARATE_FIELDS:
        return with_variances(separate_fields, result);
    case TSL_ROUTE_EXPLICIT_SOURCES:
        return result->settings.is_textbook ? textbook
                                            : (Iteration){with_labels(estimator).parameters,
                                                          textbook.hidden, textbook.sources};
    case TSL_ROUTE_PURE_SITES:
        return pure_sites;
    default:
        return with_labels(estimator);
    }
}

TslPartText tsl_part_text(const TslResult *result, TslIterationPart part)
{
    const Iteration iteration = describe(result);

    if (part == TSL_PART_PARAMETERS)
        return iteration.parameters;
    if (part == TSL_PART_SOURCES)
        return iteration.sources;
    return result->sources[0].labels || result->sources[0].variances ? iteration.hidden
                                                                     : (TslPartText){0};
}
