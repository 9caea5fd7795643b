#include "data/tsl-channels.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"

/* A direction with less of a standardised channel's variance is taken for rounding. */
#define LEAST_POWER 1e-8

typedef struct {
    const TslChannels *channels;
    const float *matrix;
    size_t n_rows;
    TslPlanes *output;
    uint8_t *missing;
} Pass;

static const TslChannel *used_channel(const TslChannels *channels, size_t index)
{
    return channels->dataset->data[channels->used[index]];
}

/* Fills a plane for each channel, then one that is 1 at complete sites. All are 0 elsewhere. */
static TslPlaneView standardise(const TslChannels *channels, size_t span, float *planes)
{
    const size_t first = span * TSL_SPAN_LENGTH;
    const size_t count = MIN(TSL_SPAN_LENGTH, tsl_grid_sites(channels->dataset->grid) - first);
    float *complete = planes + channels->n_used * TSL_SCRATCH_STRIDE;
    bool has_gaps = count < TSL_SPAN_LENGTH;

    for (size_t site = 0; site < TSL_SPAN_LENGTH; site++)
        complete[site] = site < count ? 1.0F : 0.0F;
    for (size_t i = 0; i < channels->n_used; i++) {
        const TslChannel *channel = used_channel(channels, i);
        const float *values = channel->values + first;
        const double centre =
            channel->mean - channel->origin + channels->mean[i] * channel->deviation;
        const double scale = 1 / channel->deviation;
        for (size_t site = 0; site < count; site++)
            planes[i * TSL_SCRATCH_STRIDE + site] =
                (float)(((double)values[site] - centre) * scale);
        for (size_t site = 0; channel->n_missing > 0 && site < count; site++)
            complete[site] = isnan(values[site]) ? 0 : complete[site];
        has_gaps |= channel->n_missing > 0;
    }
    for (size_t i = 0; channels->silence && i < channels->silence->len; i++) {
        const TslStretch stretch = g_array_index(channels->silence, TslStretch, i);

        for (size_t site = MAX(stretch.first, first); site < MIN(stretch.end, first + count);
             site++)
            complete[site - first] = 0;
        has_gaps = true;
    }
    for (size_t i = 0; has_gaps && i < channels->n_used; i++)
        for (size_t site = 0; site < TSL_SPAN_LENGTH; site++)
            if (complete[site] == 0)
                planes[i * TSL_SCRATCH_STRIDE + site] = 0;
    return (TslPlaneView){planes, channels->n_used, TSL_SCRATCH_STRIDE};
}

static void run_pass(const Pass *pass, TslTaskFunc task, size_t n_totals, double *totals,
                     GCancellable *cancellable)
{
    const size_t n_planes = pass->channels->n_used + 1;

    tsl_parallel_run(&(TslTasks){task, pass, tsl_count_spans(pass->channels->dataset->grid),
                                 n_planes * TSL_SCRATCH_STRIDE * sizeof(float), n_totals,
                                 cancellable},
                     totals);
}

static void moments_task(const void *data, size_t span, void *scratch, double *totals)
{
    const Pass *pass = data;
    const size_t length = tsl_span_length(pass->channels->dataset->grid, span);
    TslPlaneView view = standardise(pass->channels, span, scratch);

    view.n_planes++;
    tsl_kernels()->square_exactly(view, length, totals);
}

/* In single precision, weak directions would drown in the rounding of strong ones. */
static void measure(TslChannels *channels, GCancellable *cancellable)
{
    const size_t m = channels->n_used;
    const size_t size = m + 1;
    g_autofree double *sums = tsl_matrix_new(size, size);

    run_pass(&(Pass){.channels = channels}, moments_task, size * size, sums, cancellable);

    const double *firsts = sums + m * size;
    const double count = fmax(firsts[m], 1);
    channels->n_observed = (size_t)lround(firsts[m]);
    for (size_t a = 0; a < m; a++) {
        channels->mean[a] = firsts[a] / count;
        for (size_t b = 0; b <= a; b++)
            channels->covariance[a * m + b] = channels->covariance[b * m + a] =
                (sums[a * size + b] - firsts[a] * firsts[b] / count) / count;
    }
}

