/* Convolutive mixtures: the kernels, the frames, the choice of a room, and its fit. */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "examples/tsl-example.h"
#include "examples/tsl-recipe.h"
#include "kernels/tsl-kernels.h"
#include "rebuild/tsl-rebuild.h"
#include "rooms/tsl-bins.h"
#include "rooms/tsl-frames.h"
#include "rooms/tsl-margins.h"
#include "rooms/tsl-paths.h"
#include "rooms/tsl-room-fit.h"
#include "rooms/tsl-room-survey.h"
#include "rooms/tsl-scales.h"
#include "tsl-problems.h"

#define LENGTH ((size_t)40000)

static TslDataset *draw_voices(size_t n_channels, size_t n_sources, double echo, unsigned long seed)
{
    TslRecipe recipe = {TSL_MEDIUM_SOUNDS, .size = LENGTH, .noise = 0.003, .seed = seed,
                        .echo = echo};

    tsl_recipe_resize(&recipe, n_channels, n_sources);
    for (size_t j = 0; j < n_sources; j++)
        recipe.sources[j].built_in = tsl_built_in_find(j % 2 ? "high-voice" : "low-voice", NULL);
    return tsl_recipe_dataset(&recipe, NULL, NULL);
}

static TslDataset *mix_voices(size_t n_channels, size_t n_sources, double echo)
{
    return draw_voices(n_channels, n_sources, echo, 5);
}

static TslResult *solve_unaided(TslDataset *dataset)
{
    const TslSettings settings = tsl_settings_default();

    return tsl_test_solve(dataset, &settings);
}

static double complex lane_of(const TslComplexLanes *lanes, size_t lane)
{
    return (double)lanes->real[lane] + (double)lanes->imaginary[lane] * (double complex)I;
}

static double sum_densities(const TslRoomBlock *block)
{
    const double half = (double)TSL_ROOM_DEGREES / 2;
    double sum = 0;

    for (size_t lane = 0; lane < block->n_bins; lane++) {
        sum += (double)block->n_frames *
               ((double)block->log_determinants[lane] - (double)block->n_channels * log(G_PI) -
                (double)(block->n_channels - block->n_sources));
        for (size_t row = 0; row < block->n_sources * block->n_frames; row++) {
            const double scale = (double)block->scales[row * block->stride + lane];
            const double ratio = (double)block->powers[row * block->stride + lane] / scale;

            sum += block->is_student ? -log(scale) - (half + 1) * log1p(ratio / half)
                                     : log(3 / scale) - sqrt(6 * ratio + 0.01);
        }
    }
    return sum;
}

/* The channels of one frame and bin, which no step may change. */
static double complex remix(const TslRoomBlock *block, size_t row, size_t frame, size_t lane)
{
    const size_t m = block->n_channels;
    double complex sum = 0;

    for (size_t j = 0; j < m; j++)
        sum += lane_of(block->mixing + row * m + j, lane) *
               lane_of(block->outputs + frame * m + j, lane);
    return sum;
}

static void check_steering(const TslKernels *kernels, const TslRoomBlock *block)
{
    const size_t m = block->n_channels;
    const size_t lane = block->n_bins - 1;
    g_autofree void *scratch = tsl_buffer_new(tsl_room_block_scratch(m, block->n_frames), 1);
    const double before = sum_densities(block);
    const double complex channel = remix(block, 1, 7, lane);

    g_assert_cmpfloat_with_epsilon(kernels->steer_sources(block, scratch), before,
                                   1e-4 * fabs(before));
    g_assert_cmpfloat(sum_densities(block), >, before);
    g_assert_cmpfloat(cabs(remix(block, 1, 7, lane) - channel), <, 1e-3 * cabs(channel));
    for (size_t j = 0; j < m; j++) {
        double complex output = 0;

        for (size_t row = 0; row < m; row++)
            output += lane_of(block->unmixing + j * m + row, lane) * remix(block, row, 7, lane);
        g_assert_cmpfloat(cabs(output - lane_of(block->outputs + 7 * m + j, lane)), <, 1e-3);
    }
}

static void test_steering(void)
{
    g_autoptr(TslDataset) dataset = mix_voices(3, 2, 0.1);
    g_autoptr(TslChannels) channels = tsl_channels_new(dataset, NULL);

    for (size_t i = 0; tsl_kernels_nth(i / 2); i++) {
        /* Its last block has 13 bins. */
        g_autoptr(TslBins) bins =
            tsl_bins_new(channels, (TslBinsShape){2, 120, 101, i % 2}, NULL, NULL);

        tsl_scale_by_frames(bins, (const float[]){0.01F, 0.01F});
        for (size_t index = 0; index < bins->n_blocks; index += 3) {
            const TslRoomBlock block = tsl_bins_block(bins, index);

            check_steering(tsl_kernels_nth(i / 2), &block);
        }
    }
}

