/* Every named prior: its words, its parts and its formulas. */
#include <glib/gi18n-lib.h>

#include "settings/tsl-prior.h"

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

const TslChoice tsl_prior_table[TSL_N_PRIORS] = {
    [TSL_PRIOR_IGM] = {"igm", N_("Independent classes (IGM)"),
                       N_("Each site picks its class on its own"), "IGM",
                       .prior = &(const TslPriorInfo){{.law = TSL_LAW_CLASSES},
                                                      {{"p(z) = ∏_r w_{z_r}",
                                                        N_("Each site r draws its label alone")},
                                                       VALUES_OF_CLASSES}}},
    [TSL_PRIOR_CGM] = {"cgm", N_("Regions (CGM)"), N_("Neighbouring sites tend to share a class"),
                       "CGM",
                       .prior =
                           &(const TslPriorInfo){{.law = TSL_LAW_CLASSES, .ties_neighbours = true},
                                                 {POTTS, VALUES_OF_CLASSES}}},
    [TSL_PRIOR_TWO_LEVEL] = {"two-level", N_("Two levels"),
                             N_("Two equally likely levels with one variance"),
                             .prior =
                                 &(const TslPriorInfo){{.law = TSL_LAW_CLASSES,
                                                        .owns_domain = true,
                                                        .n_classes = 2,
                                                        .has_equal_classes = true},
                                                       {{"p(z_r = 1) = p(z_r = 2) = \\frac{1}{2}",
                                                         N_("Each site r tosses a fair coin")},
                                                        VALUES_OF_CLASSES}}},
    [TSL_PRIOR_GAUSS_MARKOV] =
        {"gauss-markov", N_("Smooth regions"),
         N_("A site follows its neighbours, except at a contour"),
         .prior =
             &(const TslPriorInfo){
                 {.law = TSL_LAW_CLASSES,
                  .ties_neighbours = true,
                  .owns_domain = true,
                  .follows_neighbours = true},
                 {POTTS,
                  {"p(f | z) ∝ exp(−∑_r \\frac{(f_r − m_{z_r})^2}{2τ} − κ ∑_{r∼s} [z_r = z_s] "
                   "\\frac{(f_r − "
                   "f_s)^2}{2τ})",
                   N_("In a signal, a value follows just the one before it")}}}},
    [TSL_PRIOR_ENERGY] =
        {"energy", N_("Varying energy"), N_("Each site has its own gamma-distributed variance"),
         .prior = &(
             const TslPriorInfo){{.law = TSL_LAW_POTENTIAL,
                                  .ties_neighbours = true,
                                  .potential = TSL_POTENTIAL_VARIANCE_GAMMA},
                                 {{"f_r ∼ N(0, s_r^2 v_r),   v ∼ Gamma(\\frac{3}{2}, \\frac{3}{4})",
                                   N_("A hidden variance at each site gives a variance-gamma law")},
                                  TIED_SCALE}}},
    [TSL_PRIOR_STUDENT] =
        {"student", N_("Heavy tails (Student)"), N_("Each site has its own inverse-gamma variance"),
         "Student",
         .prior =
             &(const TslPriorInfo){
                 {.law = TSL_LAW_POTENTIAL,
                  .ties_neighbours =
                      true,
                  .potential = TSL_POTENTIAL_STUDENT},
                 {{"f_r ∼ N(0, s_r^2 v_r),   \\frac{1}{v} ∼ Gamma(\\frac{ν}{2}, \\frac{ν}{2})",
                   N_("A hidden variance at each site gives Student’s law")},
                  TIED_SCALE}}},
    [TSL_PRIOR_GAUSSIAN] =
        {"gaussian", N_("White Gaussian"), N_("The one kind of source that cannot be separated"),
         .prior =
             &(const TslPriorInfo){{.law = TSL_LAW_POTENTIAL, .potential = TSL_POTENTIAL_QUADRATIC},
                                   {{"p(f) = ∏_r N(f_r | 0, 1)",
                                     N_("A rotation of such sources has the same law")}}}},
    [TSL_PRIOR_MA] =
        {"ma", N_("Moving average (MA)"), N_("Filtered Gaussian noise"), "MA",
         .prior =
             &(const TslPriorInfo){
                 {.domain = TSL_DOMAIN_FREQUENCY, .law = TSL_LAW_MA, .owns_domain = true},
                 {{"f_r = u_r + ∑_{k = 1}^P c_k u_{r−k}",
                   N_("In an image, along the rows and the columns")},
                  {"u_r ∼ N(0, 1),   c_k = ρ^k",
                   N_("White noise, and the coefficients used here")}}}},
    [TSL_PRIOR_AR] =
        {"ar", N_("Autoregressive (AR)"), N_("Gaussian noise with resonances"), "AR",
         .prior =
             &(const TslPriorInfo){
                 {.domain = TSL_DOMAIN_FREQUENCY, .law = TSL_LAW_AR, .owns_domain = true},
                 {{"f_r + ∑_{k = 1}^P c_k f_{r−k} = u_r",
                   N_("In an image, along the rows and the columns")},
                  {"u_r ∼ N(0, 1),   c_k = (−ρ)^k",
                   N_("White noise, and the coefficients used here")}}}},
    [TSL_PRIOR_SEPARABLE] =
        {"separable", N_("Potential on values"), N_("Each value pays a penalty of its own"),
         .prior = &(const TslPriorInfo){{.law = TSL_LAW_POTENTIAL, .takes_potential = true},
                                        {{"p(f) ∝ exp(−∑_r φ(\\frac{f_r}{λ}))",
                                          N_("Each value pays alone, on the scale λ")}}}},
    [TSL_PRIOR_MARKOV] =
        {"markov", N_("Potential on differences"),
         N_("Each step between neighbours pays a penalty"),
         .prior = &(const TslPriorInfo){{.domain = TSL_DOMAIN_DIFFERENCES,
                                         .law = TSL_LAW_POTENTIAL,
                                         .takes_potential = true},
                                        {{"p(f) ∝ exp(−∑_{r∼s} φ(\\frac{f_r − f_s}{λ}))",
                                          N_("Each pair of neighbours pays for its step")}}}},
    [TSL_PRIOR_MOMENTS] = {"moments", N_("Moments only"),
                           N_("No law: only correlations, skewness and kurtosis count"),
                           .prior =
                               &(const TslPriorInfo){{.law = TSL_LAW_NONE, .owns_domain = true}}},
};
