/* Sources that outnumber the channels show as lines in the scatter of the spectrogram: in a small
 * zone of time and frequency, often one of them sounds alone. This follows Abrard and Deville's
 * single-source zones. */
#include <gsl/gsl_cblas.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "selection/tsl-source-count.h"

#define ZONE_FRAMES ((size_t)3)
#define ZONE_ROWS ((size_t)4) /* the real and imaginary parts of two frequencies */
#define MOST_ZONES ((size_t)1500)
#define MOST_LINES ((size_t)TSL_MAX_JOINT_SOURCES)

/* Squared sines: of a pure zone's points about its axis (6 degrees); of the axes on one line (3);
 * and of those that a weak second source may have pulled off it (12). */
#define PURE 0.01
#define ON_LINE 0.003
#define NEAR_LINE 0.04

/* Two tones that beat give a pure zone in any direction, but only at their own frequency. */
#define LEAST_FREQUENCIES 7.5

typedef struct {
    double axis[TSL_MAX_DIMS];
    size_t frequency;
    bool is_taken;
} Zone;

/* False where the zone is impure, or weak enough to be noise alone. */
static bool find_axis(const TslPlanes *planes, size_t first, Zone *zone)
{
    const size_t d = planes->n_planes;
    double moments[TSL_MAX_DIMS * TSL_MAX_DIMS] = {0};
    double powers[TSL_MAX_DIMS];
    double axes[TSL_MAX_DIMS * TSL_MAX_DIMS];
    double power = 0;

    for (size_t i = 0; i < ZONE_ROWS * ZONE_FRAMES; i++) {
        const size_t site = first + i / ZONE_FRAMES * planes->grid.width + i % ZONE_FRAMES;

        for (size_t entry = 0; entry < d * d; entry++)
            moments[entry] +=
                (double)(tsl_plane(planes, entry / d)[site] * tsl_plane(planes, entry % d)[site]);
    }
    for (size_t a = 0; a < d; a++)
        power += moments[a * d + a];
    if (!(power > (double)(ZONE_ROWS * ZONE_FRAMES * d) / 2) ||
        cblas_dnrm2((int)(d * d), moments, 1) < (1 - PURE) * power)
        return false;
    tsl_matrix_eigen(d, moments, powers, axes);
    cblas_dcopy((int)d, axes, (int)d, zone->axis, 1);
    return true;
}

static GArray *list_pure_zones(const TslPlanes *planes)
{
    const TslGrid grid = planes->grid;
    GArray *zones = g_array_new(FALSE, FALSE, sizeof(Zone));

    for (size_t column = 0; column + ZONE_FRAMES <= grid.width; column += ZONE_FRAMES - 1) {
        for (size_t row = 2; row + ZONE_ROWS <= grid.height && zones->len < MOST_ZONES; row += 2) {
            Zone zone = {.frequency = row / ZONE_ROWS};

            if (find_axis(planes, row * grid.width + column, &zone))
                g_array_append_val(zones, zone);
        }
    }
    return zones;
}

static bool lies_within(size_t n_dims, const Zone *a, const Zone *b, double squared_sine)
{
    double cosine = 0;

    for (size_t i = 0; i < n_dims; i++)
        cosine += a->axis[i] * b->axis[i];
    return 1 - cosine * cosine < squared_sine;
}

/* Takes the zones about the line that has the most frequencies, and returns how many it has. */
static size_t take_line(GArray *list, size_t n_dims, size_t n_frequencies)
{
    Zone *zones = (Zone *)(void *)list->data;
    g_autofree size_t *last_seen = g_new0(size_t, n_frequencies);
    size_t best = 0;
    size_t most = 0;

    for (size_t centre = 0; centre < list->len; centre++) {
        size_t count = 0;

        for (const Zone *zone = zones; !zones[centre].is_taken && zone < zones + list->len;
             zone++) {
            if (!zone->is_taken && last_seen[zone->frequency] != centre + 1 &&
                lies_within(n_dims, &zones[centre], zone, ON_LINE)) {
                last_seen[zone->frequency] = centre + 1;
                count++;
            }
        }
        best = count > most ? centre : best;
        most = MAX(most, count);
    }
    for (size_t i = 0; i < list->len; i++)
        zones[i].is_taken |= lies_within(n_dims, &zones[best], &zones[i], NEAR_LINE);
    return most;
}

size_t tsl_count_lines(const TslTrialData *data, size_t hop, GArray *trials)
{
    const TslPriorParts prior = {.domain = TSL_DOMAIN_TIME_FREQUENCY, .hop = hop};
    g_autoptr(TslPlanes) planes = tsl_trial_sample(data, &prior, TSL_LINE_SITES);
    g_autoptr(GArray) zones = list_pure_zones(planes);
    double margins[MOST_LINES];
    size_t count = 0;

    do
        margins[count] =
            (double)take_line(zones, planes->n_planes, planes->grid.height) / LEAST_FREQUENCIES;
    while (margins[count++] > 1 && count < MOST_LINES);
    if (count <= planes->n_planes || !(margins[planes->n_planes] > 1))
        return planes->n_planes;
    g_array_set_size(trials, 0);
    return tsl_tally_margins(count, margins, trials);
}