/* Itakura and Saito's, in double precision; the fit must be the factors'. */
static double measure_divergence(const TslFactorisation *model)
{
    double sum = 0;

    for (size_t frame = 0; frame < model->n_frames; frame++) {
        for (size_t bin = 0; bin < model->n_bins; bin++) {
            const size_t cell = frame * model->stride + bin;
            double fitted = (double)model->floor;

            for (size_t k = 0; k < TSL_ROOM_RANK; k++)
                fitted += (double)model->activations[frame * TSL_ROOM_RANK + k] *
                          (double)model->spectra[k * model->stride + bin];
            g_assert_cmpfloat_with_epsilon((double)model->fitted[cell], fitted, 1e-5 * fitted);

            const double ratio = (double)(model->powers[cell] + model->floor) / fitted;
            sum += ratio - log(ratio) - 1;
        }
    }
    return sum;
}

static void test_factorisation(void)
{
    const size_t n_frames = 23, n_bins = 37, stride = 48;

    for (size_t i = 0; tsl_kernels_nth(i); i++) {
        g_autoptr(gsl_rng) random = tsl_test_random(1);
        g_autofree float *powers = tsl_buffer_new(n_frames * stride, sizeof(float));
        g_autofree float *fitted = tsl_buffer_new(n_frames * stride, sizeof(float));
        g_autofree float *spectra = tsl_buffer_new(TSL_ROOM_RANK * stride, sizeof(float));
        g_autofree float *activations = tsl_buffer_new(TSL_ROOM_RANK * n_frames, sizeof(float));
        const TslFactorisation model = {n_frames, n_bins,  stride,      powers,
                                        0.01F,    spectra, activations, fitted};
        double divergence = HUGE_VAL;

        for (size_t cell = 0; cell < n_frames * n_bins; cell++) {
            const size_t frame = cell / n_bins;
            const size_t bin = cell % n_bins;

            powers[frame * stride + bin] = (float)((frame % 3) * (bin % 5) + (frame + bin) % 2);
            spectra[frame % TSL_ROOM_RANK * stride + bin] = (float)gsl_ran_flat(random, 0.1, 1);
            activations[frame * TSL_ROOM_RANK + bin % TSL_ROOM_RANK] =
                (float)gsl_ran_flat(random, 0.1, 1);
        }
        for (size_t round = 0; round < 10; round++) {
            tsl_kernels_nth(i)->factorise(&model, round);
            g_assert_cmpfloat(measure_divergence(&model), <, divergence);
            divergence = measure_divergence(&model);
        }
    }
}

static void test_frames_give_the_signal_back(void)
{
    g_autoptr(TslDataset) dataset = tsl_test_dataset((TslProblem){TSL_SIGNAL(9001), 1, 1, 2, 1, 9});
    const TslChannel *channel = dataset->data[0];
    g_autofree float *output = g_new0(float, channel->length);
    float complex filter[49];

    for (size_t bin = 0; bin < G_N_ELEMENTS(filter); bin++)
        filter[bin] = 1;
    tsl_filter_channels(dataset, 96, filter, 1, &output, NULL);
    for (size_t site = 0; site < channel->length; site++)
        g_assert_cmpfloat_with_epsilon((double)output[site] + channel->mean,
                                       (double)channel->values[site] + channel->origin, 1e-4);
}

static void check_separated(const TslResult *result, size_t n_sources)
{
    g_assert_nonnull(result->estimate->room);
    g_assert_cmpuint(result->estimate->n_sources, ==, n_sources);
    g_assert_cmpint(result->verdict, ==, TSL_VERDICT_SOUND);
    for (size_t j = 0; j < n_sources; j++) {
        g_test_message("%.1f dB", result->sources[j].sdr);
        g_assert_cmpfloat(result->sources[j].sdr, >, 10);
    }
}

static void test_room_is_found_and_counted(gconstpointer n_channels)
{
    g_autoptr(TslDataset) dataset = mix_voices(GPOINTER_TO_SIZE(n_channels), 2, 0.15);
    g_autoptr(TslResult) result = solve_unaided(dataset);

    check_separated(result, 2);
}

