/* What a document puts on its undo stack, and how it returns to that. */
#include <glib/gi18n-lib.h>

#include "document/tsl-document-private.h"

static TslWorkState *capture(TslDocument *self, const char *label, bool with_run)
{
    const TslWorkState state = {
        g_intern_string(label),
        tsl_inputs_ref(self->inputs),
        g_ptr_array_ref(tsl_presenter_get_marks(self->presenter)),
        self->settings,
        with_run ? tsl_snapshot_ref(tsl_presenter_get_snapshot(self->presenter)) : NULL,
        self->is_paused,
    };

    return g_memdup2(&state, sizeof state);
}

void tsl_document_remember(TslDocument *self, const char *label, bool with_run, const char *burst)
{
    self->n_edits++;
    tsl_undo_stack_push(&self->undo, capture(self, label, with_run), burst);
}

void tsl_document_remember_restart(TslDocument *self)
{
    const TslWorkState *before = tsl_undo_stack_peek(&self->undo, TSL_UNDO);

    /* Straight after a change of the settings, the two are one. */
    if (!before || before->snapshot != tsl_presenter_get_snapshot(self->presenter))
        tsl_undo_stack_push(&self->undo, capture(self, _("Restart"), true), NULL);
}

void tsl_document_forget_refused(TslDocument *self)
{
    const TslWorkState *before = tsl_undo_stack_peek(&self->undo, TSL_UNDO);

    if (before && before->snapshot && before->inputs == self->inputs &&
        before->snapshot->changes == tsl_run_get_snapshot(self->run)->changes)
        tsl_work_state_free(tsl_undo_stack_swap(&self->undo, TSL_UNDO, NULL));
}

size_t tsl_document_count_edits(TslDocument *self)
{
    return self->n_edits;
}

static void take_over(TslDocument *self, TslDocument *earlier)
{
    self->undo = earlier->undo;
    earlier->undo = (TslUndoStack){0};
    self->n_edits = earlier->n_edits;
    self->figure = earlier->figure;
    self->continues = true;
}

void tsl_document_continue(TslDocument *self, TslDocument *earlier)
{
    tsl_document_remember(earlier, _("Data"), true, NULL);
    take_over(self, earlier);
    tsl_document_share_marks(self, earlier);
}

bool tsl_document_continues(TslDocument *self)
{
    return self->continues;
}

const char *tsl_document_get_undo_label(TslDocument *self, TslUndoWay way)
{
    const TslWorkState *state = tsl_undo_stack_peek(&self->undo, way);

    return state ? state->label : NULL;
}

static bool settings_agree(const TslSettings *a, const TslSettings *b)
{
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        if (!tsl_settings_agree(a, b, id))
            return false;
    return a->painting == b->painting;
}

/* Shows the earlier result at once. Its run is made again only when it is to go on. */
static void restore_run(TslDocument *self, const TslWorkState *state)
{
    if (self->run)
        g_signal_handlers_disconnect_by_data(self->run, self);
    g_clear_object(&self->run);
    self->settings = state->settings;
    self->is_paused = state->is_paused;
    self->follows_run = self->is_seeking = self->has_left_end = self->shows_draws = false;
    tsl_presenter_advance(self->presenter, state->snapshot);

    const bool is_answered = settings_agree(&state->settings, &state->snapshot->requested);
    if (!is_answered)
        tsl_run_configure(tsl_document_need_run(self), &self->settings);
    if (!is_answered || tsl_document_get_state(self) == TSL_RUN_PLAYING)
        tsl_document_set_paused(self, state->is_paused);
}

void tsl_document_adopt(TslDocument *self, TslDocument *other)
{
    g_autoptr(TslWorkState) state = capture(other, NULL, true);

    tsl_document_remember(self, _("Result from Compare"), true, NULL);
    restore_run(self, state);
}

TslDocument *tsl_document_undo(TslDocument *self, TslUndoWay way)
{
    const TslWorkState *next = tsl_undo_stack_peek(&self->undo, way);

    if (!next)
        return g_object_ref(self);

    g_autoptr(TslWorkState) state =
        tsl_undo_stack_swap(&self->undo, way, capture(self, next->label, next->snapshot != NULL));
    TslDocument *shown =
        state->inputs == self->inputs || !state->snapshot
            ? g_object_ref(self)
            : tsl_document_new_showing(state->inputs, state->snapshot, tsl_marks_new_empty());

    self->n_edits++;
    if (shown != self)
        take_over(shown, self);
    if (state->snapshot)
        restore_run(shown, state);
    tsl_presenter_set_marks(shown->presenter, g_ptr_array_ref(state->marks));
    return shown;
}
