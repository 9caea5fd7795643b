/* Unmixing a 512 x 512 x 200 cube of 6 materials, and a stroke on a segmented megapixel. Fails
 * where the time or the memory misses its goal. */
#include <math.h>
#include <sys/resource.h>
#include <time.h>

#include "examples/tsl-materials.h"
#include "settings/tsl-painting.h"
#include "settings/tsl-presets.h"
#include "tsl-bench.h"
#include "tsl-problems.h"

#define CUBE_GOAL 5.0   /* seconds */
#define MEMORY_GOAL 3.0 /* times the cube's size */
#define STROKE_GOAL 0.3
#define N_CLASSES ((size_t)6)

static TslDataset *draw_cube(size_t side, size_t n_bands, size_t n_materials)
{
    g_autoptr(gsl_rng) random = tsl_test_random(1);
    TslDataset *cube = tsl_dataset_new("cube", TSL_IMAGE(side, side));

    tsl_draw_materials(&(TslMaterials){n_bands, n_materials, 8, 0.2, .noise = 0.02}, random, cube,
                       NULL);
    return cube;
}

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool time_cube(void)
{
    const TslSettings settings = tsl_settings_default();
    g_autoptr(TslDataset) cube = draw_cube(512, 200, 6);
    const size_t n_values = cube->n_data * tsl_grid_sites(cube->grid);
    const gint64 began = g_get_monotonic_time();
    const double spent = cpu_seconds();
    g_autoptr(TslResult) result = tsl_test_solve(cube, &settings);
    const double seconds = tsl_seconds_since(began);
    struct rusage usage;

    getrusage(RUSAGE_SELF, &usage);

    const double memory = 1024 * (double)usage.ru_maxrss / (double)(n_values * sizeof(float));
    tsl_bench_report("unmixing", "512 × 512 × 200", seconds, n_values);
    tsl_bench_report("  of processor time", "", cpu_seconds() - spent, 0);
    g_print("%zu materials, %.2f degrees off, in %.2f times the cube's memory\n",
            result->estimate->n_sources, result->estimate->angle, memory);
    return seconds <= CUBE_GOAL && memory <= MEMORY_GOAL;
}

/* From a stroke to the first result that has it. The last one leaves no class unpainted. */
static bool time_strokes(size_t n_bands)
{
    g_autoptr(TslDataset) picture = draw_cube(1024, n_bands, N_CLASSES - 1);
    g_autofree char *input = g_strdup_printf("1024 × 1024 × %zu", n_bands);
    TslSettings settings = tsl_settings_default();
    double slowest = 0;
    double dearest = 0;

    g_clear_pointer(&picture->truth->labels, g_free);
    picture->truth->n_sources = 0; /* so that no time goes into scores */
    tsl_preset_apply(TSL_PRESET_SEGMENT, &settings);
    tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, N_CLASSES);

    g_autoptr(TslSolver) solver = tsl_solver_new(picture, &settings, NULL, NULL);
    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING)
        tsl_solver_iterate(solver);
    for (size_t k = 0; k < N_CLASSES; k++) {
        const TslSitePlace ends[] = {{100, 100 * k + 50}, {200, 100 * k + 80}};
        const gint64 began = g_get_monotonic_time();
        const double spent = cpu_seconds();

        settings.painting = tsl_painting_add(settings.painting, picture->grid,
                                             &(TslBrushStroke){0, k + 1, 5, 2, ends}, 1);
        tsl_solver_configure(solver, &settings, NULL);
        tsl_solver_iterate(solver);
        tsl_result_unref(tsl_solver_result(solver, TSL_DETAIL_UNCERTAINTY));
        slowest = fmax(slowest, tsl_seconds_since(began));
        dearest = fmax(dearest, cpu_seconds() - spent);
    }
    tsl_bench_report("slowest stroke", input, slowest, 0);
    tsl_bench_report("  of processor time", "", dearest, 0);
    return slowest <= STROKE_GOAL;
}

int main(void)
{
    bool is_met = time_cube();

    is_met &= time_strokes(3);
    is_met &= time_strokes(12);
    return is_met ? 0 : 1;
}
