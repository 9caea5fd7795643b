/* One sweep of a megapixel with 3 channels, 3 sources and 3 classes each: the vector kernels beside
 * the same sweep in plain scalar C. Fails unless two cores are GOAL times faster than that. */
#include <math.h>

#include "core/tsl-parallel.h"
#include "tsl-plain-sweep.h"
#include "tsl-problems.h"

#define GOAL 15
#define REPEATS 7

static double seconds_since(gint64 began)
{
    return (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;
}

static double time_plain(const TslBench *bench)
{
    g_auto(TslPlain) plain = tsl_plain_make(bench->model, bench->planes);
    double best = HUGE_VAL;

    for (int repeat = 0; repeat < 3; repeat++) {
        const gint64 began = g_get_monotonic_time();
        tsl_plain_sweep_image(&plain);
        best = fmin(best, seconds_since(began));
    }
    return best;
}

static double time_kernels(const TslBench *bench, const TslKernels *kernels, int n_threads)
{
    g_autoptr(TslLabelField) field =
        tsl_label_field_new(bench->planes, 0, bench->planes->n_planes, TSL_FIELD_POTTS);
    double best = HUGE_VAL;

    tsl_parallel_set_threads(n_threads);
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const gint64 began = g_get_monotonic_time();
        g_autoptr(TslClassTable) table = tsl_class_table_new(bench->model, TSL_OUTPUT_MEANS);
        g_free(tsl_label_field_sweep(field, &(TslPass){.sweep.table = table, .kernels = kernels}));
        best = fmin(best, seconds_since(began));
    }
    return best;
}

int main(void)
{
    g_auto(TslBench) bench = tsl_test_bench((TslProblem){TSL_IMAGE(1024, 1024), 3, 3, 3, 1, 10, 1});
    double speed_up = 0;

    bench.model->sources[1] = bench.model->sources[0];
    const double plain = time_plain(&bench);
    g_print("%-10s 1 core  %7.1f ms\n", "plain", 1e3 * plain);
    for (size_t i = 0; tsl_kernels_nth(i); i++) {
        for (int n_threads = 1; n_threads <= 2; n_threads++) {
            const double seconds = time_kernels(&bench, tsl_kernels_nth(i), n_threads);
            g_print("%-10s %d core%s %7.1f ms  %5.1f times faster\n", tsl_kernels_nth(i)->name,
                    n_threads, n_threads > 1 ? "s" : " ", 1e3 * seconds, plain / seconds);
            speed_up = i == 0 ? plain / seconds : speed_up;
        }
    }
    return speed_up >= GOAL ? 0 : 1;
}
