/* Point masses in the law of a channel: dead values, and clipped ones. */
#include <math.h>

#include "observation/tsl-parts.h"

/* With fewer different values, a channel shows the levels of noiseless sources. */
#define LEAST_LEVELS ((size_t)24)

/* A dead value lies beyond the central 98% of the others by this share of their range. */
#define LEAST_GAP 0.4

/* A limit is reached this many times as often as the value next to it. */
#define LEAST_PILE ((size_t)4)
#define LEAST_CLIPPED ((size_t)8)
#define MOST_CLIPPED_SHARE 0.4

enum {
    LOWEST,
    HIGHEST,
    ZERO,
    N_CANDIDATES
};

/* The channel without one value. */
typedef struct {
    float low, high; /* the ends of the central 98% */
    bool is_continuous;
} Rest;

static void count_candidates(const TslChannel *channel, const float *candidates, size_t *counts)
{
    const float lowest = candidates[LOWEST];
    const float highest = candidates[HIGHEST];
    const float zero = candidates[ZERO];
    uint32_t n_lowest = 0;
    uint32_t n_highest = 0;
    uint32_t n_zero = 0;

    for (size_t site = 0; site < channel->length; site++) {
        n_lowest += channel->values[site] == lowest;
        n_highest += channel->values[site] == highest;
        n_zero += channel->values[site] == zero;
    }
    counts[LOWEST] = n_lowest;
    counts[HIGHEST] = n_highest;
    counts[ZERO] = n_zero;
}

static bool has_many_levels(const float *values, size_t count)
{
    float levels[LEAST_LEVELS];
    size_t n_levels = 0;

    for (size_t i = 0; i < count && n_levels < LEAST_LEVELS; i++) {
        size_t level = 0;

        while (level < n_levels && levels[level] != values[i])
            level++;
        if (level == n_levels)
            levels[n_levels++] = values[i];
    }
    return n_levels == LEAST_LEVELS;
}

static Rest describe_rest(const TslDraft *draft, size_t row, float value)
{
    float sample[TSL_DRAFT_SAMPLE];
    const size_t n_sampled = tsl_draft_sample(draft, row, sample);
    size_t count = 0;

    for (size_t i = 0; i < n_sampled; i++)
        if (sample[i] != value)
            sample[count++] = sample[i];

    const bool has_levels = has_many_levels(sample, count);
    const double shares[] = {0.01, 0.25, 0.5, 0.75, 0.99};
    float quantiles[G_N_ELEMENTS(shares)];

    tsl_quantiles(sample, count, G_N_ELEMENTS(shares), shares, quantiles);
    return (Rest){quantiles[0], quantiles[4],
                  has_levels && quantiles[1] < quantiles[2] && quantiles[2] < quantiles[3]};
}

static size_t count_within(const TslChannel *channel, float value, float distance)
{
    uint32_t count = 0;

    for (size_t site = 0; site < channel->length; site++)
        count += fabsf(channel->values[site] - value) <= distance;
    return count;
}

static float find_nearest(const TslChannel *channel, float value)
{
    float nearest = INFINITY;

    for (size_t site = 0; site < channel->length; site++) {
        const float distance = fabsf(channel->values[site] - value);

        nearest = distance > 0 && distance < nearest ? distance : nearest;
    }
    return nearest;
}

/* A quick look, for cubes whose every band has its zeros: the gap beside a dead value is more than
 * a quarter of the way to the mean, and in counts it is more than one. */
static bool may_be_dead(const TslChannel *channel, float value, size_t count)
{
    const float reach = (float)fabs(channel->mean - channel->origin - (double)value) / 8;
    const bool holds_counts =
        channel->min == 0 && channel->max > 2 && channel->max == floor(channel->max);

    return count_within(channel, value, holds_counts ? MAX(reach, 1) : reach) - count <= count / 4;
}

/* Saturated stars and heartbeats are far out too, but lesser ones lead up to them. */
static bool is_dead(const TslChannel *channel, Rest rest, float value, size_t count)
{
    const float gap = fmaxf(rest.low - value, value - rest.high);

    return 2 * count < channel->length - channel->n_missing &&
           gap > (float)LEAST_GAP * (rest.high - rest.low) &&
           count_within(channel, value, gap / 2) - count <= count / 4;
}

