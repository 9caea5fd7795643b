/* Each part of the observation is recovered from data that have it, and A is as without it. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "observation/tsl-observe.h"
#include "prepare/tsl-prepare.h"
#include "tsl-flaws.h"

#define LENGTH ((size_t)6000)
#define SIDE ((size_t)112)
#define N_SEEDS 3

typedef struct {
    const char *name;
    bool is_image;
    void (*spoil)(float *values, size_t row, gsl_rng *random);
    const char *setting, *note;
} Flaw;

static void raise_level(float *values, size_t count, float level)
{
    for (size_t site = 0; site < count; site++)
        values[site] += level;
}

static void zero_row(float *values, size_t row, G_GNUC_UNUSED gsl_rng *random)
{
    raise_level(values, LENGTH, 300 - 250 * (float)row);
    values[0] = 0;
}

static void padding(float *values, size_t row, G_GNUC_UNUSED gsl_rng *random)
{
    raise_level(values, LENGTH, 20 * (float)row);
    memset(values + LENGTH - 900, 0, 900 * sizeof *values);
}

static void dropout(float *values, size_t row, G_GNUC_UNUSED gsl_rng *random)
{
    for (size_t site = 2000; row == 1 && site < 2600; site++)
        values[site] = -80;
}

static void hold(float *values, size_t row, G_GNUC_UNUSED gsl_rng *random)
{
    for (size_t site = 2001; row == 1 && site < 2700; site++)
        values[site] = values[2000];
}

static void spikes(float *values, G_GNUC_UNUSED size_t row, gsl_rng *random)
{
    for (size_t i = 0; i < 20; i++)
        values[gsl_rng_uniform_int(random, LENGTH)] += (float)gsl_ran_gaussian(random, 30);
}

static void knocks(float *values, G_GNUC_UNUSED size_t row, gsl_rng *random)
{
    for (size_t site = 700; site < LENGTH; site += 1100)
        values[site] += (float)gsl_ran_gaussian(random, 150);
}

static void burst(float *values, size_t row, gsl_rng *random)
{
    for (size_t site = 3000; row == 2 && site < 3120; site++)
        values[site] += (float)gsl_ran_gaussian(random, 100);
}

static void pops(float *values, size_t row, G_GNUC_UNUSED gsl_rng *random)
{
    raise_level(values, 1237 * (row + 1), 25);
}

static void drift(float *values, size_t row, G_GNUC_UNUSED gsl_rng *random)
{
    for (size_t site = 0; site < LENGTH; site++)
        values[site] += 12 * (float)cos((double)((row + 1) * site) * 2.5 / LENGTH + (double)row);
}

/* Coarse knots follow two channels well, and leave a tiny share of the third, which is still much.
 */
static void uneven_drift(float *values, size_t row, G_GNUC_UNUSED gsl_rng *random)
{
    for (size_t site = 0; site < LENGTH; site++)
        values[site] += row == 2 ? 60 * (float)cos((double)site * 7 / LENGTH)
                                 : 4 * (float)cos((double)((row + 1) * site) * 2 / LENGTH);
}

static void breathing(float *values, size_t row, G_GNUC_UNUSED gsl_rng *random)
{
    for (size_t site = 0; site < LENGTH; site++)
        values[site] += 5 * (float)sin((double)((row + 6) * site) * 2 * G_PI / LENGTH);
}

static void everything(float *values, size_t row, gsl_rng *random)
{
    drift(values, row, random);
    pops(values, row, random);
    spikes(values, row, random);
    zero_row(values, row, random);
}

static void clipping(float *values, size_t row, G_GNUC_UNUSED gsl_rng *random)
{
    for (size_t site = 0; row == 0 && site < LENGTH; site++)
        values[site] = CLAMP(values[site], -1.4F, 0.8F);
}

static void border(float *values, G_GNUC_UNUSED size_t row, G_GNUC_UNUSED gsl_rng *random)
{
    for (size_t site = 0; site < SIDE * SIDE; site++)
        values[site] = site % SIDE < 9 || site / SIDE >= SIDE - 12 ? 0 : values[site] + 10;
}

static void shading(float *values, size_t row, G_GNUC_UNUSED gsl_rng *random)
{
    for (size_t y = 0; y < SIDE; y++)
        for (size_t x = 0; x < SIDE; x++)
            values[y * SIDE + x] += 6 * (float)cos((double)(x * row + y * (2 - row)) * 1.5 / SIDE);
}

