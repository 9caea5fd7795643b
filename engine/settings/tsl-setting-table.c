/* Every setting's name, range, default and explanation. */
#include <glib/gi18n-lib.h>

#include "settings/tsl-estimator-table.h"
#include "settings/tsl-prior.h"

#define CHOICE(name, label, help)               \
    {                                           \
        name, label, help, .abbreviation = NULL \
    }

static const TslChoice potentials[] = {
    [TSL_POTENTIAL_QUADRATIC] = CHOICE("quadratic", N_("Quadratic"), N_("t², which is Gaussian")),
    [TSL_POTENTIAL_POWER] = CHOICE("power", N_("Power"), N_("|t| to a learnt power from 1 to 2")),
    [TSL_POTENTIAL_ENTROPY] =
        CHOICE("entropy", N_("Entropy"), N_("t ln t − t + 1, for positive t")),
    [TSL_POTENTIAL_TRUNCATED] =
        CHOICE("truncated", N_("Truncated quadratic"), N_("t², but at most 1")),
    [TSL_POTENTIAL_RATIONAL] = CHOICE("rational", N_("Rational"), N_("−1 / (1 + t²)")),
};

static const TslChoice domains[] = {
    [TSL_DOMAIN_VALUES] =
        CHOICE("values", N_("Values"), N_("The prior describes the sources as they are")),
    [TSL_DOMAIN_DIFFERENCES] = CHOICE("differences", N_("Neighbour differences"),
                                      N_("The prior describes edges; for photographs")),
    [TSL_DOMAIN_TIME_FREQUENCY] = CHOICE("time-frequency", N_("Time and frequency"),
                                         N_("The prior describes the spectrogram; for sound")),
};

static const TslChoice starts[] = {
    [TSL_START_FASTICA] =
        CHOICE("fastica", N_("FastICA"), N_("FastICA’s answer on a sample, and nothing more")),
    [TSL_START_RANDOM] = CHOICE("random", N_("Random"), N_("Directions that the seed draws")),
    [TSL_START_GIVEN] =
        CHOICE("given", N_("Given A"), N_("The A that was on screen, or one from a file")),
};

static const TslChoice amounts[] = {
    [TSL_AMOUNTS_STANDARD] =
        CHOICE("standard", N_("Unit variance"), N_("Each source has a variance of 1")),
    [TSL_AMOUNTS_FRACTIONS] =
        CHOICE("fractions", N_("Fractions"), N_("The sources sum to 1 at each site")),
    [TSL_AMOUNTS_INPUT] =
        CHOICE("input", N_("Input’s units"), N_("What each source adds to its strongest channel")),
};

static const TslChoice switch_states[] = {CHOICE("off", N_("Off"), N_("Off")),
                                          CHOICE("on", N_("On"), N_("On"))};

static bool has_model(G_GNUC_UNUSED const TslSettings *settings, const TslPriorParts *prior)
{
    return prior->law != TSL_LAW_NONE;
}

static bool has_given_model(const TslSettings *settings, const TslPriorParts *prior)
{
    return settings->start == TSL_START_GIVEN && has_model(settings, prior);
}

static bool is_non_negative(G_GNUC_UNUSED const TslSettings *settings, const TslPriorParts *prior)
{
    return prior->law == TSL_LAW_NON_NEGATIVE;
}

static bool has_prior(const TslSettings *settings, const TslPriorParts *prior)
{
    return has_model(settings, prior) && !is_non_negative(settings, prior) &&
           !prior->has_full_covariance;
}

static bool names_prior(const TslSettings *settings, G_GNUC_UNUSED const TslPriorParts *prior)
{
    return !tsl_estimator_info(settings)->ignores_prior;
}

static bool has_classes(G_GNUC_UNUSED const TslSettings *settings, const TslPriorParts *prior)
{
    return tsl_prior_has_classes(prior) && !prior->has_full_covariance;
}

static bool counts_classes(G_GNUC_UNUSED const TslSettings *settings, const TslPriorParts *prior)
{
    return (tsl_prior_has_classes(prior) || prior->shares_labels) && prior->n_classes == 0;
}

static bool takes_potential(G_GNUC_UNUSED const TslSettings *settings, const TslPriorParts *prior)
{
    return prior->takes_potential;
}

static bool has_filter(G_GNUC_UNUSED const TslSettings *settings, const TslPriorParts *prior)
{
    return tsl_prior_has_filter(prior);
}

static bool ties_neighbours(G_GNUC_UNUSED const TslSettings *settings, const TslPriorParts *prior)
{
    return prior->ties_neighbours;
}

static bool takes_domain(G_GNUC_UNUSED const TslSettings *settings, const TslPriorParts *prior)
{
    return !prior->owns_domain;
}

