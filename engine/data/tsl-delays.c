#include "data/tsl-delays.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define N_BLOCKS ((size_t)24)
#define LONGEST_BLOCK ((size_t)8192)
#define LONGEST_LAG ((size_t)16)
#define MOST_PLANES ((size_t)4)

/* A lead counts when it is this strong, and this many standard errors from zero over the blocks. */
#define LEAST_LEAD 0.06
#define LEAST_SIGNIFICANCE 5.0

static bool leads(const TslPlanes *planes, const float *a, const float *b, size_t lag)
{
    const size_t spacing = (planes->grid.width - lag) / N_BLOCKS;
    const size_t length = MIN(spacing, LONGEST_BLOCK);
    double leads[N_BLOCKS];

    for (size_t block = 0; block < N_BLOCKS; block++) {
        double difference = 0;
        double power = 1e-30;
        for (size_t site = block * spacing; site < block * spacing + length; site++) {
            difference += (double)(a[site] * b[site + lag] - b[site] * a[site + lag]);
            power += (double)(a[site] * a[site] + b[site] * b[site]);
        }
        leads[block] = difference / power;
    }

    const double lead = fabs(gsl_stats_mean(leads, 1, N_BLOCKS));
    return lead > LEAST_LEAD &&
           lead > LEAST_SIGNIFICANCE * gsl_stats_sd(leads, 1, N_BLOCKS) / sqrt(N_BLOCKS);
}

bool tsl_shows_delays(const TslPlanes *planes)
{
    const size_t n = MIN(planes->n_planes, MOST_PLANES);

    for (size_t lag = 1; lag <= LONGEST_LAG && planes->grid.width > N_BLOCKS * LONGEST_LAG;
         lag *= 2)
        for (size_t a = 0; a < n; a++)
            for (size_t b = 0; b < a; b++)
                if (leads(planes, tsl_plane(planes, a), tsl_plane(planes, b), lag))
                    return true;
    return false;
}
