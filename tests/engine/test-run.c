/* The background run, as the window drives it. */
#include "run/tsl-run.h"
#include "tsl-problems.h"
#include "tsl-wait.h"

static const TslProblem problem = {{TSL_KIND_IMAGE, 48, 48}, 2, 2, 2, 1, 15, 1};

static TslRun *start(TslSettings settings)
{
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);

    return tsl_run_new(dataset, &settings);
}

/* Waits for a snapshot, newer than the present one, in that state. */
static TslSnapshot *wait_for(TslRun *run, TslRunState state)
{
    g_autoptr(TslSnapshot) before = tsl_snapshot_ref(tsl_run_get_snapshot(run));

    WAIT_UNTIL(tsl_run_get_snapshot(run) != before && tsl_run_get_snapshot(run)->state == state);
    return tsl_run_get_snapshot(run);
}

static void test_transport(void)
{
    g_autoptr(TslRun) run = start(tsl_test_settings(problem));

    g_assert_cmpuint(wait_for(run, TSL_RUN_PAUSED)->result->estimate->iteration, ==, 0);
    tsl_run_step(run);
    g_assert_cmpuint(wait_for(run, TSL_RUN_PAUSED)->result->estimate->iteration, ==, 1);

    tsl_run_play(run);
    g_autoptr(TslSnapshot) finished = tsl_snapshot_ref(wait_for(run, TSL_RUN_FINISHED));
    g_assert_cmpuint(finished->history->len, ==, finished->result->estimate->iteration + 1);
    for (size_t i = 0; i < finished->history->len; i++)
        g_assert_cmpuint(((TslEstimate *)finished->history->pdata[i])->iteration, ==, i);

    tsl_run_restart(run);
    const TslSnapshot *again = wait_for(run, TSL_RUN_FINISHED);
    g_assert_cmpuint(again->history->len, ==, finished->history->len);
    g_assert_cmpfloat(again->result->estimate->amari, ==, finished->result->estimate->amari);
}

static void count_refusal(G_GNUC_UNUSED TslRun *run, const GError *error, gpointer count)
{
    g_assert_nonnull(error->message);
    ++*(int *)count;
}

static void test_refusal(void)
{
    const TslSettings possible = tsl_test_settings(problem);
    TslSettings impossible = possible;
    int n_refusals = 0;

    impossible.n_sources = TSL_MAX_SOURCES;
    g_autoptr(TslRun) run = start(impossible);
    g_signal_connect(run, "refused", G_CALLBACK(count_refusal), &n_refusals);
    g_assert_null(wait_for(run, TSL_RUN_FAILED)->result);
    g_assert_cmpint(n_refusals, ==, 1);

    tsl_run_configure(run, &possible);
    wait_for(run, TSL_RUN_FINISHED);
    tsl_run_configure(run, &impossible);
    tsl_run_restart(run);
    g_assert_cmpuint(wait_for(run, TSL_RUN_FINISHED)->result->estimate->n_sources, ==, 2);
    g_assert_cmpint(n_refusals, ==, 2);
}

/* A pace of one iteration an hour must not hold up a pause. */
static void test_pace(void)
{
    g_autoptr(TslRun) run = start(tsl_test_settings(problem));

    tsl_run_set_pace(run, 1.0 / 3600);
    tsl_run_play(run);
    wait_for(run, TSL_RUN_PLAYING);
    tsl_run_pause(run);
    g_assert_cmpuint(wait_for(run, TSL_RUN_PAUSED)->result->estimate->iteration, ==, 0);
}

static gboolean draw_for_ever(gpointer data G_GNUC_UNUSED)
{
    g_usleep(1000);
    return G_SOURCE_CONTINUE;
}

static void test_slow_frames(void)
{
    const guint frames = g_idle_add_full(G_PRIORITY_HIGH_IDLE + 20, draw_for_ever, NULL, NULL);
    g_autoptr(TslRun) run = start(tsl_test_settings(problem));

    g_assert_nonnull(wait_for(run, TSL_RUN_PAUSED)->result);
    g_source_remove(frames);
}

static void test_cancelled_start(void)
{
    const TslSettings settings = tsl_test_settings(problem);
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;

    g_cancellable_cancel(cancellable);
    g_assert_null(tsl_solver_new(dataset, &settings, cancellable, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/run/transport", test_transport);
    g_test_add_func("/run/refusal", test_refusal);
    g_test_add_func("/run/pace", test_pace);
    g_test_add_func("/run/slow-frames", test_slow_frames);
    g_test_add_func("/run/cancelled-start", test_cancelled_start);
    return g_test_run();
}
