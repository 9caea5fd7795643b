#include "core/tsl-parallel.h"

#include <math.h>
#include <omp.h>
#include <sys/resource.h>

#include "core/tsl-matrix.h"
#include "core/tsl-memory.h"
#include "core/tsl-meter.h"

#define MAX_GROUPS ((size_t)64)
/* Each group has its own totals, so where they are many the groups are few. */
#define LEAST_GROUPS ((size_t)8)
#define MOST_TOTALS ((size_t)1 << 20)

/* So many do no harm on any computer. */
#define FEW_THREADS 4

/* In bytes: four times its stack and its heap, so that most is left for the data. */
#define SPACE_FOR_THREAD 300e6

/* OpenMP's idle threads spin for milliseconds, which makes a run five times slower where other
 * programs want the cores too. Only the environment shortens that, and libgomp reads it in a
 * constructor; so it is linked statically, and this one comes first. */
__attribute__((constructor(101))) static void limit_spinning(void)
{
    g_setenv("GOMP_SPINCOUNT", "1000", FALSE);
    g_setenv("KMP_BLOCKTIME", "0", FALSE);
}

/* OpenMP obeys the environment and the affinity by itself, but knows nothing of control groups. */
__attribute__((constructor(101))) static void limit_threads(void)
{
    const double quota = ceil(tsl_processor_quota_under("/"));
    char count[G_ASCII_DTOSTR_BUF_SIZE];

    if (quota < g_get_num_processors())
        g_setenv("OMP_NUM_THREADS", g_ascii_dtostr(count, sizeof count, quota), FALSE);
}

void tsl_parallel_run(const TslTasks *tasks, double *totals)
{

    /* Whole cache lines, so that threads do not write to each other's. */
    const size_t stride = tsl_round_up(tasks->n_totals + 8, 8);
    const size_t n_groups =
        MIN(tasks->n_tasks, CLAMP(MOST_TOTALS / stride, LEAST_GROUPS, MAX_GROUPS));
    g_autofree double *group_totals = tsl_buffer_new(n_groups * stride, sizeof(double));
    TslMeter *meter = tsl_meter_count_pass(tasks->cancellable);

#pragma omp parallel if (n_groups > 1)
    {
        void *scratch = g_aligned_alloc(1, tasks->scratch_size, TSL_ALIGNMENT);
#pragma omp for schedule(dynamic) nowait
        for (size_t group = 0; group < n_groups; group++) {
            const size_t end = (group + 1) * tasks->n_tasks / n_groups;
            for (size_t index = group * tasks->n_tasks / n_groups;
                 index < end && !tsl_must_stop(tasks->cancellable); index++)
                tasks->run(tasks->data, index, scratch, group_totals + group * stride);
            if (meter && omp_get_thread_num() == 0)
                tsl_meter_advance(meter, (double)end / (double)tasks->n_tasks);
        }
        g_aligned_free(scratch);
    }
    for (size_t group = 0; group < n_groups; group++)
        for (size_t i = 0; i < tasks->n_totals; i++)
            totals[i] += group_totals[group * stride + i];
}

int tsl_parallel_default_threads(void)
{
    /* Asked before any thread has set its own count. */
    static gsize count;

    if (g_once_init_enter(&count))
        g_once_init_leave(&count, (gsize)MIN(MIN(omp_get_max_threads(), omp_get_thread_limit()),
                                             omp_get_num_procs()));
    return (int)count;
}

/* More than the cores only slow a run. A thread also takes address space, and OpenMP ends the
 * program where there is none. */
static int count_useful_threads(void)
{
    const double most = MAX(omp_get_num_procs(), FEW_THREADS);
    struct rlimit space;

    return (int)(getrlimit(RLIMIT_AS, &space) == 0
                     ? fmin(most, 1 + (double)space.rlim_cur / SPACE_FOR_THREAD)
                     : most);
}

int tsl_parallel_set_threads(int n_threads)
{
    const int usual = tsl_parallel_default_threads();
    const int useful = count_useful_threads();
    const int count = MIN(n_threads > 0 ? n_threads : usual, useful);

    omp_set_num_threads(count);
    return count;
}

void tsl_thread_give_way(G_GNUC_UNUSED TslThreadRank rank)
{
    /* Elsewhere this would hold for the whole process. */
#ifdef __linux__
    setpriority(PRIO_PROCESS, 0, MAX(getpriority(PRIO_PROCESS, 0), (int)rank));
#endif
}
