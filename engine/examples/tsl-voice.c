#include "examples/tsl-voice.h"

#include <glib.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdbool.h>

#define N_FORMANTS 3

/* Hz. */
#define LOW_PITCH 105.0
#define HIGH_PITCH 205.0
#define BANDWIDTH 90.0

/* Seconds, at least; each may be up to twice as long. */
#define SYLLABLE 0.14
#define HISS 0.04
#define PAUSE 0.15

/* Of a low voice: a, e, i, o and u. A high voice has a shorter throat. */
static const double vowels[][N_FORMANTS] = {
    {730, 1100, 2450}, {530, 1850, 2500}, {290, 2250, 2950}, {500, 850, 2400}, {320, 850, 2250},
};
#define SHORTER_THROAT 1.17

static size_t draw_length(const TslTrack *track, double least, gsl_rng *random)
{
    return (size_t)(gsl_ran_flat(random, least, 2 * least) * track->rate) + 1;
}

static void add_hiss(const TslTrack *track, size_t first, size_t length, gsl_rng *random)
{
    for (size_t i = 0; i < length && first + i < track->length; i++)
        track->values[first + i] +=
            (float)gsl_ran_gaussian_ziggurat(random, 0.03 * sin(G_PI * (double)i / (double)length));
}

/* Pulses ring in resonators, which glide from one vowel to another. */
static void add_syllable(const TslTrack *track, bool is_high, size_t first, size_t length,
                         gsl_rng *random)
{
    const double *from = vowels[gsl_rng_uniform_int(random, G_N_ELEMENTS(vowels))];
    const double *to = vowels[gsl_rng_uniform_int(random, G_N_ELEMENTS(vowels))];
    const double pitch = (is_high ? HIGH_PITCH : LOW_PITCH) * gsl_ran_flat(random, 0.9, 1.25);
    const double glide = gsl_ran_flat(random, -0.25, 0.15);
    const double loudness = gsl_ran_flat(random, 0.4, 1);
    const double radius = exp(-G_PI * BANDWIDTH / track->rate);
    double states[N_FORMANTS][2] = {{0}};
    double phase = 0;

    for (size_t i = 0; i < length && first + i < track->length; i++) {
        const double part = (double)i / (double)length;
        double sum = 0;

        phase += pitch * (1 + glide * part) / track->rate;

        const double pulse = floor(phase) + gsl_ran_gaussian_ziggurat(random, 0.015);
        phase -= floor(phase);
        for (size_t k = 0; k < N_FORMANTS; k++) {
            const double formant =
                (from[k] + part * (to[k] - from[k]) / 2) * (is_high ? SHORTER_THROAT : 1);
            const double turn = 2 * G_PI * fmin(formant / track->rate, 0.45);
            const double ring =
                pulse * sin(turn) + radius * (2 * cos(turn) * states[k][0] - radius * states[k][1]);

            states[k][1] = states[k][0];
            states[k][0] = ring;
            sum += ring / exp2((double)k);
        }
        track->values[first + i] += (float)(loudness * sin(G_PI * pow(part, 0.7)) * sum);
    }
}

void tsl_waveform_voice(const TslTrack *track, size_t variant, gsl_rng *random)
{
    for (size_t site = 0; site < track->length;) {
        const size_t hiss = gsl_ran_bernoulli(random, 0.4) ? draw_length(track, HISS, random) : 0;
        const size_t length = draw_length(track, SYLLABLE, random);

        add_hiss(track, site, hiss, random);
        add_syllable(track, variant % 2 == 1, site + hiss, length, random);
        site += hiss + length;
        site += gsl_ran_bernoulli(random, 0.3) ? draw_length(track, PAUSE, random) : 0;
    }
}
