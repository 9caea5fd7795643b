#include "run/tsl-timeline.h"

#include "run/tsl-replay.h"
#include "run/tsl-result-cache.h"

/* On its way back to a moment, a replay keeps at most so many results from before it, since the
 * timeline is likely to be dragged on. */
#define LOOK_BACK ((size_t)24)

struct TslTimeline {
    TslReplay *replay;
    TslResultCache cache;
    TslDetail detail;
    size_t result_size;    /* of the last that was read */
    size_t n_arrangements; /* that the cache has kept up with */
    bool is_rewinding;

    size_t iteration;
    TslIterationPart part;
    TslResult *result;  /* of `iteration`, once it has been read */
    TslResult *earlier; /* of the iteration before, while its parts are being replaced */
};

static void move(TslTimeline *timeline, size_t iteration)
{
    if (iteration != timeline->iteration)
        g_clear_pointer(&timeline->result, tsl_result_unref);
    g_clear_pointer(&timeline->earlier, tsl_result_unref);
    timeline->iteration = iteration;
    timeline->part = TSL_PART_NONE;
}

static void forget(TslTimeline *timeline, size_t iteration)
{
    tsl_result_cache_forget(&timeline->cache, iteration);
    g_clear_pointer(&timeline->result, tsl_result_unref);
    move(timeline, timeline->iteration);
}

static void follow_arrangement(TslTimeline *timeline)
{
    if (timeline->n_arrangements != tsl_replay_count_arrangements(timeline->replay))
        forget(timeline, 0);
    timeline->n_arrangements = tsl_replay_count_arrangements(timeline->replay);
}

static TslTimeline *timeline_new(TslReplay *replay)
{
    const TslTimeline timeline = {
        .replay = replay,
        .cache = {.budget = TSL_HISTORY_BUDGET},
        .detail = TSL_DETAIL_UNCERTAINTY,
    };

    return replay ? g_memdup2(&timeline, sizeof timeline) : NULL;
}

TslTimeline *tsl_timeline_new(TslDataset *dataset, const TslSettings *settings,
                              GCancellable *cancellable, GError **error)
{
    return timeline_new(tsl_replay_start(dataset, settings, cancellable, error));
}

TslTimeline *tsl_timeline_resume(const TslSnapshot *snapshot, GCancellable *cancellable,
                                 GError **error)
{
    g_autoptr(TslTimeline) timeline = timeline_new(tsl_replay_new(snapshot, cancellable));
    GError *failure = NULL;

    while (tsl_replay_approach(timeline->replay, snapshot->last_iteration, &failure))
        ;
    if (failure) {
        g_propagate_error(error, failure);
        return NULL;
    }
    follow_arrangement(timeline);
    tsl_timeline_seek(timeline, snapshot->result->estimate->iteration);
    return g_steal_pointer(&timeline);
}

void tsl_timeline_free(TslTimeline *timeline)
{
    forget(timeline, 0);
    tsl_replay_free(timeline->replay);
    g_free(timeline);
}

void tsl_timeline_seek(TslTimeline *timeline, size_t iteration)
{
    timeline->is_rewinding = iteration < timeline->iteration;
    move(timeline, MIN(iteration, tsl_replay_last(timeline->replay)));
}

void tsl_timeline_step(TslTimeline *timeline)
{
    const bool stays = timeline->earlier || tsl_timeline_is_at_end(timeline);

    timeline->is_rewinding = false;
    move(timeline, timeline->iteration + (stays ? 0 : 1));
}

void tsl_timeline_show_draws(TslTimeline *timeline, bool shows_draws)
{
    const TslDetail detail = TSL_DETAIL_UNCERTAINTY | (shows_draws ? TSL_DETAIL_DRAW : 0);

    if (detail != timeline->detail)
        forget(timeline, 0);
    timeline->detail = detail;
}

/* A new reference to a result that is at hand, or else where the solver stands. */
static TslResult *fetch(TslTimeline *timeline, size_t iteration)
{
    TslResult *result = tsl_result_cache_find(&timeline->cache, iteration);

    if (result)
        return tsl_result_ref(result);
    result = tsl_replay_read(timeline->replay, timeline->detail);
    timeline->result_size = tsl_result_size(result);
    tsl_result_cache_add(&timeline->cache, result);
    return result;
}