static void test_paths(void)
{
    static const int delays[] = {3, -5};
    static const double gains[] = {0.5, 1.25};
    g_autoptr(TslDataset) dataset = mix_voices(2, 2, 0);
    const float *sources = dataset->truth->sources;

    for (size_t site = 0; site < LENGTH; site++) {
        dataset->data[0]->values[site] = sources[site] + sources[LENGTH + site];
        dataset->data[1]->values[site] = 0;
        for (size_t j = 0; j < 2; j++)
            dataset->data[1]->values[site] +=
                (float)gains[j] *
                sources[j * LENGTH + (site + LENGTH - (size_t)delays[j]) % LENGTH];
    }
    tsl_dataset_seal(dataset);

    g_autoptr(TslResult) result = solve_unaided(dataset);
    check_separated(result, 2);
    for (size_t j = 0; j < 2; j++) {
        const TslPath path = tsl_room_path(result->estimate->room, 1, j);
        const size_t truth = result->sources[j].truth_index;

        g_assert_cmpfloat_with_epsilon(path.delay, delays[truth], 0.1);
        g_assert_cmpfloat_with_epsilon(path.level, 20 * log10(gains[truth]), 0.5);
        g_assert_cmpfloat_with_epsilon(path.bands[35].delay, delays[truth], 0.3);
    }
}

/* What is kept and what is left add up to the recording, and the first microphone's is the source.
 */
static void test_keep_and_remove(void)
{
    g_autoptr(TslDataset) dataset = mix_voices(2, 2, 0.15);
    g_autoptr(TslResult) result = solve_unaided(dataset);
    g_autoptr(TslDataset) first = tsl_project_sources(result, (bool[]){true, false}, NULL, NULL);
    g_autoptr(TslDataset) rest = tsl_remove_sources(result, (bool[]){false, true}, NULL, NULL);

    for (size_t site = 0; site < LENGTH; site++) {
        for (size_t row = 0; row < 2; row++)
            g_assert_cmpfloat_with_epsilon((double)first->data[row]->values[site],
                                           (double)rest->data[row]->values[site], 5e-3);
        g_assert_cmpfloat_with_epsilon((double)first->data[0]->values[site] +
                                           first->data[0]->origin - dataset->data[0]->mean,
                                       (double)result->sources[0].values[site], 1e-3);
    }
}

/* The likelihood falls as the frames grow, which is no sign of rest. */
static void test_every_stage_is_reached(void)
{
    TslExample example = *tsl_example_find("room", NULL);

    example.grid.width = 160000;

    g_autoptr(TslDataset) dataset = tsl_example_dataset(&example, NULL);
    g_autoptr(TslChannels) channels = tsl_channels_new(dataset, NULL);
    g_autoptr(TslResult) result = solve_unaided(dataset);

    g_assert_cmpuint(result->estimate->room->frame, ==, tsl_room_last_shape(channels, 2).frame);
    g_assert_cmpint(result->verdict, ==, TSL_VERDICT_SOUND);
}

static void test_threads_change_nothing(void)
{
    g_autoptr(TslDataset) dataset = mix_voices(2, 2, 0.15);
    TslSettings settings = tsl_settings_default();

    settings.n_sources = 2;
    settings.n_threads = 1;

    g_autoptr(TslResult) one = tsl_test_solve(dataset, &settings);
    settings.n_threads = 3;

    g_autoptr(TslResult) three = tsl_test_solve(dataset, &settings);
    for (size_t site = 0; site < LENGTH; site++)
        g_assert_true(one->sources[0].values[site] == three->sources[0].values[site]);
}

static bool sounds_like_room(TslDataset *dataset)
{
    g_autoptr(TslChannels) channels = tsl_channels_new(dataset, NULL);

    return tsl_sounds_like_room(channels);
}

static void test_survey(void)
{
    for (size_t n_sources = 2; n_sources <= 4; n_sources++) {
        g_autoptr(TslDataset) panned = mix_voices(2, n_sources, 0);
        g_autoptr(TslDataset) room = mix_voices(2, n_sources, 0.2);

        g_assert_false(sounds_like_room(panned));
        g_assert_true(sounds_like_room(room));
    }
    for (size_t i = 0; i < tsl_built_in_count(); i++) {
        TslRecipe recipe = tsl_recipe_default(TSL_MEDIUM_SOUNDS);

        if (!tsl_built_in_suits(tsl_built_in_at(i), TSL_MEDIUM_SOUNDS))
            continue;
        recipe.sources[1].built_in = tsl_built_in_at(i);
        recipe.size = 16000;

        g_autoptr(TslDataset) panned = tsl_recipe_dataset(&recipe, NULL, NULL);
        g_assert_false(sounds_like_room(panned));
    }
}

static void test_voice_beside_a_fan(void)
{
    TslRecipe recipe = tsl_recipe_default(TSL_MEDIUM_SOUNDS);

    recipe.sources[0].built_in = tsl_built_in_find("low-voice", NULL);
    recipe.sources[1].built_in = tsl_built_in_find("gaussian", NULL);
    recipe.echo = 0.1;

    g_autoptr(TslDataset) dataset = tsl_recipe_dataset(&recipe, NULL, NULL);
    g_assert_true(sounds_like_room(dataset));
}

