/* Permutation alignment by the correlation of power ratios, after Sawada, Araki and Makino: a
 * source dominates its bins at the same times. Its delays between the microphones settle close
 * calls. */
#include "rooms/tsl-order.h"

#include <float.h>
#include <gsl/gsl_sort.h>
#include <math.h>
#include <string.h>

#include "core/tsl-assignment.h"
#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "rooms/tsl-paths.h"

#define MOST TSL_MAX_MICROPHONES
#define GLOBAL_ROUNDS 6

/* Of a bin's mean power. In cells below that, no source dominates. */
#define QUIET 1e-6F

/* What the delays count for, against a correlation. Echoes make them only a hint. */
#define DELAY_WEIGHT 0.1

/* Bins are then compared with their neighbours up to these distances, in turn. */
static const size_t radii[] = {64, 64, 16};

typedef struct {
    size_t of[MOST];
} Order;

/* When each source dominates each bin: centred, and of unit length. */
typedef struct {
    const TslBins *bins;
    size_t n, length;
    float *courses;  /* bins x sources x frames */
    double *misfits; /* bins x places x sources: of the phases to a place's delays; or NULL */
} Courses;

static const float *course_of(const Courses *all, size_t bin, size_t j)
{
    return all->courses + (bin * all->n + j) * all->length;
}

static void standardise(size_t length, float *course)
{
    float sum = 0;

#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < length; i++)
        sum += course[i];
    for (size_t i = 0; i < length; i++)
        course[i] -= sum / (float)length;

    const float gain = 1 / sqrtf((float)tsl_dot(length, course, course) + QUIET);
    for (size_t i = 0; i < length; i++)
        course[i] *= gain;
}

static void course_task(const void *data, size_t index, G_GNUC_UNUSED void *scratch,
                        G_GNUC_UNUSED double *totals)
{
    const Courses *all = data;
    const TslRoomBlock block = tsl_bins_block(all->bins, index);
    float *courses = all->courses + index * TSL_ROOM_LANES * all->n * all->length;
    float loudness[MOST][TSL_ROOM_LANES] = {{0}};
    float quiet[TSL_ROOM_LANES];

    for (size_t lane = 0; lane < TSL_ROOM_LANES; lane++) {
        quiet[lane] = FLT_MIN;
        for (size_t j = 0; j < all->n; j++) {
            loudness[j][lane] = tsl_bins_loudness(all->bins, index * TSL_ROOM_LANES + lane, j);
            quiet[lane] += QUIET * loudness[j][lane];
        }
    }
    for (size_t frame = 0; frame < all->length; frame++) {
        float powers[MOST][TSL_ROOM_LANES];
        float sums[TSL_ROOM_LANES] = {0};

        for (size_t j = 0; j < all->n; j++) {
            const float *row = block.powers + tsl_bins_row(all->bins, j, frame);

            for (size_t lane = 0; lane < TSL_ROOM_LANES; lane++)
                sums[lane] += powers[j][lane] = loudness[j][lane] * row[lane] + quiet[lane];
        }
        for (size_t j = 0; j < all->n; j++)
            for (size_t lane = 0; lane < TSL_ROOM_LANES; lane++)
                courses[(lane * all->n + j) * all->length + frame] = powers[j][lane] / sums[lane];
    }
    for (size_t i = 0; i < block.n_bins * all->n; i++)
        standardise(all->length, courses + i * all->length);
}

static void add_bin(const Courses *all, size_t bin, Order order, float sign, float *sums)
{
    for (size_t j = 0; j < all->n; j++) {
        const float *course = course_of(all, bin, order.of[j]);

#pragma omp simd
        for (size_t i = 0; i < all->length; i++)
            sums[j * all->length + i] += sign * course[i];
    }
}

/* The order of `courses` that follows `sums` best. Returns its summed correlation with them. */
static double match(const Courses *all, const float *sums, const float *courses,
                    const double *misfits, Order *order)
{
    const size_t n = all->n;
    double correlations[MOST * MOST];
    double gains[MOST * MOST] = {0};
    double least = 0;
    double total = 0;

    for (size_t j = 0; j < n; j++) {
        const float *sum = sums + j * all->length;
        const double size = sqrt(tsl_dot(all->length, sum, sum) + (double)QUIET);

        for (size_t k = 0; k < n; k++) {
            correlations[j * n + k] = tsl_dot(all->length, sum, courses + k * all->length) / size;
            correlations[j * n + k] -= misfits ? misfits[j * n + k] : 0;
            least = fmin(least, correlations[j * n + k]);
        }
    }
    for (size_t i = 0; i < n * n; i++)
        gains[i] = correlations[i] - least;
    tsl_assign(n, gains, order->of);
    for (size_t j = 0; j < n; j++)
        total += correlations[j * n + order->of[j]];
    return total;
}

static double match_bin(const Courses *all, const float *sums, size_t bin, Order *orders)
{
    return match(all, sums, course_of(all, bin, 0),
                 all->misfits ? all->misfits + bin * all->n * all->n : NULL, &orders[bin]);
}

