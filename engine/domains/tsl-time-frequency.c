/* The short-time Fourier transform, with sine windows that overlap by half. The grid has a column
 * for each frame, and for each frequency a row of real parts and a row of imaginary parts. Missing
 * values enter as the channel's mean. */
#include <fftw3.h>
#include <math.h>
#include <string.h>

#include "core/tsl-parallel.h"
#include "domains/tsl-cosine.h"
#include "domains/tsl-domain.h"

#define LEAST_FRAMES ((size_t)16)

typedef struct {
    size_t hop; /* half a frame */
    float *window;
    float *frame;
    fftwf_complex *spectrum;
    fftwf_plan plan;
} Fourier;

size_t tsl_limit_hop(size_t hop, size_t length)
{
    while (hop > MIN(length / LEAST_FRAMES, TSL_MAX_HOP))
        hop /= 2;
    return MAX(hop, TSL_LEAST_HOP);
}

static Fourier fourier_make(size_t hop, TslDirection direction)
{
    const int length = (int)(2 * hop);
    Fourier fourier = {hop, fftwf_alloc_real(2 * hop), fftwf_alloc_real(2 * hop),
                       fftwf_alloc_complex(hop + 1), NULL};

    /* This scale gives both parts the variance of white noise. */
    for (size_t i = 0; i < 2 * hop; i++)
        fourier.window[i] = (float)(sin(G_PI * ((double)i + 0.5) / length) * sqrt(2 / (double)hop));
    fourier.plan =
        direction == TSL_FORWARD
            ? fftwf_plan_dft_r2c_1d(length, fourier.frame, fourier.spectrum, FFTW_ESTIMATE)
            : fftwf_plan_dft_c2r_1d(length, fourier.spectrum, fourier.frame, FFTW_ESTIMATE);
    return fourier;
}

static void fourier_clear(Fourier *fourier)
{
    fftwf_destroy_plan(fourier->plan);
    fftwf_free(fourier->window);
    fftwf_free(fourier->frame);
    fftwf_free(fourier->spectrum);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fourier, fourier_clear)

/* At zero frequency and at the highest, the real part holds all the power. */
static float part_scale(size_t row, size_t hop)
{
    return row < 2 || row >= 2 * hop ? (float)(1 / G_SQRT2) : 1;
}

/* Frame c is centred on sample c x hop. Before the signal, this wraps past its end. */
static size_t sample_of(size_t column, size_t hop, size_t position)
{
    return column * hop + position - hop;
}

static void analyse(const float *signal, size_t length, TslGrid grid, float *parts,
                    GCancellable *cancellable)
{
    g_auto(Fourier) fourier = fourier_make(grid.height / 2 - 1, TSL_FORWARD);

    for (size_t column = 0; column < grid.width && !tsl_must_stop(cancellable); column++) {
        for (size_t i = 0; i < 2 * fourier.hop; i++) {
            const size_t sample = sample_of(column, fourier.hop, i);
            fourier.frame[i] = sample < length ? fourier.window[i] * signal[sample] : 0;
        }
        fftwf_execute(fourier.plan);
        for (size_t row = 0; row < grid.height; row++)
            parts[row * grid.width + column] =
                fourier.spectrum[row / 2][row % 2] * part_scale(row, fourier.hop);
    }
}

static TslPlanes *enter(const TslPlanes *planes, const TslPriorParts *prior,
                        GCancellable *cancellable)
{
    const size_t length = planes->grid.width;
    const size_t hop = tsl_limit_hop(prior->hop, length);
    const TslGrid grid = {TSL_KIND_IMAGE, 2 * (hop + 1), tsl_divide_up(length, hop) + 1};

    TslPlanes *parts = tsl_planes_new(grid, planes->n_planes);
    uint8_t *missing = g_new0(uint8_t, tsl_grid_sites(grid));
#pragma omp parallel for
    for (size_t p = 0; p < planes->n_planes; p++)
        analyse(tsl_plane(planes, p), length, grid, tsl_plane(parts, p), cancellable);
    memset(missing + grid.width, 1, grid.width);
    memset(missing + (grid.height - 1) * grid.width, 1, grid.width);
    tsl_planes_take_missing(parts, missing);
    return parts;
}

static float *synthesise(const float *parts, TslGrid grid, size_t length, GCancellable *cancellable)
{
    g_auto(Fourier) fourier = fourier_make(grid.height / 2 - 1, TSL_BACKWARD);
    float *signal = tsl_buffer_new(length, sizeof(float));

    for (size_t column = 0; column < grid.width && !tsl_must_stop(cancellable); column++) {
        for (size_t row = 0; row < grid.height; row++)
            fourier.spectrum[row / 2][row % 2] =
                parts[row * grid.width + column] / part_scale(row, fourier.hop);
        fourier.spectrum[0][1] = fourier.spectrum[fourier.hop][1] = 0;
        fftwf_execute(fourier.plan);
        for (size_t i = 0; i < 2 * fourier.hop; i++)
            if (sample_of(column, fourier.hop, i) < length)
                signal[sample_of(column, fourier.hop, i)] +=
                    fourier.window[i] * fourier.frame[i] / 4;
    }
    return signal;
}

/* A sample's variance is the mean over the frequencies of the two frames that hold it. */
static float *spread_deviations(const float *deviations, TslGrid grid, size_t length,
                                GCancellable *cancellable)
{
    const size_t hop = grid.height / 2 - 1;
    g_autofree float *variances = g_new0(float, grid.width);
    float *spread = tsl_buffer_new(length, sizeof(float));

    for (size_t row = 2; row < 2 * hop && !tsl_must_stop(cancellable); row++)
        for (size_t column = 0; column < grid.width; column++)
            variances[column] +=
                powf(deviations[row * grid.width + column], 2) / (float)(2 * hop - 2);
    for (size_t sample = 0; sample < length && tsl_goes_on(sample, cancellable); sample++) {
        const float *frames = variances + sample / hop;
        spread[sample] =
            sqrtf(frames[0] + (frames[1] - frames[0]) * (float)(sample % hop) / (float)hop);
    }
    return spread;
}

static void leave(TslReturn *way, TslSource *sources)
{
    const TslGrid grid = way->grid;
    const size_t length = way->hidden_grid.width;

    way->hidden_grid = (TslGrid){TSL_KIND_IMAGE, grid.height / 2, grid.width};
    way->hop = grid.height / 2 - 1;
#pragma omp parallel for
    for (size_t j = 0; j < way->model->n_sources; j++) {
        TslSource *source = &sources[j];
        TslSource parts = {.values = source->values, .deviations = source->deviations};
        source->spectrogram = tsl_buffer_new(tsl_grid_sites(way->hidden_grid), sizeof(float));
        for (size_t row = 0; row < grid.height && !tsl_must_stop(way->cancellable); row++)
            for (size_t column = 0; column < grid.width; column++)
                source->spectrogram[row / 2 * grid.width + column] +=
                    powf(parts.values[row * grid.width + column], 2) / 2;
        source->values = synthesise(parts.values, grid, length, way->cancellable);
        if (parts.deviations)
            source->deviations =
                spread_deviations(parts.deviations, grid, length, way->cancellable);
        tsl_domain_merge_rows(way, way->model->sources[j].n_classes, source);
        tsl_source_clear(&parts);
    }
}

const TslDomainType tsl_domain_time_frequency = {enter, leave, .is_image = true,
                                                 .redundancy = {2, 2}};