static bool is_clipped(const TslDraft *draft, const TslChannel *channel, float value, size_t count)
{
    const bool is_forced = draft->settings->finds_clipping == true;
    /* No light is a true measurement. */
    const bool is_black = draft->input->grid.kind == TSL_KIND_IMAGE && channel->min >= 0 &&
                          channel->origin + (double)value < channel->mean;

    if ((double)count > MOST_CLIPPED_SHARE * (double)channel->length)
        return false;
    if (is_forced)
        return count > 1;
    return !is_black && count >= MAX(LEAST_CLIPPED, channel->length / 1000) &&
           count >=
               LEAST_PILE * (count_within(channel, value, find_nearest(channel, value)) - count);
}

static TslFlag judge(const TslDraft *draft, size_t row, float value, size_t count, bool is_extreme)
{
    const TslChannel *channel = tsl_draft_channel(draft, row);
    const bool may_be_clipped = is_extreme && draft->settings->finds_clipping &&
                                draft->n_varying > 1 && is_clipped(draft, channel, value, count);

    if (!may_be_clipped && !may_be_dead(channel, value, count))
        return TSL_FLAG_NONE;

    const Rest rest = describe_rest(draft, row, value);
    if (!rest.is_continuous)
        return TSL_FLAG_NONE;
    if (is_dead(channel, rest, value, count))
        return draft->settings->finds_glitches ? TSL_FLAG_GLITCH : TSL_FLAG_NONE;
    return may_be_clipped ? TSL_FLAG_CLIPPED : TSL_FLAG_NONE;
}

static void search_channel(TslDraft *draft, size_t row)
{
    const TslChannel *channel = tsl_draft_channel(draft, row);
    const float candidates[N_CANDIDATES] = {(float)(channel->min - channel->origin),
                                            (float)(channel->max - channel->origin),
                                            (float)-channel->origin};
    /* A zero in the midst of the values is one of them. */
    const bool is_zero_apart = fabs(channel->mean) > channel->deviation / 2;
    size_t counts[N_CANDIDATES];

    count_candidates(channel, candidates, counts);
    for (size_t i = 0; i < N_CANDIDATES; i++) {
        const float value = candidates[i];
        const bool is_zero = value == candidates[ZERO];

        if (counts[i] < (is_zero ? 1 : 3) ||
            (i == ZERO &&
             (!is_zero_apart || value == candidates[LOWEST] || value == candidates[HIGHEST])))
            continue;

        const TslFlag flag = judge(draft, row, value, counts[i], i != ZERO);
        for (size_t site = 0; flag != TSL_FLAG_NONE && site < draft->n_sites; site++)
            if (draft->input->data[row]->values[site] == value)
                tsl_draft_flag(draft, row, site, flag);
    }
}

/* Where some channels are dead, the zeros of the others are padding too, although they could pass
 * for measurements. */
static void spread_over_zero_rows(TslDraft *draft)
{
    const TslDataset *input = draft->input;

    for (size_t site = 0; site < draft->n_sites; site++) {
        bool is_zero = true;
        bool is_flagged = false;

        for (size_t row = 0; is_zero && row < input->n_data; row++) {
            const TslChannel *channel = input->data[row];
            const uint8_t *flags = draft->made->channels[row].flags;

            is_zero = !(channel->deviation > 0) || channel->values[site] == (float)-channel->origin;
            is_flagged |= flags && flags[site] == TSL_FLAG_GLITCH;
        }
        for (size_t row = 0; is_zero && is_flagged && row < input->n_data; row++)
            if (input->data[row]->deviation > 0)
                tsl_draft_flag(draft, row, site, TSL_FLAG_GLITCH);
    }
}

void tsl_find_plateaus(TslDraft *draft)
{
    if (!draft->settings->finds_glitches && !draft->settings->finds_clipping)
        return;
    for (size_t row = 0; row < draft->input->n_data && !tsl_draft_has_ended(draft); row++)
        if (tsl_draft_channel(draft, row)->deviation > 0)
            search_channel(draft, row);
    if (draft->made->n_glitches > 0)
        spread_over_zero_rows(draft);
    tsl_draft_seal(draft);
}