/* Against the delays that the present order gives, and as shares of each bin's mean misfit. */
static double *measure_misfits(const TslBins *bins)
{
    g_autoptr(TslRoom) room = tsl_bins_room(bins);
    const size_t n = room->n_sources;
    double *misfits = g_new0(double, (room->n_bins * n * n));

    for (size_t i = 1; i < bins->all.n_channels; i++) {
        const size_t row = bins->channels->used[i];

        for (size_t j = 0; j < n; j++) {
            const double turn = 2 * G_PI * tsl_room_delay(room, row, j) / (double)room->frame;
            const double complex step = cexp(turn * (double complex)I);
            double complex phase = 1;

            for (size_t bin = 0; bin < room->n_bins; bin++, phase *= step) {
                for (size_t k = 0; k < n; k++) {
                    const double complex rest = phase * tsl_room_cross(room, bin, row, k);

                    misfits[(bin * n + j) * n + k] +=
                        1 - creal(rest) / sqrt(creal(rest) * creal(rest) +
                                               cimag(rest) * cimag(rest) + DBL_MIN);
                }
            }
        }
    }
    for (double *each = misfits; each < misfits + room->n_bins * n * n; each += n * n) {
        double mean = (double)QUIET;

        for (size_t i = 0; i < n * n; i++)
            mean += each[i] / (double)(n * n);
        for (size_t i = 0; i < n * n; i++)
            each[i] *= DELAY_WEIGHT / mean;
    }
    return misfits;
}

/* Joins neighbouring groups of bins into ever larger ones. Leaves the sum of them in `sums`. */
static void join_groups(const Courses *all, size_t first, size_t end, Order *orders, float *sums)
{
    const size_t count = all->n * all->length;
    const size_t middle = (first + end) / 2;
    Order order;

    if (end - first == 1) {
        memcpy(sums, course_of(all, first, 0), count * sizeof *sums);
        return;
    }
    join_groups(all, first, middle, orders, sums);
    join_groups(all, middle, end, orders, sums + count);
    match(all, sums, sums + count, NULL, &order);
    add_bin(&(Courses){.n = all->n, all->length, sums}, 1, order, 1, sums);
    for (size_t bin = middle; bin < end; bin++) {
        const Order before = orders[bin];

        for (size_t j = 0; j < all->n; j++)
            orders[bin].of[j] = before.of[order.of[j]];
    }
}

/* As k-means does, until the telling bins keep their order. Returns how well they agree. */
static double follow_all(const Courses *all, Order *orders, float *sums)
{
    const size_t n_telling = all->bins->n_telling;
    double total = -HUGE_VAL;

    for (int round = 0; round < GLOBAL_ROUNDS; round++) {
        const double before = total;

        total = 0;
        memset(sums, 0, all->n * all->length * sizeof *sums);
        for (size_t bin = 0; bin < n_telling; bin++)
            add_bin(all, bin, orders[bin], 1, sums);
        for (size_t bin = 0; bin < all->bins->n_bins; bin++)
            total += match_bin(all, sums, bin, orders) * (bin < n_telling);
        if (total < before + 1e-3 * fabs(total))
            break;
    }
    return total;
}

static void follow_neighbours(const Courses *all, size_t radius, Order *orders, float *sums)
{
    const size_t n_bins = all->bins->n_bins;

    memset(sums, 0, all->n * all->length * sizeof *sums);
    for (size_t bin = 0; bin < MIN(radius, n_bins); bin++)
        add_bin(all, bin, orders[bin], 1, sums);
    for (size_t bin = 0; bin < n_bins; bin++) {
        if (bin + radius < n_bins)
            add_bin(all, bin + radius, orders[bin + radius], 1, sums);
        add_bin(all, bin, orders[bin], -1, sums);
        match_bin(all, sums, bin, orders);
        add_bin(all, bin, orders[bin], 1, sums);
        if (bin >= radius)
            add_bin(all, bin - radius, orders[bin - radius], -1, sums);
    }
}

static Order *list_present_orders(size_t n_bins)
{
    Order *orders = g_new(Order, n_bins);

    for (size_t i = 0; i < n_bins * MOST; i++)
        orders[i / MOST].of[i % MOST] = i % MOST;
    return orders;
}

static void impose(TslBins *bins, const Order *orders)
{
    const size_t n = bins->all.n_sources;
    double loudness[MOST] = {0};
    size_t ranks[MOST];

    for (size_t bin = 0; bin < bins->n_bins; bin++)
        for (size_t j = 0; j < n; j++)
            loudness[j] -= (double)tsl_bins_loudness(bins, bin, orders[bin].of[j]);
    gsl_sort_index(ranks, loudness, 1, n);
    for (size_t bin = 0; bin < bins->n_bins; bin++) {
        Order order = {{0}};

        for (size_t j = 0; j < n; j++)
            order.of[j] = orders[bin].of[ranks[j]];
        tsl_bins_reorder(bins, bin, order.of);
    }
}

void tsl_sort_sources(TslBins *bins)
{
    g_autofree Order *orders = list_present_orders(bins->n_bins);

    impose(bins, orders);
}

void tsl_order_bins(TslBins *bins, TslOrdering ordering)
{
    const size_t count = bins->all.n_sources * bins->all.n_frames;
    /* The scales are made anew before each sweep, so their room is free. */
    g_autofree double *misfits = ordering == TSL_ORDER_AFRESH ? NULL : measure_misfits(bins);
    const Courses all = {bins, bins->all.n_sources, bins->all.n_frames, bins->scales, misfits};
    g_autofree float *sums = g_new(float, (g_bit_storage(bins->n_bins) + 2) * count);
    g_autofree Order *present = list_present_orders(bins->n_bins);
    g_autofree Order *joined = list_present_orders(bins->n_bins);
    Order *orders = present;

    tsl_parallel_run(&(TslTasks){course_task, &all, bins->n_blocks}, NULL);

    const double agreement = ordering != TSL_ORDER_NEARBY ? follow_all(&all, present, sums) : 0;
    if (ordering == TSL_ORDER_AFRESH) {
        join_groups(&all, 0, bins->n_telling, joined, sums);
        orders = follow_all(&all, joined, sums) > agreement ? joined : present;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(radii); i++)
        follow_neighbours(&all, radii[i], orders, sums);
    impose(bins, orders);
}
