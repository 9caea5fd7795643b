/* Work that is halted in the middle of a step rests, and then goes on to the same result. */
#include <stdatomic.h>

#include "core/tsl-brake.h"
#include "core/tsl-parallel.h"
#include "run/tsl-run.h"
#include "tsl-problems.h"
#include "tsl-wait.h"

#define N_TASKS 1000
#define LAST_TASK 10

typedef struct {
    GCancellable *cancellable;
    atomic_size_t *n_done;
} Work;

static void brake_on_the_way(const void *data, G_GNUC_UNUSED size_t index,
                             G_GNUC_UNUSED void *scratch, G_GNUC_UNUSED double *totals)
{
    const Work *work = data;

    if (++*work->n_done == LAST_TASK)
        tsl_brake_apply(work->cancellable, 0);
}

static gpointer do_work(gpointer data)
{
    const Work *work = data;

    tsl_parallel_set_threads(1);
    tsl_parallel_run(&(TslTasks){brake_on_the_way, work, N_TASKS, .cancellable = work->cancellable},
                     NULL);
    return NULL;
}

static bool clock_stands(GCancellable *cancellable)
{
    const gint64 before = tsl_working_time(cancellable);

    g_usleep(1000);
    return tsl_working_time(cancellable) == before;
}

static void test_pass(void)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    atomic_size_t n_done = 0;
    Work work = {cancellable, &n_done};

    tsl_brake_attach(cancellable);
    g_assert_false(tsl_brake_release(cancellable));

    GThread *thread = g_thread_new("work", do_work, &work);
    WAIT_UNTIL(clock_stands(cancellable));
    g_assert_cmpuint(n_done, ==, LAST_TASK);
    g_assert_true(tsl_brake_release(cancellable));
    g_thread_join(thread);
    g_assert_cmpuint(n_done, ==, N_TASKS);

    const gint64 worked = tsl_working_time(cancellable);
    g_assert_cmpint(worked, <=, g_get_monotonic_time() - 1000);
}

static void test_grace(void)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();

    tsl_brake_attach(cancellable);
    tsl_brake_apply(cancellable, G_TIME_SPAN_HOUR);
    g_assert_false(tsl_must_stop(cancellable));
    g_assert_false(tsl_brake_release(cancellable));
}

static bool has_finished(TslRun *run)
{
    return tsl_run_get_snapshot(run)->state == TSL_RUN_FINISHED;
}

/* Where the halts fall depends on the machine, and the result must not. */
static void test_run(void)
{
    const TslProblem problem = {TSL_IMAGE(300, 300), 3, 3, 3, 0.7, 15, 1};
    const TslSettings settings = tsl_settings_default();
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    g_autoptr(TslResult) undisturbed = tsl_test_solve(dataset, &settings);
    g_autoptr(TslRun) run = tsl_run_new(dataset, &settings);

    for (int i = 0; i < 6; i++) {
        tsl_run_play(run);
        tsl_run_halt(run);
        g_usleep(G_USEC_PER_SEC / 10);
        if (i % 2)
            tsl_run_step(run);
    }
    tsl_run_play(run);
    WAIT_UNTIL(has_finished(run));

    const TslEstimate *estimate = tsl_run_get_snapshot(run)->result->estimate;
    g_assert_cmpuint(estimate->iteration, ==, undisturbed->estimate->iteration);
    g_assert_cmpfloat(estimate->amari, ==, undisturbed->estimate->amari);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/brake/pass", test_pass);
    g_test_add_func("/brake/grace", test_grace);
    g_test_add_func("/brake/run", test_run);
    return g_test_run();
}
