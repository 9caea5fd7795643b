/* Two voices in a room: three minutes of stereo at 44.1 kHz, with no setting. Fails where the time,
 * the memory or the result misses its goal. */
#include <stdio.h>
#include <sys/resource.h>

#include "examples/tsl-example.h"
#include "tsl-bench.h"
#include "tsl-problems.h"

#define SECONDS_GOAL 20.0
#define MEGABYTES_GOAL 1000.0
#define SDR_GOAL 12.0

int main(void)
{
    const TslSettings settings = tsl_settings_default();
    TslExample example = *tsl_example_find("room", NULL);
    struct rusage usage;

    example.rate = 44100;
    example.grid.width = (size_t)180 * 44100;

    g_autoptr(TslDataset) dataset = tsl_example_dataset(&example, NULL);
    const gint64 began = g_get_monotonic_time();
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    const double seconds = tsl_seconds_since(began);

    getrusage(RUSAGE_SELF, &usage);

    const double megabytes = (double)usage.ru_maxrss * 1024 / 1e6;
    tsl_bench_report("room", "3 minutes of stereo", seconds, 2 * example.grid.width);
    printf("%.0f MB at most, with the truth; %.1f dB\n", megabytes, result->sources[0].sdr);
    return seconds <= SECONDS_GOAL && megabytes <= MEGABYTES_GOAL &&
                   result->sources[0].sdr >= SDR_GOAL
               ? 0
               : 1;
}
