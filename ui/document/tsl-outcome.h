/* A document's work as it stood, for a worker thread to take to the whole input. */
#pragma once

#include "document/tsl-document.h"

typedef struct {
    TslProject *project;
    TslDataset *whole;
} TslOutcome;

/* Whether the run is at rest, and past its start. */
bool tsl_outcome_is_ready(TslDocument *document);

/* Whether the fit saw the data through a filter, or without a drift. A page keeps its paper. */
bool tsl_outcome_can_filter(TslDocument *document);

TslOutcome *tsl_outcome_new(TslDocument *document);
void tsl_outcome_free(TslOutcome *outcome);

/* Takes the project's result from the prepared copy to the whole. */
bool tsl_outcome_cover(TslOutcome *outcome, TslDetail detail, GCancellable *cancellable,
                       GError **error);
