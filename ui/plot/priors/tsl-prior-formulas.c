#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/canvas/tsl-formula.h"
#include "plot/priors/tsl-prior-panels.h"

#define GREATEST_SIZE 21.0
#define GAP 36.0

typedef struct {
    const char *formula;
    const char *note; /* pass it through gettext */
} Line;

#define VALUES_OF_CLASSES                                       \
    {                                                           \
        "p(f | z) = ∏_r N(f_r | m_{z_r}, σ^2)",                 \
            N_("Each value is Gaussian about its class’s mean") \
    }
#define POTTS                                                    \
    {                                                            \
        "p(z) ∝ ∏_r w_{z_r} exp(α ∑_{r∼s} [z_r = z_s])",         \
            N_("Each pair of neighbours with one label earns α") \
    }
#define TIED_SCALE                                         \
    {                                                      \
        "s_r^2 ∝ e^{−α} ⟨f^2⟩ + (1 − e^{−α}) ⟨f^2⟩_r",     \
            N_("The scale follows the mean square nearby") \
    }

/* Where the second is missing, it is the potential. */
static const Line lines[TSL_N_PRIORS][2] = {
    [TSL_PRIOR_IGM] = {{"p(z) = ∏_r w_{z_r}", N_("Each site r draws its label alone")},
                       VALUES_OF_CLASSES},
    [TSL_PRIOR_CGM] = {POTTS, VALUES_OF_CLASSES},
    [TSL_PRIOR_TWO_LEVEL] = {{"p(z_r = 1) = p(z_r = 2) = \\frac{1}{2}",
                              N_("Each site r tosses a fair coin")},
                             VALUES_OF_CLASSES},
    [TSL_PRIOR_GAUSS_MARKOV] =
        {POTTS,
         {"p(f | z) ∝ exp(−∑_r \\frac{(f_r − m_{z_r})^2}{2τ} − κ ∑_{r∼s} [z_r = z_s] \\frac{(f_r − "
          "f_s)^2}{2τ})",
          N_("A value follows its class’s mean, and its neighbours within the region")}},
    [TSL_PRIOR_ENERGY] = {{"f_r ∼ N(0, s_r^2 v_r),   p(v) = \\frac{1}{2} e^{−v/2}",
                           N_("A hidden variance at each site gives Laplace’s law")},
                          TIED_SCALE},
    [TSL_PRIOR_STUDENT] =
        {{"f_r ∼ N(0, s_r^2 v_r),   \\frac{1}{v} ∼ Gamma(\\frac{ν}{2}, \\frac{ν}{2})",
          N_("A hidden variance at each site gives Student’s law")},
         TIED_SCALE},
    [TSL_PRIOR_GAUSSIAN] = {{"p(f) = ∏_r N(f_r | 0, 1)",
                             N_("A rotation of such sources has the same law")}},
    [TSL_PRIOR_MA] = {{"f_r = u_r + ∑_{k = 1}^P c_k u_{r−k}",
                       N_("In an image, along the rows and the columns")},
                      {"u_r ∼ N(0, 1),   c_k = ρ^k",
                       N_("White noise, and the coefficients used here")}},
    [TSL_PRIOR_AR] = {{"f_r + ∑_{k = 1}^P c_k f_{r−k} = u_r",
                       N_("In an image, along the rows and the columns")},
                      {"u_r ∼ N(0, 1),   c_k = (−ρ)^k",
                       N_("White noise, and the coefficients used here")}},
    [TSL_PRIOR_SEPARABLE] = {{"p(f) ∝ exp(−∑_r φ(\\frac{f_r}{λ}))",
                              N_("Each value pays alone, on the scale λ")}},
    [TSL_PRIOR_MARKOV] = {{"p(f) ∝ exp(−∑_{r∼s} φ(\\frac{f_r − f_s}{λ}))",
                           N_("Each pair of neighbours pays for its step")}},
};

static const Line potentials[] = {
    [TSL_POTENTIAL_QUADRATIC] = {"φ(t) = \\frac{t^2}{2}", N_("The Gaussian’s potential")},
    [TSL_POTENTIAL_POWER] = {"φ(t) = |t|^β", N_("Below 2, large values cost less")},
    [TSL_POTENTIAL_ENTROPY] = {"φ(t) = (1 + t) ln(1 + t) − t", N_("A steep wall keeps t above −1")},
    [TSL_POTENTIAL_TRUNCATED] = {"φ(t) = 4 min(t^2, 1)",
                                 N_("Bounded, so t is drawn only from −4 to 4")},
    [TSL_POTENTIAL_RATIONAL] = {"φ(t) = \\frac{4 t^2}{1 + t^2}",
                                N_("Bounded, so t is drawn only from −4 to 4")},
};

static Line line_of(const TslLawSetup *setup, size_t index)
{
    const TslPriorParts prior = tsl_law_setup_parts(setup);

    if (lines[setup->prior][index].formula)
        return lines[setup->prior][index];
    if (prior.potential == TSL_POTENTIAL_ENTROPY && !tsl_prior_has_means(&prior))
        return (Line){"φ(t) = (1 + |t|) ln(1 + |t|) − |t|", N_("Steps up and down cost alike")};
    return potentials[prior.potential];
}

/* The two share a size and a baseline, and the width in proportion to their needs. */
void tsl_prior_sample_plot_formulas(TslCanvas *canvas, gconstpointer sample, TslRect area)
{
    const TslLawSetup *setup = &((const TslPriorSample *)sample)->setup;
    const Line pair[] = {line_of(setup, 0), line_of(setup, 1)};
    g_autofree char *both = g_strconcat(pair[0].formula, pair[1].formula, NULL);
    const double height = area.height - TSL_LINE - GAP / 4;
    const double size = tsl_formula_fit(canvas, both, GREATEST_SIZE, area.width - GAP, height);
    const TslFormulaBox box = tsl_formula_measure(canvas, both, size);
    const double first = tsl_formula_measure(canvas, pair[0].formula, size).width;
    const double split = fmin(fmax(area.width / 2, first + GAP), area.width - (box.width - first));
    const TslRect halves[] = {{area.x, area.y, split - GAP / 4, height},
                              {area.x + split, area.y, area.width - split, height}};

    for (size_t i = 0; i < G_N_ELEMENTS(pair); i++) {
        tsl_formula_draw(
            canvas, pair[i].formula, size,
            (TslPoint){halves[i].x + 2, area.y + (height + box.ascent - box.descent) / 2},
            canvas->theme.ink);
        tsl_canvas_text(canvas, (TslPoint){halves[i].x, area.y + height + TSL_LINE / 2},
                        (TslTextStyle){TSL_TEXT_DIM, .max_width = fmax(halves[i].width, 1)},
                        _(pair[i].note));
    }
}
