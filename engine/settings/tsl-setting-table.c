/* Every setting's name, range, default and explanation. */
#include <glib/gi18n-lib.h>

#include "settings/tsl-prior.h"

static const TslChoice priors[TSL_N_PRIORS] = {
    [TSL_PRIOR_IGM] = {"igm", N_("Independent classes (IGM)"),
                       N_("Each site picks its class on its own")},
    [TSL_PRIOR_CGM] = {"cgm", N_("Regions (CGM)"), N_("Neighbouring sites tend to share a class")},
    [TSL_PRIOR_TWO_LEVEL] = {"two-level", N_("Two levels"),
                             N_("Two equally likely levels with one variance")},
    [TSL_PRIOR_GAUSS_MARKOV] = {"gauss-markov", N_("Smooth regions"),
                                N_("A site follows its neighbours, except at a contour")},
    [TSL_PRIOR_ENERGY] = {"energy", N_("Varying energy"),
                          N_("Each site has its own gamma-distributed variance")},
    [TSL_PRIOR_STUDENT] = {"student", N_("Heavy tails (Student)"),
                           N_("Each site has its own inverse-gamma variance")},
    [TSL_PRIOR_GAUSSIAN] = {"gaussian", N_("White Gaussian"),
                            N_("The one kind of source that cannot be separated")},
    [TSL_PRIOR_MA] = {"ma", N_("Moving average (MA)"), N_("Filtered Gaussian noise")},
    [TSL_PRIOR_AR] = {"ar", N_("Autoregressive (AR)"), N_("Gaussian noise with resonances")},
    [TSL_PRIOR_SEPARABLE] = {"separable", N_("Potential on values"),
                             N_("Each value pays a penalty of its own")},
    [TSL_PRIOR_MARKOV] = {"markov", N_("Potential on differences"),
                          N_("Each step between neighbours pays a penalty")},
};

static const TslChoice potentials[] = {
    [TSL_POTENTIAL_QUADRATIC] = {"quadratic", N_("Quadratic"), N_("t², which is Gaussian")},
    [TSL_POTENTIAL_POWER] = {"power", N_("Power"), N_("|t| to a learnt power from 1 to 2")},
    [TSL_POTENTIAL_ENTROPY] = {"entropy", N_("Entropy"), N_("t ln t − t + 1, for positive t")},
    [TSL_POTENTIAL_TRUNCATED] = {"truncated", N_("Truncated quadratic"), N_("t², but at most 1")},
    [TSL_POTENTIAL_RATIONAL] = {"rational", N_("Rational"), N_("−1 / (1 + t²)")},
};

static const TslChoice domains[] = {
    [TSL_DOMAIN_VALUES] = {"values", N_("Values"),
                           N_("The prior describes the sources as they are")},
    [TSL_DOMAIN_DIFFERENCES] = {"differences", N_("Neighbour differences"),
                                N_("The prior describes edges; for photographs")},
    [TSL_DOMAIN_TIME_FREQUENCY] = {"time-frequency", N_("Time and frequency"),
                                   N_("The prior describes the spectrogram; for sound")},
};

static const TslChoice estimators[TSL_N_ESTIMATORS] = {
    [TSL_ESTIMATOR_VB] = {"vb", N_("Variational Bayes"),
                          N_("Weighs every hidden value by its probability")},
    [TSL_ESTIMATOR_JMAP] = {"jmap", N_("Joint MAP"), N_("Keeps only the most probable values")},
    [TSL_ESTIMATOR_GIBBS] = {"gibbs", N_("Gibbs sampling"),
                             N_("Averages random draws, and gives intervals")},
    [TSL_ESTIMATOR_LAPLACE] = {"laplace", N_("Laplace approximation"),
                               N_("Variational Bayes, then intervals from the curvature")},
    [TSL_ESTIMATOR_FASTICA] = {"fastica", N_("FastICA"),
                               N_("The classic baseline: no labels, no noise")},
    [TSL_ESTIMATOR_GMM_PARAFAC] = {"gmm-parafac", N_("GMM-PARAFAC"),
                                   N_("Decomposes the covariances of a free mixture")},
};

static const TslChoice switch_states[] = {{"off", N_("Off"), N_("Off")},
                                          {"on", N_("On"), N_("On")}};

