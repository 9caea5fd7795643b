#include "rooms/tsl-heard.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "domains/tsl-domain.h"
#include "rooms/tsl-bins.h"
#include "rooms/tsl-frames.h"

#define MOST TSL_MAX_MICROPHONES

/* Seconds between the columns of a spectrogram, at least. */
#define LEAST_HOP 0.012
#define COLUMNS_IN_TASK ((size_t)16)

/* Of a row's root mean square. Magnitudes below it are mostly echo and noise. */
#define LEAST_MAGNITUDE 0.3

typedef struct {
    TslGrid grid;
    size_t n_sources;
    const TslSource *sources;
    size_t length;
    const TslFrames *frames;
    TslHeardFeature feature;
} Spectrograms;

TslGrid tsl_heard_grid(const TslDataset *dataset)
{
    const double least = fmin(LEAST_HOP * tsl_room_rate(dataset), TSL_MAX_HOP);
    const size_t hop =
        tsl_limit_hop((size_t)1 << g_bit_storage((gulong)least), dataset->grid.width);

    return (TslGrid){TSL_KIND_IMAGE, hop + 1, tsl_divide_up(dataset->grid.width, hop) + 1};
}

static void spectrogram_task(const void *data, size_t task, void *scratch,
                             G_GNUC_UNUSED double *totals)
{
    const Spectrograms *all = data;
    const TslGrid grid = all->grid;
    const size_t hop = grid.height - 1;
    const TslSource *source = &all->sources[task % all->n_sources];
    const TslChannel sound = {.length = all->length, .values = source->values};
    const size_t first = task / all->n_sources * COLUMNS_IN_TASK;
    const size_t count = MIN(COLUMNS_IN_TASK, grid.width - first);
    const size_t step = tsl_frame_size(2 * hop) / sizeof(float complex);
    float complex *spectra = (float complex *)scratch + step;

    for (size_t i = 0; i < count; i++)
        tsl_frames_analyse(all->frames, &sound, (first + i) * hop, 1, scratch, spectra + i * step);
    for (size_t row = 0; row < grid.height; row++)
        for (size_t i = 0; i < count; i++)
            source->spectrogram[row * grid.width + first + i] =
                (float)tsl_complex_power(spectra[i * step + row]);
}

void tsl_hear_sources(const TslRoom *room, const TslDataset *dataset, TslSource *sources,
                      GCancellable *cancellable)
{
    const TslGrid grid = tsl_heard_grid(dataset);
    const size_t frame = 2 * (grid.height - 1);
    g_autoptr(TslFrames) frames = tsl_frames_new(frame);
    const Spectrograms all = {grid, room->n_sources, sources, dataset->grid.width, frames};
    float *planes[MOST];

    for (size_t j = 0; j < room->n_sources; j++) {
        planes[j] = sources[j].values = tsl_buffer_new(all.length, sizeof(float));
        sources[j].spectrogram = tsl_buffer_new(tsl_grid_sites(grid), sizeof(float));
    }
    tsl_room_add_sources(room, dataset, planes, cancellable);
    tsl_parallel_run(&(TslTasks){spectrogram_task, &all,
                                 room->n_sources * tsl_divide_up(grid.width, COLUMNS_IN_TASK),
                                 (COLUMNS_IN_TASK + 1) * tsl_frame_size(frame),
                                 .cancellable = cancellable},
                     NULL);
}

/* Centred, and one fewer than the powers. Returns the row's root mean square. */
static double take_features(const Spectrograms *all, const float *powers, float *features)
{
    const size_t width = all->grid.width;
    double sum = 0;
    double logs = 0;

    for (size_t column = 0; column < width; column++)
        sum += (double)powers[column];

    const double size = sqrt(sum / (double)width);
    const float least = (float)(LEAST_MAGNITUDE * size) + FLT_MIN;
    for (size_t column = 0; column < width; column++) {
        features[column] = logf(sqrtf(powers[column]) + least);
        logs += (double)features[column];
    }
    for (size_t column = 0; column + 1 < width; column++)
        features[column] -=
            all->feature == TSL_HEARD_STEPS ? features[column + 1] : (float)(logs / (double)width);
    return size;
}

