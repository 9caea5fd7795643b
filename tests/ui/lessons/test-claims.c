/* Runs every lesson's set-ups, and checks what its text claims of them. The log has each value. */
#include <gsl/gsl_statistics_float.h>

#include "diagnostics/tsl-landscape.h"
#include "lessons/tsl-lesson.h"
#include "priors/tsl-prior-sample.h"
#include "project/tsl-recipe-json.h"
#include "scores/tsl-scores.h"
#include "solver/tsl-solver.h"

/* About what the Priors page makes in a few seconds. */
#define DRAW_SWEEPS 100

/* What a claim is about. Claims in a row with the same set-up share one. */
typedef struct {
    const TslLessonStep *step;
    const TslClaim *claim;
    TslSettings settings;
    TslDataset *dataset;
    TslResult *result;
    TslLandscape *landscape;
} Trial;

static const TslDataset *need_dataset(Trial *trial)
{
    const TslExample *example = tsl_lesson_step_example(trial->step);
    TslRecipe recipe = example ? (TslRecipe){0} : *trial->step->request.recipe;
    g_autoptr(GError) error = NULL;

    if (trial->dataset)
        return trial->dataset;
    if (trial->claim->mixture)
        g_assert_true(tsl_recipe_parse(&recipe, trial->claim->mixture, ".", NULL));
    trial->dataset =
        example ? tsl_example_dataset(example, &error) : tsl_recipe_dataset(&recipe, NULL, &error);
    g_assert_no_error(error);
    return trial->dataset;
}

static void finish(TslSolver *solver)
{
    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING)
        tsl_solver_iterate(solver);
}

static const TslResult *need_result(Trial *trial)
{
    g_autoptr(GError) error = NULL;

    if (trial->result)
        return trial->result;
    need_dataset(trial);

    g_autoptr(TslSolver) solver = tsl_solver_new(trial->dataset, &trial->settings, NULL, &error);
    g_assert_no_error(error);
    finish(solver);
    if (trial->claim->then) {
        g_assert_true(tsl_settings_parse_words(&trial->settings, trial->claim->then, NULL));
        g_assert_true(tsl_solver_configure(solver, &trial->settings, NULL));
        finish(solver);
    }
    trial->result = tsl_solver_result(solver, TSL_DETAIL_UNCERTAINTY);
    return trial->result;
}

static double measure_angle(Trial *trial)
{
    return need_result(trial)->estimate->angle;
}

/* A new array of the estimates, from the first step to the first of the estimator. */
static GPtrArray *follow_start(Trial *trial)
{
    g_autoptr(TslSolver) solver =
        tsl_solver_new((TslDataset *)need_dataset(trial), &trial->settings, NULL, NULL);
    GPtrArray *estimates = tsl_estimates_new();

    for (;; tsl_solver_iterate(solver)) {
        TslEstimate *estimate = tsl_solver_estimate(solver);

        g_ptr_array_add(estimates, estimate);
        if (!estimate->step.is_start)
            return estimates;
    }
}

/* Of the last step before several starts are tried. */
static double measure_guess_angle(Trial *trial)
{
    g_autoptr(GPtrArray) start = follow_start(trial);
    double angle = NAN;

    for (TslEstimate **at = (TslEstimate **)start->pdata;
         (*at)->step.is_start && (*at)->step.stage != TSL_STAGE_TRIAL; at++)
        angle = (*at)->angle;
    return angle;
}

static double measure_first_angle(Trial *trial)
{
    g_autoptr(GPtrArray) start = follow_start(trial);

    return ((const TslEstimate *)start->pdata[start->len - 1])->angle;
}

static double measure_trials(Trial *trial)
{
    g_autoptr(GPtrArray) start = follow_start(trial);
    double count = 0;

    for (size_t i = 0; i < start->len; i++)
        count += ((const TslEstimate *)start->pdata[i])->step.stage == TSL_STAGE_TRIAL;
    return count;
}

static const TslLandscape *need_landscape(Trial *trial)
{
    if (!trial->landscape)
        trial->landscape = tsl_landscape_new(need_result(trial));
    return trial->landscape;
}

static double measure_modes(Trial *trial)
{
    return tsl_landscape_modes(need_landscape(trial))->len;
}

/* How far the posterior falls along the line of right angles. */
static double measure_ridge(Trial *trial)
{
    TslRange heights = TSL_RANGE_EMPTY;

    for (int angle = 0; angle < 180; angle += 2)
        tsl_range_include(&heights, tsl_landscape_height_at(need_landscape(trial),
                                                            (TslAngles){angle, angle + 90}));
    return heights.high - heights.low;
}

static double depth_of(Trial *trial, const double *mixing)
{
    return -tsl_landscape_height_at(need_landscape(trial),
                                    tsl_landscape_locate(need_landscape(trial), mixing));
}

static double measure_depth(Trial *trial)
{
    return depth_of(trial, need_result(trial)->estimate->mixing);
}

static double measure_true_depth(Trial *trial)
{
    return depth_of(trial, need_dataset(trial)->truth->mixing);
}

