/* Seeded random commands at runs that are going, while every snapshot is read through. It is meant
 * for ThreadSanitizer, and checks what it reads in any build. */
#include "run/tsl-run.h"
#include "tsl-problems.h"
#include "tsl-wait.h"

#define N_RUNS 12
#define N_COMMANDS 60

static const TslProblem problem = {{TSL_KIND_IMAGE, 24, 24}, 2, 2, 2, 1, 15, 1};

static void read_snapshot(TslRun *run, size_t *n_read)
{
    const TslSnapshot *snapshot = tsl_run_get_snapshot(run);

    g_assert_nonnull(snapshot->result);
    tsl_test_assert_finite(snapshot->result);
    for (size_t i = 0; i < snapshot->history->len; i++)
        g_assert_cmpuint(((TslEstimate *)snapshot->history->pdata[i])->iteration, ==, i);
    ++*n_read;
}

static void command(TslRun *run, GRand *random)
{
    static void (*const plain[])(TslRun *) = {tsl_run_play, tsl_run_play,      tsl_run_pause,
                                              tsl_run_step, tsl_run_step_part, tsl_run_restart,
                                              tsl_run_halt};
    const int choice = g_rand_int_range(random, -2, G_N_ELEMENTS(plain));
    TslSettings settings = tsl_test_settings(problem);

    settings.estimator = (TslEstimator)g_rand_int_range(random, 0, TSL_ESTIMATOR_LAPLACE);
    if (choice == -2)
        tsl_run_configure(run, &settings);
    else if (choice == -1)
        tsl_run_seek(run, (size_t)g_rand_int_range(random, 0, 12));
    else
        plain[choice](run);
}

static void test_commands(void)
{
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const TslSettings settings = tsl_test_settings(problem);

    /* Each run is dropped in mid-work, and winds down beside the next, on the same data set. */
    for (int i = 0; i < N_RUNS; i++) {
        g_autoptr(TslRun) run = tsl_run_new(dataset, &settings);
        size_t n_read = 0;

        g_signal_connect(run, "changed", G_CALLBACK(read_snapshot), &n_read);
        for (int j = 0; j < N_COMMANDS; j++) {
            const size_t n_before = n_read;

            command(run, random);
            if (j % 4 == 0)
                tsl_run_step(run);
            WAIT_UNTIL(j % 4 != 0 || n_read != n_before);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stress/commands", test_commands);
    return g_test_run();
}
