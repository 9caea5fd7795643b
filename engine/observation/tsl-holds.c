/* A recorder that loses a channel often repeats its last value, or writes zeros. */
#include <math.h>

#include "data/tsl-silence.h"
#include "observation/tsl-parts.h"

#define LEAST_LENGTH ((size_t)24)

/* Elsewhere the channel repeats a value at most so often, or its levels are a source's. */
#define MOST_REPEATS 0.2

/* A channel that rests for more of the time hears a source that does. */
#define MOST_HELD 0.3

/* Of its deviation: another channel that moves less is only being rounded. */
#define LEAST_MOVE 1e-3

static bool another_varies(const TslDraft *draft, TslStretch stretch)
{
    for (size_t row = 0; row < draft->input->n_data; row++) {
        const float *values = draft->input->data[row]->values + stretch.first;

        for (size_t i = 1; i < LEAST_LENGTH; i++)
            if ((double)fabsf(values[i] - values[0]) >
                LEAST_MOVE * tsl_draft_channel(draft, row)->deviation)
                return true;
    }
    return false;
}

/* Every long run covers two neighbouring multiples of half its least length. */
static GArray *list_holds(const TslDraft *draft, size_t row)
{
    const TslChannel *channel = tsl_draft_channel(draft, row);
    const float *values = channel->values;
    const size_t step = LEAST_LENGTH / 2;
    GArray *holds = g_array_new(FALSE, FALSE, sizeof(TslStretch));

    for (size_t site = 0; site + step < draft->n_sites; site += step) {
        const float value = values[site];
        TslStretch run = {site, site};

        if (value != values[site + step])
            continue;
        while (run.first > 0 && values[run.first - 1] == value)
            run.first--;
        while (run.end < draft->n_sites && values[run.end] == value)
            run.end++;
        /* At an extreme, it is clipped or at rest. */
        if (run.end - run.first >= LEAST_LENGTH &&
            value > (float)(channel->min - channel->origin) &&
            value < (float)(channel->max - channel->origin) && another_varies(draft, run))
            g_array_append_val(holds, run);
        site = MAX(site, (run.end - 1) / step * step);
    }
    return holds;
}

static bool are_faults(const TslDraft *draft, size_t row, const GArray *holds)
{
    const float *values = tsl_draft_channel(draft, row)->values;
    double n_held = 0;
    double n_repeats = 0;

    for (size_t i = 0; i < holds->len; i++)
        n_held += (double)(g_array_index(holds, TslStretch, i).end -
                           g_array_index(holds, TslStretch, i).first);
    for (size_t site = 1; site < draft->n_sites; site++)
        n_repeats += values[site] == values[site - 1];
    return n_held <= MOST_HELD * (double)draft->n_sites &&
           n_repeats - n_held <= MOST_REPEATS * ((double)draft->n_sites - n_held);
}

void tsl_find_holds(TslDraft *draft)
{
    /* In sound, exact silence on one side is common and true. */
    if (!draft->settings->finds_glitches || draft->input->grid.kind != TSL_KIND_SIGNAL ||
        draft->input->is_sound)
        return;
    for (size_t row = 0; row < draft->input->n_data && !tsl_draft_has_ended(draft); row++) {
        g_autoptr(GArray) holds = list_holds(draft, row);

        if (holds->len == 0 || !are_faults(draft, row, holds))
            continue;
        for (size_t i = 0; i < holds->len; i++)
            for (size_t site = g_array_index(holds, TslStretch, i).first;
                 site < g_array_index(holds, TslStretch, i).end; site++)
                tsl_draft_flag(draft, row, site, TSL_FLAG_GLITCH);
    }
    tsl_draft_seal(draft);
}