/* Adds the weighted correlations, with the weights on the diagonal. */
static void dependence_task(const void *data, size_t row, void *scratch, double *totals)
{
    const Spectrograms *all = data;
    const size_t n = all->n_sources;
    const size_t width = all->grid.width;
    float *features = scratch;
    double sizes[MOST];
    double products[MOST * MOST];

    for (size_t j = 0; j < n; j++) {
        sizes[j] =
            take_features(all, all->sources[j].spectrogram + row * width, features + j * width);
        for (size_t k = 0; k <= j; k++)
            products[j * n + k] = products[k * n + j] =
                tsl_dot(width - 1, features + j * width, features + k * width);
    }
    for (size_t j = 0; j < n; j++)
        for (size_t k = 0; k < n; k++)
            totals[j * n + k] += sizes[j] * products[j * n + k] /
                                 sqrt(products[j * n + j] * products[k * n + k] + DBL_MIN);
}

void tsl_heard_dependences(const TslDataset *dataset, size_t n_sources, const TslSource *sources,
                           TslHeardFeature feature, double *dependences, GCancellable *cancellable)
{
    const size_t n = n_sources;
    const Spectrograms all = {tsl_heard_grid(dataset), n, sources, .feature = feature};
    double totals[MOST * MOST] = {0};

    tsl_parallel_run(&(TslTasks){dependence_task, &all,
                                 tsl_count_telling_bins(dataset, 2 * (all.grid.height - 1)),
                                 n * all.grid.width * sizeof(float), n * n, cancellable},
                     totals);
    for (size_t j = 0; j < n; j++)
        for (size_t k = 0; k < n; k++)
            dependences[j * n + k] = j == k ? 0 : totals[j * n + k] / (totals[j * n + j] + DBL_MIN);
}

typedef struct {
    Spectrograms all;
    float gains[MOST];
} Overlap;

/* Adds each source's power, and then that power times its share of each cell. */
static void overlap_task(const void *data, size_t row, void *scratch, double *totals)
{
    const Overlap *job = data;
    const size_t n = job->all.n_sources;
    const size_t width = job->all.grid.width;
    float *sums = memset(scratch, 0, width * sizeof *sums);

    for (size_t j = 0; j < n; j++)
        for (size_t column = 0; column < width; column++)
            sums[column] += job->gains[j] * job->all.sources[j].spectrogram[row * width + column];
    for (size_t j = 0; j < n; j++) {
        const float *powers = job->all.sources[j].spectrogram + row * width;
        float whole = 0;
        float own = 0;

#pragma omp simd reduction(+ : whole, own)
        for (size_t column = 0; column < width; column++) {
            const float power = job->gains[j] * powers[column];

            whole += power;
            own += power * (power / (sums[column] + FLT_MIN));
        }
        totals[j] += (double)whole;
        totals[n + j] += (double)own;
    }
}

void tsl_heard_overlaps(const TslDataset *dataset, size_t n_sources, const TslSource *sources,
                        double *overlaps, GCancellable *cancellable)
{
    const size_t n = n_sources;
    Overlap job = {{tsl_heard_grid(dataset), n, sources}};
    const TslTasks tasks = {
        overlap_task, &job,       job.all.grid.height, job.all.grid.width * sizeof(float),
        2 * n,        cancellable};
    double totals[2 * MOST] = {0};

    /* The second pass has them equally loud. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t j = 0; j < n; j++)
            job.gains[j] = totals[j] > (double)FLT_MIN ? (float)(1 / totals[j]) : 1;
        memset(totals, 0, sizeof totals);
        tsl_parallel_run(&tasks, totals);
    }
    /* Of n like noises, each has on average 2 / (n + 1) of the cells that hold its power. */
    for (size_t j = 0; j < n; j++)
        overlaps[j] = n > 1 ? fmin((1 - totals[n + j] / (totals[j] + DBL_MIN)) * (double)(n + 1) /
                                       (double)(n - 1),
                                   1)
                            : (double)NAN;
}
