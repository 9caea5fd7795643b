#include "run/tsl-worker.h"

#include "core/tsl-brake.h"
#include "core/tsl-meter.h"
#include "core/tsl-parallel.h"
#include "run/tsl-timeline.h"

/* Between snapshots of a run at full speed: at least a frame, and several times what one costs. */
#define FRAME_TIME (G_USEC_PER_SEC / 20)
#define WORK_PER_SNAPSHOT 12

typedef struct {
    TslMailbox *mailbox;
    TslDataset *dataset;
    TslSettings settings;
    TslSnapshot *resumed;  /* where the first timeline begins; or NULL */
    TslTimeline *timeline; /* NULL where the settings allow no run */
    bool shows_draws;
    bool is_paused;
    bool is_stale; /* the last snapshot no longer tells the truth */
    double pace;
    gint64 last_iteration_time;
    gint64 next_snapshot_time;
} Worker;

static void mailbox_clear(gpointer data)
{
    TslMailbox *mailbox = data;

    g_async_queue_unref(mailbox->commands);
    g_object_unref(mailbox->cancellable);
    g_source_unref(mailbox->wake_up);
    g_mutex_clear(&mailbox->lock);
    g_clear_pointer(&mailbox->snapshot, tsl_snapshot_unref);
    g_clear_error(&mailbox->refusal);
    g_free(mailbox->progress);
}

void tsl_mailbox_unref(TslMailbox *mailbox)
{
    g_atomic_rc_box_release_full(mailbox, mailbox_clear);
}

static void wake_and_unlock(TslMailbox *mailbox)
{
    if (!g_cancellable_is_cancelled(mailbox->cancellable))
        g_source_set_ready_time(mailbox->wake_up, 0);
    g_mutex_unlock(&mailbox->lock);
}

static void post_progress(const char *text, void *data)
{
    TslMailbox *mailbox = data;

    g_mutex_lock(&mailbox->lock);
    g_free(mailbox->progress);
    mailbox->progress = g_strdup(text);
    wake_and_unlock(mailbox);
}

/* Takes both; either may be NULL. */
static void post(TslMailbox *mailbox, TslSnapshot *snapshot, GError *refusal)
{
    tsl_meter_hush(mailbox->cancellable);
    g_mutex_lock(&mailbox->lock);
    g_clear_pointer(&mailbox->progress, g_free);
    if (snapshot) {
        g_clear_pointer(&mailbox->snapshot, tsl_snapshot_unref);
        mailbox->snapshot = snapshot;
    }
    if (refusal) {
        g_clear_error(&mailbox->refusal);
        mailbox->refusal = refusal;
    }
    wake_and_unlock(mailbox);
}

static TslRunState state_of(const Worker *worker)
{
    if (!worker->timeline)
        return TSL_RUN_FAILED;
    if (tsl_timeline_is_at_end(worker->timeline))
        return TSL_RUN_FINISHED;
    return worker->is_paused ? TSL_RUN_PAUSED : TSL_RUN_PLAYING;
}

static void publish(Worker *worker)
{
    GCancellable *cancellable = worker->mailbox->cancellable;
    const gint64 began = tsl_working_time(cancellable);

    post(worker->mailbox,
         worker->timeline ? tsl_timeline_snapshot(worker->timeline, state_of(worker))
                          : tsl_snapshot_new(TSL_RUN_FAILED, NULL, NULL),
         NULL);
    worker->is_stale = false;

    const gint64 cost = tsl_working_time(cancellable) - began;
    worker->next_snapshot_time =
        g_get_monotonic_time() - cost + MAX(FRAME_TIME, WORK_PER_SNAPSHOT * cost);
}

/* One piece of the work that the timeline owes; false when there was none. */
static bool catch_up(Worker *worker)
{
    GError *error = NULL;

    if (!worker->timeline)
        return false;
    if (tsl_timeline_catch_up(worker->timeline, &error)) {
        worker->last_iteration_time = g_get_monotonic_time();
        return true;
    }
    if (error) {
        g_clear_pointer(&worker->timeline, tsl_timeline_free);
        post(worker->mailbox, NULL, error);
    }
    return false;
}

static void restart(Worker *worker)
{
    GError *error = NULL;

    if (worker->timeline)
        worker->settings = *tsl_timeline_settings(worker->timeline);
    g_clear_pointer(&worker->timeline, tsl_timeline_free);
    worker->timeline =
        worker->resumed ? tsl_timeline_resume(worker->resumed, worker->mailbox->cancellable, &error)
                        : tsl_timeline_new(worker->dataset, &worker->settings,
                                           worker->mailbox->cancellable, &error);
    g_clear_pointer(&worker->resumed, tsl_snapshot_unref);
    if (worker->timeline)
        tsl_timeline_show_draws(worker->timeline, worker->shows_draws);
    else
        post(worker->mailbox, NULL, error);
    worker->last_iteration_time = g_get_monotonic_time();
    publish(worker);
}

