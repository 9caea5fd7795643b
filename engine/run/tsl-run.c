#include "run/tsl-run.h"

#include "core/tsl-brake.h"
#include "run/tsl-worker.h"

/* A step that ends within this time of a halt is still shown. */
#define GRACE (G_USEC_PER_SEC / 20)

struct _TslRun {
    GObject parent_instance;
    TslMailbox *mailbox;
    TslSnapshot *snapshot;
};

G_DEFINE_FINAL_TYPE(TslRun, tsl_run, G_TYPE_OBJECT)

static void send(TslRun *self, TslCommand command)
{
    g_async_queue_push(self->mailbox->commands, g_memdup2(&command, sizeof command));
    if (command.kind != TSL_COMMAND_SET_PACE)
        tsl_brake_release(self->mailbox->cancellable);
}

static gboolean collect_news(gpointer data)
{
    g_autoptr(TslRun) self = g_object_ref(data);
    TslMailbox *mailbox = self->mailbox;

    g_mutex_lock(&mailbox->lock);
    g_source_set_ready_time(mailbox->wake_up, -1);
    TslSnapshot *snapshot = g_steal_pointer(&mailbox->snapshot);
    g_autoptr(GError) refusal = g_steal_pointer(&mailbox->refusal);
    g_autofree char *progress = g_steal_pointer(&mailbox->progress);
    g_mutex_unlock(&mailbox->lock);

    if (refusal)
        g_signal_emit_by_name(self, "refused", refusal);
    if (snapshot) {
        tsl_snapshot_unref(self->snapshot);
        self->snapshot = snapshot;
        g_signal_emit_by_name(self, "changed");
    }
    if (progress && !tsl_brake_is_applied(mailbox->cancellable))
        g_signal_emit_by_name(self, "progressed", progress);
    return G_SOURCE_CONTINUE;
}

static gboolean dispatch(G_GNUC_UNUSED GSource *source, GSourceFunc callback, gpointer data)
{
    return callback(data);
}

static void tsl_run_finalize(GObject *object)
{
    TslRun *self = TSL_RUN(object);

    /* The worker winds down by itself, so that closing never waits for it. */
    g_mutex_lock(&self->mailbox->lock);
    g_cancellable_cancel(self->mailbox->cancellable);
    g_source_destroy(self->mailbox->wake_up);
    g_mutex_unlock(&self->mailbox->lock);
    send(self, (TslCommand){.kind = TSL_COMMAND_QUIT});
    tsl_mailbox_unref(self->mailbox);
    tsl_snapshot_unref(self->snapshot);
    G_OBJECT_CLASS(tsl_run_parent_class)->finalize(object);
}

static void tsl_run_class_init(TslRunClass *class)
{
    G_OBJECT_CLASS(class)->finalize = tsl_run_finalize;
    g_signal_new("changed", TSL_TYPE_RUN, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("refused", TSL_TYPE_RUN, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_ERROR | G_SIGNAL_TYPE_STATIC_SCOPE);
    g_signal_new("progressed", TSL_TYPE_RUN, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_STRING);
}

static void tsl_run_init(TslRun *self)
{
    self->snapshot = tsl_snapshot_new(TSL_RUN_PAUSED, NULL, NULL);
}

static TslRun *run_new(TslDataset *dataset, const TslSettings *settings, TslSnapshot *resumed)
{
    static GSourceFuncs wake_up_funcs = {.dispatch = dispatch};
    g_autoptr(GSource) wake_up = g_source_new(&wake_up_funcs, sizeof(GSource));
    TslRun *self = g_object_new(TSL_TYPE_RUN, NULL);

    /* GTK's priority for drawing. Any higher would starve the frames, and any lower would be
     * starved by an animation whose frames are slow. */
    g_source_set_priority(wake_up, G_PRIORITY_HIGH_IDLE + 20);
    g_source_set_callback(wake_up, collect_news, self, NULL);
    g_source_attach(wake_up, g_main_context_get_thread_default());
    self->mailbox = tsl_worker_start(dataset, settings, resumed, wake_up);
    return self;
}

TslRun *tsl_run_new(TslDataset *dataset, const TslSettings *settings)
{
    return run_new(dataset, settings, NULL);
}

TslRun *tsl_run_resume(TslSnapshot *snapshot)
{
    return run_new(snapshot->result->dataset, &snapshot->requested, snapshot);
}

TslSnapshot *tsl_run_get_snapshot(TslRun *run)
{
    return run->snapshot;
}

void tsl_run_play(TslRun *run)
{
    send(run, (TslCommand){.kind = TSL_COMMAND_PLAY});
}

void tsl_run_pause(TslRun *run)
{
    send(run, (TslCommand){.kind = TSL_COMMAND_PAUSE});
}

void tsl_run_halt(TslRun *run)
{
    tsl_run_pause(run);
    tsl_brake_apply(run->mailbox->cancellable, GRACE);
}

void tsl_run_step(TslRun *run)
{
    if (!tsl_brake_release(run->mailbox->cancellable))
        send(run, (TslCommand){.kind = TSL_COMMAND_STEP});
}

void tsl_run_step_part(TslRun *run)
{
    send(run, (TslCommand){.kind = TSL_COMMAND_STEP_PART});
}

void tsl_run_seek(TslRun *run, size_t iteration)
{
    send(run, (TslCommand){.kind = TSL_COMMAND_SEEK, .iteration = iteration});
}

void tsl_run_show_draws(TslRun *run, bool shows_draws)
{
    send(run, (TslCommand){.kind = TSL_COMMAND_SHOW_DRAWS, .shows_draws = shows_draws});
}

void tsl_run_restart(TslRun *run)
{
    send(run, (TslCommand){.kind = TSL_COMMAND_RESTART});
}

void tsl_run_configure(TslRun *run, const TslSettings *settings)
{
    send(run, (TslCommand){.kind = TSL_COMMAND_CONFIGURE, .settings = *settings});
}

void tsl_run_set_pace(TslRun *run, double iterations_per_second)
{
    send(run, (TslCommand){.kind = TSL_COMMAND_SET_PACE, .pace = iterations_per_second});
}
