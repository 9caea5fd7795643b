#include "rooms/tsl-room-survey.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "core/tsl-buffer.h"
#include "rooms/tsl-bins.h"
#include "rooms/tsl-frames.h"

/* Samples a second. Slower signals are no sound. */
#define LEAST_RATE 4000.0

#define LONGEST_FRAME ((size_t)1024)
#define LEAST_FRAMES ((size_t)32)
#define MOST_FRAMES ((size_t)128)

/* They are dealt to two halves in so many stretches, each longer than most notes. */
#define N_STRETCHES ((size_t)8)

/* A bin holds sound where the log of its mean power exceeds its mean log by this much. Steady noise
 * has Euler's constant, 0.58. Heartbeats and the like fill a smaller share of the bins; so may a
 * voice beside a fan, but then the file says that it is sound. */
#define LEAST_UNSTEADINESS 0.9
#define LEAST_SHARE 0.35
#define LEAST_SHARE_OF_SOUND 0.02

/* Of the halves' imaginary coherences, multiplied, which chance gives either sign: their median
 * over those bins, and their mean in standard errors. */
#define LEAST_COHERENCE 0.008
#define LEAST_SIGNIFICANCE 5.0
#define LEAST_SIGNIFICANCE_OF_SOUND 4.0

#define TINY 1e-12

/* Of the first channel and another, in one bin and one half. */
typedef struct {
    double first, other;
    double complex cross;
} Moments;

typedef struct {
    Moments halves[TSL_MAX_MICROPHONES][2];
    double count, powers, logs; /* of the first channel, where it is not silent */
} Bin;

/* No real mixing of the two channels changes it, so close microphones count as far ones do. */
static double imaginary_coherence(Moments sums)
{
    const double product = sums.first * sums.other;

    return cimag(sums.cross) / sqrt(product * (1 + 1e-5) - pow(creal(sums.cross), 2) + TINY);
}

static void sum_frames(const TslChannels *channels, size_t length, size_t n_bins, Bin *bins)
{
    const TslDataset *dataset = channels->dataset;
    const size_t n_frames = MIN(dataset->grid.width / length, MOST_FRAMES);
    const size_t size = tsl_frame_size(length);
    g_autoptr(TslFrames) frames = tsl_frames_new(length);
    g_autofree float *work = tsl_buffer_new(size, 1);
    g_autofree float complex *first = tsl_buffer_new(size, 1);
    g_autofree float complex *other = tsl_buffer_new(size, 1);

    for (size_t frame = 0; frame < n_frames; frame++) {
        const size_t centre = (2 * frame + 1) * dataset->grid.width / (2 * n_frames);

        for (size_t i = 0; i < channels->n_used; i++) {
            const TslChannel *channel = dataset->data[channels->used[i]];

            tsl_frames_analyse(frames, channel, centre, 1 / channel->deviation, work,
                               i == 0 ? first : other);
            for (size_t bin = 1; i > 0 && bin < n_bins; bin++) {
                Moments *sums = &bins[bin].halves[i][frame * N_STRETCHES / n_frames % 2];

                sums->first += tsl_complex_power(first[bin]);
                sums->other += tsl_complex_power(other[bin]);
                sums->cross += (double complex)(first[bin] * conjf(other[bin]));
            }
        }
        for (size_t bin = 1; bin < n_bins; bin++) {
            const double power = tsl_complex_power(first[bin]);

            if (power < TINY)
                continue;
            bins[bin].count++;
            bins[bin].powers += power;
            bins[bin].logs += (double)logf((float)power);
        }
    }
}

bool tsl_has_room_shape(const TslChannels *channels)
{
    const TslGrid grid = channels->dataset->grid;

    return grid.kind == TSL_KIND_SIGNAL && grid.width >= TSL_LEAST_ROOM_LENGTH &&
           channels->rank >= 2 && channels->n_used <= TSL_MAX_MICROPHONES;
}

static bool has_phase(double *coherences, size_t count, double least_significance)
{
    return count > 2 &&
           gsl_stats_mean(coherences, 1, count) * sqrt((double)count) >
               least_significance * gsl_stats_sd(coherences, 1, count) &&
           gsl_stats_median(coherences, 1, count) > LEAST_COHERENCE;
}

bool tsl_sounds_like_room(const TslChannels *channels)
{
    const TslDataset *dataset = channels->dataset;

    if (!tsl_has_room_shape(channels) || tsl_room_rate(dataset) < LEAST_RATE)
        return false;

    const size_t frame =
        MIN((size_t)1 << (g_bit_storage(dataset->grid.width / LEAST_FRAMES) - 1), LONGEST_FRAME);
    const size_t n_bins = tsl_count_telling_bins(dataset, frame) - 1;
    g_autofree Bin *bins = g_new0(Bin, n_bins + 1);
    double all[LONGEST_FRAME / 2] = {0};
    double unsteady[LONGEST_FRAME / 2];
    size_t count = 0;

    sum_frames(channels, frame, n_bins, bins);
    for (size_t k = 1; k < n_bins; k++) {
        const Bin *bin = &bins[k];

        for (size_t i = 1; i < channels->n_used; i++)
            all[k - 1] += imaginary_coherence(bin->halves[i][0]) *
                          imaginary_coherence(bin->halves[i][1]) / (double)(channels->n_used - 1);
        if (log(bin->powers / bin->count) - bin->logs / bin->count > LEAST_UNSTEADINESS)
            unsteady[count++] = all[k - 1];
    }
    if (!dataset->is_sound)
        return (double)count > LEAST_SHARE * (double)n_bins &&
               has_phase(unsteady, count, LEAST_SIGNIFICANCE);
    return (double)count > LEAST_SHARE_OF_SOUND * (double)n_bins &&
           (has_phase(unsteady, count, LEAST_SIGNIFICANCE_OF_SOUND) ||
            has_phase(all, n_bins - 1, LEAST_SIGNIFICANCE));
}