static bool has_frames(G_GNUC_UNUSED const TslSettings *settings, const TslPriorParts *prior)
{
    return prior->domain == TSL_DOMAIN_TIME_FREQUENCY;
}

static bool can_share_labels(const TslSettings *settings, const TslPriorParts *prior)
{
    return is_non_negative(settings, prior) ||
           (tsl_prior_has_classes(prior) && !prior->owns_domain);
}

static bool shares_classes(G_GNUC_UNUSED const TslSettings *settings, const TslPriorParts *prior)
{
    return tsl_prior_has_classes(prior) && prior->shares_labels && tsl_prior_has_means(prior);
}

static bool can_keep_sources(const TslSettings *settings, const TslPriorParts *prior)
{
    return tsl_prior_has_classes(prior) && !prior->shares_labels &&
           !tsl_estimator_info(settings)->is_textbook;
}

static bool takes_start(const TslSettings *settings, G_GNUC_UNUSED const TslPriorParts *prior)
{
    return !tsl_estimator_info(settings)->ignores_start;
}

static bool has_components(const TslSettings *settings, G_GNUC_UNUSED const TslPriorParts *prior)
{
    return settings->estimator == TSL_ESTIMATOR_GMM_PARAFAC;
}

static bool has_paper(const TslSettings *settings, G_GNUC_UNUSED const TslPriorParts *prior)
{
    return settings->finds_paper;
}

static bool lacks_paper(const TslSettings *settings, const TslPriorParts *prior)
{
    return !has_paper(settings, prior);
}

static bool may_drift(const TslSettings *settings, const TslPriorParts *prior)
{
    return settings->finds_drift && lacks_paper(settings, prior);
}

#define FIELD(field) .offset = offsetof(TslSettings, field)
#define CHOICES(table) .type = TSL_VALUE_CHOICE, .choices = (table), .max = G_N_ELEMENTS(table) - 1
#define SWITCH .type = TSL_VALUE_SWITCH, .choices = switch_states, .max = 1
#define INTEGERS(from, to) .type = TSL_VALUE_INTEGER, .min = (from), .max = (to)
#define REALS(from, to) .type = TSL_VALUE_REAL, .min = (from), .max = (to)
#define HYPERPARAMETER(field, from, to) \
    REALS(from, to), FIELD(hyper.field), .advanced = true, GOES_ON
#define OF_INSTRUMENT(field) \
    SWITCH, FIELD(field), .advanced = true, .is_of_instrument = true, RESTARTS
#define GOES_ON .on_change = TSL_CHANGE_GOES_ON
#define RESTARTS .on_change = TSL_CHANGE_RESTARTS

