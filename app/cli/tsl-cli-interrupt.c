#include "tsl-cli-interrupt.h"

#include <semaphore.h>
#include <signal.h>

static volatile sig_atomic_t received;
static sem_t arrival;
static GThread *watcher;

/* Any thread may get the signal, even one that a library started before main(). */
static void on_signal(int number)
{
    received = number;
    sem_post(&arrival);
}

static gpointer cancel_on_arrival(gpointer data)
{
    g_autoptr(GCancellable) cancellable = data;

    while (sem_wait(&arrival) != 0)
        continue;
    g_cancellable_cancel(cancellable);
    return NULL;
}

void tsl_interrupt_watch(GCancellable *cancellable)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};

    sem_init(&arrival, 0, 0);
    watcher = g_thread_new("interrupt", cancel_on_arrival, g_object_ref(cancellable));
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction before;

        /* Signals that the caller chose to ignore, as nohup does, stay ignored. */
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    /* Past a limit on file size, let the write fail as it does on a full disk. */
    signal(SIGXFSZ, SIG_IGN);
}

void tsl_interrupt_finish(void)
{
    sem_post(&arrival);
    g_thread_join(watcher);
    if (received == 0)
        return;
    signal(received, SIG_DFL);
    raise(received);
}
