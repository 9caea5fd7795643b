/* Ordinary mixtures, drawn at random and given no option: the result is right, or says that it is
 * not. */
#include <gsl/gsl_cblas.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>

#include "solver/tsl-solver-private.h"
#include "tsl-problems.h"

#define N_DRAWS ((size_t)48)

/* In dB, of the worst source. */
#define RIGHT 15.0
#define WRONG 10.0

typedef enum {
    FAMILY_NOISES,
    FAMILY_WAVES,
    FAMILY_RESONANCES,
    FAMILY_BURSTS,
    N_FAMILIES,
    FAMILY_GAUSSIAN,
    FAMILY_SPARSE,
} Family;

static double draw_noise(gsl_rng *random, size_t kind)
{
    return kind % 3 == 0   ? gsl_ran_laplace(random, 1)
           : kind % 3 == 1 ? gsl_rng_uniform(random)
                           : gsl_ran_exponential(random, 1);
}

static double draw_wave(double turns, size_t kind)
{
    const double sine = sin(2 * G_PI * turns);

    return kind % 3 == 0 ? sine : kind % 3 == 1 ? copysign(1, sine) : turns - floor(turns);
}

/* A filter with two poles, at that share of the highest frequency. */
static double resonate(double radius, double place, double past[2], double input)
{
    const double output = input + radius * (2 * cos(G_PI * place) * past[0] - radius * past[1]);

    past[1] = past[0];
    return past[0] = output;
}

/* Source j of n has a frequency in a band of its own. */
static void draw_source(gsl_rng *random, Family family, size_t j, size_t n, size_t length,
                        float *values)
{
    const double place = ((double)j + gsl_ran_flat(random, 0.2, 0.8)) / (double)n;
    double past[2] = {0};
    bool is_loud = false;

    for (size_t site = 0; site < length; site++) {
        double value = gsl_ran_gaussian(random, 1);

        is_loud ^= gsl_rng_uniform(random) < 0.02;
        if (family == FAMILY_NOISES)
            value = draw_noise(random, j);
        else if (family == FAMILY_WAVES)
            value = draw_wave(place + (double)site * 0.005 * pow(12, place), j);
        else if (family == FAMILY_RESONANCES)
            value = resonate(0.9, place, past, value);
        else if (family == FAMILY_BURSTS)
            value *= is_loud ? 5 : 1;
        else if (family == FAMILY_SPARSE)
            value *= gsl_rng_uniform(random) < 0.3 ? 1 : 0.2;
        values[site] = (float)value;
    }
}

/* Turns the columns of three sources in two channels evenly apart, and keeps the noise. */
static void fan_out(TslDataset *dataset)
{
    const size_t n = 3;

    const size_t length = dataset->grid.width;

    for (size_t entry = 0; entry < 2 * n; entry++) {
        const double wanted =
            cos(G_PI * ((double)(entry % n) / (double)n + (entry < n ? 0.1 : -0.4)));
        const double change = wanted - dataset->truth->mixing[entry];

        dataset->truth->mixing[entry] = wanted;
        for (size_t site = 0; site < length; site++)
            dataset->data[entry / n]->values[site] +=
                (float)change * dataset->truth->sources[entry % n * length + site];
    }
    tsl_dataset_seal(dataset);
}

/* The sources sound for the first `n_sounding` samples. */
static TslDataset *draw_mixture(TslProblem problem, Family family, size_t n_sounding)
{
    const size_t length = problem.grid.width;
    g_autoptr(gsl_rng) random = tsl_test_random(1000 + problem.seed);
    float *sources = g_malloc0_n(problem.n_sources * length, sizeof(float));

    for (size_t j = 0; j < problem.n_sources; j++) {
        float *values = sources + j * length;

        draw_source(random, family, j, problem.n_sources, n_sounding, values);

        const double mean = gsl_stats_float_mean(values, 1, n_sounding);
        const double deviation = gsl_stats_float_sd(values, 1, n_sounding);
        for (size_t site = 0; site < n_sounding; site++)
            values[site] = (float)(((double)values[site] - mean) / deviation);
    }

    TslDataset *dataset = tsl_test_mix(problem, sources, NULL);
    if (problem.n_sources > problem.n_channels)
        fan_out(dataset);
    return dataset;
}