static void configure(Worker *worker, const TslSettings *settings)
{
    const bool was_paused = state_of(worker) == TSL_RUN_PAUSED;
    GError *error = NULL;

    if (worker->timeline && !tsl_timeline_configure(worker->timeline, settings, &error)) {
        post(worker->mailbox, NULL, error);
        return;
    }
    worker->settings = *settings;
    worker->is_paused = was_paused;
    worker->last_iteration_time = g_get_monotonic_time();
    if (!worker->timeline)
        restart(worker);
}

static void move(TslTimeline *timeline, const TslCommand *command)
{
    if (command->kind == TSL_COMMAND_SEEK)
        tsl_timeline_seek(timeline, command->iteration);
    else if (command->kind == TSL_COMMAND_STEP_PART)
        tsl_timeline_step_part(timeline);
    else
        tsl_timeline_step(timeline);
}

static void obey(Worker *worker, const TslCommand *command)
{
    /* A seek makes the work for an earlier one pointless; everything else builds on it. */
    while (command->kind != TSL_COMMAND_SEEK && catch_up(worker))
        ;
    worker->is_stale |= command->kind != TSL_COMMAND_SET_PACE;
    switch (command->kind) {
    case TSL_COMMAND_PLAY:
    case TSL_COMMAND_PAUSE:
        worker->is_paused = command->kind == TSL_COMMAND_PAUSE;
        worker->next_snapshot_time = 0;
        break;
    case TSL_COMMAND_STEP:
    case TSL_COMMAND_STEP_PART:
    case TSL_COMMAND_SEEK:
        worker->is_paused = true;
        if (worker->timeline)
            move(worker->timeline, command);
        break;
    case TSL_COMMAND_SHOW_DRAWS:
        worker->shows_draws = command->shows_draws;
        if (worker->timeline)
            tsl_timeline_show_draws(worker->timeline, worker->shows_draws);
        break;
    case TSL_COMMAND_RESTART:
        worker->is_paused = state_of(worker) == TSL_RUN_PAUSED;
        restart(worker);
        break;
    case TSL_COMMAND_CONFIGURE:
        configure(worker, &command->settings);
        break;
    case TSL_COMMAND_SET_PACE:
        worker->pace = command->pace;
        break;
    case TSL_COMMAND_QUIT:
        break;
    }
}

/* Publishes what is due, and waits until there is a command or it is time to iterate (NULL). */
static TslCommand *wait_for_work(Worker *worker)
{
    GAsyncQueue *commands = worker->mailbox->commands;
    TslCommand *command = g_async_queue_try_pop(commands);

    while (!command && catch_up(worker))
        command = g_async_queue_try_pop(commands);
    if (command)
        return command;

    const bool is_playing = state_of(worker) == TSL_RUN_PLAYING;
    const gint64 due = worker->last_iteration_time +
                       (worker->pace > 0 ? (gint64)(G_USEC_PER_SEC / worker->pace) : 0);
    if (worker->is_stale &&
        (!is_playing || MAX(due, g_get_monotonic_time()) >= worker->next_snapshot_time))
        publish(worker);

    const gint64 wait = MAX(due - g_get_monotonic_time(), 0);
    command = is_playing ? g_async_queue_timeout_pop(commands, (guint64)wait)
                         : g_async_queue_pop(commands);
    if (!is_playing || wait > 0)
        tsl_meter_hush(worker->mailbox->cancellable);
    return command;
}

static void play_on(Worker *worker)
{
    tsl_timeline_step(worker->timeline);
    worker->last_iteration_time = g_get_monotonic_time();
    worker->is_stale = true;
}

static gpointer work(gpointer data)
{
    g_autofree Worker *worker = data;

    tsl_thread_give_way(TSL_THREAD_COMPUTES);
    tsl_meter_attach(worker->mailbox->cancellable, post_progress, worker->mailbox);
    restart(worker);
    while (!g_cancellable_is_cancelled(worker->mailbox->cancellable)) {
        g_autofree TslCommand *command = wait_for_work(worker);
        if (command)
            obey(worker, command);
        else
            play_on(worker);
    }
    g_clear_pointer(&worker->timeline, tsl_timeline_free);
    tsl_dataset_unref(worker->dataset);
    tsl_mailbox_unref(worker->mailbox);
    return NULL;
}

TslMailbox *tsl_worker_start(TslDataset *dataset, const TslSettings *settings, TslSnapshot *resumed,
                             GSource *wake_up)
{
    TslMailbox *mailbox = g_atomic_rc_box_new0(TslMailbox);
    Worker *worker = g_new(Worker, 1);

    mailbox->commands = g_async_queue_new_full(g_free);
    mailbox->cancellable = g_cancellable_new();
    tsl_brake_attach(mailbox->cancellable);
    mailbox->wake_up = g_source_ref(wake_up);
    g_mutex_init(&mailbox->lock);
    *worker = (Worker){
        .mailbox = g_atomic_rc_box_acquire(mailbox),
        .dataset = tsl_dataset_ref(dataset),
        .settings = *settings,
        .resumed = resumed ? tsl_snapshot_ref(resumed) : NULL,
        .is_paused = true,
    };
    g_thread_unref(g_thread_new("teasel-run", work, worker));
    return mailbox;
}
