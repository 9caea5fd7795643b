#include "observation/tsl-conditional.h"

#include "core/tsl-matrix.h"

/* Below what counts toward the rank, so that dependent channels stay so. */
#define LEAST_RIDGE 1e-9

#define SITES_PER_CHANNEL ((size_t)5)

TslConditional tsl_conditional_of(TslDraft *draft)
{
    tsl_draft_seal(draft);

    TslConditional law = {.channels = tsl_channels_new(draft->made->corrected, draft->cancellable)};
    const size_t m = law.channels->n_used;
    double ridge = LEAST_RIDGE;
    double log_determinant;

    while (m > 0 && law.channels->n_observed >= SITES_PER_CHANNEL * m && !law.precision &&
           ridge < 1 && !tsl_draft_has_ended(draft)) {
        law.precision = tsl_matrix_copy(m, m, law.channels->covariance);
        for (size_t i = 0; i < m; i++)
            law.precision[i * m + i] += ridge;
        if (!tsl_matrix_invert_symmetric(m, law.precision, &log_determinant))
            g_clear_pointer(&law.precision, g_free);
        ridge *= 100;
    }
    return law;
}

void tsl_conditional_clear(TslConditional *law)
{
    g_clear_pointer(&law->channels, tsl_channels_free);
    g_clear_pointer(&law->precision, g_free);
}

static const TslChannel *channel_at(const TslConditional *law, size_t index)
{
    return law->channels->dataset->data[law->channels->used[index]];
}

double tsl_conditional_scale(const TslConditional *law, size_t index, float value)
{
    const TslChannel *channel = channel_at(law, index);

    return (channel->origin - channel->mean + (double)value) / channel->deviation -
           law->channels->mean[index];
}

float tsl_conditional_unscale(const TslConditional *law, size_t index, double entry)
{
    const TslChannel *channel = channel_at(law, index);

    return (float)((entry + law->channels->mean[index]) * channel->deviation + channel->mean -
                   channel->origin);
}

void tsl_conditional_read(const TslConditional *law, size_t site, double *point)
{
    for (size_t i = 0; i < law->channels->n_used; i++)
        point[i] = tsl_conditional_scale(law, i, channel_at(law, i)->values[site]);
}

double tsl_conditional_pull(const TslConditional *law, const double *point, size_t index)
{
    const size_t m = law->channels->n_used;
    double pull = 0;

#pragma omp simd reduction(+ : pull)
    for (size_t i = 0; i < m; i++)
        pull += law->precision[index * m + i] * point[i];
    return pull;
}
