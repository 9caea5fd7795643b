#include "model/tsl-room.h"

#include <float.h>
#include <math.h>

#include "core/tsl-buffer.h"
#include "core/tsl-limits.h"

/* Frequencies at which two rooms are compared. */
#define N_COMPARED ((size_t)512)

TslRoom *tsl_room_new(size_t n_channels, size_t n_sources, size_t frame)
{
    TslRoom *room = g_atomic_rc_box_new(TslRoom);

    *room = (TslRoom){n_channels, n_sources, .frame = frame, .n_bins = frame / 2 + 1,
                      .mixing = tsl_buffer_new(tsl_room_size(n_channels, n_sources, frame), 1)};
    room->unmixing = room->mixing + room->n_bins * n_channels * n_sources;
    return room;
}

TslRoom *tsl_room_ref(TslRoom *room)
{
    return room ? g_atomic_rc_box_acquire(room) : NULL;
}

static void room_clear(gpointer room)
{
    tsl_buffer_free(((TslRoom *)room)->mixing);
}

void tsl_room_unref(TslRoom *room)
{
    g_atomic_rc_box_release_full(room, room_clear);
}

double tsl_room_power(const TslRoom *room, size_t row, size_t j)
{
    double sum = 0;

    for (size_t bin = 0; bin < room->n_bins; bin++)
        sum += tsl_complex_power(*tsl_room_mixing(room, bin, row, j));
    return sum / (double)room->n_bins;
}

TslRoom *tsl_room_reorder(const TslRoom *room, const size_t *rows, const size_t *sources)
{
    TslRoom *copy = tsl_room_new(room->n_channels, room->n_sources, room->frame);

    for (size_t i = 0; i < room->n_channels; i++) {
        const size_t row = rows ? rows[i] : i;

        copy->reference = row == room->reference ? i : copy->reference;
        for (size_t j = 0; j < room->n_sources; j++) {
            const size_t from = sources ? sources[j] : j;

            for (size_t bin = 0; bin < room->n_bins; bin++) {
                *tsl_room_mixing(copy, bin, i, j) = *tsl_room_mixing(room, bin, row, from);
                *tsl_room_unmixing(copy, bin, j, i) = *tsl_room_unmixing(room, bin, from, row);
            }
        }
    }
    return copy;
}

void tsl_room_compare(const TslRoom *reference, const TslRoom *found, double *shares)
{
    const size_t n = found->n_sources;

    for (size_t j = 0; j < reference->n_sources; j++) {
        double sums[TSL_MAX_MICROPHONES] = {0};
        double total = DBL_MIN;

        for (size_t place = 0; place < N_COMPARED; place++) {
            const size_t bin = place * reference->frame / (2 * N_COMPARED);
            const size_t other =
                (size_t)lround((double)(bin * found->frame) / (double)reference->frame);
            const double weight =
                sqrt(tsl_complex_power(*tsl_room_mixing(reference, bin, reference->reference, j)));

            for (size_t k = 0; k < n; k++) {
                float complex gain = 0;

                for (size_t row = 0; row < found->n_channels; row++)
                    gain += (*tsl_room_unmixing(reference, bin, j, row) *
                             *tsl_room_mixing(found, other, row, k));
                sums[k] += weight * tsl_complex_power(gain);
                total += weight * tsl_complex_power(gain);
            }
        }
        for (size_t k = 0; k < n; k++)
            shares[j * n + k] = sums[k] / total;
    }
}
