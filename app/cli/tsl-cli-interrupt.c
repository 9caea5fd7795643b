#include "tsl-cli-interrupt.h"

#include <signal.h>

/* Signals that the caller chose to ignore, as nohup does, stay ignored. */
static sigset_t get_watched_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t signals;

    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, numbers[i]);
    }
    return signals;
}

static gpointer wait_for_signal(gpointer data)
{
    g_autoptr(GCancellable) cancellable = data;
    const sigset_t signals = get_watched_signals();
    int number = 0;

    sigwait(&signals, &number);
    g_cancellable_cancel(cancellable);
    return GINT_TO_POINTER(number);
}

GThread *tsl_interrupt_watch(GCancellable *cancellable)
{
    const sigset_t signals = get_watched_signals();

    /* Past a limit on file size, let the write fail as it does on a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return g_thread_new("interrupt", wait_for_signal, g_object_ref(cancellable));
}

void tsl_interrupt_finish(GThread *watcher, GCancellable *cancellable)
{
    if (!g_cancellable_is_cancelled(cancellable)) {
        g_thread_unref(watcher);
        return;
    }
    const int number = GPOINTER_TO_INT(g_thread_join(watcher));
    const sigset_t signals = get_watched_signals();
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    raise(number);
}
