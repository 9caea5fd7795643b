/* GLib's locks and counts rest on futexes and atomics in code that ThreadSanitizer does not see, so
 * it would take every hand-over for a race. The linker sends the engine's calls through these,
 * which tell it the order that GLib guarantees. */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define WRAP(Result, name, ...)        \
    Result __real_##name(__VA_ARGS__); \
    Result __wrap_##name(__VA_ARGS__); \
    Result __wrap_##name(__VA_ARGS__)

WRAP(void, g_mutex_lock, GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(void, g_cond_wait, GCond *condition, GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_cond_wait(condition, mutex);
    __tsan_acquire(mutex);
}

static void *receive(void *item)
{
    if (item)
        __tsan_acquire(item);
    return item;
}

WRAP(void, g_async_queue_push, GAsyncQueue *queue, void *item)
{
    __tsan_release(item);
    __real_g_async_queue_push(queue, item);
}

WRAP(void *, g_async_queue_pop, GAsyncQueue *queue)
{
    return receive(__real_g_async_queue_pop(queue));
}

WRAP(void *, g_async_queue_try_pop, GAsyncQueue *queue)
{
    return receive(__real_g_async_queue_try_pop(queue));
}

WRAP(void *, g_async_queue_timeout_pop, GAsyncQueue *queue, guint64 timeout)
{
    return receive(__real_g_async_queue_timeout_pop(queue, timeout));
}

/* Whoever drops the last reference comes after all who dropped one before. */
static _Thread_local GDestroyNotify pending_clear;

static void clear_last(void *box)
{
    __tsan_acquire(box);
    pending_clear(box);
}

WRAP(void, g_atomic_rc_box_release_full, void *box, GDestroyNotify clear)
{
    __tsan_release(box);
    pending_clear = clear;
    __real_g_atomic_rc_box_release_full(box, clear_last);
}
