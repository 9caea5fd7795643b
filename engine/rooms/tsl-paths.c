#include "rooms/tsl-paths.h"

/* After complex.h, so that it uses that type. */
#include <fftw3.h>
#include <float.h>
#include <math.h>

#include "core/tsl-buffer.h"

/* Delays are looked for at so many places in each sample. */
#define FINENESS ((size_t)4)

/* The peak of the generalised cross-correlation. It is whitened nearly as PHAT does, but bins that
 * hold only noise keep a smaller weight. */
double tsl_room_delay(const TslRoom *room, size_t row, size_t source)
{
    const size_t length = FINENESS * room->frame;
    g_autofree float complex *spectrum = tsl_buffer_new(length / 2 + 1, sizeof *spectrum);
    const float *sums = (float *)spectrum;
    fftwf_plan plan =
        fftwf_plan_dft_c2r_1d((int)length, spectrum, (float *)spectrum, FFTW_ESTIMATE);
    size_t peak = 0;

    for (size_t bin = 1; bin < room->n_bins; bin++) {
        const double complex product = tsl_room_cross(room, bin, row, source);

        spectrum[bin] = (float complex)(product * pow(cabs(product) + DBL_MIN, -0.8));
    }
    fftwf_execute(plan);
    fftwf_destroy_plan(plan);
    for (size_t lag = 0; lag < length; lag++)
        peak = sums[lag] > sums[peak] ? lag : peak;

    const double before = (double)sums[(peak + length - 1) % MAX(length, 1)];
    const double after = (double)sums[(peak + 1) % MAX(length, 1)];
    const double lag =
        (double)peak + (before - after) / (2 * (before + after) - 4 * (double)sums[peak]);
    return remainder(lag, (double)length) / FINENESS;
}

static TslPathBand measure_band(const TslRoom *room, size_t row, size_t source, size_t band,
                                double delay)
{
    const double step = TSL_PATH_OCTAVES / TSL_PATH_BANDS;
    const double frequency = exp2(step * ((double)band + 0.5) - TSL_PATH_OCTAVES) / 2;
    const size_t first = (size_t)lround(frequency * exp2(-step / 2) * (double)room->frame);
    const size_t end = (size_t)lround(frequency * exp2(step / 2) * (double)room->frame);
    double complex sum = 0;
    double here = 0;
    double there = 0;

    for (size_t bin = first; bin < MIN(MAX(end, first + 1), room->n_bins); bin++) {
        const double turn = 2 * G_PI * (double)bin / (double)room->frame * delay;

        sum += tsl_room_cross(room, bin, row, source) * cexp(turn * (double complex)I);
        here += tsl_complex_power(*tsl_room_mixing(room, bin, row, source));
        there += tsl_complex_power(*tsl_room_mixing(room, bin, room->reference, source));
    }
    return (TslPathBand){frequency, delay - carg(sum) / (2 * G_PI * frequency),
                         here > 0 && there > 0 ? 10 * log10(here / there) : (double)NAN,
                         sqrt(there)};
}

TslPath tsl_room_path(const TslRoom *room, size_t row, size_t source)
{
    const double ratio =
        tsl_room_power(room, row, source) / tsl_room_power(room, room->reference, source);
    TslPath path = {row == room->reference ? 0 : tsl_room_delay(room, row, source),
                    ratio > 0 ? 10 * log10(ratio) : (double)NAN};
    double greatest = DBL_MIN;

    for (size_t band = 0; band < TSL_PATH_BANDS; band++) {
        path.bands[band] = measure_band(room, row, source, band, path.delay);
        greatest = fmax(greatest, path.bands[band].weight);
    }
    for (size_t band = 0; band < TSL_PATH_BANDS; band++)
        path.bands[band].weight /= greatest;
    return path;
}