static TslResult *separate(TslProblem problem, Family family, size_t n_sounding,
                           TslSettings settings)
{
    g_autoptr(TslDataset) dataset = draw_mixture(problem, family, n_sounding);

    return tsl_test_solve(dataset, &settings);
}

/* 0 where the sources are not as many as the true ones. */
static double worst_sdr(const TslResult *result)
{
    double worst = HUGE_VAL;

    for (size_t j = 0; j < result->estimate->n_sources; j++)
        worst = fmin(worst, isnan(result->sources[j].sdr) ? 0 : result->sources[j].sdr);
    return worst;
}

static void test_census(void)
{
    size_t n_wrong = 0;
    size_t n_false_alarms = 0;

    for (size_t draw = 0; draw < N_DRAWS; draw++) {
        const size_t n = 2 + draw / N_FAMILIES % 4;
        const size_t length = n * (300 + 211 * (draw % 7));
        const size_t n_channels[] = {n, n + 1, 2 * n};
        const TslProblem problem = {TSL_SIGNAL(draw % 5 == 0 ? 2 * length : length),
                                    n_channels[draw % 3], n, .snr = 60, .seed = (unsigned)draw};
        g_autoptr(TslResult) result =
            separate(problem, (Family)(draw % N_FAMILIES), length, tsl_settings_default());
        const bool is_sound = result->verdict == TSL_VERDICT_SOUND;

        g_test_message("draw %zu: %.1f dB", draw, worst_sdr(result));
        g_assert_cmpuint(result->estimate->n_sources, ==, n);
        g_assert_false(worst_sdr(result) < WRONG && is_sound);
        g_assert_cmpint(tsl_test_notes(result, "silent"), ==, draw % 5 == 0);
        n_wrong += worst_sdr(result) < WRONG;
        n_false_alarms += worst_sdr(result) > RIGHT && !is_sound;
    }
    g_assert_cmpuint(n_wrong, <=, 1);
    g_assert_cmpuint(n_false_alarms, <=, 2);
}

static void test_many_sources(void)
{
    for (size_t n_channels = 14; n_channels <= 40; n_channels += 26) {
        const TslProblem problem = {TSL_SIGNAL(9000), n_channels, 14, .snr = 70};
        g_autoptr(TslResult) result =
            separate(problem, FAMILY_NOISES, 9000, tsl_settings_default());

        g_assert_cmpuint(result->estimate->n_sources, ==, 14);
        g_assert_cmpfloat(worst_sdr(result), >, RIGHT);
        /* The classes of a uniform source would creep on for a hundred. */
        g_assert_cmpuint(result->estimate->iteration, <, 50);
    }
}

/* Too few channels are spare for factor analysis, and the noise is as strong as a source might be.
 */
static void test_level_noise(void)
{
    TslSettings settings = tsl_settings_default();

    settings.prior = TSL_PRIOR_MOMENTS;
    for (unsigned seed = 0; seed < 6; seed++) {
        const TslProblem problem = {TSL_SIGNAL(4000), 6, 3, .snr = 7, .seed = seed};
        g_autoptr(TslResult) result = separate(problem, FAMILY_WAVES, 4000, settings);

        g_assert_cmpuint(result->estimate->n_sources, ==, 3);
    }
}

/* The noise between the resonances is shared by all the sources, and would turn a filter. */
static void test_many_resonances(void)
{
    const TslProblem problem = {TSL_SIGNAL(12000), 26, 13, .snr = 30};
    g_autoptr(TslResult) result =
        separate(problem, FAMILY_RESONANCES, 12000, tsl_settings_default());

    g_assert_cmpfloat(worst_sdr(result), >, RIGHT);
    g_assert_cmpint(result->verdict, ==, TSL_VERDICT_SOUND);
}

