/* Work on all cores whose sums do not depend on how many there are. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

#include "core/tsl-brake.h"
#include "core/tsl-buffer.h"

/* Does task `index` and adds what it finds to `totals`. `scratch` is the thread's own. */
typedef void (*TslTaskFunc)(const void *data, size_t index, void *scratch, double *totals);

typedef struct {
    TslTaskFunc run;
    const void *data;
    size_t n_tasks;
    size_t scratch_size; /* bytes */
    size_t n_totals;
    GCancellable *cancellable; /* may be NULL; once cancelled, the remaining tasks are skipped */
} TslTasks;

/* Runs the tasks and adds their totals, in a fixed order, to `totals`. */
void tsl_parallel_run(const TslTasks *tasks, double *totals);

/* One for each core, within what the environment and the control group allow. */
int tsl_parallel_default_threads(void);

/* For the calling thread's later work; a count below 1 means the default. Returns the count,
 * which is less where the computer has no use or no room for so many. */
int tsl_parallel_set_threads(int n_threads);

/* For the condition of a long loop over sites, which looks at the cancellable now and then. */
static inline bool tsl_goes_on(size_t site, GCancellable *cancellable)
{
    return site % 4096 != 0 || !tsl_must_stop(cancellable);
}

static inline size_t tsl_divide_up(size_t count, size_t unit)
{
    return (count + unit - 1) / unit;
}

static inline size_t tsl_round_up(size_t count, size_t unit)
{
    return tsl_divide_up(count, unit) * unit;
}

/* The values are nicenesses. */
typedef enum {
    TSL_THREAD_DRAWS = 3,
    TSL_THREAD_COMPUTES = 6,
} TslThreadRank;

/* From now on the window goes before this thread, and before those that it starts. */
void tsl_thread_give_way(TslThreadRank rank);
