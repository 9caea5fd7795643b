/* One sweep of a megapixel with 3 channels, 3 sources and 3 classes each: the vector kernels beside
 * the same sweep in plain scalar C, and beside the processor's arithmetic peak. Fails unless two
 * cores are GOAL times faster than that. */
#include <math.h>

#include "core/tsl-parallel.h"
#include "tsl-bench.h"
#include "tsl-plain-sweep.h"
#include "tsl-problems.h"

#define GOAL 15
#define PEAK_SIZE ((size_t)48)
#define PEAK_REPEATS ((size_t)5000)

static void sweep_plainly(void *plain)
{
    tsl_plain_sweep_image(plain);
}

typedef struct {
    const TslModel *model;
    TslLabelField *field;
    const TslKernels *kernels;
} Sweep;

static void sweep_by_kernels(void *data)
{
    const Sweep *sweep = data;
    g_autoptr(TslClassTable) table = tsl_class_table_new(sweep->model, TSL_OUTPUT_MEANS);

    g_free(tsl_label_field_sweep(sweep->field,
                                 &(TslPass){.sweep.table = table, .kernels = sweep->kernels}));
}

/* A matrix product whose factors stay in the first cache does nothing but multiply and add. */
static void multiply(void *data)
{
    const Sweep *sweep = data;
    static const float matrix[PEAK_SIZE * PEAK_SIZE] = {1};
    g_autoptr(TslPlanes) planes = tsl_planes_new(TSL_SIGNAL(TSL_PADDING), 2 * PEAK_SIZE);

    for (size_t i = 0; i < PEAK_REPEATS; i++)
        sweep->kernels->transform(matrix, PEAK_SIZE, tsl_planes_view(planes, PEAK_SIZE, 0),
                                  TSL_PADDING, tsl_plane(planes, PEAK_SIZE), planes->stride);
}

/* The multiply-adds at each site that no form of the sweep can do without: each joint class's
 * log-likelihood, its sums, and the series of its exponential. */
static double count_essential_work(const TslModel *model)
{
    return (double)(tsl_model_count_joint(model) * (2 * tsl_count_features(model->n_dims) + 7));
}

int main(void)
{
    g_auto(TslBench) bench = tsl_test_bench((TslProblem){TSL_IMAGE(1024, 1024), 3, 3, 3, 1, 10, 1});
    const double work =
        count_essential_work(bench.model) * (double)tsl_grid_sites(bench.planes->grid);
    double speed_up = 0;

    bench.model->sources[1] = bench.model->sources[0];
    g_auto(TslPlain) plain = tsl_plain_make(bench.model, bench.planes);
    g_autoptr(TslLabelField) field =
        tsl_label_field_new(bench.planes, 0, bench.planes->n_planes, TSL_FIELD_POTTS, NULL);
    const double plain_seconds =
        fmin(tsl_bench_time(sweep_plainly, &plain), tsl_bench_time(sweep_plainly, &plain));

    g_print("%-10s 1 core  %7.1f ms\n", "plain", 1e3 * plain_seconds);
    for (size_t i = 0; tsl_kernels_nth(i); i++) {
        Sweep sweep = {bench.model, field, tsl_kernels_nth(i)};
        const double peak =
            PEAK_REPEATS * PEAK_SIZE * PEAK_SIZE * TSL_PADDING / tsl_bench_time(multiply, &sweep);

        for (int n_threads = 1; n_threads <= 2; n_threads++) {
            tsl_parallel_set_threads(n_threads);
            const double seconds = tsl_bench_time(sweep_by_kernels, &sweep);

            g_print("%-10s %d core%s %7.1f ms  %5.1f times faster  %3.0f%% of a peak of %3.0f "
                    "GFLOP/s\n",
                    sweep.kernels->name, n_threads, n_threads > 1 ? "s" : " ", 1e3 * seconds,
                    plain_seconds / seconds, 100 * work / seconds / (n_threads * peak),
                    2e-9 * n_threads * peak);
            speed_up = i == 0 ? plain_seconds / seconds : speed_up;
        }
    }
    return speed_up >= GOAL ? 0 : 1;
}