#define FIELD(field) .offset = offsetof(TslSettings, field)
#define CHOICES(table) .type = TSL_VALUE_CHOICE, .choices = (table), .max = G_N_ELEMENTS(table) - 1
#define SWITCH .type = TSL_VALUE_SWITCH, .choices = switch_states, .max = 1
#define INTEGERS(from, to) .type = TSL_VALUE_INTEGER, .min = (from), .max = (to)
#define REALS(from, to) .type = TSL_VALUE_REAL, .min = (from), .max = (to)
#define HYPERPARAMETER(field, from, to) REALS(from, to), FIELD(hyper.field), .advanced = true

static const TslSettingInfo infos[TSL_N_SETTINGS] = {
    [TSL_SETTING_SOURCES] = {"sources", N_("Sources N"), N_("How many sources were mixed"),
                             INTEGERS(1, TSL_MAX_SOURCES), FIELD(n_sources), .allows_auto = true},
    [TSL_SETTING_PRIOR] = {"prior", N_("Prior"), N_("What the sources are assumed to look like"),
                           CHOICES(priors), FIELD(prior), .allows_auto = true},
    [TSL_SETTING_POTENTIAL] = {"potential", N_("Potential"), N_("The shape of the penalty"),
                               CHOICES(potentials), FIELD(potential)},
    [TSL_SETTING_ORDER] = {"order", N_("Order"), N_("How many coefficients a filter has"),
                           INTEGERS(1, TSL_MAX_ORDER), FIELD(order), .allows_auto = true},
    [TSL_SETTING_CLASSES] = {"classes", N_("Classes K"), N_("How many levels a source takes"),
                             INTEGERS(1, TSL_MAX_CLASSES), FIELD(n_classes), .allows_auto = true,
                             .per_source = true},
    [TSL_SETTING_ALPHA] = {"alpha", N_("Alpha"), N_("How strongly neighbours are alike"),
                           REALS(0, 10), FIELD(alpha), .allows_auto = true, .per_source = true},
    [TSL_SETTING_ESTIMATOR] = {"estimator", N_("Estimator"), N_("How the unknowns are computed"),
                               CHOICES(estimators), FIELD(estimator)},
    [TSL_SETTING_COMPONENTS] = {"components", N_("Components"),
                                N_("How many Gaussians the free mixture has"),
                                INTEGERS(2, TSL_MAX_COMPONENTS), FIELD(n_components),
                                .allows_auto = true},
    [TSL_SETTING_DOMAIN] = {"domain", N_("Domain"), N_("What the prior is applied to"),
                            CHOICES(domains), FIELD(domain), .allows_auto = true, .advanced = true},
    [TSL_SETTING_NON_NEGATIVE] = {"non-negative", N_("Non-negative"),
                                  N_("A and the sources are amounts of light; for spectral cubes"),
                                  SWITCH, FIELD(is_non_negative), .allows_auto = true,
                                  .advanced = true},
    [TSL_SETTING_SHARED_LABELS] = {"shared-labels", N_("Shared labels"),
                                   N_("One label map serves all sources"), SWITCH,
                                   FIELD(shares_labels), .allows_auto = true, .advanced = true},
    [TSL_SETTING_LOCK_SPECTRA] = {"lock-spectra", N_("Lock known spectra"),
                                  N_("Hold them, rather than only start from them"), SWITCH,
                                  FIELD(locks_spectra), .advanced = true},
    [TSL_SETTING_TEXTBOOK] = {"textbook", N_("Textbook updates"),
                              N_("Update A from the estimated sources; stalls at low noise"),
                              SWITCH, FIELD(is_textbook), .advanced = true},
    [TSL_SETTING_MIXING_DEVIATION] = {"mixing-deviation", N_("Prior spread of A"),
                                      N_("Standard deviation of its entries, on whitened data"),
                                      HYPERPARAMETER(mixing_deviation, 0.1, 100)},
    [TSL_SETTING_MEAN_DEVIATION] = {"mean-deviation", N_("Prior spread of means"),
                                    N_("Standard deviation of the class means"),
                                    HYPERPARAMETER(mean_deviation, 0.01, 100)},
    [TSL_SETTING_VARIANCE_SHAPE] = {"variance-shape", N_("Variance prior: shape"),
                                    N_("Counts as twice this many sites in each class"),
                                    HYPERPARAMETER(variance_shape, 0.01, 1e4)},
    [TSL_SETTING_VARIANCE_SCALE] = {"variance-scale", N_("Variance prior: scale"),
                                    N_("The shape times the expected class variance"),
                                    HYPERPARAMETER(variance_scale, 1e-4, 1e4)},
    [TSL_SETTING_NOISE_SHAPE] = {"noise-shape", N_("Noise prior: shape"),
                                 N_("More pulls the noise harder toward scale / shape"),
                                 HYPERPARAMETER(noise_shape, 0.01, 1e4)},
    [TSL_SETTING_NOISE_SCALE] = {"noise-scale", N_("Noise prior: scale"),
                                 N_("The shape times the expected share of noise"),
                                 HYPERPARAMETER(noise_scale, 1e-6, 1e4)},
    [TSL_SETTING_NOISE_SPREAD] = {"noise-spread", N_("Noise prior: spread"),
                                  N_("How far the logarithms of the channels’ noises may differ"),
                                  HYPERPARAMETER(noise_spread, 0.01, 100)},
    [TSL_SETTING_ITERATIONS] = {"iterations", N_("Iteration limit"),
                                N_("Stop after this many iterations"), INTEGERS(1, 1000000),
                                FIELD(max_iterations), .advanced = true},
    [TSL_SETTING_SEED] = {"seed", N_("Seed"), N_("The same seed gives the same result"),
                          INTEGERS(0, G_MAXINT), FIELD(seed), .advanced = true},
    [TSL_SETTING_THREADS] = {"threads", N_("Threads"), N_("How many processor cores to use"),
                             INTEGERS(1, 1024), FIELD(n_threads), .allows_auto = true,
                             .advanced = true},
};

