/* A moment of several runs on one data set, with their sources matched to each other.
 * Immutable and reference-counted; any thread may draw it. */
#pragma once

#include "plot/scene/tsl-rows.h"

#define TSL_FEWEST_RUNS 2
#define TSL_MOST_RUNS 4

/* Which of a run's sources stands in one place. The sign is 0 where the run has none for it. */
typedef struct {
    size_t source;
    int sign;
    uint8_t classes[TSL_MAX_CLASSES]; /* the number that each of its labels has in every column */
} TslMatch;

typedef struct {
    TslSettings settings; /* as asked for */
    TslScene *scene;      /* NULL until it has started */
    char *problem;        /* why it cannot start; or NULL */
    bool is_current;      /* it is the result that the other views show */

    /* Set by tsl_comparison_new(). */
    char *title;
    TslMatch matches[TSL_MAX_SOURCES];
} TslComparedRun;

/* A column is a run; the one after the last run is the truth. */
typedef struct {
    TslDataset *dataset;
    TslView view; /* of all columns; `solo` picks a place */
    size_t n_runs;
    TslComparedRun runs[TSL_MOST_RUNS];
    TslScene *lead;            /* or NULL */
    const TslScene *reference; /* that, or else the first run that has started; or NULL */
    size_t n_places;
} TslComparison;

/* Copies the runs, and `lead`: the result whose order, signs and names they take, or NULL. */
TslComparison *tsl_comparison_new(TslDataset *dataset, const TslScene *lead,
                                  const TslComparedRun *runs, size_t n_runs, const TslView *view);
TslComparison *tsl_comparison_ref(TslComparison *comparison);
void tsl_comparison_unref(TslComparison *comparison);

/* Whether any column could show this row. */
bool tsl_comparison_has_row(const TslComparison *comparison, TslRowId row);

/* Fills `rows` with those that the column shows, and returns how many they are. */
size_t tsl_comparison_list_rows(const TslComparison *comparison, size_t column,
                                TslRowId rows[TSL_N_ROWS]);

/* Whether the column has, or will have, a plane there. */
bool tsl_comparison_has_plane(const TslComparison *comparison, size_t column, TslPlaneId place);

/* The plane in that place, with the sign and contrast that all columns share. Its labels are the
 * run's own. */
TslPlane tsl_comparison_plane(const TslComparison *comparison, size_t column, TslPlaneId place);

/* A new string: the name of the source in that place, in whichever run has one for it. */
char *tsl_comparison_name_place(const TslComparison *comparison, size_t place);

/* Translated. */
const char *tsl_comparison_title(const TslComparison *comparison, size_t column);
TslColour tsl_comparison_colour(const TslComparison *comparison, size_t column,
                                const TslTheme *theme);

/* Each run's title and settings: a panel's `settings`. */
char *tsl_comparison_list_settings(const TslComparison *comparison);

/* Over the sources; NaN without a truth. */
typedef struct {
    double sdr, label_error;
} TslMeanScores;

TslMeanScores tsl_mean_scores(const TslResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslComparison, tsl_comparison_unref)
