/* Several starts, each fitted briefly on a small sample; the best goes on. */
#pragma once

#include "methods/tsl-methods.h"

/* A start as it was entered, and as it came out. */
typedef struct {
    TslModel *first, *fitted;
    TslProgress progress;
    TslStepRecord step;
} TslEntry;

typedef struct {
    const TslTrialData *data;
    TslSettings settings; /* of the trials */
    TslPriorParts prior;
    TslPlanes *sample; /* in the prior's domain */
    TslEntry best;     /* so far */
} TslMultistart;

TslMultistart tsl_multistart_make(const TslTrialData *data, const TslSettings *settings);
void tsl_multistart_clear(TslMultistart *multistart);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslMultistart, tsl_multistart_clear)

/* `first` must have the multistart's prior. `name` is static, for gettext. */
void tsl_multistart_enter(TslMultistart *multistart, const TslModel *first, const char *name,
                          size_t n_steps);

/* The same in two halves: any thread may try a start, and the second takes the entry. */
TslEntry tsl_multistart_try(const TslMultistart *multistart, const TslModel *first,
                            const char *name, size_t n_steps);
void tsl_multistart_keep_best(TslMultistart *multistart, TslEntry entry);

/* Fits the best so far on a larger sample. */
void tsl_multistart_fit_winner(TslMultistart *multistart);

/* A new model for a run with `settings` to begin at. */
TslModel *tsl_multistart_finish(TslMultistart *multistart, const TslSettings *settings);
