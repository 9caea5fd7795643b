#include "tsl-bench.h"

#include <math.h>
#include <stdio.h>

#define MOST_REPEATS 9
#define ENOUGH_SECONDS 0.5

double tsl_seconds_since(gint64 began)
{
    return (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;
}

double tsl_bench_time(TslBenchFunc work, void *data)
{
    const gint64 first = g_get_monotonic_time();
    double best = HUGE_VAL;

    for (int repeat = 0; repeat < MOST_REPEATS && tsl_seconds_since(first) < ENOUGH_SECONDS;
         repeat++) {
        const gint64 began = g_get_monotonic_time();

        work(data);
        best = fmin(best, tsl_seconds_since(began));
    }
    return best;
}

void tsl_bench_report(const char *name, const char *input, double seconds, size_t n_values)
{
    printf("%-28s %-24s %9.1f ms", name, input, 1e3 * seconds);
    if (n_values > 0)
        printf(" %9.1f ns a value", 1e9 * seconds / (double)n_values);
    printf("\n");
    fflush(stdout);
}
