#include "run/tsl-worker.h"

#include "run/tsl-solver.h"

/* Between snapshots of a run at full speed: at least a frame, and several times what one costs. */
#define FRAME_TIME (G_USEC_PER_SEC / 30)
#define WORK_PER_SNAPSHOT 6

typedef struct {
    TslMailbox *mailbox;
    TslDataset *dataset;
    TslSettings settings;
    TslSolver *solver;
    GPtrArray *history;
    bool is_paused;
    bool is_stale; /* the last snapshot no longer tells the truth */
    double pace;
    gint64 last_iteration_time;
    gint64 next_snapshot_time;
} Worker;

static void unref_estimate(gpointer estimate)
{
    tsl_estimate_unref(estimate);
}

TslSnapshot *tsl_snapshot_new(TslRunState state, TslResult *result, GPtrArray *history)
{
    TslSnapshot *snapshot = g_atomic_rc_box_new(TslSnapshot);

    *snapshot = (TslSnapshot){.state = state,
                              .result = result,
                              .history = g_ptr_array_new_with_free_func(unref_estimate)};
    for (size_t i = 0; history && i < history->len; i++)
        g_ptr_array_add(snapshot->history, tsl_estimate_ref(history->pdata[i]));
    return snapshot;
}

TslSnapshot *tsl_snapshot_ref(TslSnapshot *snapshot)
{
    return g_atomic_rc_box_acquire(snapshot);
}

static void snapshot_clear(gpointer data)
{
    TslSnapshot *snapshot = data;

    g_clear_pointer(&snapshot->result, tsl_result_unref);
    g_ptr_array_unref(snapshot->history);
}

void tsl_snapshot_unref(TslSnapshot *snapshot)
{
    g_atomic_rc_box_release_full(snapshot, snapshot_clear);
}

static void mailbox_clear(gpointer data)
{
    TslMailbox *mailbox = data;

    g_async_queue_unref(mailbox->commands);
    g_object_unref(mailbox->cancellable);
    g_source_unref(mailbox->wake_up);
    g_mutex_clear(&mailbox->lock);
    g_clear_pointer(&mailbox->snapshot, tsl_snapshot_unref);
    g_clear_error(&mailbox->refusal);
}

void tsl_mailbox_unref(TslMailbox *mailbox)
{
    g_atomic_rc_box_release_full(mailbox, mailbox_clear);
}

/* Takes both; either may be NULL. */
static void post(TslMailbox *mailbox, TslSnapshot *snapshot, GError *refusal)
{
    g_mutex_lock(&mailbox->lock);
    if (snapshot) {
        g_clear_pointer(&mailbox->snapshot, tsl_snapshot_unref);
        mailbox->snapshot = snapshot;
    }
    if (refusal) {
        g_clear_error(&mailbox->refusal);
        mailbox->refusal = refusal;
    }
    if (!g_cancellable_is_cancelled(mailbox->cancellable))
        g_source_set_ready_time(mailbox->wake_up, 0);
    g_mutex_unlock(&mailbox->lock);
}

static TslRunState state_of(const Worker *worker)
{
    if (!worker->solver)
        return TSL_RUN_FAILED;
    if (tsl_solver_status(worker->solver) != TSL_STATUS_RUNNING)
        return TSL_RUN_FINISHED;
    return worker->is_paused ? TSL_RUN_PAUSED : TSL_RUN_PLAYING;
}

static void publish(Worker *worker)
{
    const gint64 began = g_get_monotonic_time();
    TslResult *result =
        worker->solver ? tsl_solver_result(worker->solver, TSL_DETAIL_UNCERTAINTY) : NULL;

    TslSnapshot *snapshot = tsl_snapshot_new(state_of(worker), result, worker->history);

    snapshot->requested = worker->settings;
    post(worker->mailbox, snapshot, NULL);
    worker->is_stale = false;
    worker->next_snapshot_time =
        began + MAX(FRAME_TIME, WORK_PER_SNAPSHOT * (g_get_monotonic_time() - began));
}

