/* Choices that are tied to their sources, and not to their numbers, so that they can be found again
 * in another result. A choice whose source is gone lies dormant, and returns with it.
 *
 * Marks are an array of TslMark that is never changed, so a reference to it is an earlier state. */
#pragma once

#include "project/tsl-choices.h"

/* What a source is known by, in one channel. */
typedef struct {
    const char *channel; /* its name; interned */
    double mixing, unmixing;
} TslMarkEntry;

/* Immutable and reference-counted. */
typedef struct {
    TslSourceChoice choice;
    GArray *entries; /* of TslMarkEntry */
    TslGrid grid;
    GArray *samples; /* of float: the source at sites all over that grid; may be empty */
    bool is_settled; /* its run had ended; until then a mark follows its source as that turns */
} TslMark;

/* Where the marks lie in one result. */
typedef struct {
    TslSourceChoice choices[TSL_MAX_SOURCES];
    const TslMark *marks[TSL_MAX_SOURCES]; /* borrowed; NULL for a source without one */
} TslPlacedMarks;

/* Those of `choices` that are made, for the sources of `result`. */
GPtrArray *tsl_marks_new(const TslResult *result, const TslSourceChoice *choices);

/* A source is known again by its values, or by its column of A where the values do not deny it.
 * Of marks that fit a source equally, the newest gets it. */
TslPlacedMarks tsl_marks_place(const GPtrArray *marks, const TslResult *result);

/* New marks, where `source` has this choice. `placed` is where the marks lie in `result`. */
GPtrArray *tsl_marks_choose(const GPtrArray *marks, const TslPlacedMarks *placed,
                            const TslResult *result, size_t source, TslSourceChoice choice);

/* New marks, where those that are placed and not settled describe their sources as they are now. */
GPtrArray *tsl_marks_follow(const GPtrArray *marks, const TslPlacedMarks *placed,
                            const TslResult *result);

/* A new array of the marks with a choice that have no place. */
GPtrArray *tsl_marks_list_dormant(const GPtrArray *marks, const TslPlacedMarks *placed);

/* For a reader of saved marks: an empty array, and a blank mark at its end. */
GPtrArray *tsl_marks_new_empty(void);
TslMark *tsl_marks_add_blank(GPtrArray *marks);

/* A new array with the marks of both. `second` may be NULL. */
GPtrArray *tsl_marks_join(const GPtrArray *first, const GPtrArray *second);
