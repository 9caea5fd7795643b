#include "document/tsl-undo.h"

#include "core/tsl-memory.h"

#define BURST_PAUSE G_USEC_PER_SEC
#define MOST_BYTES ((size_t)2 << 30)
/* Below this there is no need to ask how much memory is left. */
#define FEW_BYTES ((size_t)64 << 20)

void tsl_work_state_free(TslWorkState *state)
{
    tsl_inputs_unref(state->inputs);
    g_ptr_array_unref(state->marks);
    g_clear_pointer(&state->snapshot, tsl_snapshot_unref);
    g_free(state);
}

static void forget(GQueue *states)
{
    g_queue_clear_full(states, (GDestroyNotify)tsl_work_state_free);
}

void tsl_undo_stack_clear(TslUndoStack *stack)
{
    forget(&stack->states[TSL_UNDO]);
    forget(&stack->states[TSL_REDO]);
}

/* What `state` holds beyond the one after it. */
static size_t measure(const TslWorkState *state, const TslWorkState *later)
{
    const TslDataset *whole = state->inputs->whole;
    const size_t n_copies = state->inputs == later->inputs ? 0
                            : state->inputs->copy == whole ? 1
                                                           : 2;

    return (state->snapshot ? tsl_result_size(state->snapshot->result) : 0) +
           n_copies * whole->channels->len * tsl_grid_sites(whole->grid) * sizeof(float);
}

/* The latest state always stays. */
static void trim(GQueue *states)
{
    size_t size = 0;

    for (const GList *item = states->head; item->next; item = item->next)
        size += measure(item->next->data, item->data);

    const size_t budget =
        size < FEW_BYTES ? size : MIN((tsl_memory_available() / 4 + size / 4), MOST_BYTES);
    while (size > budget) {
        g_autoptr(TslWorkState) oldest = g_queue_pop_tail(states);
        size -= measure(oldest, g_queue_peek_tail(states));
    }
}

void tsl_undo_stack_push(TslUndoStack *stack, TslWorkState *state, const char *burst)
{
    const gint64 now = g_get_monotonic_time();

    if (burst && burst == stack->burst && now - stack->burst_time < BURST_PAUSE) {
        tsl_work_state_free(state);
    } else {
        g_queue_push_head(&stack->states[TSL_UNDO], state);
        trim(&stack->states[TSL_UNDO]);
    }
    forget(&stack->states[TSL_REDO]);
    stack->burst = burst;
    stack->burst_time = now;
}

const TslWorkState *tsl_undo_stack_peek(const TslUndoStack *stack, TslUndoWay way)
{
    return stack->states[way].head ? stack->states[way].head->data : NULL;
}

TslWorkState *tsl_undo_stack_swap(TslUndoStack *stack, TslUndoWay way, TslWorkState *present)
{
    if (present)
        g_queue_push_head(&stack->states[way == TSL_UNDO ? TSL_REDO : TSL_UNDO], present);
    stack->burst = NULL;
    return g_queue_pop_head(&stack->states[way]);
}