const TslSettingInfo *tsl_setting_info(TslSettingId id)
{
    return &infos[id];
}

TslSettings tsl_settings_default(void)
{
    TslSettings settings = {
        .potential = TSL_POTENTIAL_POWER,
        .estimator = TSL_ESTIMATOR_VB,
        .hyper = {.mixing_deviation = 3,
                  .mean_deviation = 10,
                  .variance_shape = 0.5,
                  .variance_scale = 0.05,
                  .noise_shape = 1,
                  .noise_scale = 1e-3,
                  .noise_spread = 0.7},
        .max_iterations = 1500,
        .seed = 1,
    };

    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        if (infos[id].allows_auto)
            tsl_settings_set(&settings, id, TSL_ALL_SOURCES, TSL_AUTO);
    return settings;
}

bool tsl_settings_applies(const TslSettings *settings, TslSettingId id)
{
    const TslPriorParts prior = tsl_prior_parts(settings);
    const bool is_bayesian = prior.law != TSL_LAW_NONE;
    const bool has_prior = is_bayesian && prior.law != TSL_LAW_NON_NEGATIVE;
    const bool has_classes = prior.law == TSL_LAW_CLASSES;

    switch (id) {
    case TSL_SETTING_SOURCES:
    case TSL_SETTING_ESTIMATOR:
    case TSL_SETTING_ITERATIONS:
    case TSL_SETTING_SEED:
    case TSL_SETTING_THREADS:
        return true;
    case TSL_SETTING_POTENTIAL:
        return prior.takes_potential;
    case TSL_SETTING_ORDER:
        return prior.domain == TSL_DOMAIN_FREQUENCY;
    case TSL_SETTING_CLASSES:
        return has_classes && prior.n_classes == 0;
    case TSL_SETTING_ALPHA:
        return prior.ties_neighbours;
    case TSL_SETTING_COMPONENTS:
        return settings->estimator == TSL_ESTIMATOR_GMM_PARAFAC;
    case TSL_SETTING_DOMAIN:
        return !prior.owns_domain;
    case TSL_SETTING_NON_NEGATIVE:
    case TSL_SETTING_LOCK_SPECTRA:
        return is_bayesian;
    case TSL_SETTING_SHARED_LABELS:
        return prior.law == TSL_LAW_NON_NEGATIVE || (has_classes && !prior.owns_domain);
    case TSL_SETTING_TEXTBOOK:
        return has_classes && !prior.shares_labels;
    case TSL_SETTING_MEAN_DEVIATION:
    case TSL_SETTING_VARIANCE_SHAPE:
    case TSL_SETTING_VARIANCE_SCALE:
        return has_classes;
    default:
        return has_prior;
    }
}
