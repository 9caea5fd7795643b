/* Several starts, each fitted briefly on a small sample; the best goes on. */
#pragma once

#include "start/tsl-trial.h"

/* A start as it was entered, and as it came out. */
typedef struct {
    TslModel *first, *fitted;
    double objective;
} TslEntry;

typedef struct {
    const TslTrialData *data;
    TslSettings settings; /* of the trials */
    TslPriorParts prior;
    TslPlanes *sample; /* in the prior's domain */
    TslEntry best;     /* so far */
} TslContest;

TslContest tsl_contest_make(const TslTrialData *data, const TslSettings *settings);
void tsl_contest_clear(TslContest *contest);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslContest, tsl_contest_clear)

/* `first` must have the contest's prior. */
void tsl_contest_enter(TslContest *contest, const TslModel *first, size_t n_steps);

/* The same in two halves: any thread may try a start, and the judging takes the entry. */
TslEntry tsl_contest_try(const TslContest *contest, const TslModel *first, size_t n_steps);
void tsl_contest_judge(TslContest *contest, TslEntry entry);

/* Fits the best so far on a larger sample. */
void tsl_contest_fit_winner(TslContest *contest);

/* Ends the contest. Returns a start for a run with `settings`. */
TslModel *tsl_contest_take_winner(TslContest *contest, const TslSettings *settings);
