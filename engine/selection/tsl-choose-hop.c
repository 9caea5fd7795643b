/* A long window resolves harmonics and a short one follows changes. The best concentrates the power
 * in the fewest points, whatever the sample rate. */
#include <math.h>
#include <string.h>

#include "domains/tsl-domain.h"
#include "selection/tsl-prior-selection.h"

#define LONGEST_STRETCH ((size_t)1 << 17)
#define MOST_PLANES ((size_t)4)
#define FIRST_HOP ((size_t)256)

/* The mean length of a point's vector. The transform keeps the power, so less is sparser. */
static double measure_spread(TslPlanes *stretch, size_t hop)
{
    g_autoptr(TslPlanes) parts = tsl_domain_enter(
        &(TslPriorParts){.domain = TSL_DOMAIN_TIME_FREQUENCY, .hop = hop}, stretch, NULL);
    const size_t width = parts->grid.width;
    double lengths = 0;

    for (size_t row = 0; row < parts->grid.height; row += 2) {
        for (size_t site = row * width; site < (row + 1) * width; site++) {
            float power = 0;

            for (size_t p = 0; p < parts->n_planes; p++)
                power +=
                    powf(tsl_plane(parts, p)[site], 2) + powf(tsl_plane(parts, p)[site + width], 2);
            lengths += (double)sqrtf(power);
        }
    }
    return lengths;
}

int tsl_choose_hop(const TslPlanes *values)
{
    const TslGrid grid = {TSL_KIND_SIGNAL, 1, MIN(values->grid.width, LONGEST_STRETCH)};
    g_autoptr(TslPlanes) stretch = tsl_planes_new(grid, MIN(values->n_planes, MOST_PLANES));
    size_t best = tsl_limit_hop(FIRST_HOP, grid.width);

    for (size_t p = 0; p < stretch->n_planes; p++)
        memcpy(tsl_plane(stretch, p), tsl_plane(values, p) + (values->grid.width - grid.width) / 2,
               grid.width * sizeof(float));

    double least = measure_spread(stretch, best);
    const size_t first = best;
    for (int shift = 1; shift >= -1 && best == first; shift -= 2) {
        for (;;) {
            const size_t hop = tsl_limit_hop((size_t)ldexp((double)best, shift), grid.width);
            const double spread = hop == best ? least : measure_spread(stretch, hop);

            if (!(spread < least))
                break;
            least = spread;
            best = hop;
        }
    }
    return (int)best;
}