static void test_too_many_voices(void)
{
    g_autoptr(TslDataset) dataset = mix_voices(2, 4, 0.15);
    g_autoptr(TslResult) result = solve_unaided(dataset);
    g_autoptr(GError) error = NULL;
    TslSettings settings = tsl_settings_default();

    g_assert_true(tsl_test_warns(result, "more sources than microphones"));
    settings.n_sources = 3;
    g_assert_null(tsl_solver_new(dataset, &settings, NULL, &error));
    g_assert_nonnull(strstr(error->message, "a microphone for each source"));
}

/* Gives each of two sources the other's frequencies above the row where the first has half its
 * power. */
static void swap_upper_bands(TslResult *result)
{
    const size_t n_cells = tsl_grid_sites(result->hidden_grid);
    float *first = result->sources[0].spectrogram;
    float *second = result->sources[1].spectrogram;
    double rest = 0;
    size_t cell = 0;

    for (size_t i = 0; i < n_cells; i++)
        rest += (double)first[i] / 2;
    while (rest > 0 || cell % result->hidden_grid.width > 0)
        rest -= (double)first[cell++];
    for (; cell < n_cells; cell++) {
        const float power = first[cell];

        first[cell] = second[cell];
        second[cell] = power;
    }
}

static void test_swapped_bands_have_no_margin(void)
{
    g_autoptr(TslDataset) dataset = mix_voices(2, 2, 0.15);
    g_autoptr(TslResult) result = solve_unaided(dataset);
    double margins[2];

    tsl_heard_margins(dataset, 2, result->sources, margins, NULL);
    g_assert_cmpfloat(fmin(margins[0], margins[1]), >, 0.7);
    swap_upper_bands(result);
    tsl_heard_margins(dataset, 2, result->sources, margins, NULL);
    g_assert_cmpfloat(fmin(margins[0], margins[1]), <, 0.45);
}

/* The overlaps alone would let this one pass. */
static void test_poor_result_says_so(void)
{
    g_autoptr(TslDataset) dataset = draw_voices(4, 4, 0.2, 16);
    TslSettings settings = tsl_settings_default();
    double worst = HUGE_VAL;

    settings.n_sources = 4;

    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    for (size_t j = 0; j < 4; j++)
        worst = fmin(worst, result->sources[j].sdr);
    g_assert_cmpfloat(worst, <, 6);
    g_assert_true(tsl_test_warns(result, "still mixed"));
}

/* A tune's notes come at different times, so its margin is small however well it is separated. */
static void test_tune_is_not_doubted(void)
{
    TslRecipe recipe = tsl_recipe_default(TSL_MEDIUM_SOUNDS);
    TslSettings settings = tsl_settings_default();

    recipe.sources[1].built_in = tsl_built_in_find("high-voice", NULL);
    recipe.echo = 0.15;
    settings.n_sources = 2;

    g_autoptr(TslDataset) dataset = tsl_recipe_dataset(&recipe, NULL, NULL);
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    check_separated(result, 2);
}

static void test_plain_model_is_doubted(void)
{
    g_autoptr(TslDataset) dataset = mix_voices(2, 2, 0.15);
    TslSettings settings = tsl_settings_default();

    settings.n_sources = 2;
    settings.estimator = TSL_ESTIMATOR_FASTICA;
    settings.domain = TSL_DOMAIN_VALUES;

    g_autoptr(TslResult) plain = tsl_test_solve(dataset, &settings);
    g_assert_true(tsl_test_warns(plain, "microphones in a room"));
    g_assert_cmpint(plain->remedy, ==, TSL_REMEDY_ROOM);
    tsl_remedy_apply(plain->remedy, 2, &settings);

    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    check_separated(result, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rooms/steering", test_steering);
    g_test_add_func("/rooms/factorisation", test_factorisation);
    g_test_add_func("/rooms/frames", test_frames_give_the_signal_back);
    g_test_add_func("/rooms/survey", test_survey);
    g_test_add_func("/rooms/fan", test_voice_beside_a_fan);
    g_test_add_data_func("/rooms/two", GSIZE_TO_POINTER(2), test_room_is_found_and_counted);
    g_test_add_data_func("/rooms/three", GSIZE_TO_POINTER(3), test_room_is_found_and_counted);
    g_test_add_func("/rooms/paths", test_paths);
    g_test_add_func("/rooms/keep-and-remove", test_keep_and_remove);
    g_test_add_func("/rooms/stages", test_every_stage_is_reached);
    g_test_add_func("/rooms/threads", test_threads_change_nothing);
    g_test_add_func("/rooms/too-many-voices", test_too_many_voices);
    g_test_add_func("/rooms/swapped-bands", test_swapped_bands_have_no_margin);
    g_test_add_func("/rooms/poor-result", test_poor_result_says_so);
    g_test_add_func("/rooms/tune", test_tune_is_not_doubted);
    g_test_add_func("/rooms/plain-model", test_plain_model_is_doubted);
    return g_test_run();
}