static TslResult *present_result(TslTimeline *timeline)
{
    if (!timeline->result)
        timeline->result = fetch(timeline, timeline->iteration);
    return timeline->result;
}

bool tsl_timeline_catch_up(TslTimeline *timeline, GError **error)
{
    if (timeline->result || tsl_result_cache_find(&timeline->cache, timeline->iteration) ||
        !tsl_replay_approach(timeline->replay, timeline->iteration, error))
        return false;

    follow_arrangement(timeline);

    const size_t position = tsl_replay_position(timeline->replay);
    const size_t distance = timeline->iteration - position;
    if (timeline->is_rewinding && distance <= LOOK_BACK &&
        distance * timeline->result_size < timeline->cache.budget / 2)
        tsl_result_unref(fetch(timeline, position));
    return true;
}

void tsl_timeline_step_part(TslTimeline *timeline)
{
    if (timeline->earlier) {
        const TslSource *source = &present_result(timeline)->sources[0];

        if (timeline->part == TSL_PART_PARAMETERS && (source->labels || source->variances)) {
            timeline->part = TSL_PART_HIDDEN;
        } else {
            g_clear_pointer(&timeline->earlier, tsl_result_unref);
            timeline->part = TSL_PART_SOURCES;
        }
    } else if (!tsl_timeline_is_at_end(timeline)) {
        TslResult *earlier = tsl_result_ref(present_result(timeline));

        tsl_timeline_step(timeline);
        timeline->earlier = earlier;
        timeline->part = TSL_PART_PARAMETERS;
    }
}

bool tsl_timeline_is_at_end(const TslTimeline *timeline)
{
    return !timeline->earlier && tsl_replay_ends_at(timeline->replay, timeline->iteration);
}

const TslSettings *tsl_timeline_settings(const TslTimeline *timeline)
{
    return tsl_replay_settings(timeline->replay, timeline->iteration);
}

bool tsl_timeline_configure(TslTimeline *timeline, const TslSettings *settings, GError **error)
{
    g_autoptr(GError) failure = NULL;

    while (tsl_replay_approach(timeline->replay, timeline->iteration, &failure))
        ;
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (!tsl_replay_configure(timeline->replay, settings, error))
        return false;
    timeline->iteration = tsl_replay_position(timeline->replay);
    follow_arrangement(timeline);
    forget(timeline, timeline->iteration);
    return true;
}

/* Whether the planes of one can stand beside the parameters of the other. */
static bool are_alike(const TslResult *a, const TslResult *b)
{
    const TslStepRecord *step = &a->estimate->step;
    bool are_alike =
        (step->is_start ? step->stage == b->estimate->step.stage &&
                              !a->estimate->mixture.n_components && b->estimate->step.is_start
                        : tsl_step_has_prior(step) && tsl_step_has_prior(&b->estimate->step)) &&
        a->hop == b->hop && a->plan->method == b->plan->method &&
        a->settings.prior == b->settings.prior && a->settings.domain == b->settings.domain &&
        a->estimate->n_sources == b->estimate->n_sources &&
        tsl_result_size(a) == tsl_result_size(b);

    for (size_t j = 0; are_alike && j < a->estimate->n_sources; j++)
        are_alike = a->estimate->sources[j].n_classes == b->estimate->sources[j].n_classes;
    return are_alike;
}

TslSnapshot *tsl_timeline_snapshot(TslTimeline *timeline, TslRunState state)
{
    TslResult *result = present_result(timeline);
    TslResult *earlier = timeline->earlier;

    /* All parts arrive at once where the model itself changes, or has only parameters. */
    if (earlier && !are_alike(earlier, result)) {
        g_clear_pointer(&timeline->earlier, tsl_result_unref);
        timeline->part = TSL_PART_SOURCES;
    }

    TslSnapshot *snapshot = tsl_replay_snapshot(
        timeline->replay, tsl_timeline_is_at_end(timeline) ? TSL_RUN_FINISHED : state,
        timeline->earlier
            ? tsl_result_splice(result, timeline->part == TSL_PART_HIDDEN ? result : earlier,
                                earlier)
            : tsl_result_ref(result));
    snapshot->part = timeline->part;
    return snapshot;
}