/* The standard deviation of a column's angle among Laplace's draws. */
static double measure_spread(Trial *trial)
{
    const TslEstimate *estimate = need_result(trial)->estimate;
    const TslAngles centre = tsl_landscape_locate(need_landscape(trial), estimate->mixing);
    double sum = 0;

    for (size_t i = 0; i < estimate->n_draws; i++) {
        const TslAngles drawn = tsl_angles_near(
            tsl_landscape_locate(trial->landscape, estimate->draws + 2 * i * estimate->n_channels),
            centre);
        sum += pow(drawn.first - centre.first, 2) + pow(drawn.second - centre.second, 2);
    }
    return sqrt(sum / 2 / (double)estimate->n_draws);
}

/* The prior's 90% interval for A's first entry, over the posterior's. */
static double measure_narrowing(Trial *trial)
{
    const TslInterval interval = need_result(trial)->estimate->mixing_intervals[0];

    return 2 * 1.645 * trial->settings.hyper.mixing_deviation * trial->dataset->data[0]->deviation /
           (interval.high - interval.low);
}

static double measure_warnings(Trial *trial)
{
    return g_strv_length(need_result(trial)->warnings);
}

static double measure_sdr(Trial *trial)
{
    return tsl_mean_scores(need_result(trial)).sdr;
}

static double measure_wrong(Trial *trial)
{
    return 100 * tsl_mean_scores(need_result(trial)).label_error;
}

static double measure_iterations(Trial *trial)
{
    return (double)need_result(trial)->estimate->step.count;
}

static double measure_converged(Trial *trial)
{
    return need_result(trial)->status == TSL_STATUS_CONVERGED;
}

static double measure_stalled(Trial *trial)
{
    return need_result(trial)->status == TSL_STATUS_STALLED;
}

/* How many sources come out with the opposite of their true sign. */
static double measure_negatives(Trial *trial)
{
    const TslResult *result = need_result(trial);
    double count = 0;

    for (size_t source = 0; source < result->estimate->n_sources; source++)
        count += result->sources[source].truth_sign < 0;
    return count;
}

static double measure_reordered(Trial *trial)
{
    return need_result(trial)->sources[0].truth_index != 0;
}

static double measure_worst_angle(Trial *trial)
{
    const TslResult *result = need_result(trial);
    const size_t m = result->estimate->n_channels;
    const size_t n = result->estimate->n_sources;
    double worst = 0;

    for (size_t source = 0; source < n; source++) {
        double truth[TSL_RECIPE_MAX], found[TSL_RECIPE_MAX];

        for (size_t row = 0; row < m; row++) {
            truth[row] =
                result->dataset->truth->mixing[row * n + result->sources[source].truth_index];
            found[row] = result->estimate->mixing[row * n + source];
        }
        worst = fmax(worst, tsl_column_angle(m, 1, truth, found));
    }
    return worst;
}

static double measure_unidentifiable(Trial *trial)
{
    g_autofree char *warnings = g_strjoinv("\n", need_result(trial)->warnings);

    return strstr(warnings, "not identifiable") != NULL;
}

static double measure_alpha(Trial *trial)
{
    const TslEstimate *estimate = need_result(trial)->estimate;
    double sum = 0;

    for (size_t source = 0; source < estimate->n_sources; source++)
        sum += estimate->sources[source].alpha;
    return sum / (double)estimate->n_sources;
}

static double measure_r_hat(Trial *trial)
{
    return need_result(trial)->estimate->r_hat;
}

/* The share of A's true entries that lie within their intervals, in per cent. */
static double measure_covered(Trial *trial)
{
    const TslResult *result = need_result(trial);
    const size_t n = result->estimate->n_sources;
    const size_t n_entries = result->estimate->n_channels * n;
    double n_covered = 0;

    g_assert_nonnull(result->estimate->mixing_intervals);
    for (size_t i = 0; i < n_entries; i++) {
        const TslSource *source = &result->sources[i % n];
        const TslInterval interval = result->estimate->mixing_intervals[i];
        const double truth =
            source->truth_sign * result->dataset->truth->mixing[i / n * n + source->truth_index];

        n_covered += truth >= interval.low && truth <= interval.high;
    }
    return 100 * n_covered / (double)n_entries;
}

/* The first source's mean label entropy where neighbours across have other labels, over that
 * elsewhere. */
static double measure_edge_doubt(Trial *trial)
{
    const TslSource *source = need_result(trial)->sources;
    double sums[2] = {0}, counts[2] = {0};

    for (size_t site = 1; site + 1 < tsl_grid_sites(trial->dataset->grid); site++) {
        const bool is_edge = source->labels[site - 1] != source->labels[site + 1];

        sums[is_edge] += (double)source->entropies[site];
        counts[is_edge]++;
    }
    return sums[1] / counts[1] / (sums[0] / counts[0]);
}

static double measure_correlation(Trial *trial)
{
    const TslDataset *dataset = need_dataset(trial);

    return fabs(gsl_stats_float_correlation(dataset->data[0]->values, 1, dataset->data[1]->values,
                                            1, tsl_grid_sites(dataset->grid)));
}