static const Flaw flaws[] = {
    {"zero-row", false, zero_row, "glitches", "no measurement"},
    {"padding", false, padding, "glitches", ": 2700 of them"},
    {"dropout", false, dropout, "glitches", ": 600 of them"},
    {"hold", false, hold, "glitches", ": 700 of them"},
    {"spikes", false, spikes, "glitches", "no measurement"},
    {"knocks", false, knocks, "glitches", "no measurement"},
    {"burst", false, burst, "glitches", "no measurement"},
    {"pops", false, pops, "jumps", "sources: 3 of them"},
    {"drift", false, drift, "drift", "drifts"},
    {"uneven-drift", false, uneven_drift, "drift", "drifts"},
    {"breathing", false, breathing, "drift", "drifts"},
    {"everything", false, everything, NULL, "sources: 3 of them"},
    {"clipping", false, clipping, "clipping", "Clipped"},
    {"border", true, border, "glitches", "no measurement"},
    {"shading", true, shading, "drift", "drifts"},
};

static TslProblem problem_for(bool is_image, unsigned seed)
{
    return is_image ? (TslProblem){TSL_IMAGE(SIDE, SIDE), 3, 3, 3, 0.9, 30, seed}
                    : (TslProblem){TSL_SIGNAL(LENGTH), 3, 3, 0, 0, 50, seed};
}

static TslDataset *draw_flawed(const Flaw *flaw, TslProblem problem)
{
    g_autoptr(gsl_rng) random = tsl_test_random(problem.seed + 50);
    TslDataset *dataset = flaw->is_image ? tsl_test_dataset(problem)
                                         : tsl_test_mix_of(problem, tsl_test_white_source);

    for (size_t row = 0; flaw->spoil && row < problem.n_channels; row++)
        flaw->spoil(tsl_test_values(dataset, row), row, random);
    tsl_dataset_seal(dataset);
    return dataset;
}

static void assert_switches_off(const char *name, TslDataset *dataset)
{
    TslSettings settings = tsl_settings_default();

    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        if (g_str_equal(tsl_setting_info(id)->name, name))
            tsl_settings_set(&settings, id, TSL_ALL_SOURCES, false);

    g_autoptr(TslObservation) found = tsl_observe(dataset, &settings, NULL, NULL);
    g_assert_true(settings.finds_glitches || found->n_glitches == 0);
    g_assert_true(settings.finds_clipping || found->n_clipped == 0);
    g_assert_true(settings.finds_drift || found->drift_span == 0);
    g_assert_true(settings.finds_jumps || found->n_jumps == 0);
}

static void test_flaw(gconstpointer data)
{
    const Flaw *flaw = data;

    for (unsigned seed = 1; seed <= N_SEEDS; seed++) {
        const TslProblem problem = problem_for(flaw->is_image, seed);
        g_autoptr(TslDataset) sound = draw_flawed(&(Flaw){.is_image = flaw->is_image}, problem);
        g_autoptr(TslDataset) flawed = draw_flawed(flaw, problem);
        g_autoptr(TslResult) best = tsl_test_fit(problem, sound);
        g_autoptr(TslResult) result = tsl_test_fit(problem, flawed);

        g_test_message("%.2f against %.2f degrees", result->estimate->angle, best->estimate->angle);
        g_assert_cmpfloat(result->estimate->angle, <, best->estimate->angle + 1.5);
        g_assert_true(tsl_test_notes(result, flaw->note));
        g_assert_false(tsl_test_notes(result, "missing"));
        g_assert_true(result->dataset == flawed);
        for (size_t i = 0; i < 3 * tsl_grid_sites(problem.grid); i++)
            g_assert_true(isfinite(result->sources[i % 3].values[i / 3]));
        if (flaw->setting)
            assert_switches_off(flaw->setting, flawed);
    }
}

static void test_timeline_and_change(void)
{
    const TslProblem problem = problem_for(false, 1);
    g_autoptr(TslDataset) dataset = draw_flawed(&(Flaw){.spoil = everything}, problem);
    TslSettings settings = tsl_settings_default();
    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, &settings, NULL, NULL);

    for (size_t i = 0; i < 3; i++) {
        g_autoptr(TslEstimate) estimate = tsl_solver_estimate(solver);

        g_assert_cmpint(estimate->step.stage == TSL_STAGE_INSTRUMENT, ==, i < 2);
        tsl_solver_iterate(solver);
    }

    settings.finds_paper = true;
    g_assert_false(tsl_solver_configure(solver, &settings, NULL));
    g_autoptr(TslResult) before = tsl_solver_result(solver, TSL_DETAIL_NONE);
    g_assert_cmpuint(before->observation->n_jumps, ==, 3);

    tsl_settings_trust_instrument(&settings);
    g_assert_true(tsl_solver_configure(solver, &settings, NULL));
    g_autoptr(TslResult) after = tsl_solver_result(solver, TSL_DETAIL_NONE);
    g_assert_cmpuint(tsl_solver_iteration(solver), ==, 0);
    g_assert_true(after->observation->corrected == dataset);
}

