#include "rebuild/tsl-rebuild.h"

#include <math.h>

#include "core/tsl-parallel.h"
#include "rooms/tsl-frames.h"
#include "solver/tsl-gaps.h"

/* Sites summed at a time, in double precision and within the cache. */
#define RUN_LENGTH ((size_t)2048)

typedef enum {
    GOAL_CLEANED,
    GOAL_PROJECTED,
    GOAL_RESIDUAL,
} Goal;

/* A channel's new values are `base` + `constant` + the sum of weights times planes. */
typedef struct {
    const float *base; /* or NULL */
    double constant;
    size_t n_terms;
    double weights[TSL_MAX_SOURCES + 1];
    const float *planes[TSL_MAX_SOURCES + 1];
    const uint8_t *spared; /* the sites that keep the base; or NULL */
    double white;          /* where the sum is a density that is to become light again; else 0 */
    TslChannel *channel;
} Sum;

static void sum_task(const void *data, size_t run, G_GNUC_UNUSED void *scratch,
                     G_GNUC_UNUSED double *totals)
{
    const Sum *sum = data;
    const size_t first = run * RUN_LENGTH;
    const size_t count = MIN(RUN_LENGTH, sum->channel->length - first);
    double values[RUN_LENGTH];

    for (size_t i = 0; i < count; i++)
        values[i] = sum->constant + (sum->base ? (double)sum->base[first + i] : 0);
    for (size_t term = 0; term < sum->n_terms; term++)
        for (size_t i = 0; i < count; i++)
            values[i] += sum->weights[term] * (double)sum->planes[term][first + i];
    for (size_t i = 0; i < count; i++) {
        if (sum->base && sum->spared && sum->spared[first + i])
            values[i] = (double)sum->base[first + i];
        sum->channel->values[first + i] =
            (float)(sum->white > 0 ? sum->white * pow(10, -values[i]) - sum->channel->origin
                                   : values[i]);
    }
}

static void run_sum(const Sum *sum, GCancellable *cancellable)
{
    tsl_parallel_run(&(TslTasks){sum_task, sum, tsl_divide_up(sum->channel->length, RUN_LENGTH),
                                 .cancellable = cancellable},
                     NULL);
}

/* Where a channel is not simply a weighted sum of the sources, their part of it becomes one plane,
 * which is newly allocated. A room's come through filters; a shifted picture's go to its frame. */
static float *gather_sources(const TslResult *result, size_t row, Goal goal, const double *signs,
                             Sum *sum, GCancellable *cancellable, GError **error)
{
    const TslWarp warp = tsl_observation_shift(result->observation, row);
    float *plane = tsl_buffer_try_new(sum->channel->length, sizeof *plane, error);
    Sum sources = *sum;

    if (!plane)
        return NULL;
    if (result->estimate->room) {
        tsl_room_add_image(result->estimate->room, tsl_result_corrected(result), row, signs, plane,
                           cancellable);
    } else {
        sources.base = NULL;
        sources.constant = 0;
        run_sum(&sources, cancellable);
        tsl_warp_resample(tsl_warp_invert(warp), result->dataset->grid, TSL_WHOLE_BAND,
                          sum->channel->values, plane, cancellable);
    }
    for (size_t site = 0; goal == GOAL_CLEANED && site < sum->channel->length; site++)
        plane[site] = isnan(plane[site]) ? 0 : plane[site];
    sum->n_terms = 1;
    sum->weights[0] = 1;
    sum->planes[0] = plane;
    return plane;
}

