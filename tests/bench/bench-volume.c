/* One sweep of a 256 x 256 x 128 volume with 3 channels, 3 sources and 3 classes each, beside one
 * of an image with as many sites. Fails where the volume takes over GOAL times as long. */
#include <math.h>

#include "tsl-bench.h"
#include "tsl-plain-sweep.h"
#include "tsl-problems.h"

#define GOAL 2
#define SIDE ((size_t)256)
#define DEPTH ((size_t)128)
#define N_SWEEPS 5

typedef struct {
    const TslClassTable *table;
    TslLabelField *field;
} Sweep;

static void sweep_once(void *data)
{
    const Sweep *sweep = data;

    g_free(tsl_label_field_sweep(sweep->field, &(TslPass){.sweep.table = sweep->table}));
}

static double time_sweep(const TslBench *bench, TslGrid grid)
{
    TslPlanes planes = *bench->planes;
    double seconds = HUGE_VAL;

    planes.grid = grid;

    g_autoptr(TslClassTable) table = tsl_class_table_new(bench->model, TSL_OUTPUT_MEANS);
    g_autoptr(TslLabelField) field =
        tsl_label_field_new(&planes, 0, planes.n_planes, TSL_FIELD_POTTS, NULL);

    for (int i = 0; i < N_SWEEPS; i++)
        seconds = fmin(seconds, tsl_bench_time(sweep_once, &(Sweep){table, field}));
    return seconds;
}

int main(void)
{
    g_auto(TslBench) bench = tsl_test_bench((TslProblem){TSL_IMAGE(2048, 4096), 3, 3, 3, 1, 10, 1});
    const double n_sites = (double)tsl_grid_sites(bench.planes->grid);
    const double image = time_sweep(&bench, bench.planes->grid);
    const double volume = time_sweep(&bench, tsl_grid_stack(TSL_IMAGE(SIDE, SIDE), DEPTH, 1));

    g_print("image  %5.1f ns a site\nvolume %5.1f ns a site, %.2f times as long\n",
            1e9 * image / n_sites, 1e9 * volume / n_sites, volume / image);
    return volume <= GOAL * image ? 0 : 1;
}
