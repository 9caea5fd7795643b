/* The methods fit complete sites. Where gaps in single channels would cost many of those, a value
 * that the other channels determine takes its conditional mean. */
#include <math.h>

#include "core/tsl-matrix.h"
#include "observation/tsl-conditional.h"
#include "observation/tsl-parts.h"

/* To lose a smaller share of the sites does the fit less harm than any guess. */
#define AFFORDABLE 0.05

/* A value is determined where this share of its channel's variance is left open. */
#define DETERMINED 0.02

#define MOST_UNKNOWN ((size_t)16)

/* Of EM, where hardly a site is complete and the gaps begin as the channels' means. */
#define N_ROUNDS 8

typedef struct {
    size_t site;
    size_t count;
    uint16_t rows[MOST_UNKNOWN];
} Gap;

static GArray *list_gaps(const TslDraft *draft)
{
    const size_t most = MIN(draft->n_varying / 2, MOST_UNKNOWN);
    GArray *gaps = g_array_new(FALSE, FALSE, sizeof(Gap));

    for (size_t site = 0; site < draft->n_sites; site++) {
        Gap gap = {.site = site};

        for (size_t row = 0; row < draft->input->n_data && gap.count <= most; row++) {
            const TslChannel *channel = tsl_draft_channel(draft, row);

            if (channel->n_missing > 0 && channel->deviation > 0 && isnan(channel->values[site]) &&
                gap.count++ < most)
                gap.rows[gap.count - 1] = (uint16_t)row;
        }
        if (gap.count > 0 && gap.count <= most)
            g_array_append_val(gaps, gap);
    }
    return gaps;
}

static void set_value(TslDraft *draft, size_t row, size_t site, float value)
{
    float *values = tsl_draft_edit(draft, row);

    if (values)
        values[site] = value;
}

/* Unless it is only a step of EM, a gap that is not determined is left missing. */
static void fill(TslDraft *draft, const TslConditional *law, const size_t *indexes, const Gap *gap,
                 bool is_last)
{
    const size_t m = law->channels->n_used;
    const size_t k = gap->count;
    double point[TSL_MAX_CHANNELS];
    double covariance[MOST_UNKNOWN * MOST_UNKNOWN];
    double pulls[MOST_UNKNOWN];
    double log_determinant;

    tsl_conditional_read(law, gap->site, point);
    for (size_t a = 0; a < k; a++)
        point[indexes[gap->rows[a]]] = 0;
    for (size_t a = 0; a < k; a++) {
        pulls[a] = tsl_conditional_pull(law, point, indexes[gap->rows[a]]);
        for (size_t b = 0; b < k; b++)
            covariance[a * k + b] =
                law->precision[indexes[gap->rows[a]] * m + indexes[gap->rows[b]]];
    }

    bool is_known = tsl_matrix_invert_symmetric(k, covariance, &log_determinant);
    for (size_t a = 0; is_last && a < k; a++)
        is_known &= covariance[a * k + a] < DETERMINED;
    for (size_t a = 0; a < k; a++) {
        double mean = 0;

        for (size_t b = 0; b < k; b++)
            mean -= covariance[a * k + b] * pulls[b];
        if (is_known || !isnan(tsl_draft_channel(draft, gap->rows[a])->values[gap->site]))
            set_value(draft, gap->rows[a], gap->site,
                      is_known ? tsl_conditional_unscale(law, indexes[gap->rows[a]], mean) : NAN);
    }
}

/* Returns false where too few sites are complete. */
static bool fill_all(TslDraft *draft, const GArray *gaps, bool is_last)
{
    g_auto(TslConditional) law = tsl_conditional_of(draft);
    size_t indexes[TSL_MAX_CHANNELS] = {0};

    for (size_t i = 0; i < law.channels->n_used; i++)
        indexes[law.channels->used[i]] = i;
    for (size_t i = 0; law.precision && i < gaps->len && !tsl_draft_has_ended(draft); i++)
        fill(draft, &law, indexes, &g_array_index(gaps, Gap, i), is_last);
    return law.precision != NULL;
}

static void reset_gaps(TslDraft *draft, const GArray *gaps, bool to_means)
{
    for (size_t i = 0; i < gaps->len; i++) {
        const Gap *gap = &g_array_index(gaps, Gap, i);

        for (size_t a = 0; a < gap->count; a++) {
            const TslChannel *channel = tsl_draft_channel(draft, gap->rows[a]);

            set_value(draft, gap->rows[a], gap->site,
                      to_means ? (float)(channel->mean - channel->origin) : NAN);
        }
    }
}

void tsl_impute(TslDraft *draft)
{
    const double affordable = AFFORDABLE * (double)draft->n_sites;
    size_t n_missing = 0;

    for (size_t row = 0; row < draft->input->n_data; row++)
        if (tsl_draft_channel(draft, row)->deviation > 0)
            n_missing += tsl_draft_channel(draft, row)->n_missing;
    if ((double)n_missing <= affordable)
        return;

    g_autoptr(GArray) gaps = list_gaps(draft);
    if (gaps->len > affordable && !fill_all(draft, gaps, true)) {
        bool has_law = true;

        reset_gaps(draft, gaps, true);
        for (int round = 1; has_law && round <= N_ROUNDS; round++)
            has_law = fill_all(draft, gaps, round == N_ROUNDS);
        if (!has_law)
            reset_gaps(draft, gaps, false);
    }
    tsl_draft_seal(draft);
}
