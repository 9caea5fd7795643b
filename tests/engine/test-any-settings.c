/* Seeded random data and settings, changed as the run goes: a finite result, or a clear refusal.
 * `test-any-settings FIRST COUNT` tries other seeds than the suite's. */
#include <math.h>
#include <string.h>

#include "core/tsl-error.h"
#include "solver/tsl-apply.h"
#include "tsl-problems.h"

#define N_CASES 250U
#define N_CHANGES 3

typedef enum {
    FLAW_HOLES,
    FLAW_GAP,
    FLAW_ABSENT,
    FLAW_CONSTANT,
    FLAW_SILENCE,
    FLAW_ROUNDED,
    FLAW_CLIPPED,
    FLAW_SPIKE,
    FLAW_COPY,
    FLAW_HUGE,
    FLAW_TINY,
    N_FLAWS,
} Flaw;

/* Which choices have been seen to run. */
typedef struct {
    bool priors[TSL_N_PRIORS];
    bool domains[TSL_DOMAIN_FREQUENCY + 1];
    bool estimators[TSL_N_ESTIMATORS];
} Coverage;

static size_t pick(gsl_rng *random, size_t low, size_t high)
{
    return low + gsl_rng_uniform_int(random, high - low + 1);
}

static TslGrid draw_grid(gsl_rng *random, unsigned seed)
{
    const size_t size = pick(random, 0, 3) == 0 ? 9 : 40;
    const size_t thin = pick(random, 1, 3);
    const size_t length = pick(random, 1, size * size / 2);

    switch (seed % 8) {
    case 1:
        return TSL_IMAGE(thin, length);
    case 3:
        return TSL_IMAGE(length, thin);
    default:
        return seed % 2 ? TSL_IMAGE(pick(random, 1, size), pick(random, 1, size))
                        : TSL_SIGNAL(pick(random, 1, 2 * size * size));
    }
}

static float spoil(Flaw flaw, float value, float neighbour, size_t site, size_t n_sites)
{
    switch (flaw) {
    case FLAW_HOLES:
        return site % 7 ? value : NAN;
    case FLAW_GAP:
        return site > n_sites / 4 && site < n_sites - n_sites / 4 ? NAN : value;
    case FLAW_ABSENT:
        return NAN;
    case FLAW_CONSTANT:
        return 3;
    case FLAW_SILENCE:
        return site > n_sites / 8 ? 0 : value;
    case FLAW_ROUNDED:
        return roundf(value);
    case FLAW_CLIPPED:
        return fmaxf(value, 0);
    case FLAW_SPIKE:
        return site == 5 ? 1e4F : value;
    case FLAW_COPY:
        return neighbour;
    case FLAW_HUGE:
        return value * 1e36F;
    case FLAW_TINY:
        return value * 1e-36F;
    default:
        return value;
    }
}

/* Two flaws, each in the first channel or in all. */
static TslDataset *draw_dataset(gsl_rng *random, unsigned seed)
{
    const TslGrid grid = draw_grid(random, seed);
    const size_t n_sites = tsl_grid_sites(grid);
    const size_t n_channels = pick(random, 0, 5) == 0 ? pick(random, 7, 14) : pick(random, 1, 4);
    TslProblem problem = {grid, n_channels, .seed = seed};

    problem.n_sources = pick(random, 1, 4);
    problem.n_classes = pick(random, 1, 3);
    problem.alpha = gsl_rng_uniform(random) * 2;
    problem.snr = (double)pick(random, 0, 120);

    TslDataset *dataset = tsl_test_dataset(problem);
    for (int round = 0; round < 2; round++) {
        const Flaw flaw = (Flaw)pick(random, 0, 2 * (size_t)N_FLAWS);
        const size_t n_flawed = pick(random, 0, 2) == 0 ? n_channels : 1;

        g_test_message("%zu channels of %zu x %zu, %zu with flaw %u", n_channels, grid.height,
                       grid.width, n_flawed, flaw);
        for (size_t i = 0; i < n_flawed; i++) {
            float *values = dataset->data[i]->values;
            const float *neighbours = dataset->data[n_channels - 1]->values;

            for (size_t site = 0; site < n_sites; site++)
                values[site] = spoil(flaw, values[site], neighbours[site], site, n_sites);
        }
    }
    dataset->is_sound = grid.kind == TSL_KIND_SIGNAL && pick(random, 0, 3) == 0;
    dataset->rate = dataset->is_sound ? pow(10, (double)pick(random, 0, 5)) : 0;
    tsl_dataset_seal(dataset);
    return dataset;
}

