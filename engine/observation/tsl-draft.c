#include "observation/tsl-draft.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"

void *tsl_draft_new_plane(TslDraft *draft, size_t item_size)
{
    return draft->error ? NULL : tsl_buffer_try_new(draft->n_sites, item_size, &draft->error);
}

static void stop_being_input(TslDraft *draft)
{
    TslDataset *view = tsl_dataset_new_like(draft->input);

    for (size_t row = 0; row < draft->input->n_data; row++)
        tsl_dataset_share_channel(view, draft->input->data[row]);
    tsl_dataset_seal(view);
    tsl_dataset_unref(draft->made->corrected);
    draft->made->corrected = view;
}

float *tsl_draft_edit(TslDraft *draft, size_t row)
{
    if (draft->made->corrected == draft->input)
        stop_being_input(draft);

    TslChannel *channel = tsl_dataset_channel(draft->made->corrected, row);
    if (channel->is_shared) {
        const size_t size = draft->n_sites * sizeof(float);
        float *copy = tsl_draft_new_plane(draft, sizeof(float));

        if (!copy)
            return NULL;
        channel->values = memcpy(copy, channel->values, size);
        g_bytes_unref(channel->storage);
        channel->storage = g_bytes_new_take(copy, size);
        channel->is_shared = false;
        channel->is_altered = true;
    }
    draft->is_stale = true;
    return channel->values;
}

void tsl_draft_flag(TslDraft *draft, size_t row, size_t site, TslFlag flag)
{
    TslObservation *made = draft->made;
    TslChannelFlaws *flaws = &made->channels[row];

    if (isnan(tsl_draft_channel(draft, row)->values[site]))
        return;

    float *values = tsl_draft_edit(draft, row);
    if (!flaws->flags)
        flaws->flags = tsl_draft_new_plane(draft, sizeof *flaws->flags);
    if (!values || !flaws->flags)
        return;
    made->n_clipped -= flaws->flags[site] == TSL_FLAG_CLIPPED;
    ++*(flag == TSL_FLAG_CLIPPED ? &made->n_clipped : &made->n_glitches);
    flaws->flags[site] = (uint8_t)flag;
    if (flag == TSL_FLAG_GLITCH)
        values[site] = NAN;
}

void tsl_draft_take_offset(TslDraft *draft, size_t row, float *offset)
{
    float *values = tsl_draft_edit(draft, row);
    g_autofree float *earlier = draft->made->channels[row].offset;
    double sum = 0;

    draft->made->channels[row].offset = offset;
#pragma omp simd reduction(+ : sum)
    for (size_t site = 0; site < draft->n_sites; site++)
        sum += (double)offset[site];

    const float mean = (float)(sum / (double)draft->n_sites);
    for (size_t site = 0; values && site < draft->n_sites; site++) {
        offset[site] -= mean;
        values[site] -= offset[site];
        offset[site] += earlier ? earlier[site] : 0;
    }
}

void tsl_draft_drop_offsets(TslDraft *draft)
{
    for (size_t row = 0; row < draft->input->n_data; row++) {
        const float *input = draft->input->data[row]->values;
        float *values = draft->made->channels[row].offset ? tsl_draft_edit(draft, row) : NULL;

        for (size_t site = 0; values && site < draft->n_sites; site++)
            values[site] = isnan(values[site]) ? NAN : input[site];
        g_clear_pointer(&draft->made->channels[row].offset, tsl_buffer_free);
    }
    draft->made->n_jumps = draft->made->drift_span = 0;
    tsl_draft_seal(draft);
}

void tsl_draft_seal(TslDraft *draft)
{
    if (draft->is_stale)
        tsl_dataset_seal(draft->made->corrected);
    draft->is_stale = false;
}

size_t tsl_draft_sample_site(const TslDraft *draft, size_t index)
{
    /* One site from each stretch, placed by the golden ratio to line up with no row or period. */
    const double place = (double)(uint32_t)(index * UINT32_C(2654435769)) / 0x1p32;

    return draft->n_sites <= TSL_DRAFT_SAMPLE
               ? index
               : (size_t)(((double)index + place) * (double)draft->n_sites / TSL_DRAFT_SAMPLE);
}

size_t tsl_draft_sample(const TslDraft *draft, size_t row, float *sample)
{
    const float *values = tsl_draft_channel(draft, row)->values;
    size_t count = 0;

    for (size_t i = 0; i < MIN(draft->n_sites, TSL_DRAFT_SAMPLE); i++) {
        sample[count] = values[tsl_draft_sample_site(draft, i)];
        count += isnan(sample[count]) ? 0 : 1;
    }
    return count;
}

void tsl_quantiles(float *values, size_t count, size_t n_shares, const double *shares,
                   float *quantiles)
{
    /* Each selection leaves only larger values after its own. */
    for (size_t i = 0, first = 0; i < n_shares; i++) {
        const size_t rank = MIN((size_t)(shares[i] * (double)count), count - 1);

        quantiles[i] = count == 0
                           ? NAN
                           : gsl_stats_float_select(values + first, 1, count - first, rank - first);
        first = rank;
    }
}

float tsl_quantile(float *values, size_t count, double share)
{
    float quantile;

    tsl_quantiles(values, count, 1, &share, &quantile);
    return quantile;
}
