#include "examples/tsl-waveforms.h"

#include <glib.h>
#include <gsl/gsl_randist.h>
#include <math.h>

/* Samples. */
#define MEAN_BURST 25.0
#define MEAN_GAP 300.0

/* The spread between bursts, against 1 within them. */
#define QUIET 0.02

/* The correlation of neighbours in smooth noise. */
#define SMOOTHNESS 0.9F

/* Samples. Their ratio is far from any simple fraction, so that the two are independent. */
#define SINE_PERIOD 47.3
#define SAWTOOTH_PERIOD 76.7

#define N_BEATS 16
#define N_PARTIALS 6
#define REST 0

/* Seconds. */
#define RELEASE 0.04
#define VIBRATO_PERIOD 0.19

void tsl_waveform_bursts(const TslTrack *track, size_t variant G_GNUC_UNUSED, gsl_rng *random)
{
    gboolean is_loud = FALSE;

    for (size_t site = 0; site < track->length; site++) {
        if (gsl_rng_uniform(random) < 1 / (is_loud ? MEAN_BURST : MEAN_GAP))
            is_loud = !is_loud;
        track->values[site] = (float)gsl_ran_gaussian_ziggurat(random, is_loud ? 1 : QUIET);
    }
}

void tsl_waveform_white(const TslTrack *track, size_t variant, gsl_rng *random)
{
    for (size_t site = 0; site < track->length; site++)
        track->values[site] = (float)(variant == 0   ? gsl_ran_gaussian_ziggurat(random, 1)
                                      : variant == 1 ? gsl_rng_uniform(random)
                                                     : gsl_ran_laplace(random, 1));
}

void tsl_waveform_smooth(const TslTrack *track, size_t variant G_GNUC_UNUSED, gsl_rng *random)
{
    tsl_waveform_white(track, 0, random);
    for (size_t site = 1; site < track->length; site++)
        if (site % track->width > 0)
            track->values[site] += SMOOTHNESS * track->values[site - 1];
    for (size_t site = track->width; site < track->length; site++)
        track->values[site] += SMOOTHNESS * track->values[site - track->width];
}

void tsl_waveform_periodic(const TslTrack *track, size_t variant, gsl_rng *random G_GNUC_UNUSED)
{
    for (size_t site = 0; site < track->length; site++)
        track->values[site] = (float)(variant == 0 ? sin(2 * G_PI * (double)site / SINE_PERIOD)
                                                   : fmod((double)site / SAWTOOTH_PERIOD, 1));
}

typedef struct {
    double ratios[N_PARTIALS]; /* of each partial's frequency to the note's */
    double strengths[N_PARTIALS];
    double attack, decay; /* seconds; higher partials die away sooner */
    double vibrato;       /* radians */
    int notes[N_BEATS];   /* MIDI numbers; a note sounds on through the rests after it */
} Instrument;

static const Instrument instruments[] = {
    {{1, 2, 3, 4, 5, 6},
     {1, 0.5, 0.25, 0.12, 0.05, 0.02},
     0.05,
     8,
     0.6,
     {76, REST, 79, 77, 76, REST, 74, 72, 74, REST, 77, 74, 72, REST, REST, REST}},
    {{1, 2, 3, 4, 5, 6},
     {1, 0.6, 0.3, 0.1, 0.03, 0.01},
     0.005,
     0.6,
     0,
     {48, REST, 43, REST, 45, REST, 40, REST, 41, REST, 43, REST, 48, 43, 36, REST}},
    {{1, 2, 2.76, 4.07, 5.4, 6.8},
     {1, 0.3, 0.6, 0.3, 0.2, 0.1},
     0.003,
     0.35,
     0,
     {REST, 84, REST, 91, REST, 84, 81, REST, REST, 81, REST, 83, REST, 88, 88, REST}},
};

static void add_note(const TslTrack *track, const Instrument *instrument, int note, size_t first,
                     size_t end)
{
    const double pitch = 440 * exp2((note - 69) / 12.0);

    for (size_t site = first; site < end; site++) {
        const double time = (double)(site - first) / track->rate;
        const double left = (double)(end - site) / track->rate;
        const double envelope = fmin(time / instrument->attack, 1) * fmin(left / RELEASE, 1);
        const double phase =
            2 * G_PI * pitch * time + instrument->vibrato * sin(2 * G_PI * time / VIBRATO_PERIOD);

        for (size_t i = 0; i < N_PARTIALS; i++) {
            const double ratio = instrument->ratios[i];

            if (ratio * pitch < track->rate / 2)
                track->values[site] +=
                    (float)(envelope * instrument->strengths[i] *
                            exp(-time * sqrt(ratio) / instrument->decay) * sin(ratio * phase));
        }
    }
}

void tsl_waveform_instruments(const TslTrack *track, size_t variant, gsl_rng *random G_GNUC_UNUSED)
{
    const Instrument *instrument = &instruments[variant % G_N_ELEMENTS(instruments)];
    size_t end = track->length;

    for (size_t beat = N_BEATS; beat-- > 0;) {
        const size_t first = track->length * beat / N_BEATS;

        if (instrument->notes[beat] == REST)
            continue;
        add_note(track, instrument, instrument->notes[beat], first, end);
        end = first;
    }
}