static void change_setting(gsl_rng *random, TslSettingId id, TslSettings *settings)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    const double most = info->type == TSL_VALUE_INTEGER
                            ? fmin(info->max, info->min + (id == TSL_SETTING_CLASSES ? 2 : 4))
                            : info->max;
    const double value = info->type == TSL_VALUE_REAL
                             ? info->min + (most - info->min) * pow(gsl_rng_uniform(random), 4)
                             : (double)pick(random, (size_t)info->min, (size_t)most);

    const size_t source =
        info->per_source && pick(random, 0, 2) == 0 ? pick(random, 0, 2) : TSL_ALL_SOURCES;
    const double chosen = info->allows_auto && pick(random, 0, 4) == 0 ? TSL_AUTO : value;

    tsl_settings_set(settings, id, source, chosen);
    g_test_message("--%s %g, for source %zd", info->name, chosen, (ssize_t)source);
}

static void change_settings(gsl_rng *random, TslSettings *settings)
{
    for (TslSettingId id = 0; id < TSL_SETTING_ITERATIONS; id++)
        if (pick(random, 0, tsl_setting_info(id)->advanced && id != TSL_SETTING_DOMAIN ? 7 : 1) ==
            0)
            change_setting(random, id, settings);
}

static void run_and_check(TslSolver *solver, TslDataset *dataset, size_t n_iterations,
                          Coverage *coverage)
{
    for (size_t i = 0; i < n_iterations && tsl_solver_status(solver) == TSL_STATUS_RUNNING; i++)
        tsl_solver_iterate(solver);

    g_autoptr(TslResult) result = tsl_solver_result(solver, TSL_DETAIL_UNCERTAINTY);
    const TslPriorParts prior = tsl_prior_parts(&result->settings);
    tsl_test_assert_finite(result);

    g_autoptr(TslResult) applied = tsl_apply(result->estimate, result, dataset, TSL_APPLY_POSTERIOR,
                                             TSL_DETAIL_UNCERTAINTY, NULL, NULL);
    tsl_test_assert_finite(applied);
    if (tsl_settings_applies(&result->settings, TSL_SETTING_PRIOR))
        coverage->priors[result->settings.prior] = true;
    coverage->domains[prior.domain] = coverage->estimators[result->settings.estimator] = true;
}

static void check_case(unsigned seed, Coverage *coverage)
{
    g_autoptr(gsl_rng) random = tsl_random_new(seed, 0);
    g_autoptr(TslDataset) dataset = draw_dataset(random, seed);
    g_autoptr(TslSolver) solver = NULL;
    TslSettings settings = tsl_settings_default();

    settings.max_iterations = seed % 5 ? 8 : 45;
    settings.n_threads = seed % 7 ? 1 : 3;
    for (int change = 0; change < N_CHANGES; change++) {
        g_autoptr(GError) error = NULL;
        TslSettings changed = settings;
        const size_t n_iterations = pick(random, 0, 2) == 0 ? pick(random, 0, 3) : SIZE_MAX;

        change_settings(random, &changed);
        if (solver ? tsl_solver_configure(solver, &changed, &error)
                   : (solver = tsl_solver_new(dataset, &changed, NULL, &error)) != NULL) {
            settings = changed;
        } else {
            g_assert_cmpuint(error->domain, ==, TSL_ERROR);
            g_assert_true(g_str_has_suffix(error->message, "."));
        }
        g_test_message("%s", error ? error->message : "Accepted");
        /* After a refusal, the run goes on as it was. */
        if (solver)
            run_and_check(solver, dataset, n_iterations, coverage);
    }
}

static void test_cases(const void *data)
{
    const unsigned *range = data;
    Coverage coverage = {0};

    for (unsigned seed = range[0]; seed < range[0] + range[1]; seed++) {
        g_test_message("case %u", seed);
        check_case(seed, &coverage);
    }
    if (range[1] >= N_CASES)
        g_assert_null(memchr(&coverage, false, sizeof coverage));
}

/* Seeds past the suite's that each found a fault: the textbook updates without noise, a
 * non-negative model applied to tiny values, and a mixture's component without any spread. */
static void test_findings(void)
{
    static const unsigned seeds[] = {1150, 1400, 2676, 4930, 5520, 2950, 6498, 7883, 9564, 10883};
    Coverage coverage = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++)
        check_case(seeds[i], &coverage);
}

int main(int argc, char **argv)
{
    unsigned range[] = {0, N_CASES};

    g_test_init(&argc, &argv, NULL);
    for (int i = 1; i < argc && i <= 2; i++)
        range[i - 1] = (unsigned)g_ascii_strtoull(argv[i], NULL, 10);
    g_test_add_data_func("/any-settings/finite-or-refused", range, test_cases);
    g_test_add_func("/any-settings/findings", test_findings);
    return g_test_run();
}
