#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/canvas/tsl-formula.h"
#include "plot/priors/tsl-prior-panels.h"

#define GREATEST_SIZE 21.0
#define GAP 36.0

static const TslFormula potentials[] = {
    [TSL_POTENTIAL_QUADRATIC] = {"φ(t) = \\frac{t^2}{2}", N_("The Gaussian’s potential")},
    [TSL_POTENTIAL_POWER] = {"φ(t) = |t|^β", N_("Below 2, large values cost less")},
    [TSL_POTENTIAL_ENTROPY] = {"φ(t) = (1 + t) ln(1 + t) − t", N_("A steep wall keeps t above −1")},
    [TSL_POTENTIAL_TRUNCATED] = {"φ(t) = 4 min(t^2, 1)",
                                 N_("Bounded, so t is drawn only from −4 to 4")},
    [TSL_POTENTIAL_RATIONAL] = {"φ(t) = \\frac{4 t^2}{1 + t^2}",
                                N_("Bounded, so t is drawn only from −4 to 4")},
};

static TslFormula line_of(const TslLawSetup *setup, size_t index)
{
    const TslPriorParts prior = tsl_law_setup_parts(setup);

    if (tsl_prior_table[setup->prior].prior->formulas[index].text)
        return tsl_prior_table[setup->prior].prior->formulas[index];
    if (prior.potential == TSL_POTENTIAL_ENTROPY && !tsl_prior_has_means(&prior))
        return (TslFormula){"φ(t) = (1 + |t|) ln(1 + |t|) − |t|",
                            N_("Steps up and down cost alike")};
    return potentials[prior.potential];
}

/* The two share a size and a baseline, and the width in proportion to their needs. */
void tsl_prior_sample_plot_formulas(TslCanvas *canvas, gconstpointer sample, TslRect area)
{
    const TslLawSetup *setup = &((const TslPriorSample *)sample)->setup;
    const TslFormula pair[] = {line_of(setup, 0), line_of(setup, 1)};
    g_autofree char *both = g_strconcat(pair[0].text, pair[1].text, NULL);
    const double height = area.height - TSL_LINE - GAP / 4;
    const double size = tsl_formula_fit(canvas, both, GREATEST_SIZE, area.width - GAP, height);
    const TslFormulaBox box = tsl_formula_measure(canvas, both, size);
    const double first = tsl_formula_measure(canvas, pair[0].text, size).width;
    const double split = fmin(fmax(area.width / 2, first + GAP), area.width - (box.width - first));
    const TslRect halves[] = {{area.x, area.y, split - GAP / 4, height},
                              {area.x + split, area.y, area.width - split, height}};

    for (size_t i = 0; i < G_N_ELEMENTS(pair); i++) {
        tsl_formula_draw(
            canvas, pair[i].text, size,
            (TslPoint){halves[i].x + 2, area.y + (height + box.ascent - box.descent) / 2},
            canvas->theme.ink);
        tsl_canvas_text(canvas, (TslPoint){halves[i].x, area.y + height + TSL_LINE / 2},
                        (TslTextStyle){TSL_TEXT_DIM, .max_width = fmax(halves[i].width, 1)},
                        _(pair[i].meaning));
    }
}
