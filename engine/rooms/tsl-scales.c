#include "rooms/tsl-scales.h"

#include <string.h>

#include "core/tsl-parallel.h"
#include "kernels/tsl-kernels.h"

struct TslLowRank {
    float *spectra;     /* sources x rank x stride */
    float *activations; /* sources x frames x rank */
};

typedef struct {
    const TslBins *bins;
    const float *floors;
    size_t radius;
    const TslLowRank *factors;
    size_t n_rounds;
} Job;

static void frame_task(const void *data, size_t row, G_GNUC_UNUSED void *scratch,
                       G_GNUC_UNUSED double *totals)
{
    const Job *job = data;
    const TslBins *bins = job->bins;
    const float *powers = bins->all.powers + row * bins->all.stride;
    const float floor = job->floors[row / bins->all.n_frames];
    float sum = 0;

#pragma omp simd reduction(+ : sum)
    for (size_t bin = 0; bin < bins->n_telling; bin++)
        sum += powers[bin];

    const float scale = floor + (1 - floor) * sum / (float)bins->n_telling;
    for (size_t bin = 0; bin < bins->all.stride; bin++)
        bins->scales[row * bins->all.stride + bin] = scale;
}

/* A running sum would lose the quiet bins after loud ones, so sums are doubled up instead. */
static void band_task(const void *data, size_t row, void *scratch, G_GNUC_UNUSED double *totals)
{
    const Job *job = data;
    const size_t n_bins = job->bins->n_bins;
    const size_t stride = job->bins->all.stride;
    const size_t radius = job->radius;
    const float *powers = job->bins->all.powers + row * stride;
    const float floor = job->floors[row / job->bins->all.n_frames];
    const float weight = (1 - floor) / (float)(2 * radius + 1);
    float *scales = job->bins->scales + row * stride;
    float *sums = scratch;
    size_t count = stride + 2 * radius;

    /* A real signal's spectrum is mirrored at both ends. */
    for (size_t i = 0; i < radius; i++)
        sums[i] = powers[radius - i];
    memcpy(sums + radius, powers, n_bins * sizeof *sums);
    for (size_t i = radius + n_bins; i < count; i++)
        sums[i] = powers[2 * (n_bins - 1) + radius - i];
    memcpy(scales, sums + 2 * radius, stride * sizeof *scales);
    for (size_t width = 1; width < 2 * radius; width *= 2) {
        count -= width;
#pragma omp simd
        for (size_t i = 0; i < count; i++)
            sums[i] += sums[i + width];
    }
#pragma omp simd
    for (size_t bin = 0; bin < stride; bin++)
        scales[bin] = floor + weight * (scales[bin] + sums[bin]);
}

static void run_rows(TslTaskFunc run, Job job)
{
    const TslRoomBlock *all = &job.bins->all;

    tsl_parallel_run(&(TslTasks){run, &job, all->n_sources * all->n_frames,
                                 (all->stride + 2 * job.radius) * sizeof(float)},
                     NULL);
}

void tsl_scale_by_frames(TslBins *bins, const float *floors)
{
    run_rows(frame_task, (Job){bins, floors});
}

void tsl_scale_by_bands(TslBins *bins, const float *floors, size_t radius)
{
    run_rows(band_task, (Job){bins, floors, radius});
}

TslLowRank *tsl_low_rank_new(const TslBins *bins, gsl_rng *random)
{
    TslLowRank *factors = g_new(TslLowRank, 1);
    const size_t n_spectra = bins->all.n_sources * TSL_ROOM_RANK;

    *factors = (TslLowRank){tsl_buffer_new(n_spectra * bins->all.stride, sizeof(float)),
                            tsl_buffer_new(n_spectra * bins->all.n_frames, sizeof(float))};
    for (size_t k = 0; k < n_spectra; k++)
        for (size_t bin = 0; bin < bins->n_bins; bin++)
            factors->spectra[k * bins->all.stride + bin] = (float)(0.1 + gsl_rng_uniform(random));
    for (size_t i = 0; i < n_spectra * bins->all.n_frames; i++)
        factors->activations[i] = (float)((0.1 + gsl_rng_uniform(random)) / TSL_ROOM_RANK);
    return factors;
}

void tsl_low_rank_free(TslLowRank *factors)
{
    tsl_buffer_free(factors->spectra);
    tsl_buffer_free(factors->activations);
    g_free(factors);
}

static void low_rank_task(const void *data, size_t j, G_GNUC_UNUSED void *scratch,
                          G_GNUC_UNUSED double *totals)
{
    const Job *job = data;
    const TslBins *bins = job->bins;
    const TslFactorisation model = {
        bins->all.n_frames,
        bins->n_bins,
        bins->all.stride,
        bins->all.powers + tsl_bins_row(bins, j, 0),
        job->floors[j],
        job->factors->spectra + j * TSL_ROOM_RANK * bins->all.stride,
        job->factors->activations + j * TSL_ROOM_RANK * bins->all.n_frames,
        bins->scales + tsl_bins_row(bins, j, 0),
    };

    tsl_kernels()->factorise(&model, job->n_rounds);
}

void tsl_scale_by_low_rank(TslBins *bins, const float *floors, TslLowRank *factors, size_t n_rounds)
{
    const Job job = {bins, floors, .factors = factors, .n_rounds = n_rounds};

    tsl_parallel_run(
        &(TslTasks){low_rank_task, &job, bins->all.n_sources, .cancellable = bins->cancellable},
        NULL);
}
