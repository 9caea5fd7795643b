/* Going back and forth in a run, by iterations and by their parts. */
#include <math.h>

#include "methods/tsl-methods.h"
#include "model/tsl-copy.h"
#include "model/tsl-match.h"
#include "run/tsl-replay.h"
#include "run/tsl-result-cache.h"
#include "run/tsl-timeline.h"
#include "tsl-problems.h"

#define CHANGE_AT ((size_t)4)
#define LENGTH ((size_t)150)

static const TslProblem image = {{TSL_KIND_IMAGE, 40, 40}, 2, 2, 2, 1, 5, 1};

static TslTimeline *start(TslProblem problem, const TslSettings *settings)
{
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);

    return tsl_timeline_new(dataset, settings, NULL, NULL);
}

static void catch_up(TslTimeline *timeline)
{
    while (tsl_timeline_catch_up(timeline, NULL))
        ;
}

static TslSnapshot *look(TslTimeline *timeline)
{
    catch_up(timeline);
    return tsl_timeline_snapshot(timeline, TSL_RUN_PAUSED);
}

static void run_to(TslTimeline *timeline, size_t n_steps)
{
    for (size_t step = 0; step < n_steps; step++) {
        tsl_timeline_step(timeline);
        catch_up(timeline);
    }
}

/* But for the order and signs, which the end of a run settles for all that led to it. */
static void assert_same_moment(const TslSnapshot *a, const TslSnapshot *b)
{
    const TslEstimate *estimate = a->result->estimate;
    g_autoptr(TslResult) arranged = tsl_result_copy(b->result);
    g_autofree TslPlacement *arrangement =
        tsl_match_sources(arranged->dataset, estimate, arranged->estimate, NULL);

    tsl_arrange_result(arrangement, arranged);
    g_assert_cmpuint(estimate->iteration, ==, arranged->estimate->iteration);
    g_assert_cmpuint(a->history->len, ==, b->history->len);
    g_assert_cmpfloat(a->requested.alpha[0], ==, b->requested.alpha[0]);
    for (size_t i = 0; i < estimate->n_channels * estimate->n_sources; i++)
        g_assert_cmpfloat(estimate->mixing[i], ==, arranged->estimate->mixing[i]);
    tsl_test_assert_same_sources(a->result, arranged, 0);
}

static size_t count_iterations(TslTimeline *timeline)
{
    g_autoptr(TslSnapshot) snapshot = look(timeline);

    return snapshot->result->estimate->step.is_start ? 0 : snapshot->result->estimate->step.count;
}

/* One run is watched at every iteration; the other is not, and is then rewound. */
static void check_rewinding(TslProblem problem, TslSettings settings)
{
    g_autoptr(TslTimeline) watched = start(problem, &settings);
    g_autoptr(TslTimeline) rewound = start(problem, &settings);
    TslSnapshot *seen[LENGTH + 1];
    size_t last = 0;
    bool has_changed = false;

    settings.alpha[0] = settings.alpha[1] = settings.prior == TSL_PRIOR_CGM ? 0.4 : 0;
    for (;; last++) {
        if (!has_changed &&
            (count_iterations(watched) == CHANGE_AT || tsl_timeline_is_at_end(watched))) {
            has_changed = true;
            g_assert_true(tsl_timeline_configure(watched, &settings, NULL));
            g_assert_true(tsl_timeline_configure(rewound, &settings, NULL));
        }
        seen[last] = look(watched);
        if (last == LENGTH || tsl_timeline_is_at_end(watched))
            break;
        run_to(watched, 1);
        run_to(rewound, 1);
    }
    g_assert_true(has_changed);

    g_autoptr(TslReplay) replay = tsl_replay_new(seen[last], NULL);
    g_autoptr(TslSnapshot) replayed = tsl_replay_seek(replay, last);
    assert_same_moment(seen[last], replayed);
    for (size_t iteration = last + 1; iteration-- > 0;) {
        tsl_timeline_seek(rewound, iteration);
        g_autoptr(TslSnapshot) again = look(rewound);
        assert_same_moment(seen[iteration], again);
        g_assert_cmpuint(again->last_iteration, ==, last);
        tsl_snapshot_unref(seen[iteration]);
    }
}

static void test_rewinding(void)
{
    const TslPrior priors[] = {TSL_PRIOR_CGM, TSL_PRIOR_STUDENT};

    for (size_t i = 0; i < 2 * G_N_ELEMENTS(priors); i++) {
        for (TslEstimator estimator = 0; estimator <= TSL_ESTIMATOR_LAPLACE; estimator++) {
            TslProblem problem = image;
            TslSettings settings = tsl_test_settings(problem);

            problem.grid = i % 2 ? TSL_SIGNAL(1500) : image.grid;
            settings.prior = priors[i / 2];
            settings.estimator = estimator;
            if (tsl_settings_refusal(&settings, problem.grid.kind))
                continue;
            check_rewinding(problem, settings);
        }
    }
}

