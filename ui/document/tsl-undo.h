/* The earlier and later states of a piece of work. Main thread only. */
#pragma once

#include "document/tsl-inputs.h"
#include "run/tsl-snapshot.h"

/* All that a user can change. It owns a reference to each of its parts. */
typedef struct {
    const char *label; /* of the change between it and the present state; translated and interned */
    TslInputs *inputs;
    GPtrArray *marks;
    TslSettings settings;
    TslSnapshot *snapshot; /* NULL where the change left the run alone */
    bool is_paused;
} TslWorkState;

void tsl_work_state_free(TslWorkState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslWorkState, tsl_work_state_free)

typedef enum {
    TSL_UNDO,
    TSL_REDO,
} TslUndoWay;

/* All zeros while nothing has been changed. */
typedef struct {
    GQueue states[2]; /* by TslUndoWay, with the nearest at the head */
    const char *burst;
    gint64 burst_time;
} TslUndoStack;

void tsl_undo_stack_clear(TslUndoStack *stack);

/* Takes the state before a change, and forgets those that were undone. Changes that follow each
 * other closely and have the same `burst`, an interned string or NULL, are undone together. The
 * oldest states go once their results outgrow a share of the memory. */
void tsl_undo_stack_push(TslUndoStack *stack, TslWorkState *state, const char *burst);

/* Borrowed; NULL where there is none. */
const TslWorkState *tsl_undo_stack_peek(const TslUndoStack *stack, TslUndoWay way);

/* Hands over the nearest state, and takes `present`, which may be NULL, for the way back. */
TslWorkState *tsl_undo_stack_swap(TslUndoStack *stack, TslUndoWay way, TslWorkState *present);