static size_t count_rank(const TslChannels *channels)
{
    double least = LEAST_POWER;
    size_t rank = 0;

    /* Floats far from zero are rounded coarsely. */
    for (size_t i = 0; i < channels->n_used; i++) {
        const TslChannel *channel = used_channel(channels, i);
        const double step = (channel->mean - channel->origin) * (double)FLT_EPSILON;
        least = fmax(least, pow(step / channel->deviation, 2) / 4);
    }
    while (rank < channels->n_used && channels->powers[rank] > least)
        rank++;
    return rank;
}

static double *find_unexplained(const TslChannels *channels)
{
    const size_t m = channels->n_used;
    g_autofree double *precision = tsl_matrix_copy(m, m, channels->covariance);

    if (channels->rank < m || !tsl_matrix_invert_symmetric(m, precision, NULL))
        return NULL;

    double *unexplained = tsl_matrix_new(m, 1);
    for (size_t i = 0; i < m; i++)
        unexplained[i] = 1 / precision[i * m + i];
    return unexplained;
}

static TslChannels *make_channels(TslDataset *dataset, GArray *silence, GCancellable *cancellable)
{
    TslChannels *channels = g_new0(TslChannels, 1);

    channels->silence = silence;
    channels->dataset = tsl_dataset_ref(dataset);
    channels->used = g_new0(size_t, dataset->n_data);
    for (size_t i = 0; i < dataset->n_data; i++)
        if (dataset->data[i]->deviation > 0)
            channels->used[channels->n_used++] = i;

    const size_t m = channels->n_used;
    if (m == 0)
        return channels;

    channels->mean = tsl_matrix_new(m, 1);
    channels->covariance = tsl_matrix_new(m, m);
    channels->powers = tsl_matrix_new(m, 1);
    measure(channels, cancellable);
    tsl_matrix_eigen(m, channels->covariance, channels->powers, NULL);
    channels->rank = count_rank(channels);
    channels->unexplained = find_unexplained(channels);
    return channels;
}

TslChannels *tsl_channels_new(TslDataset *dataset, GCancellable *cancellable)
{
    return make_channels(dataset, NULL, cancellable);
}

TslChannels *tsl_channels_new_sounding(TslDataset *dataset, GCancellable *cancellable)
{
    return make_channels(dataset, tsl_find_silence(dataset), cancellable);
}

void tsl_channels_free(TslChannels *channels)
{
    g_clear_pointer(&channels->silence, g_array_unref);
    tsl_dataset_unref(channels->dataset);
    g_free(channels->used);
    g_free(channels->mean);
    g_free(channels->covariance);
    g_free(channels->powers);
    g_free(channels->unexplained);
    g_free(channels);
}

static void project_task(const void *data, size_t span, void *scratch, G_GNUC_UNUSED double *totals)
{
    const Pass *pass = data;
    const TslGrid grid = pass->output->grid;
    const size_t first = span * TSL_SPAN_LENGTH;
    const TslPlaneView view = standardise(pass->channels, span, scratch);
    const float *complete = view.values + view.n_planes * view.stride;

    tsl_kernels()->transform(pass->matrix, pass->n_rows, view, tsl_span_length(grid, span),
                             pass->output->values + first, pass->output->stride);
    for (size_t i = 0; pass->missing && i < MIN(TSL_SPAN_LENGTH, tsl_grid_sites(grid) - first); i++)
        pass->missing[first + i] = complete[i] == 0;
}

TslPlanes *tsl_channels_project(const TslChannels *channels, size_t n_rows, const double *matrix,
                                GCancellable *cancellable)
{
    const TslGrid grid = channels->dataset->grid;
    const bool has_gaps = channels->n_observed < tsl_grid_sites(grid);
    g_autofree float *floats = tsl_matrix_to_floats(n_rows * channels->n_used, matrix);
    const Pass pass = {channels, floats, n_rows, tsl_planes_new(grid, n_rows),
                       has_gaps ? g_new0(uint8_t, tsl_grid_sites(grid)) : NULL};

    run_pass(&pass, project_task, 0, NULL, cancellable);
    tsl_planes_take_missing(pass.output, pass.missing);
    return pass.output;
}
