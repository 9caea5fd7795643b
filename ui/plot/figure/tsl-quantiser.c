#include "plot/figure/tsl-quantiser.h"

#include <math.h>

/* Colours that agree in the top six bits of each part share a bin. */
#define N_BINS (1U << 18)

typedef struct {
    uint32_t count;
    /* By Boyer and Moore's vote: the colour of most of its pixels, if one has the majority. */
    uint32_t leader, lead;
} Bin;

struct TslQuantiser {
    Bin bins[N_BINS];
    uint8_t nearest[N_BINS]; /* one more than its index in `colours`; 0 until it is needed */
    uint32_t colours[TSL_MOST_COLOURS];
    size_t n_colours;
};

typedef struct {
    uint32_t colour;
    double weight;
    double distance; /* to the nearest colour chosen so far */
} Candidate;

TslQuantiser *tsl_quantiser_new(void)
{
    return g_new0(TslQuantiser, 1);
}

void tsl_quantiser_free(TslQuantiser *self)
{
    g_free(self);
}

static uint32_t bin_of(uint32_t pixel)
{
    return (pixel >> 6 & 0x3f000) | (pixel >> 4 & 0xfc0) | (pixel >> 2 & 0x3f);
}

static double distance(uint32_t one, uint32_t other)
{
    double sum = 0;

    for (int shift = 0; shift <= 16; shift += 8) {
        const double difference = (double)(one >> shift & 0xff) - (double)(other >> shift & 0xff);
        sum += difference * difference;
    }
    return sum;
}

void tsl_quantiser_learn(TslQuantiser *self, const uint32_t *pixels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Bin *bin = &self->bins[bin_of(pixels[i])];

        if (bin->lead == 0)
            bin->leader = pixels[i];
        bin->lead = bin->leader == pixels[i] ? bin->lead + 1 : bin->lead - 1;
        bin->count++;
    }
}

/* Each choice is the colour that is worst served so far, for how much of it there is. */
size_t tsl_quantiser_choose(TslQuantiser *self, uint8_t palette[3 * TSL_MOST_COLOURS])
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));

    for (size_t i = 0; i < N_BINS; i++) {
        const Candidate candidate = {self->bins[i].leader, sqrt(self->bins[i].count),
                                     distance(0, 0xffffff)};

        if (candidate.weight > 0)
            g_array_append_val(candidates, candidate);
    }
    for (size_t n = 0; n < MIN(candidates->len, TSL_MOST_COLOURS); n++) {
        const Candidate *worst = &g_array_index(candidates, Candidate, 0);

        for (size_t i = 0; i < candidates->len; i++) {
            Candidate *candidate = &g_array_index(candidates, Candidate, i);

            if (n > 0)
                candidate->distance =
                    fmin(candidate->distance, distance(candidate->colour, self->colours[n - 1]));
            if (candidate->weight * candidate->distance > worst->weight * worst->distance)
                worst = candidate;
        }
        self->colours[self->n_colours++] = worst->colour;
        for (int shift = 16; shift >= 0; shift -= 8)
            *palette++ = (uint8_t)(worst->colour >> shift);
    }
    return self->n_colours;
}

static uint8_t find_nearest(const TslQuantiser *self, uint32_t colour)
{
    size_t best = 0;

    for (size_t i = 1; i < self->n_colours; i++)
        if (distance(colour, self->colours[i]) < distance(colour, self->colours[best]))
            best = i;
    return (uint8_t)best;
}

void tsl_quantiser_map(TslQuantiser *self, const uint32_t *pixels, size_t count, uint8_t *indices)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t bin = bin_of(pixels[i]);

        if (self->nearest[bin] == 0)
            self->nearest[bin] =
                (uint8_t)(1 + find_nearest(self, self->bins[bin].count > 0 ? self->bins[bin].leader
                                                                           : pixels[i]));
        indices[i] = (uint8_t)(self->nearest[bin] - 1);
    }
}
