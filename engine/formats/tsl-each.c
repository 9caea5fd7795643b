#include "formats/tsl-each.h"

#include <omp.h>

#include "core/tsl-memory.h"

static bool can_share_out(size_t count, size_t room)
{
    const size_t n_at_once = MIN(count, (size_t)omp_get_max_threads());

    return n_at_once > 1 &&
           tsl_memory_check((double)n_at_once * (double)room, TSL_MEMORY_FOR_DATA, NULL);
}

bool tsl_do_each(TslStepFunc *step, const void *data, size_t count, size_t room, GError **error)
{
    g_autofree GError **failures = g_new0(GError *, count);
    int has_failed = false;

#pragma omp parallel for schedule(dynamic) if (can_share_out(count, room))
    for (size_t i = 0; i < count; i++)
        if (!g_atomic_int_get(&has_failed) && !step(data, i, &failures[i]))
            g_atomic_int_set(&has_failed, true);

    for (size_t i = 0; i < count; i++) {
        if (failures[i] && error && !*error)
            *error = g_steal_pointer(&failures[i]);
        g_clear_error(&failures[i]);
    }
    return !has_failed;
}
