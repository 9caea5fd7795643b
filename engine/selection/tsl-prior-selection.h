/* Chooses the prior that pins the unmixing down best: the one under which two halves of the data
 * agree most closely. A likelihood would reward what is predictable in all the sources together,
 * which says nothing of A. */
#pragma once

#include "diagnostics/tsl-referee.h"
#include "selection/tsl-candidates.h"

/* In dB. A score is uncertain by about this much, so a simpler prior wins within it. */
#define TSL_TIE 2.0

/* Other fits to a sample, to check a result by. There are none where the sources outnumber the
 * dimensions. */
typedef struct {
    TslHalves halves; /* under the prior in force */
    TslReferee referee;
    bool has_runner_up; /* another prior was steady enough to take its place */
} TslReplicas;

void tsl_replicas_clear(TslReplicas *replicas);

/* Sets the prior and the domain where `settings` leave them open, and appends a TslTrial for each
 * candidate. The fits are on the first `n_components` dimensions. */
TslReplicas tsl_select_prior(const TslTrialData *data, size_t n_components, TslCandidateSet refuted,
                             TslSettings *settings, GArray *trials);

/* The hop whose spectrogram is the sparsest. */
int tsl_choose_hop(const TslPlanes *values);

/* Sets each K that `settings` leaves open, from the sources that the model's mixing matrix gives,
 * and appends a TslTrial for each that was tried. Where any column may end at any source, their
 * scores are pooled. */
void tsl_choose_classes(const TslTrialData *data, const TslModel *model, bool is_pooled,
                        TslSettings *settings, GArray *trials);
