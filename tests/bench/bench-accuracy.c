/* Generated mixtures with a known truth: Teasel with no setting, beside the built-in FastICA, which
 * is told the number of sources. Fails where Teasel's median SDR is over TIE below FastICA's.
 *
 *     bench-accuracy [FIRST-SEED [DRAWS]] */
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdio.h>

#include "examples/tsl-recipe.h"
#include "observation/tsl-observe.h"
#include "tsl-problems.h"

#define USUAL_DRAWS 9
#define MOST_DRAWS 999
#define TIE 1.0 /* dB */

/* The deviation of A's entries about the identity's. */
#define CROSSTALK 0.4

typedef struct {
    const char *name;
    const char *sources; /* built-in ones, with spaces between */
    size_t n_channels;
    TslRecipe recipe; /* but for those, the matrix and the seed */
} Problem;

#define PICTURES(deviation) TSL_MEDIUM_PICTURES, .size = 192, .noise = (deviation)
#define SIGNALS(deviation) TSL_MEDIUM_SIGNALS, .size = 8000, .noise = (deviation)
#define SOUNDS(deviation) TSL_MEDIUM_SOUNDS, .size = 64000, .noise = (deviation)

static const Problem problems[] = {
    {"Regions, noise 0.03", "regions regions regions", 3, {PICTURES(0.03)}},
    {"Regions, noise 0.3", "regions regions regions", 3, {PICTURES(0.3)}},
    {"Regions, 6 channels", "regions regions regions", 6, {PICTURES(0.3)}},
    {"Shapes, noise 0.2", "star rings tiles", 3, {PICTURES(0.2)}},
    {"Shapes, out of register", "star rings", 2, {PICTURES(0.05), .misalignment = 3.5}},
    {"Switching signals", "regions regions regions", 3, {SIGNALS(0.2)}},
    {"Independent samples", "uniform laplace levels laplace", 4, {SIGNALS(0.01)}},
    {"Changing variances", "changing changing changing", 3, {SIGNALS(0.01)}},
    {"Waves and bursts", "sine sawtooth bursts", 5, {SIGNALS(0.05)}},
    {"Instruments", "flute bass bells", 3, {SOUNDS(0.01)}},
    {"Voices in a room", "low-voice high-voice", 2, {SOUNDS(0.003), .echo = 0.25}},
};

typedef struct {
    double amari[MOST_DRAWS], sdr[MOST_DRAWS];
    size_t n_counted, n_warned;
} Scores;

static TslDataset *draw(const Problem *problem, unsigned seed)
{
    g_auto(GStrv) names = g_strsplit(problem->sources, " ", -1);
    g_autoptr(gsl_rng) random = tsl_test_random(seed);
    TslRecipe recipe = problem->recipe;

    recipe.seed = seed;
    recipe.n_channels = problem->n_channels;
    recipe.n_sources = g_strv_length(names);
    for (size_t j = 0; j < recipe.n_sources; j++) {
        recipe.sources[j].built_in = tsl_built_in_find(names[j], NULL);
        for (size_t i = 0; i < recipe.n_channels; i++)
            recipe.mixing[i][j] =
                (i % recipe.n_sources == j) + gsl_ran_gaussian_ziggurat(random, CROSSTALK);
    }
    return tsl_recipe_dataset(&recipe, NULL, NULL);
}

/* A wrong count has the worst Amari index, and a source that is not found has 0 dB. */
static void score(TslDataset *dataset, TslSettings settings, size_t index, Scores *scores)
{
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    const size_t n = dataset->truth->n_sources;
    const bool is_counted = result->estimate->n_sources == n;

    scores->amari[index] = is_counted ? result->estimate->amari : 1;
    scores->sdr[index] = 0;
    for (size_t j = 0; j < result->estimate->n_sources; j++)
        scores->sdr[index] += fmax(result->sources[j].sdr, 0) / (double)n;
    scores->n_counted += is_counted;
    scores->n_warned += result->warnings[0] != NULL;
}

static bool compare(const Problem *problem, unsigned first, size_t n_draws)
{
    Scores ours = {0};
    Scores peer = {0};

    for (size_t i = 0; i < n_draws; i++) {
        g_autoptr(TslDataset) dataset = draw(problem, first + (unsigned)i);
        TslSettings settings = tsl_settings_default();

        score(dataset, settings, i, &ours);
        settings.estimator = TSL_ESTIMATOR_FASTICA;
        settings.domain = TSL_DOMAIN_VALUES;
        settings.n_sources = (int)dataset->truth->n_sources;
        tsl_settings_trust_instrument(&settings);
        score(dataset, settings, i, &peer);
    }

    const double sdr = gsl_stats_median(ours.sdr, 1, n_draws);
    const double peer_sdr = gsl_stats_median(peer.sdr, 1, n_draws);
    printf("| %s | ", problem->name);
    if (problem->recipe.echo == 0)
        printf("%.4f, %.4f ", gsl_stats_median(ours.amari, 1, n_draws),
               gsl_stats_median(peer.amari, 1, n_draws));
    printf("| %.1f, %.1f | %zu | %zu |\n", sdr, peer_sdr, ours.n_counted, ours.n_warned);
    fflush(stdout);
    return sdr > peer_sdr - TIE;
}

int main(int argc, char **argv)
{
    guint64 first = 1;
    guint64 n_draws = USUAL_DRAWS;
    bool holds = true;

    if ((argc > 1 && !g_ascii_string_to_unsigned(argv[1], 10, 0, G_MAXINT, &first, NULL)) ||
        (argc > 2 && !g_ascii_string_to_unsigned(argv[2], 10, 1, MOST_DRAWS, &n_draws, NULL))) {
        fputs("Usage: bench-accuracy [FIRST-SEED [DRAWS]]\n", stderr);
        return 2;
    }
    printf("Medians of %zu draws: Teasel's, then FastICA's.\n\n"
           "| Problem | Amari index | SDR, dB | N right | Warned |\n|---|---|---|---|---|\n",
           (size_t)n_draws);
    for (size_t i = 0; i < G_N_ELEMENTS(problems); i++)
        holds &= compare(&problems[i], (unsigned)first, n_draws);
    return holds ? 0 : 1;
}