/* `chosen` is NULL for all the sources. */
static bool append_rebuilt(const TslResult *result, size_t row, Goal goal, const bool *chosen,
                           TslDataset *dataset, GCancellable *cancellable, GError **error)
{
    const TslEstimate *estimate = result->estimate;
    const TslChannel *input = result->dataset->data[row];
    const TslChannel *seen = tsl_result_observed(result)->data[row];
    const double offset = estimate->offset[row] - seen->origin;
    const TslChannelFlaws flaws = tsl_observation_flaws(result->observation, row);
    const bool is_flat = !(tsl_result_corrected(result)->data[row]->deviation > 0);
    Sum sum = {.spared = goal == GOAL_CLEANED ? flaws.flags : NULL,
               .base = goal == GOAL_PROJECTED ? NULL : seen->values,
               .white =
                   seen != input && goal != GOAL_RESIDUAL ? result->observation->white[row] : 0,
               .constant = goal == GOAL_PROJECTED  ? offset
                           : goal == GOAL_RESIDUAL ? -offset
                                                   : 0};

    double signs[TSL_MAX_SOURCES] = {0};

    for (size_t source = 0; source < estimate->n_sources; source++) {
        const double weight = estimate->mixing[row * estimate->n_sources + source];

        if (weight != 0 && !is_flat && (!chosen || chosen[source])) {
            signs[source] = goal == GOAL_PROJECTED ? 1 : -1;
            sum.weights[sum.n_terms] = signs[source] * weight;
            sum.planes[sum.n_terms++] = result->sources[source].values;
        }
    }
    if (goal == GOAL_CLEANED ? sum.n_terms == 0 : goal == GOAL_PROJECTED && is_flat) {
        tsl_dataset_share_channel(dataset, input);
        return true;
    }
    sum.channel = tsl_dataset_add_channel_like(dataset, input, error);
    if (!sum.channel)
        return false;

    const bool gathers =
        estimate->room || tsl_warp_moves(tsl_observation_shift(result->observation, row));
    g_autofree float *gathered =
        gathers ? gather_sources(result, row, goal, signs, &sum, cancellable, error) : NULL;
    if (gathers && !gathered)
        return false;
    if (goal == GOAL_RESIDUAL && flaws.offset) {
        sum.weights[sum.n_terms] = -1;
        sum.planes[sum.n_terms++] = flaws.offset;
    }
    if (goal == GOAL_RESIDUAL) {
        sum.channel->origin = 0;
        sum.channel->white = 0;
    }
    run_sum(&sum, cancellable);
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
}

static TslDataset *rebuild(const TslResult *result, Goal goal, const bool *chosen,
                           GCancellable *cancellable, GError **error)
{
    const TslDataset *input = result->dataset;
    g_autoptr(TslDataset) dataset = tsl_dataset_new_like(input);
    size_t row = 0;

    for (size_t i = 0; i < input->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(input, i);

        if (row == input->n_data || channel != input->data[row])
            tsl_dataset_share_channel(dataset, channel);
        else if (!append_rebuilt(result, row++, goal, chosen, dataset, cancellable, error))
            return NULL;
    }
    tsl_dataset_seal(dataset);
    return g_steal_pointer(&dataset);
}

static bool lacks_values(const TslResult *result)
{
    for (size_t site = 0; site < tsl_grid_sites(result->dataset->grid); site++)
        if (isnan(result->sources[0].values[site]))
            return true;
    return false;
}

TslDataset *tsl_remove_sources(const TslResult *result, const bool *removed,
                               GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) planes = g_ptr_array_new_with_free_func(g_free);
    TslSource sources[TSL_MAX_SOURCES];
    TslResult filled = *result;
    const size_t size = tsl_grid_sites(result->dataset->grid) * sizeof(float);
    const bool has_gaps = lacks_values(result);

    filled.sources = sources;
    /* A result that an earlier version saved has gaps where any one channel has. */
    for (size_t source = 0; source < result->estimate->n_sources; source++) {
        sources[source] = (TslSource){.values = result->sources[source].values};
        if (!has_gaps)
            continue;
        sources[source].values = g_memdup2(sources[source].values, size);
        g_ptr_array_add(planes, sources[source].values);
    }
    if (has_gaps)
        tsl_fill_gaps(&filled, TSL_GAPS_UNKNOWN, NULL);
    return rebuild(&filled, GOAL_CLEANED, removed, cancellable, error);
}

TslDataset *tsl_project_sources(const TslResult *result, const bool *kept,
                                GCancellable *cancellable, GError **error)
{
    return rebuild(result, GOAL_PROJECTED, kept, cancellable, error);
}

TslDataset *tsl_residual(const TslResult *result, GCancellable *cancellable, GError **error)
{
    return rebuild(result, GOAL_RESIDUAL, NULL, cancellable, error);
}