static void record(Worker *worker)
{
    TslEstimate *estimate = tsl_solver_estimate(worker->solver);

    g_ptr_array_set_size(worker->history, (gint)estimate->iteration);
    g_ptr_array_add(worker->history, estimate);
    worker->last_iteration_time = g_get_monotonic_time();
    worker->is_stale = true;
}

static void restart(Worker *worker)
{
    GError *error = NULL;

    g_clear_pointer(&worker->solver, tsl_solver_free);
    g_ptr_array_set_size(worker->history, 0);
    worker->solver =
        tsl_solver_new(worker->dataset, &worker->settings, worker->mailbox->cancellable, &error);
    if (worker->solver) {
        tsl_solver_replay_start(worker->solver);
        record(worker);
    } else {
        post(worker->mailbox, NULL, error);
    }
    publish(worker);
}

static void configure(Worker *worker, const TslSettings *settings)
{
    const bool was_paused = state_of(worker) == TSL_RUN_PAUSED;
    GError *error = NULL;

    if (worker->solver && !tsl_solver_configure(worker->solver, settings, &error)) {
        post(worker->mailbox, NULL, error);
        return;
    }
    worker->settings = *settings;
    worker->is_paused = was_paused;
    if (worker->solver)
        record(worker);
    else
        restart(worker);
}

static void iterate(Worker *worker)
{
    tsl_solver_iterate(worker->solver);
    record(worker);
}

static void obey(Worker *worker, const TslCommand *command)
{
    switch (command->kind) {
    case TSL_COMMAND_PLAY:
    case TSL_COMMAND_PAUSE:
        worker->is_paused = command->kind == TSL_COMMAND_PAUSE;
        worker->is_stale = true;
        worker->next_snapshot_time = 0;
        break;
    case TSL_COMMAND_STEP:
        worker->is_paused = worker->is_stale = true;
        if (state_of(worker) == TSL_RUN_PAUSED)
            iterate(worker);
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
    const bool is_playing = state_of(worker) == TSL_RUN_PLAYING;
    const gint64 due = worker->last_iteration_time +
                       (worker->pace > 0 ? (gint64)(G_USEC_PER_SEC / worker->pace) : 0);

    if (command)
        return command;
    if (worker->is_stale &&
        (!is_playing || MAX(due, g_get_monotonic_time()) >= worker->next_snapshot_time))
        publish(worker);
    if (!is_playing)
        return g_async_queue_pop(commands);
    return g_async_queue_timeout_pop(commands, (guint64)MAX(due - g_get_monotonic_time(), 0));
}

static gpointer work(gpointer data)
{
    g_autofree Worker *worker = data;

    restart(worker);
    while (!g_cancellable_is_cancelled(worker->mailbox->cancellable)) {
        g_autofree TslCommand *command = wait_for_work(worker);
        if (command)
            obey(worker, command);
        else
            iterate(worker);
    }
    g_clear_pointer(&worker->solver, tsl_solver_free);
    g_ptr_array_unref(worker->history);
    tsl_dataset_unref(worker->dataset);
    tsl_mailbox_unref(worker->mailbox);
    return NULL;
}

TslMailbox *tsl_worker_start(TslDataset *dataset, const TslSettings *settings, GSource *wake_up)
{
    TslMailbox *mailbox = g_atomic_rc_box_new0(TslMailbox);
    Worker *worker = g_new(Worker, 1);

    mailbox->commands = g_async_queue_new_full(g_free);
    mailbox->cancellable = g_cancellable_new();
    mailbox->wake_up = g_source_ref(wake_up);
    g_mutex_init(&mailbox->lock);
    *worker = (Worker){
        .mailbox = g_atomic_rc_box_acquire(mailbox),
        .dataset = tsl_dataset_ref(dataset),
        .settings = *settings,
        .history = g_ptr_array_new_with_free_func(unref_estimate),
        .is_paused = true,
    };
    g_thread_unref(g_thread_new("teasel-run", work, worker));
    return mailbox;
}