static void test_other_future(void)
{
    TslSettings settings = tsl_test_settings(image);
    g_autoptr(TslTimeline) rewound = start(image, &settings);
    g_autoptr(TslTimeline) direct = start(image, &settings);

    run_to(rewound, 1000);
    g_assert_true(tsl_timeline_is_at_end(rewound));
    size_t turn = 0; /* the estimator's third iteration */
    for (; count_iterations(direct) < 3; turn++)
        run_to(direct, 1);
    tsl_timeline_seek(rewound, turn);
    catch_up(rewound);

    settings.n_classes[0] = settings.n_classes[1] = 3;
    g_assert_true(tsl_timeline_configure(rewound, &settings, NULL));
    g_assert_true(tsl_timeline_configure(direct, &settings, NULL));
    g_autoptr(TslSnapshot) branch = look(rewound);
    g_assert_cmpuint(branch->last_iteration, ==, turn);

    run_to(rewound, 1000);
    run_to(direct, 1000);
    g_autoptr(TslSnapshot) a = look(rewound);
    g_autoptr(TslSnapshot) b = look(direct);
    assert_same_moment(a, b);
    g_assert_cmpuint(a->result->estimate->sources[0].n_classes, ==, 3);
    g_assert_cmpfloat(a->seconds, >, branch->seconds);
}

static TslSnapshot *next_part(TslTimeline *timeline, TslIterationPart expected)
{
    tsl_timeline_step_part(timeline);
    TslSnapshot *snapshot = look(timeline);
    g_assert_cmpint(snapshot->part, ==, expected);
    return snapshot;
}

static void test_parts(void)
{
    TslSettings settings = tsl_test_settings(image);
    g_autoptr(TslTimeline) timeline = NULL;

    settings.prior = TSL_PRIOR_CGM;
    timeline = start(image, &settings);
    run_to(timeline, 1000);
    g_autoptr(TslSnapshot) end = look(timeline);
    tsl_timeline_seek(timeline, end->last_iteration - 1);
    g_autoptr(TslSnapshot) before = look(timeline);
    g_autoptr(TslSnapshot) parameters = next_part(timeline, TSL_PART_PARAMETERS);
    g_autoptr(TslSnapshot) labels = next_part(timeline, TSL_PART_HIDDEN);
    g_autoptr(TslSnapshot) sources = next_part(timeline, TSL_PART_SOURCES);
    const TslSource *old = &before->result->sources[0];
    const TslSource *new = &sources->result->sources[0];

    g_assert_true(old->labels != new->labels && old->values != new->values);
    g_assert_true(parameters->result->estimate == sources->result->estimate);
    g_assert_true(parameters->result->sources[0].labels == old->labels);
    g_assert_true(labels->result->sources[0].labels == new->labels);
    g_assert_true(labels->result->sources[0].values == old->values);
    g_assert_cmpint(labels->state, ==, TSL_RUN_PAUSED);
    g_assert_cmpint(sources->state, ==, TSL_RUN_FINISHED);
}

static void test_draws(void)
{
    TslSettings settings = tsl_test_settings(image);
    g_autoptr(TslTimeline) timeline = NULL;

    settings.prior = TSL_PRIOR_CGM;
    settings.estimator = TSL_ESTIMATOR_GIBBS;
    /* Spare channels fix the noise, so that one draw of the parameters is like another. */
    timeline = start((TslProblem){image.grid, 6, 2, 2, 1, 5, 1}, &settings);
    run_to(timeline, 120);
    g_autoptr(TslSnapshot) mean = look(timeline);
    tsl_timeline_show_draws(timeline, true);
    g_autoptr(TslSnapshot) draw = look(timeline);

    /* Draws scatter about the mean by the posterior's deviation, and their labels are certain. */
    for (size_t j = 0; j < image.n_sources; j++) {
        const TslSource *drawn = &draw->result->sources[j];
        const TslSource *averaged = &mean->result->sources[j];
        double distance = 0;
        double variance = 0;

        for (size_t site = 0; site < tsl_grid_sites(image.grid); site++) {
            distance += pow((double)(drawn->values[site] - averaged->values[site]), 2);
            variance += pow((double)averaged->deviations[site], 2);
            g_assert_true(drawn->probabilities[site] % UINT8_MAX == 0);
        }
        g_assert_cmpfloat_with_epsilon(log(distance / variance), 0, 0.4);
    }
}

static void test_budget(void)
{
    const TslSettings settings = tsl_test_settings(image);
    g_autoptr(TslDataset) dataset = tsl_test_dataset(image);
    g_autoptr(TslReplay) replay = tsl_replay_start(dataset, &settings, NULL, NULL);
    TslResultCache cache = {.budget =
                                3 * tsl_grid_sites(image.grid) * image.n_sources * sizeof(float)};

    for (size_t iteration = 0; iteration < 4; iteration++) {
        g_autoptr(TslSnapshot) snapshot = tsl_replay_seek(replay, iteration);

        tsl_result_cache_add(&cache, snapshot->result);
        g_assert_cmpuint(cache.size, <=, cache.budget);
    }
    g_assert_null(tsl_result_cache_find(&cache, 0));
    g_assert_nonnull(tsl_result_cache_find(&cache, 3));
    tsl_result_cache_forget(&cache, 0);
    g_assert_cmpuint(cache.size, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/timeline/rewinding", test_rewinding);
    g_test_add_func("/timeline/other-future", test_other_future);
    g_test_add_func("/timeline/parts", test_parts);
    g_test_add_func("/timeline/draws", test_draws);
    g_test_add_func("/timeline/budget", test_budget);
    return g_test_run();
}
