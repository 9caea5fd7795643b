/* Sources that resemble flaws are none: the data reach the fit as they are. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "observation/tsl-observe.h"
#include "tsl-flaws.h"

#define N_SEEDS 12

#define SOURCE(name)                                                          \
    static double name(G_GNUC_UNUSED gsl_rng *random, G_GNUC_UNUSED size_t j, \
                       G_GNUC_UNUSED size_t site, G_GNUC_UNUSED size_t n,     \
                       G_GNUC_UNUSED double *state)

static double cycles_at(size_t j, size_t site, size_t n)
{
    return (4.3 + 2.9 * (double)j) * (double)site / (double)n;
}

/* Only the first source is special in these. */
#define BESIDE_NOISE(value) (j == 0 ? (value) : tsl_test_white_source(random, j, site, n, state))

SOURCE(heavy_tails)
{
    return gsl_ran_tdist(random, 3);
}
SOURCE(binary)
{
    return gsl_rng_uniform(random) < 0.5;
}
SOURCE(tones)
{
    return sin(2 * G_PI * cycles_at(j, site, n));
}
SOURCE(squares)
{
    return fmod(cycles_at(j, site, n), 1) < 0.5;
}
SOURCE(sawteeth)
{
    return fmod(cycles_at(j, site, n), 1);
}
SOURCE(walks)
{
    return *state += gsl_ran_ugaussian(random);
}
SOURCE(half_silent)
{
    return site < n / 2 ? gsl_ran_laplace(random, 1) : 0;
}
SOURCE(levels)
{
    return *state = gsl_rng_uniform(random) < 0.004 ? gsl_ran_ugaussian(random) : *state;
}
SOURCE(one_tone)
{
    return BESIDE_NOISE(tones(random, j, site, n, state));
}
SOURCE(one_square)
{
    return BESIDE_NOISE(squares(random, j, site, n, state));
}
SOURCE(one_walk)
{
    return BESIDE_NOISE(walks(random, j, site, n, state));
}
SOURCE(ramp)
{
    return BESIDE_NOISE((double)site);
}
SOURCE(heartbeats)
{
    return BESIDE_NOISE(exp(-pow((double)(site % 400) - 200, 2) / 4));
}
SOURCE(one_blink)
{
    return BESIDE_NOISE(exp(-pow((double)site - 1000, 2) / 200));
}
SOURCE(clicks)
{
    return BESIDE_NOISE(site % 500 == 7 ? 5 + gsl_ran_ugaussian(random) : 0);
}

typedef struct {
    const char *path;
    TslTestSource source;
    /* Under noise, a source that never repeats cannot always be told from an offset. */
    bool is_noiseless;
} Case;

static const Case cases[] = {
    {"/sound/white", tsl_test_white_source, false},
    {"/sound/heavy-tails", heavy_tails, false},
    {"/sound/binary", binary, false},
    {"/sound/tones", tones, false},
    {"/sound/squares", squares, false},
    {"/sound/sawteeth", sawteeth, false},
    {"/sound/walks", walks, false},
    {"/sound/half-silent", half_silent, false},
    {"/sound/levels", levels, false},
    {"/sound/one-tone", one_tone, false},
    {"/sound/one-square", one_square, false},
    {"/sound/one-walk", one_walk, true},
    {"/sound/ramp", ramp, true},
    {"/sound/heartbeats", heartbeats, false},
    {"/sound/one-blink", one_blink, false},
    {"/sound/clicks", clicks, false},
};

static void assert_untouched(TslDataset *dataset)
{
    const TslSettings settings = tsl_settings_default();
    g_autoptr(TslObservation) found = tsl_observe(dataset, &settings, NULL, NULL);

    g_assert_cmpuint(found->n_glitches, ==, 0);
    g_assert_cmpuint(found->n_clipped, ==, 0);
    g_assert_cmpuint(found->n_jumps, ==, 0);
    g_assert_cmpuint(found->drift_span, ==, 0);
    g_assert_true(found->corrected == dataset);
}

static void test_signals(gconstpointer data)
{
    const Case *test = data;

    for (unsigned seed = 0; seed < N_SEEDS; seed++) {
        const size_t n = 2 + seed % 3;
        const TslProblem problem = {TSL_SIGNAL(3000 + 700 * seed),
                                    n + (seed % 4 == 3 ? n : 0),
                                    n,
                                    0,
                                    0,
                                    seed % 2 && !test->is_noiseless ? 30 : 140,
                                    seed};
        g_autoptr(TslDataset) dataset = tsl_test_mix_of(problem, test->source);

        g_test_message("seed %u", seed);
        assert_untouched(dataset);
    }
}

static void test_regions(void)
{
    for (unsigned seed = 0; seed < N_SEEDS; seed++) {
        g_autoptr(TslDataset) dataset =
            tsl_test_dataset((TslProblem){TSL_IMAGE(64, 90), 3, 3, 2 + seed % 2, 1.5, 25, seed});

        assert_untouched(dataset);
    }
}

static void test_recording(gconstpointer name)
{
    g_autoptr(TslDataset) dataset = tsl_test_read_shared(name);

    if (dataset)
        assert_untouched(dataset);
}

static void test_tiny_inputs(void)
{
    for (size_t side = 1; side < 20; side++) {
        const TslGrid grids[] = {TSL_SIGNAL(side * side), TSL_IMAGE(side, 21 - side)};

        for (size_t i = 0; i < G_N_ELEMENTS(grids); i++) {
            g_autoptr(TslDataset) dataset = tsl_test_page(grids[i], 4, NULL);
            TslSettings settings = tsl_settings_default();

            settings.finds_glitches = settings.finds_clipping = true;
            settings.finds_drift = settings.finds_jumps = true;
            settings.finds_paper = settings.finds_main_ink = i == 1 && side % 2;

            g_autoptr(TslObservation) found = tsl_observe(dataset, &settings, NULL, NULL);
            for (size_t row = 0; row < 4; row++) {
                g_assert_cmpfloat(found->corrected->data[row]->min, >, -100);
                g_assert_cmpfloat(found->corrected->data[row]->max, <, 500);
            }
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_signals);
    g_test_add_func("/sound/regions", test_regions);
    g_test_add_data_func("/sound/foetal-ecg", "real/foetal_ecg/foetal_ecg.dat", test_recording);
    g_test_add_data_func("/sound/blinks", "real/eeg_eeglab/derived_eeglab_data.edf",
                         test_recording);
    g_test_add_data_func("/sound/silhouette", "real/photos/horse.png", test_recording);
    g_test_add_func("/sound/tiny-inputs", test_tiny_inputs);
    return g_test_run();
}
