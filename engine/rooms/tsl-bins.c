#include "rooms/tsl-bins.h"

#include <gsl/gsl_eigen.h>
#include <math.h>

#include "core/tsl-parallel.h"
#include "kernels/tsl-kernels.h"
#include "rooms/tsl-frames.h"

#define MOST TSL_MAX_MICROPHONES
#define USUAL_RATE 16000.0
#define HIGHEST_TELLING 8000.0 /* Hz */

/* Of a bin's greatest power, and of the channels': what single precision cannot resolve. */
#define LEAST_SHARE 1e-10
#define LEAST_POWER 1e-12

double tsl_room_rate(const TslDataset *dataset)
{
    return dataset->rate > 0 ? dataset->rate : USUAL_RATE;
}

size_t tsl_count_telling_bins(const TslDataset *dataset, size_t frame)
{
    return (size_t)(fmin(HIGHEST_TELLING / tsl_room_rate(dataset), 0.5) * (double)frame) + 1;
}

TslRoomBlock tsl_bins_block(const TslBins *bins, size_t index)
{
    TslRoomBlock block = bins->all;
    const size_t m = block.n_channels;
    const size_t first = index * TSL_ROOM_LANES;

    block.n_bins = MIN(TSL_ROOM_LANES, bins->n_bins - first);
    block.outputs += index * block.n_frames * m;
    block.unmixing += index * m * m;
    block.mixing += index * m * m;
    block.log_determinants += first;
    block.powers += first;
    block.scales = bins->scales + first;
    return block;
}

static float complex get(const TslComplexLanes *lanes, size_t lane)
{
    return lanes->real[lane] + lanes->imaginary[lane] * I;
}

static void put(TslComplexLanes *lanes, size_t lane, float complex value)
{
    lanes->real[lane] = crealf(value);
    lanes->imaginary[lane] = cimagf(value);
}

typedef struct {
    const TslBins *bins;
    const TslFrames *frames;
    const TslBins *earlier;
} Start;

static void analyse_task(const void *data, size_t frame, void *scratch,
                         G_GNUC_UNUSED double *totals)
{
    const Start *start = data;
    const TslBins *bins = start->bins;
    const TslDataset *dataset = bins->channels->dataset;
    const size_t m = bins->all.n_channels;
    const size_t centre = (2 * frame + 1) * dataset->grid.width / (2 * bins->all.n_frames);
    float complex *spectrum = (void *)((char *)scratch + tsl_frame_size(bins->frame));

    for (size_t i = 0; i < m; i++) {
        const TslChannel *channel = dataset->data[bins->channels->used[i]];
        TslComplexLanes *cells = bins->all.outputs + frame * m + i;

        tsl_frames_analyse(start->frames, channel, centre, 1 / channel->deviation, scratch,
                           spectrum);
        for (size_t bin = 0; bin < bins->n_bins; bin += TSL_ROOM_LANES) {
            for (size_t lane = 0; lane < MIN(TSL_ROOM_LANES, bins->n_bins - bin); lane++) {
                cells->real[lane] = crealf(spectrum[bin + lane]);
                cells->imaginary[lane] = cimagf(spectrum[bin + lane]);
            }
            cells += bins->all.n_frames * m;
        }
    }
}

/* In double precision, since close microphones hear nearly the same at low frequencies. */
static void sum_covariances(const TslRoomBlock *block, double complex (*covariances)[MOST * MOST])
{
    const size_t m = block->n_channels;

    for (size_t i = 0; i < m; i++) {
        for (size_t j = 0; j <= i; j++) {
            double real[TSL_ROOM_LANES] = {0};
            double imaginary[TSL_ROOM_LANES] = {0};

            for (size_t frame = 0; frame < block->n_frames; frame++) {
                const TslComplexLanes *a = block->outputs + frame * m + i;
                const TslComplexLanes *b = block->outputs + frame * m + j;

                for (size_t lane = 0; lane < TSL_ROOM_LANES; lane++) {
                    real[lane] += (double)a->real[lane] * (double)b->real[lane] +
                                  (double)a->imaginary[lane] * (double)b->imaginary[lane];
                    imaginary[lane] += (double)a->imaginary[lane] * (double)b->real[lane] -
                                       (double)a->real[lane] * (double)b->imaginary[lane];
                }
            }
            for (size_t lane = 0; lane < TSL_ROOM_LANES; lane++)
                covariances[lane][i * m + j] =
                    (real[lane] + imaginary[lane] * (double complex)I) / (double)block->n_frames;
        }
    }
}

