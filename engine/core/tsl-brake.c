#include "core/tsl-brake.h"

#include <stdatomic.h>

typedef struct {
    GMutex lock;
    GCond released;
    atomic_bool is_applied;
    gint64 due;
    gint64 halted_since; /* 0 while work goes on */
    gint64 halted_time;
} Brake;

static GQuark brake_quark(void);
G_DEFINE_QUARK(TslBrake, brake)

static Brake *find_brake(GCancellable *cancellable)
{
    return cancellable ? g_object_get_qdata(G_OBJECT(cancellable), brake_quark()) : NULL;
}

static void brake_free(gpointer data)
{
    Brake *brake = data;

    g_mutex_clear(&brake->lock);
    g_cond_clear(&brake->released);
    g_free(brake);
}

void tsl_brake_attach(GCancellable *cancellable)
{
    Brake *brake = g_new0(Brake, 1);

    g_mutex_init(&brake->lock);
    g_cond_init(&brake->released);
    g_object_set_qdata_full(G_OBJECT(cancellable), brake_quark(), brake, brake_free);
}

void tsl_brake_apply(GCancellable *cancellable, gint64 grace)
{
    Brake *brake = find_brake(cancellable);

    g_mutex_lock(&brake->lock);
    if (!brake->is_applied)
        brake->due = g_get_monotonic_time() + grace;
    brake->is_applied = true;
    g_mutex_unlock(&brake->lock);
}

bool tsl_brake_release(GCancellable *cancellable)
{
    Brake *brake = find_brake(cancellable);

    g_mutex_lock(&brake->lock);

    const bool had_halted = brake->halted_since != 0;
    if (had_halted)
        brake->halted_time += g_get_monotonic_time() - brake->halted_since;
    brake->halted_since = 0;
    brake->is_applied = false;
    g_cond_broadcast(&brake->released);
    g_mutex_unlock(&brake->lock);
    return had_halted;
}

bool tsl_brake_is_applied(GCancellable *cancellable)
{
    return find_brake(cancellable)->is_applied;
}

bool tsl_must_stop(GCancellable *cancellable)
{
    Brake *brake = find_brake(cancellable);

    if (brake && brake->is_applied) {
        g_mutex_lock(&brake->lock);
        while (brake->is_applied && g_get_monotonic_time() >= brake->due) {
            if (brake->halted_since == 0)
                brake->halted_since = g_get_monotonic_time();
            g_cond_wait(&brake->released, &brake->lock);
        }
        g_mutex_unlock(&brake->lock);
    }
    return g_cancellable_is_cancelled(cancellable);
}

gint64 tsl_working_time(GCancellable *cancellable)
{
    Brake *brake = find_brake(cancellable);

    if (!brake)
        return g_get_monotonic_time();
    g_mutex_lock(&brake->lock);

    const gint64 now = brake->halted_since != 0 ? brake->halted_since : g_get_monotonic_time();
    const gint64 time = now - brake->halted_time;
    g_mutex_unlock(&brake->lock);
    return time;
}
