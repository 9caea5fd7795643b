/* An observation while its parts are being inferred. A channel is copied when it is first changed,
 * so clean data cost no memory. */
#pragma once

#include <gio/gio.h>

#include "core/tsl-brake.h"
#include "model/tsl-observation.h"
#include "settings/tsl-settings.h"

/* The most sites in a sample. */
#define TSL_DRAFT_SAMPLE ((size_t)4096)

typedef struct {
    const TslDataset *input;
    const TslSettings *settings;
    GCancellable *cancellable;
    TslObservation *made;
    size_t n_sites;
    size_t n_varying; /* of the data channels */
    bool is_stale;    /* values have changed since the last tsl_draft_seal() */
    GError *error;    /* memory was short; the draft is then fit only to be dropped */
} TslDraft;

/* As corrected so far. Its mean, deviation and extremes are those of the last sealing. */
static inline const TslChannel *tsl_draft_channel(const TslDraft *draft, size_t row)
{
    return draft->made->corrected->data[row];
}

static inline bool tsl_draft_has_ended(const TslDraft *draft)
{
    return draft->error || tsl_must_stop(draft->cancellable);
}

/* A plane of zeros; NULL where memory is short. */
void *tsl_draft_new_plane(TslDraft *draft, size_t item_size);

/* The corrected values, to be written; NULL where memory is short. */
float *tsl_draft_edit(TslDraft *draft, size_t row);

/* A glitch becomes a missing value. */
void tsl_draft_flag(TslDraft *draft, size_t row, size_t site, TslFlag flag);

/* Takes a plane, centres it, and moves it from the channel to its offset. */
void tsl_draft_take_offset(TslDraft *draft, size_t row, float *offset);

/* Gives every channel its offset back, and seals. */
void tsl_draft_drop_offsets(TslDraft *draft);

void tsl_draft_seal(TslDraft *draft);

/* Site `index` of a sample that is spread evenly, of MIN(n_sites, TSL_DRAFT_SAMPLE) sites. */
size_t tsl_draft_sample_site(const TslDraft *draft, size_t index);

/* The channel's values that are present in that sample. Returns how many there are. */
size_t tsl_draft_sample(const TslDraft *draft, size_t row, float *sample);

/* The value with `share` of the others below it. It reorders them. */
float tsl_quantile(float *values, size_t count, double share);

/* The same for several rising shares. */
void tsl_quantiles(float *values, size_t count, size_t n_shares, const double *shares,
                   float *quantiles);