static double measure_source_correlation(Trial *trial)
{
    const TslSource *sources = need_result(trial)->sources;

    return fabs(gsl_stats_float_correlation(sources[0].values, 1, sources[1].values, 1,
                                            tsl_grid_sites(trial->dataset->grid)));
}

/* The excess kurtosis of the first true source: 0 for a Gaussian. */
static double measure_kurtosis(Trial *trial)
{
    const TslDataset *dataset = need_dataset(trial);

    return gsl_stats_float_kurtosis(dataset->truth->sources, 1, tsl_grid_sites(dataset->grid));
}

/* In the Priors page's picture, the share of neighbours with equal labels, in per cent. */
static double measure_agreement(Trial *trial)
{
    const TslLawSetup setup = tsl_law_setup_from(&trial->settings);
    g_autoptr(TslPriorSample) sample = tsl_prior_sample_draw(&setup, NULL);

    for (size_t sweep = 0; sweep < DRAW_SWEEPS; sweep++) {
        g_autoptr(TslPriorSample) earlier = sample;

        sample = tsl_prior_sample_draw(&setup, earlier);
    }
    return 100 * tsl_source_draw_agreement(sample->image);
}

static double measure(Trial *trial, const char *name)
{
    static const struct {
        const char *name;
        double (*measure)(Trial *trial);
    } measures[] = {
        {"agreement", measure_agreement},
        {"alpha", measure_alpha},
        {"angle", measure_angle},
        {"guess-angle", measure_guess_angle},
        {"converged", measure_converged},
        {"correlation", measure_correlation},
        {"covered", measure_covered},
        {"edge-doubt", measure_edge_doubt},
        {"iterations", measure_iterations},
        {"kurtosis", measure_kurtosis},
        {"negatives", measure_negatives},
        {"r-hat", measure_r_hat},
        {"reordered", measure_reordered},
        {"sdr", measure_sdr},
        {"source-correlation", measure_source_correlation},
        {"stalled", measure_stalled},
        {"unidentifiable", measure_unidentifiable},
        {"worst-angle", measure_worst_angle},
        {"wrong", measure_wrong},
        {"first-angle", measure_first_angle},
        {"trials", measure_trials},
        {"modes", measure_modes},
        {"ridge", measure_ridge},
        {"depth", measure_depth},
        {"true-depth", measure_true_depth},
        {"spread", measure_spread},
        {"narrowing", measure_narrowing},
        {"warnings", measure_warnings},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++)
        if (g_str_equal(name, measures[i].name))
            return measures[i].measure(trial);
    g_error("There is no measure “%s”", name);
}

static void trial_clear(Trial *trial)
{
    g_clear_pointer(&trial->dataset, tsl_dataset_unref);
    g_clear_pointer(&trial->result, tsl_result_unref);
    g_clear_pointer(&trial->landscape, tsl_landscape_unref);
}

static void prepare(Trial *trial, const TslClaim *claim)
{
    const TslLessonStep *step = trial->step;
    const TslClaim *last = trial->claim;

    if (last && last->run == claim->run && last->with == claim->with && last->then == claim->then &&
        last->mixture == claim->mixture)
        return;
    trial_clear(trial);
    trial->claim = claim;
    trial->settings =
        step->line_up.n_runs > 0 ? step->line_up.runs[claim->run] : step->request.settings;
    g_assert_true(tsl_settings_parse_words(&trial->settings, claim->with, NULL));
}

static void test_step(gconstpointer data)
{
    Trial trial = {.step = data};

    g_assert_cmpuint(trial.step->claims->len, >, 0);
    for (size_t i = 0; i < trial.step->claims->len; i++) {
        const TslClaim *claim = &g_array_index(trial.step->claims, TslClaim, i);

        prepare(&trial, claim);

        const double value = measure(&trial, claim->measure);
        const bool holds = value >= claim->least && value <= claim->most;
        g_test_message("%s claim %zu: %s of run %zu is %.4g, claimed from %g to %g",
                       holds ? "True" : "False", i + 1, claim->measure, claim->run + 1, value,
                       claim->least, claim->most);
        if (!holds)
            g_test_fail();
    }
    trial_clear(&trial);
}

/* A draft can be named on the command line, in place of the built-in lessons. */
static GPtrArray *load_draft(const char *path)
{
    GPtrArray *lessons = g_ptr_array_new_with_free_func((GDestroyNotify)tsl_lesson_free);
    g_autoptr(GError) error = NULL;

    g_ptr_array_add(lessons, tsl_lesson_load(path, &error));
    g_assert_no_error(error);
    return lessons;
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);

    g_autoptr(GPtrArray) lessons = argc > 1 ? load_draft(argv[1]) : tsl_lessons_load();
    for (size_t i = 0; i < lessons->len; i++) {
        const TslLesson *lesson = lessons->pdata[i];

        for (size_t j = 0; j < lesson->steps->len; j++) {
            g_autofree char *path = g_strdup_printf("/claims/%zu/%zu", i + 1, j + 1);

            g_test_add_data_func(path, lesson->steps->pdata[j], test_step);
        }
    }
    return g_test_run();
}
