/* Chooses the prior that pins the unmixing down best: the one under which two halves of the data
 * agree most closely. A likelihood would reward what is predictable in all the sources together,
 * which says nothing of A. */
#pragma once

#include "diagnostics/tsl-halves.h"

/* In dB. A score is uncertain by about this much, so a simpler prior wins within it. */
#define TSL_TIE 2.0

/* Sets the prior and the domain where `settings` leave them open, and appends a TslTrial for each
 * candidate. Returns the fits to the halves, on the first `n_components` dimensions, under the
 * prior that is then in force; none where the sources are more. */
TslHalves tsl_select_prior(const TslTrialData *data, size_t n_components, TslSettings *settings,
                           GArray *trials);

/* The hop whose spectrogram is the sparsest. */
int tsl_choose_hop(const TslPlanes *values);

/* Sets each K that `settings` leaves open, from the sources that the model's mixing matrix gives,
 * and appends a TslTrial for each that was tried. Where any column may end at any source, their
 * scores are pooled. */
void tsl_choose_classes(const TslTrialData *data, const TslModel *model, bool is_pooled,
                        TslSettings *settings, GArray *trials);