/* No mixture is known that misleads a prior on every machine, so the referee is made to differ. */
static void test_second_choice(void)
{
    const TslSettings settings = tsl_settings_default();
    g_autoptr(TslDataset) dataset =
        draw_mixture((TslProblem){TSL_SIGNAL(4000), 3, 3, .snr = 60}, FAMILY_BURSTS, 4000);
    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, &settings, NULL, NULL);
    const TslCandidateSet first = tsl_candidate_of(&solver->resolved.plan->settings);
    double *unmixing = solver->resolved.replicas.referee.unmixing;

    cblas_drot(3, unmixing, 1, unmixing + 3, 1, 0.8, 0.6);
    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING)
        tsl_solver_iterate(solver);

    g_autoptr(TslResult) result = tsl_solver_result(solver, TSL_DETAIL_UNCERTAINTY);
    g_assert_cmpuint(solver->resolved.refuted, ==, first);
    g_assert_cmpuint(tsl_candidate_of(&result->plan->settings), !=, first);
    g_assert_true(tsl_test_notes(result, "next best"));
    g_assert_cmpint(result->verdict, ==, TSL_VERDICT_SOUND);
    g_assert_cmpfloat(worst_sdr(result), >, RIGHT);
}

/* Each of the two kinds of moments is blind to one of these families. */
static void test_moments(void)
{
    TslSettings settings = tsl_settings_default();

    settings.prior = TSL_PRIOR_MOMENTS;
    for (Family family = 0; family < N_FAMILIES; family++) {
        g_autoptr(TslResult) result =
            separate((TslProblem){TSL_SIGNAL(6000), 5, 4, .snr = 60}, family, 6000, settings);

        g_assert_cmpint(result->status, ==, TSL_STATUS_CONVERGED);
        g_assert_cmpfloat(worst_sdr(result), >, 20);
    }
}

static void test_gaussian_group(void)
{
    const TslProblem problem = {TSL_SIGNAL(4000), 6, 2, .snr = 40};
    g_autoptr(TslResult) result = separate(problem, FAMILY_GAUSSIAN, 4000, tsl_settings_default());

    g_assert_cmpuint(result->estimate->n_sources, ==, 2);
    g_assert_cmpint(result->verdict, ==, TSL_VERDICT_UNSEPARATED);
    g_assert_cmpint(result->remedy, ==, TSL_REMEDY_NONE);
    for (size_t j = 0; j < 2; j++)
        g_assert_cmpuint(result->estimate->sources[j].reliability.group, ==, 1);
}

/* The first run is doubted, and its remedy gives a sound one. */
static void check_remedy(TslProblem problem, Family family, TslSettings settings, TslRemedy remedy)
{
    g_autoptr(TslResult) first = separate(problem, family, problem.grid.width, settings);

    g_assert_cmpint(first->verdict, >, TSL_VERDICT_SOUND);
    g_assert_cmpint(first->remedy, ==, remedy);
    tsl_remedy_apply(remedy, first->estimate->n_sources, &settings);

    g_autoptr(TslResult) second = separate(problem, family, problem.grid.width, settings);
    g_assert_cmpint(second->verdict, ==, TSL_VERDICT_SOUND);
    g_assert_cmpfloat(second->estimate->angle, <, 3);
}

static void test_remedies(void)
{
    TslSettings settings = tsl_settings_default();

    check_remedy((TslProblem){TSL_SIGNAL(8000), 2, 3, .snr = 30}, FAMILY_SPARSE, settings,
                 TSL_REMEDY_ONE_MORE_SOURCE);
    settings.prior = TSL_PRIOR_IGM;
    check_remedy((TslProblem){TSL_SIGNAL(8000), 3, 3, .snr = 60}, FAMILY_RESONANCES, settings,
                 TSL_REMEDY_AUTO_PRIOR);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/census/mixtures", test_census);
    g_test_add_func("/census/many-sources", test_many_sources);
    g_test_add_func("/census/level-noise", test_level_noise);
    g_test_add_func("/census/many-resonances", test_many_resonances);
    g_test_add_func("/census/second-choice", test_second_choice);
    g_test_add_func("/census/moments", test_moments);
    g_test_add_func("/census/gaussian-group", test_gaussian_group);
    g_test_add_func("/census/remedies", test_remedies);
    return g_test_run();
}
