/* Scores the candidates for the prior, each by a guess at its signal-to-interference ratio. */
#pragma once

#include "diagnostics/tsl-referee.h"
#include "selection/tsl-candidates.h"

/* In dB. One split cannot tell candidates apart that are nearer. */
#define TSL_CONTENDING 8.0

typedef struct {
    TslReplication replication;
    double fault; /* what speaks against it, though its halves agree */
    double bias;
    double score;
} TslEntrant;

typedef struct {
    const TslTrialData *data;
    TslTrialData sample;
    size_t n_components;
    const TslReferee *referee;
    bool drowns_edges;
    double misfit; /* the least mean squared lead that the sources are left with */
    size_t count;
    TslEntrant entrants[TSL_MAX_CANDIDATES];
} TslContest;

TslReferee tsl_contest_appoint_referee(TslContest *contest, size_t n_splits);

/* After the referee, whose halves may be its start. */
void tsl_contest_enter(TslContest *contest, const TslCandidate *candidate);

void tsl_contest_score_by_halves(TslContest *contest, size_t n_splits);
void tsl_contest_score_by_lines(TslContest *contest);
