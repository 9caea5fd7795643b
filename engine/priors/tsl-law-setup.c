#include "priors/tsl-law-setup.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "priors/tsl-potential.h"
#include "priors/tsl-prior-draw.h"

static const TslKnobInfo knobs[TSL_N_KNOBS] = {
    [TSL_KNOB_CLASSES] = {"classes", N_("Classes K"), N_("How many levels a source takes"), 2,
                          TSL_MAX_CLASSES, 1, .usual = 3},
    [TSL_KNOB_ALPHA] = {"alpha", N_("Alpha α"), N_("How strongly neighbours are alike"), 0, 4, 0.01,
                        .usual = 1.5},
    [TSL_KNOB_SPREAD] = {"spread", N_("Spread σ"), N_("Within a class; the means lie 1 apart"),
                         0.02, 0.6, 0.01, .usual = 0.15},
    [TSL_KNOB_SMOOTHNESS] = {"smoothness", N_("Smoothness κ"),
                             N_("A neighbour’s pull, against 1 for the class mean’s"), 0, 20, 0.1,
                             .usual = 6},
    [TSL_KNOB_EXPONENT] = {"exponent", N_("Exponent β"),
                           N_("1 is Laplace’s law, and 2 is Gaussian"), 1, 2, 0.01, .usual = 1.3},
    [TSL_KNOB_DEGREES] = {"degrees", N_("Degrees of Freedom ν"),
                          N_("The fewer, the heavier the tails"), 2.2, 20, 0.1, .usual = 3},
    [TSL_KNOB_ORDER] = {"order", N_("Order P"), N_("How many coefficients a filter has"), 1,
                        TSL_MAX_ORDER, 1, .usual = 1},
    [TSL_KNOB_RADIUS] = {"radius", N_("Strength ρ"), N_("0 leaves the noise white"), 0, 0.98, 0.01,
                         .usual = 0.85},
};

const TslKnobInfo *tsl_knob_info(TslKnob knob)
{
    return &knobs[knob];
}

TslLawSetup tsl_law_setup_from(const TslSettings *settings)
{
    TslLawSetup setup = {settings->prior == TSL_PRIOR_AUTO || settings->prior >= TSL_N_PRIOR_LAWS
                             ? TSL_PRIOR_CGM
                             : settings->prior,
                         settings->potential, .seed = (unsigned)settings->seed};

    for (TslKnob knob = 0; knob < TSL_N_KNOBS; knob++) {
        const double asked = knob == TSL_KNOB_CLASSES ? settings->n_classes[0]
                             : knob == TSL_KNOB_ALPHA ? settings->alpha[0]
                             : knob == TSL_KNOB_ORDER ? settings->order
                                                      : TSL_AUTO;

        setup.knobs[knob] =
            asked == TSL_AUTO ? knobs[knob].usual : CLAMP(asked, knobs[knob].min, knobs[knob].max);
    }
    return setup;
}

static TslSettings settings_of(const TslLawSetup *setup)
{
    TslSettings settings = tsl_settings_default();

    settings.prior = setup->prior;
    settings.potential = setup->potential;
    settings.n_classes[0] = (int)setup->knobs[TSL_KNOB_CLASSES];
    settings.alpha[0] = setup->knobs[TSL_KNOB_ALPHA];
    settings.order = (int)setup->knobs[TSL_KNOB_ORDER];
    return settings;
}

TslPriorParts tsl_law_setup_parts(const TslLawSetup *setup)
{
    const TslSettings settings = settings_of(setup);

    return tsl_prior_parts(&settings);
}

bool tsl_law_setup_uses(const TslLawSetup *setup, TslKnob knob)
{
    const TslPriorParts prior = tsl_law_setup_parts(setup);
    const bool is_filter = tsl_prior_has_filter(&prior);
    const bool uses[TSL_N_KNOBS] = {
        [TSL_KNOB_CLASSES] = tsl_prior_has_classes(&prior) && prior.n_classes == 0,
        [TSL_KNOB_ALPHA] = prior.ties_neighbours,
        [TSL_KNOB_SPREAD] = tsl_prior_has_classes(&prior),
        [TSL_KNOB_SMOOTHNESS] = prior.follows_neighbours,
        [TSL_KNOB_EXPONENT] = prior.potential == TSL_POTENTIAL_POWER,
        [TSL_KNOB_DEGREES] = prior.potential == TSL_POTENTIAL_STUDENT,
        [TSL_KNOB_ORDER] = is_filter,
        [TSL_KNOB_RADIUS] = is_filter,
    };

    return uses[knob];
}

bool tsl_law_setup_is_chain(const TslLawSetup *setup)
{
    const TslPriorParts prior = tsl_law_setup_parts(setup);

    return tsl_prior_has_classes(&prior) && prior.ties_neighbours;
}

TslSourceModel tsl_law_setup_source(const TslLawSetup *setup, TslKind kind)
{
    const TslSettings settings = settings_of(setup);
    const TslPriorParts prior = tsl_prior_parts(&settings);
    TslSourceModel source = tsl_prior_typical(&settings, kind);

    for (size_t k = 0; k < source.n_classes; k++)
        source.variance[k] = pow(setup->knobs[TSL_KNOB_SPREAD], 2);
    if (source.smoothness > 0) {
        /* Isolation follows smoothness, which keeps a class's spread about the same. */
        source.isolation =
            1 + (source.isolation - 1) * setup->knobs[TSL_KNOB_SMOOTHNESS] / source.smoothness;
        source.smoothness = setup->knobs[TSL_KNOB_SMOOTHNESS];
    }
    if (source.shape > 0) {
        source.shape = setup->knobs[prior.potential == TSL_POTENTIAL_POWER ? TSL_KNOB_EXPONENT
                                                                           : TSL_KNOB_DEGREES];
        source.gain = 1 / tsl_density_make(prior.potential, source.shape, false).mean_square;
    }
    tsl_prior_set_filter(prior.law, kind, setup->knobs[TSL_KNOB_RADIUS], &source);
    return source;
}
