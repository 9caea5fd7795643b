#include "solver/tsl-fine-detail.h"

#include <float.h>
#include <math.h>

#include "core/tsl-brake.h"
#include "observation/tsl-draft.h"

/* Detail of this size, against its median, is halved: about 1.3 deviations of the noise. */
#define NOISE_OVER_MEDIAN 2.0F

/* 0 where a channel is missing. */
static float unmix_detail(const TslResult *result, size_t source, size_t site)
{
    const TslEstimate *estimate = result->estimate;
    const TslChannelFlaws *channels = result->observation->channels;
    float sum = 0;

    for (size_t row = 0; row < estimate->n_channels; row++)
        if (channels[row].detail)
            sum += (float)estimate->unmixing[source * estimate->n_channels + row] *
                   channels[row].detail[site];
    return isnan(sum) ? 0 : sum;
}

/* Detail gathers at edges, so its median size is the noise's. */
static float measure_noise(const TslResult *result, size_t source)
{
    const size_t n_sites = tsl_grid_sites(result->dataset->grid);
    float sample[TSL_DRAFT_SAMPLE];
    size_t count = 0;

    for (size_t site = 0; site < n_sites; site += (n_sites / TSL_DRAFT_SAMPLE + 1) | 1)
        sample[count++] = fabsf(unmix_detail(result, source, site));
    return tsl_quantile(sample, count, 0.5) * NOISE_OVER_MEDIAN;
}

void tsl_add_fine_detail(TslResult *result, GCancellable *cancellable)
{
    const bool is_non_negative = result->plan->prior.law == TSL_LAW_NON_NEGATIVE;

    if (!result->observation || result->observation->n_shifted == 0)
        return;
    for (size_t j = 0; j < result->estimate->n_sources && !tsl_must_stop(cancellable); j++) {
        const float noise = measure_noise(result, j);
        float *values = result->sources[j].values;

#pragma omp parallel for
        for (size_t site = 0; site < tsl_grid_sites(result->dataset->grid); site++) {
            const float detail = unmix_detail(result, j, site);

            values[site] +=
                detail * (detail * detail / (detail * detail + noise * noise + FLT_MIN));
            values[site] = is_non_negative && values[site] < 0 ? 0 : values[site];
        }
    }
}