static void take_principal_axes(const TslRoomBlock *block)
{
    const size_t m = block->n_channels;
    gsl_eigen_hermv_workspace *workspace = gsl_eigen_hermv_alloc(m);
    double complex covariances[TSL_ROOM_LANES][MOST * MOST] = {{0}};
    double complex axes[MOST * MOST];
    double powers[MOST];
    gsl_vector_view values = gsl_vector_view_array(powers, m);
    gsl_matrix_complex_view vectors = gsl_matrix_complex_view_array((double *)axes, m, m);

    sum_covariances(block, covariances);
    for (size_t lane = 0; lane < block->n_bins; lane++) {
        gsl_matrix_complex_view view =
            gsl_matrix_complex_view_array((double *)covariances[lane], m, m);

        gsl_eigen_hermv(&view.matrix, &values.vector, &vectors.matrix, workspace);
        gsl_eigen_hermv_sort(&values.vector, &vectors.matrix, GSL_EIGEN_SORT_VAL_DESC);
        for (size_t j = 0; j < m; j++) {
            const double size = sqrt(fmax(powers[j], LEAST_SHARE * powers[0] + LEAST_POWER));

            block->log_determinants[lane] -= 2 * (float)log(size);
            for (size_t i = 0; i < m; i++) {
                put(block->mixing + i * m + j, lane, (float complex)(axes[i * m + j] * size));
                put(block->unmixing + j * m + i, lane,
                    (float complex)(conj(axes[i * m + j]) / size));
            }
        }
    }
    gsl_eigen_hermv_free(workspace);
}

static void take_nearest(const Start *start, size_t index, const TslRoomBlock *block)
{
    for (size_t lane = 0; lane < block->n_bins; lane++) {
        const size_t bin =
            (index * TSL_ROOM_LANES + lane) * start->earlier->frame / start->bins->frame;
        const TslRoomBlock from = tsl_bins_block(start->earlier, bin / TSL_ROOM_LANES);

        block->log_determinants[lane] = from.log_determinants[bin % TSL_ROOM_LANES];
        for (size_t i = 0; i < block->n_channels * block->n_channels; i++) {
            put(block->mixing + i, lane, get(from.mixing + i, bin % TSL_ROOM_LANES));
            put(block->unmixing + i, lane, get(from.unmixing + i, bin % TSL_ROOM_LANES));
        }
    }
}

static void start_task(const void *data, size_t index, void *scratch, G_GNUC_UNUSED double *totals)
{
    const Start *start = data;
    TslRoomBlock block = tsl_bins_block(start->bins, index);

    if (start->earlier)
        take_nearest(start, index, &block);
    else
        take_principal_axes(&block);
    block.scales = NULL;
    tsl_kernels()->steer_sources(&block, scratch);
}

static void run_blocks(const TslBins *bins, TslTaskFunc run, const void *data, double *total)
{
    tsl_parallel_run(&(TslTasks){run, data, bins->n_blocks,
                                 tsl_room_block_scratch(bins->all.n_channels, bins->all.n_frames),
                                 .n_totals = 1, .cancellable = bins->cancellable},
                     total);
}

double tsl_bins_size(size_t n_channels, TslBinsShape shape)
{
    return ((double)shape.frame / 2 + TSL_ROOM_LANES) * sizeof(float) *
           (double)(shape.n_frames * (2 * n_channels + 3 * shape.n_sources) +
                    4 * n_channels * n_channels);
}

static void free_cells(TslBins *bins)
{
    g_clear_pointer(&bins->all.outputs, tsl_buffer_free);
    g_clear_pointer(&bins->all.powers, tsl_buffer_free);
    g_clear_pointer(&bins->scales, tsl_buffer_free);
}

TslBins *tsl_bins_new(const TslChannels *channels, TslBinsShape shape, TslBins *earlier,
                      GCancellable *cancellable)
{
    g_autoptr(TslFrames) frames = tsl_frames_new(shape.frame);
    g_autoptr(TslBins) taken = earlier;
    TslBins *bins = g_new(TslBins, 1);
    const size_t m = channels->n_used;
    const size_t n_bins = shape.frame / 2 + 1;
    const size_t n_blocks = tsl_divide_up(n_bins, TSL_ROOM_LANES);
    const size_t stride = n_blocks * TSL_ROOM_LANES;
    const size_t n_cells = shape.n_sources * shape.n_frames * stride;
    const Start start = {bins, frames, taken};

    if (taken)
        free_cells(taken);
    *bins = (TslBins){
        channels,
        cancellable,
        shape.frame,
        n_bins,
        n_blocks,
        tsl_count_telling_bins(channels->dataset, shape.frame),
        {m, shape.n_sources, shape.n_frames,
         .outputs = tsl_buffer_new(n_blocks * shape.n_frames * m, sizeof(TslComplexLanes)),
         .unmixing = tsl_buffer_new(n_blocks * m * m, sizeof(TslComplexLanes)),
         .mixing = tsl_buffer_new(n_blocks * m * m, sizeof(TslComplexLanes)),
         .log_determinants = tsl_buffer_new(stride, sizeof(float)),
         .powers = tsl_buffer_new(n_cells, sizeof(float)), .stride = stride,
         .is_student = shape.is_student},
        tsl_buffer_new(n_cells, sizeof(float)),
    };
    tsl_parallel_run(&(TslTasks){analyse_task, &start, shape.n_frames,
                                 2 * tsl_frame_size(shape.frame), .cancellable = cancellable},
                     NULL);
    run_blocks(bins, start_task, &start, &(double){0});
    return bins;
}