static const TslSettingInfo infos[TSL_N_SETTINGS] = {
    [TSL_SETTING_SOURCES] = {"sources", N_("Sources N"), N_("How many sources were mixed"),
                             INTEGERS(1, TSL_MAX_SOURCES), FIELD(n_sources), .allows_auto = true},
    [TSL_SETTING_PRIOR] = {"prior", N_("Prior"), N_("What the sources are assumed to look like"),
                           CHOICES(tsl_prior_table), FIELD(prior), .allows_auto = true,
                           .applies = names_prior},
    [TSL_SETTING_POTENTIAL] = {"potential", N_("Potential"), N_("The shape of the penalty"),
                               CHOICES(potentials), FIELD(potential), .applies = takes_potential},
    [TSL_SETTING_ORDER] = {"order", N_("Order"), N_("How many coefficients a filter has"),
                           INTEGERS(1, TSL_MAX_ORDER), FIELD(order), .allows_auto = true,
                           .applies = has_filter},
    [TSL_SETTING_CLASSES] = {"classes", N_("Classes K"), N_("How many levels a source takes"),
                             INTEGERS(1, TSL_MAX_CLASSES), FIELD(n_classes), .allows_auto = true,
                             .per_source = true, .applies = counts_classes},
    [TSL_SETTING_ALPHA] = {"alpha", N_("Alpha"), N_("How strongly neighbours are alike"),
                           REALS(0, 10), FIELD(alpha), .allows_auto = true, .per_source = true,
                           .applies = ties_neighbours, GOES_ON},
    [TSL_SETTING_ESTIMATOR] = {"estimator", N_("Estimator"), N_("How the unknowns are computed"),
                               CHOICES(tsl_estimator_table), FIELD(estimator)},
    [TSL_SETTING_START] = {"start", N_("Start"),
                           N_("Where the estimator begins; only Auto tries several"),
                           CHOICES(starts), FIELD(start), .allows_auto = true,
                           .applies = takes_start, RESTARTS},
    [TSL_SETTING_HOLD] = {"lock-columns", N_("Locked columns"),
                          N_("How many of the given A’s first columns keep their direction"),
                          INTEGERS(0, TSL_MAX_SOURCES), FIELD(n_held), .advanced = true,
                          .applies = has_given_model, RESTARTS},
    [TSL_SETTING_COMPONENTS] = {"components", N_("Components"),
                                N_("How many Gaussians the free mixture has"),
                                INTEGERS(2, TSL_MAX_COMPONENTS), FIELD(n_components),
                                .allows_auto = true, .applies = has_components},
    [TSL_SETTING_DOMAIN] = {"domain", N_("Domain"), N_("What the prior is applied to"),
                            CHOICES(domains), FIELD(domain), .allows_auto = true, .advanced = true,
                            .applies = takes_domain},
    [TSL_SETTING_HOP] = {"hop", N_("Hop"),
                         N_("Samples between a spectrogram’s frames, which are twice as long"),
                         INTEGERS(TSL_LEAST_HOP, TSL_MAX_HOP), FIELD(hop), .allows_auto = true,
                         .advanced = true, .applies = has_frames},
    [TSL_SETTING_NON_NEGATIVE] = {"non-negative", N_("Non-negative"),
                                  N_("A and the sources are amounts of light; for spectral cubes"),
                                  SWITCH, FIELD(is_non_negative), .allows_auto = true,
                                  .applies = has_model},
    [TSL_SETTING_AMOUNTS] = {"amounts", N_("Amounts"),
                             N_("The scale on which non-negative sources are shown and exported"),
                             CHOICES(amounts), FIELD(amounts), .applies = is_non_negative, GOES_ON},
    [TSL_SETTING_VARIABILITY] =
        {"variability", N_("Materials vary"),
         N_("A spectrum is then the centre of its pure sites, so it needs some"), SWITCH,
         FIELD(spectra_vary), .allows_auto = true, .advanced = true, .applies = is_non_negative,
         RESTARTS},
    [TSL_SETTING_SHARED_LABELS] = {"shared-labels", N_("Shared labels"),
                                   N_("One label map serves all sources"), SWITCH,
                                   FIELD(shares_labels), .allows_auto = true, .advanced = true,
                                   .applies = can_share_labels},
    [TSL_SETTING_FULL_COVARIANCE] =
        {"full-covariance", N_("Full covariances"),
         N_("Each shared class has one; for segmenting, not for separating"), SWITCH,
         FIELD(has_full_covariance), .advanced = true, .applies = shares_classes, RESTARTS},
    [TSL_SETTING_LOCK_SPECTRA] = {"lock-spectra", N_("Hold known spectra"),
                                  N_("Hold them, rather than only start from them"), SWITCH,
                                  FIELD(locks_spectra), .applies = has_model},
    [TSL_SETTING_TEXTBOOK] = {"textbook", N_("Textbook updates"),
                              N_("Update A from the estimated sources; stalls at low noise"),
                              SWITCH, FIELD(is_textbook), .advanced = true,
                              .applies = can_keep_sources},
    [TSL_SETTING_DENSITY] = {"density", N_("Optical density"),
                             N_("The sources absorb light, as stains do; the white point is found"),
                             OF_INSTRUMENT(takes_density)},
    [TSL_SETTING_GLITCHES] = {"glitches", N_("Glitches"),
                              N_("Leave spikes, dropouts and padding out of the fit"),
                              OF_INSTRUMENT(finds_glitches), .allows_auto = true},
    [TSL_SETTING_CLIPPING] = {"clipping", N_("Clipping"),
                              N_("A value at a channel’s limit may lie beyond it"),
                              OF_INSTRUMENT(finds_clipping), .allows_auto = true},
    [TSL_SETTING_DRIFT] = {"drift", N_("Drift"),
                           N_("The offset may vary slowly; for drift and uneven light"),
                           OF_INSTRUMENT(finds_drift), .allows_auto = true, .applies = lacks_paper},
    [TSL_SETTING_KNOTS] = {"knots", N_("Closest knots"),
                           N_("The fewest pixels or samples between the knots of the drift"),
                           INTEGERS(1, G_MAXINT), FIELD(least_knot_span), .allows_auto = true,
                           .advanced = true, .is_of_instrument = true, .applies = may_drift,
                           RESTARTS},
    [TSL_SETTING_JUMPS] = {"jumps", N_("Jumps"), N_("The offset of a signal may jump"),
                           OF_INSTRUMENT(finds_jumps), .allows_auto = true, .applies = lacks_paper},
    [TSL_SETTING_PAPER] = {"paper", N_("Paper"),
                           N_("The offset of an image is the paper under its dark marks"),
                           OF_INSTRUMENT(finds_paper)},
    [TSL_SETTING_MAIN_INK] = {"main-ink", N_("Main ink only"),
                              N_("In more than three bands, marks of another spectrum are paper"),
                              OF_INSTRUMENT(finds_main_ink), .applies = has_paper},
    [TSL_SETTING_TWO_SIDED] = {"two-sided", N_("Two sides"),
                               N_("Two pictures are the front and the back of one leaf"),
                               OF_INSTRUMENT(is_two_sided), .allows_auto = true,
                               .applies = has_paper},
    [TSL_SETTING_REGISTER] = {"register", N_("Register"),
                              N_("Pictures may be shifted, turned or scaled against the first"),
                              OF_INSTRUMENT(registers), .allows_auto = true},
    [TSL_SETTING_ROOM] = {"room", N_("Room"),
                          N_("Microphones hear the sources with delays and echoes"),
                          OF_INSTRUMENT(is_room), .allows_auto = true, .applies = lacks_paper},
    [TSL_SETTING_MIXING_DEVIATION] = {"mixing-deviation", N_("Prior spread of A"),
                                      N_("Standard deviation of its entries, on whitened data"),
                                      HYPERPARAMETER(mixing_deviation, 0.1, 100),
                                      .applies = has_prior},
    [TSL_SETTING_MEAN_DEVIATION] = {"mean-deviation", N_("Prior spread of means"),
                                    N_("Standard deviation of the class means"),
                                    HYPERPARAMETER(mean_deviation, 0.01, 100),
                                    .applies = has_classes},
    [TSL_SETTING_VARIANCE_SHAPE] = {"variance-shape", N_("Variance prior: shape"),
                                    N_("Counts as twice this many sites in each class"),
                                    HYPERPARAMETER(variance_shape, 0.01, 1e4),
                                    .applies = has_classes},
    [TSL_SETTING_VARIANCE_SCALE] = {"variance-scale", N_("Variance prior: scale"),
                                    N_("The shape times the expected class variance"),
                                    HYPERPARAMETER(variance_scale, 1e-4, 1e4),
                                    .applies = has_classes},
    [TSL_SETTING_NOISE_SHAPE] = {"noise-shape", N_("Noise prior: shape"),
                                 N_("More pulls the noise harder toward scale / shape"),
                                 HYPERPARAMETER(noise_shape, 0.01, 1e4), .applies = has_prior},
    [TSL_SETTING_NOISE_SCALE] = {"noise-scale", N_("Noise prior: scale"),
                                 N_("The shape times the expected share of noise"),
                                 HYPERPARAMETER(noise_scale, 1e-6, 1e4), .applies = has_prior},
    [TSL_SETTING_NOISE_SPREAD] = {"noise-spread", N_("Noise prior: spread"),
                                  N_("How far the logarithms of the channels’ noises may differ"),
                                  HYPERPARAMETER(noise_spread, 0.01, 100), .applies = has_prior},
    [TSL_SETTING_ITERATIONS] = {"iterations", N_("Iteration limit"),
                                N_("Stop after this many iterations"), INTEGERS(1, 1000000),
                                FIELD(max_iterations), .advanced = true, GOES_ON},
    [TSL_SETTING_SEED] = {"seed", N_("Seed"), N_("The same seed gives the same result"),
                          INTEGERS(0, G_MAXINT), FIELD(seed), .advanced = true, RESTARTS},
    [TSL_SETTING_THREADS] = {"threads", N_("Threads"), N_("How many processor cores to use"),
                             INTEGERS(1, 1024), FIELD(n_threads), .allows_auto = true,
                             .advanced = true, GOES_ON},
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
        .locks_spectra = true,
        .max_iterations = 1500,
        .seed = 1,
    };

    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        if (infos[id].allows_auto)
            tsl_settings_set(&settings, id, TSL_ALL_SOURCES, TSL_AUTO);
    return settings;
}

static bool bears_on_rooms(TslSettingId id)
{
    return infos[id].is_of_instrument || id == TSL_SETTING_SOURCES || id == TSL_SETTING_PRIOR ||
           id == TSL_SETTING_ALPHA || id == TSL_SETTING_ESTIMATOR || id == TSL_SETTING_ITERATIONS ||
           id == TSL_SETTING_SEED || id == TSL_SETTING_THREADS;
}

bool tsl_settings_applies(const TslSettings *settings, TslSettingId id)
{
    const TslPriorParts prior = tsl_prior_parts(settings);

    if (prior.is_convolutive && !bears_on_rooms(id))
        return false;
    return !infos[id].applies || infos[id].applies(settings, &prior);
}
