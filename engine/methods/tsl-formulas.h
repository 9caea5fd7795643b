/* Formulas that several methods share. */
#pragma once

#include <glib/gi18n-lib.h>

#include "model/tsl-step.h"

#define TSL_CLASS_COVARIANCE "A V_z A^T + R"
#define TSL_CLASS_LAW "N(g; A m_z + b, " TSL_CLASS_COVARIANCE ")"
#define TSL_CLASS_MEAN "m_z + V_z A^T (" TSL_CLASS_COVARIANCE ")^{−1} (g − b − A m_z)"

#define TSL_LINEAR_SOURCES                                                                        \
    {                                                                                             \
        "f = W (g − b)", N_("The sources are plain combinations of the channels, noise and all.") \
    }

/* The label step under any tie and decision, where a site's values give a class `evidence`. Its
 * text is interned. */
TslFormula tsl_label_formula(const TslStepRecord *step, const char *evidence);

/* The published name of that step, with its parameter step. */
const char *tsl_label_step_name(const TslStepRecord *step);

/* For classes with the sources integrated out. */
TslFormula tsl_class_parameter_formula(TslDecision decision);
TslFormula tsl_class_source_formula(TslDecision decision);

/* For a law without labels. */
TslFormula tsl_variance_formula(const TslStepRecord *step);

/* The untranslated name of a label sweep's objective. Tied labels are judged by their neighbours.
 */
const char *tsl_likelihood_name(bool is_tied);