void tsl_bins_free(TslBins *bins)
{
    free_cells(bins);
    tsl_buffer_free(bins->all.unmixing);
    tsl_buffer_free(bins->all.mixing);
    tsl_buffer_free(bins->all.log_determinants);
    g_free(bins);
}

float tsl_bins_loudness(const TslBins *bins, size_t bin, size_t source)
{
    const size_t m = bins->all.n_channels;
    const TslComplexLanes *mixing = bins->all.mixing + bin / TSL_ROOM_LANES * m * m;
    double sum = 0;

    for (size_t i = 0; i < m; i++)
        sum += tsl_complex_power(get(mixing + i * m + source, bin % TSL_ROOM_LANES));
    return (float)sum;
}

static void sweep_task(const void *bins, size_t index, void *scratch, double *totals)
{
    const TslRoomBlock block = tsl_bins_block(bins, index);

    *totals += tsl_kernels()->steer_sources(&block, scratch);
}

double tsl_bins_sweep(TslBins *bins)
{
    double sum = 0;

    run_blocks(bins, sweep_task, bins, &sum);
    return sum / (double)(bins->n_bins * bins->all.n_frames);
}

/* Of `n` floats that lie `step` apart. */
static void reorder(float *values, size_t n, size_t step, const size_t *order)
{
    float before[MOST];

    for (size_t j = 0; j < n; j++)
        before[j] = values[order[j] * step];
    for (size_t j = 0; j < n; j++)
        values[j * step] = before[j];
}

static void reorder_lane(TslComplexLanes *first, size_t lane, size_t n, size_t step,
                         const size_t *order)
{
    TslComplexLanes *each = first;
    float complex before[MOST];

    for (size_t j = 0; j < n; j++)
        before[j] = get(first + order[j] * step, lane);
    for (size_t j = 0; j < n; j++, each += step)
        put(each, lane, before[j]);
}

void tsl_bins_reorder(TslBins *bins, size_t bin, const size_t *order)
{
    const TslRoomBlock block = tsl_bins_block(bins, bin / TSL_ROOM_LANES);
    const size_t lane = bin % TSL_ROOM_LANES;
    const size_t m = block.n_channels;
    const size_t n = block.n_sources;
    bool moves = false;

    for (size_t j = 0; j < n; j++)
        moves |= order[j] != j;
    for (size_t frame = 0; moves && frame < block.n_frames; frame++) {
        reorder_lane(block.outputs + frame * m, lane, n, 1, order);
        reorder(block.powers + frame * block.stride + lane, n, block.n_frames * block.stride,
                order);
    }
    for (size_t i = 0; moves && i < m; i++) {
        reorder_lane(block.mixing + i * m, lane, n, 1, order);
        reorder_lane(block.unmixing + i, lane, n, m, order);
    }
}

TslRoom *tsl_bins_room(const TslBins *bins)
{
    const TslChannels *channels = bins->channels;
    const size_t m = bins->all.n_channels;
    TslRoom *room = tsl_room_new(channels->dataset->n_data, bins->all.n_sources, bins->frame);

    room->reference = channels->used[0];
    for (size_t bin = 0; bin < bins->n_bins; bin++) {
        const size_t first = bin / TSL_ROOM_LANES * m * m;

        for (size_t i = 0; i < m; i++) {
            const size_t row = channels->used[i];
            const float size = (float)channels->dataset->data[row]->deviation;

            for (size_t j = 0; j < room->n_sources; j++) {
                *tsl_room_mixing(room, bin, row, j) =
                    get(bins->all.mixing + first + i * m + j, bin % TSL_ROOM_LANES) * size;
                *tsl_room_unmixing(room, bin, j, row) =
                    get(bins->all.unmixing + first + j * m + i, bin % TSL_ROOM_LANES) / size;
            }
        }
    }
    return room;
}
