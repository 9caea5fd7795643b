#include "rooms/tsl-frames.h"

/* After complex.h, so that it uses that type. */
#include <fftw3.h>
#include <math.h>
#include <string.h>

#include "core/tsl-parallel.h"

/* Frames that hold each sample, when signals are made again. */
#define OVERLAP ((size_t)4)

/* A task makes so many hops of the outputs. */
#define HOPS_IN_TASK ((size_t)24)

struct TslFrames {
    size_t length;
    float *window; /* its squares sum to 1 */
    fftwf_plan forward, backward;
};

size_t tsl_frame_size(size_t frame)
{
    return tsl_round_up((frame + 2) * sizeof(float), TSL_ALIGNMENT);
}

TslFrames *tsl_frames_new(size_t frame)
{
    TslFrames *frames = g_new(TslFrames, 1);
    g_autofree float complex *spectrum = tsl_buffer_new(tsl_frame_size(frame), 1);
    float *window = tsl_buffer_new(tsl_frame_size(frame), 1);
    const double peak = sqrt(8 / (3 * (double)frame));

    *frames = (TslFrames){frame, window,
                          fftwf_plan_dft_r2c_1d((int)frame, window, spectrum, FFTW_ESTIMATE),
                          fftwf_plan_dft_c2r_1d((int)frame, spectrum, window, FFTW_ESTIMATE)};
    for (size_t i = 0; i < frame; i++)
        window[i] = (float)(peak * pow(sin(G_PI * (double)i / (double)frame), 2));
    return frames;
}

void tsl_frames_free(TslFrames *frames)
{
    fftwf_destroy_plan(frames->forward);
    fftwf_destroy_plan(frames->backward);
    tsl_buffer_free(frames->window);
    g_free(frames);
}

static void analyse_from(const TslFrames *frames, const TslChannel *channel, ptrdiff_t start,
                         double gain, float *work, float complex *spectrum)
{
    const ptrdiff_t end = MIN((ptrdiff_t)frames->length, (ptrdiff_t)channel->length - start);
    const float mean = (float)(channel->mean - channel->origin);
    const float factor = (float)gain;

    memset(work, 0, frames->length * sizeof *work);
#pragma omp simd
    for (ptrdiff_t i = MAX(-start, 0); i < end; i++)
        work[i] = (channel->values[start + i] - mean) * factor * frames->window[i];
    for (ptrdiff_t i = 0; channel->n_missing > 0 && i < end; i++)
        work[i] = isnan(work[i]) ? 0 : work[i];
    fftwf_execute_dft_r2c(frames->forward, work, spectrum);
}

void tsl_frames_analyse(const TslFrames *frames, const TslChannel *channel, size_t centre,
                        double gain, float *work, float complex *spectrum)
{
    analyse_from(frames, channel, (ptrdiff_t)centre - (ptrdiff_t)frames->length / 2, gain, work,
                 spectrum);
}

typedef struct {
    const TslFrames *frames;
    const TslDataset *dataset;
    const float complex *filters;
    size_t n_outputs;
    float *const *outputs;
} Filtering;

/* Spelt out, since C's own product looks for infinities and so takes no vectors. */
static void add_products(size_t count, const float *a, const float *b, float *restrict sums)
{
    for (size_t i = 0; i < 2 * count; i += 2) {
        sums[i] += a[i] * b[i] - a[i + 1] * b[i + 1];
        sums[i + 1] += a[i] * b[i + 1] + a[i + 1] * b[i];
    }
}

static void filter_task(const void *data, size_t task, void *scratch, G_GNUC_UNUSED double *totals)
{
    const Filtering *job = data;
    const TslFrames *frames = job->frames;
    const size_t m = job->dataset->n_data;
    const size_t n_bins = frames->length / 2 + 1;
    const size_t size = tsl_frame_size(frames->length);
    const ptrdiff_t length = (ptrdiff_t)frames->length;
    const ptrdiff_t hop = length / (ptrdiff_t)OVERLAP;
    const ptrdiff_t first = (ptrdiff_t)(task * HOPS_IN_TASK) * hop;
    const ptrdiff_t end =
        MIN(first + (ptrdiff_t)HOPS_IN_TASK * hop, (ptrdiff_t)job->dataset->grid.width);
    float *work = scratch;
    float complex *spectrum = (void *)((char *)scratch + size);
    char *sums = (char *)scratch + 2 * size;

    for (ptrdiff_t start = first + hop - length; start < end; start += hop) {
        memset(sums, 0, job->n_outputs * size);
        for (size_t row = 0; row < m; row++) {
            if (!(job->dataset->data[row]->deviation > 0))
                continue;
            analyse_from(frames, job->dataset->data[row], start, 1.0 / OVERLAP, work, spectrum);
            for (size_t j = 0; j < job->n_outputs; j++)
                add_products(n_bins, (const float *)(job->filters + (j * m + row) * n_bins),
                             (const float *)spectrum, (void *)(sums + j * size));
        }
        for (size_t j = 0; j < job->n_outputs; j++) {
            fftwf_execute_dft_c2r(frames->backward, (void *)(sums + j * size), work);
#pragma omp simd
            for (ptrdiff_t i = MAX(first - start, 0); i < MIN(length, end - start); i++)
                job->outputs[j][start + i] += frames->window[i] * work[i];
        }
    }
}

void tsl_filter_channels(const TslDataset *dataset, size_t frame, const float complex *filters,
                         size_t n_outputs, float *const *outputs, GCancellable *cancellable)
{
    g_autoptr(TslFrames) frames = tsl_frames_new(frame);
    const Filtering job = {frames, dataset, filters, n_outputs, outputs};

    tsl_parallel_run(
        &(TslTasks){filter_task, &job,
                    tsl_divide_up(dataset->grid.width, HOPS_IN_TASK * MAX(frame / OVERLAP, 1)),
                    (2 + n_outputs) * tsl_frame_size(frame), .cancellable = cancellable},
        NULL);
}

/* Adds the path from each channel, through source `j`, to channel `heard`. */
static void add_path(const TslRoom *room, size_t heard, size_t j, float weight,
                     float complex *filters)
{
    for (size_t row = 0; row < room->n_channels; row++)
        for (size_t bin = 0; bin < room->n_bins; bin++)
            filters[row * room->n_bins + bin] += weight * *tsl_room_mixing(room, bin, heard, j) *
                                                 *tsl_room_unmixing(room, bin, j, row);
}

void tsl_room_add_sources(const TslRoom *room, const TslDataset *dataset, float *const *planes,
                          GCancellable *cancellable)
{
    const size_t count = room->n_channels * room->n_bins;
    g_autofree float complex *filters = g_new0(float complex, (room->n_sources * count));

    for (size_t j = 0; j < room->n_sources; j++)
        add_path(room, room->reference, j, 1, filters + j * count);
    tsl_filter_channels(dataset, room->frame, filters, room->n_sources, planes, cancellable);
}

void tsl_room_add_image(const TslRoom *room, const TslDataset *dataset, size_t row,
                        const double *weights, float *plane, GCancellable *cancellable)
{
    g_autofree float complex *filters = g_new0(float complex, (room->n_channels * room->n_bins));

    for (size_t j = 0; j < room->n_sources; j++)
        add_path(room, row, j, (float)weights[j], filters);
    tsl_filter_channels(dataset, room->frame, filters, 1, &plane, cancellable);
}
