/* A document's run: playing, pausing, its pace, and moving in time. */
#include "document/tsl-document-private.h"

/* Iterations after which a rising pace has doubled. */
#define DOUBLING_ITERATIONS 40.0

static void on_run_progressed(TslDocument *self, const char *text)
{
    g_signal_emit_by_name(self, "progressed", text);
}

static void raise_pace(TslDocument *self, const TslSnapshot *snapshot)
{
    const size_t now = snapshot->result->estimate->iteration;
    const size_t changed =
        g_array_index(snapshot->changes, TslChange, snapshot->changes->len - 1).iteration;
    const double age = (double)(now < changed ? now : now - changed) / DOUBLING_ITERATIONS;

    tsl_run_set_pace(self->run, self->pace * (1 + age * age));
}

static void on_run_changed(TslDocument *self)
{
    TslSnapshot *snapshot = tsl_run_get_snapshot(self->run);

    if (self->pace_rises && snapshot->result && snapshot->changes &&
        snapshot->state == TSL_RUN_PLAYING)
        raise_pace(self, snapshot);

    if (self->follows_run && snapshot->result)
        self->settings = snapshot->requested;
    if (!snapshot->result || snapshot->result->estimate->iteration == self->sought)
        self->is_seeking = false;
    self->has_left_end = self->is_seeking;
    if (snapshot->result)
        tsl_presenter_advance(self->presenter, snapshot);
    else
        tsl_document_emit_changed(self);
}

static void on_run_refused(TslDocument *self, const GError *error)
{
    tsl_document_forget_refused(self);
    self->follows_run = true;
    on_run_changed(self);
    g_signal_emit_by_name(self, "refused", error->message);
}

void tsl_document_hold_run(TslDocument *self, TslRun *run)
{
    self->run = g_object_ref(run);
    g_signal_connect_object(run, "changed", G_CALLBACK(on_run_changed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(run, "progressed", G_CALLBACK(on_run_progressed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(run, "refused", G_CALLBACK(on_run_refused), self, G_CONNECT_SWAPPED);
}

/* Takes `run`. */
static void start_run(TslDocument *self, TslRun *run)
{
    tsl_document_hold_run(self, run);
    tsl_run_set_pace(run, self->pace);
    g_object_unref(run);
}

TslRun *tsl_document_need_run(TslDocument *self)
{
    TslSnapshot *snapshot = tsl_presenter_get_snapshot(self->presenter);

    if (!self->run)
        start_run(self, snapshot->changes ? tsl_run_resume(snapshot)
                                          : tsl_run_new(self->inputs->copy, &self->settings));
    return self->run;
}

void tsl_document_set_pace(TslDocument *self, double iterations_per_second)
{
    self->pace = iterations_per_second;
    self->pace_rises = false;
    if (self->run)
        tsl_run_set_pace(self->run, iterations_per_second);
}

void tsl_document_set_rising_pace(TslDocument *self, double iterations_per_second)
{
    tsl_document_set_pace(self, iterations_per_second);
    self->pace_rises = true;
}

TslRunState tsl_document_get_state(TslDocument *self)
{
    const TslRunState state =
        (self->run ? tsl_run_get_snapshot(self->run) : tsl_presenter_get_snapshot(self->presenter))
            ->state;

    if ((state == TSL_RUN_FINISHED && !self->has_left_end) || state == TSL_RUN_FAILED)
        return state;
    return self->is_paused ? TSL_RUN_PAUSED : TSL_RUN_PLAYING;
}

void tsl_document_set_paused(TslDocument *self, bool is_paused)
{
    self->is_paused = is_paused;
    self->is_seeking = false;
    if (is_paused)
        tsl_run_pause(tsl_document_need_run(self));
    else
        tsl_run_play(tsl_document_need_run(self));
    tsl_document_emit_changed(self);
}

void tsl_document_toggle(TslDocument *self)
{
    if (tsl_document_get_state(self) == TSL_RUN_PLAYING) {
        tsl_document_set_paused(self, true);
        tsl_run_halt(self->run);
    } else if (tsl_document_get_state(self) != TSL_RUN_FINISHED) {
        tsl_document_set_paused(self, !self->is_paused);
    } else if (tsl_document_get_timeline(self).can_move) {
        tsl_document_seek(self, 0);
        tsl_document_set_paused(self, false);
    } else {
        tsl_document_restart(self);
    }
}

void tsl_document_step(TslDocument *self)
{
    tsl_run_step(tsl_document_need_run(self));
    tsl_document_set_paused(self, true);
}

void tsl_document_step_part(TslDocument *self)
{
    tsl_run_step_part(tsl_document_need_run(self));
    tsl_document_set_paused(self, true);
}

void tsl_document_back(TslDocument *self)
{
    tsl_document_seek(self, MAX(tsl_document_get_timeline(self).iteration, 1) - 1);
}

void tsl_document_seek(TslDocument *self, size_t iteration)
{
    const TslTimelineState timeline = tsl_document_get_timeline(self);

    if (!timeline.can_move)
        return;
    self->sought = MIN(iteration, timeline.last);
    self->is_paused = self->is_seeking = self->has_left_end = self->follows_run = true;
    tsl_run_seek(tsl_document_need_run(self), self->sought);
    tsl_document_emit_changed(self);
}

TslTimelineState tsl_document_get_timeline(TslDocument *self)
{
    const TslSnapshot *snapshot = tsl_presenter_get_snapshot(self->presenter);

    return (TslTimelineState){
        .iteration = self->is_seeking ? self->sought : snapshot->result->estimate->iteration,
        .last = snapshot->last_iteration,
        .part = snapshot->part,
        .can_move = snapshot->changes != NULL,
        .is_seeking = self->is_seeking,
        .shows_draws = self->shows_draws,
    };
}

void tsl_document_show_draws(TslDocument *self, bool shows_draws)
{
    self->shows_draws = shows_draws;
    tsl_run_show_draws(tsl_document_need_run(self), shows_draws);
    tsl_document_emit_changed(self);
}

void tsl_document_restart(TslDocument *self)
{
    const bool is_paused = tsl_document_get_state(self) == TSL_RUN_PAUSED;

    tsl_document_remember_restart(self);
    if (self->run)
        tsl_run_restart(self->run);
    else
        start_run(self, tsl_run_new(self->inputs->copy, &self->settings));
    tsl_document_set_paused(self, is_paused);
}