/* With a fifth of the values missing, hardly a site of 24 channels is complete. */
static void test_scattered_gaps(void)
{
    const TslProblem problem = {TSL_SIGNAL(3000), 24, 3, 0, 0, 40, 2};
    g_autoptr(TslDataset) dataset = tsl_test_mix_of(problem, tsl_test_white_source);
    g_autoptr(gsl_rng) random = tsl_test_random(4);

    for (size_t i = 0; i < 24 * problem.grid.width; i++)
        if (gsl_rng_uniform(random) < 0.2)
            tsl_test_values(dataset, i % 24)[i / 24] = NAN;

    g_autoptr(TslResult) result = tsl_test_fit(problem, dataset);
    g_assert_cmpfloat(result->estimate->angle, <, 2.5);
    for (size_t j = 0; j < 3; j++)
        g_assert_cmpfloat(result->sources[j].sdr, >, 22);
}

static void test_other_channels_count(void)
{
    const TslProblem problem = {TSL_SIGNAL(LENGTH), 5, 3, 0, 0, 50, 1};
    g_autoptr(TslDataset) dataset = tsl_test_mix_of(problem, tsl_test_white_source);
    g_autoptr(TslResult) whole = tsl_test_fit(problem, dataset);
    const float expected[] = {whole->sources[0].values[10], whole->sources[0].values[20]};

    tsl_test_values(dataset, 1)[10] = NAN;
    tsl_test_values(dataset, 3)[20] = 500;

    g_autoptr(TslResult) result = tsl_test_fit(problem, dataset);
    g_assert_cmpuint(result->observation->n_glitches, ==, 1);
    g_assert_cmpfloat_with_epsilon(result->sources[0].values[10], expected[0], 0.05F);
    g_assert_cmpfloat_with_epsilon(result->sources[0].values[20], expected[1], 0.05F);
}

static void test_filter_spares_glitches(void)
{
    const TslProblem problem = problem_for(false, 1);
    g_autoptr(TslDataset) dataset = draw_flawed(&(Flaw){.spoil = zero_row}, problem);
    const TslSettings settings = tsl_settings_default();

    dataset->rate = 250;

    g_autoptr(TslDataset) copy =
        tsl_prepare(dataset, &(TslPreparation){.high_pass = 1}, NULL, NULL);
    g_autoptr(TslObservation) found = tsl_observe(copy, &settings, NULL, NULL);
    g_assert_cmpuint(found->n_glitches, ==, 3);
    g_assert_cmpfloat(found->corrected->data[0]->max, <, 10);
}

static void test_padded_recording(void)
{
    static const double truth[3][3] = {{1, 0.4, 0.2}, {0.5, 1, 0.6}, {0.2, 0.3, 1}};
    g_autoptr(TslDataset) dataset = tsl_test_read_shared("awkward/zero-padded.edf");
    const TslSettings settings = tsl_settings_default();

    if (!dataset)
        return;

    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    const double *mixing = result->estimate->mixing;
    g_assert_cmpuint(result->estimate->n_sources, ==, 3);
    for (size_t t = 0; t < 3; t++) {
        double best = 0;

        for (size_t j = 0; j < 3; j++)
            best = fmax(best, fabs(truth[t][0] * mixing[j] + truth[t][1] * mixing[3 + j] +
                                   truth[t][2] * mixing[6 + j]) /
                                  hypot(hypot(mixing[j], mixing[3 + j]), mixing[6 + j]));
        g_assert_cmpfloat(best / hypot(hypot(truth[t][0], truth[t][1]), truth[t][2]), >,
                          cos(4 * G_PI / 180));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(flaws); i++) {
        g_autofree char *path = g_strconcat("/flaws/", flaws[i].name, NULL);

        g_test_add_data_func(path, &flaws[i], test_flaw);
    }
    g_test_add_func("/flaws/timeline-and-change", test_timeline_and_change);
    g_test_add_func("/flaws/scattered-gaps", test_scattered_gaps);
    g_test_add_func("/flaws/other-channels-count", test_other_channels_count);
    g_test_add_func("/flaws/filter-spares-glitches", test_filter_spares_glitches);
    g_test_add_func("/flaws/padded-recording", test_padded_recording);
    return g_test_run();
}
