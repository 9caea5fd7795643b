/* A heavy-tailed source is no outlier: a heartbeat or a blink lies along a column of A, and recurs.
 * A glitch is sudden, and either leaves the other channels unmoved or goes a way of its own. */
#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "observation/tsl-cloud.h"
#include "observation/tsl-parts.h"
#include "observation/tsl-tail.h"

/* A channel that stays within so many deviations is not searched. */
#define LEAST_REACH 7.0

/* A value is far from what the other channels predict beyond so many conditional deviations. */
#define UNPREDICTED 6.0

/* The chance that clean channels are taken to have glitches; and, once some have, that one more
 * channel is. */
#define FALSE_ALARM 1e-3
#define FURTHER_ALARM 0.2

/* More excursions than this share of the sites are the way of a source. */
#define MOST_FREQUENT 0.04

/* A direction recurs where this share of the far sites lie along it, of those that are no smaller
 * than the second share. */
#define RECURRING 0.1
#define COMPARABLE 0.125
#define ALIGNED 0.97 /* a cosine */
#define MOST_COMPARED ((size_t)128)

typedef struct {
    TslTail tail;
    GArray *excursions; /* NULL where the channel was not searched */
    GArray *sites;
    double chance; /* that the tail explains the excursions */
} Suspect;

typedef struct {
    double point[TSL_MAX_CHANNELS], pull[TSL_MAX_CHANNELS];
    double distance; /* squared */
} Place;

/* Far sites to compare an excursion with. */
typedef struct {
    size_t count;
    double distances[MOST_COMPARED];
    bool is_alone[MOST_COMPARED];
    double *points; /* count x channels */
} Peers;

static void locate(const TslCloud *cloud, size_t site, Place *place)
{
    tsl_cloud_read(cloud, site, place->point);
    place->distance = tsl_cloud_pull(cloud, place->point, place->pull);
}

static bool is_alone(const TslCloud *cloud, const Place *place, size_t row)
{
    const double own = tsl_cloud_own_part(cloud, place->pull, row);

    return place->distance - own < cloud->ordinary && own > UNPREDICTED * UNPREDICTED;
}

/* The largest excursions come first, each with a few of its sites. */
static void list_peers(const TslCloud *cloud, const Suspect *suspect, size_t row, Place *place,
                       Peers *peers)
{
    const size_t m = cloud->n_channels;
    const size_t each = MAX(MOST_COMPARED / suspect->excursions->len, 1);

    for (size_t e = 0; e < MIN(suspect->excursions->len, MOST_COMPARED); e++) {
        const TslExcursion *excursion = &g_array_index(suspect->excursions, TslExcursion, e);
        const size_t n_taken = MIN(each, excursion->n_sites);

        for (size_t i = 0; i < n_taken; i++) {
            const size_t site =
                n_taken == 1 ? excursion->peak
                             : g_array_index(suspect->sites, size_t,
                                             excursion->first + i * excursion->n_sites / n_taken);

            locate(cloud, site, place);
            memcpy(peers->points + peers->count * m, place->point, m * sizeof(double));
            peers->is_alone[peers->count] = is_alone(cloud, place, row);
            peers->distances[peers->count++] = place->distance;
        }
    }
}

static double square_cosine(const double *a, const double *b, size_t count)
{
    double product = 0, first = 0, second = 0;

    for (size_t i = 0; i < count; i++) {
        product += a[i] * b[i];
        first += a[i] * a[i];
        second += b[i] * b[i];
    }
    return product * product / (first * second);
}

/* The share of the comparable peers that lie along the same line; `n_aligned` receives how many.
 * Spikes in one channel all lie along its axis, so sites that are alone count only if `are_source`.
 */
static double find_recurrence(const TslCloud *cloud, const Peers *peers, const Place *place,
                              bool are_source, size_t *n_aligned)
{
    const size_t m = cloud->n_channels;
    size_t n_compared = 0;

    *n_aligned = 0;
    for (size_t i = 0; i < peers->count; i++) {
        const double *point = peers->points + i * m;
        const double distance = peers->distances[i];
        double product = 0;

        /* The very same values again are a fault of the recorder. */
        if (distance < COMPARABLE * COMPARABLE * place->distance ||
            memcmp(point, place->point, m * sizeof *point) == 0)
            continue;
        n_compared++;
        if (peers->is_alone[i] && !are_source)
            continue;
        for (size_t row = 0; row < m; row++)
            product += point[row] * place->pull[row];

        /* Whitening alone would line every glitch up with the cloud's thinnest direction. */
        const double overlap = product * product / (distance * place->distance);
        *n_aligned += fmin(overlap, square_cosine(point, place->point, m)) > ALIGNED * ALIGNED ||
                      (1 - overlap) * fmin(distance, place->distance) < cloud->ordinary / 2;
    }
    return (double)*n_aligned / (double)MAX(n_compared, 1);
}

/* Each of a source's excursions may move the other channels too little to tell. A regression over
 * all of those that are alone does tell. */
static bool moves_others(const TslCloud *cloud, const Peers *peers, size_t row)
{
    const size_t m = cloud->n_channels;
    double sum[TSL_MAX_CHANNELS] = {0};
    double pull[TSL_MAX_CHANNELS];

    for (size_t peer = 0; peer < peers->count; peer++)
        for (size_t i = 0; peers->is_alone[peer] && i < m; i++)
            sum[i] += peers->points[peer * m + row] * peers->points[peer * m + i];

    const double distance = tsl_cloud_pull(cloud, sum, pull);
    return distance - tsl_cloud_own_part(cloud, pull, row) > 2 * cloud->ordinary * sum[row];
}

/* Keeps the excursions that are no source's. */
static void sift(const TslCloud *cloud, Suspect *suspect, size_t row)
{
    GArray *excursions = suspect->excursions;
    g_autofree double *points = g_new(double, (MOST_COMPARED * cloud->n_channels));
    g_autofree Place *place = g_new(Place, 1);
    Peers peers = {.points = points};
    guint n_kept = 0;

    list_peers(cloud, suspect, row, place, &peers);

    const bool is_source = moves_others(cloud, &peers, row);
    for (size_t e = 0; e < excursions->len; e++) {
        const TslExcursion excursion = g_array_index(excursions, TslExcursion, e);
        size_t n_aligned;

        if (!excursion.is_sudden)
            continue;
        locate(cloud, excursion.peak, place);

        /* It takes more to make a source of what moves no other channel. */
        const double share = find_recurrence(cloud, &peers, place, is_source, &n_aligned);
        if (is_alone(cloud, place, row)
                ? !is_source && (share < 3 * RECURRING || n_aligned < 3)
                : place->distance > 4 * cloud->ordinary && share < RECURRING)
            g_array_index(excursions, TslExcursion, n_kept++) = excursion;
    }
    g_array_set_size(excursions, n_kept);
    suspect->chance = tsl_tail_explains(&suspect->tail, excursions);
}

static bool reaches_far(const TslChannel *channel)
{
    return fmax(channel->max - channel->mean, channel->mean - channel->min) >
           LEAST_REACH * channel->deviation;
}

static bool is_doubtful(const Suspect *suspect)
{
    return suspect->excursions && suspect->chance < FURTHER_ALARM;
}

static void search(TslDraft *draft, Suspect *suspects)
{
    uint8_t *marks = NULL;

    for (size_t row = 0; row < draft->input->n_data && !tsl_draft_has_ended(draft); row++) {
        Suspect *suspect = &suspects[row];

        if (!reaches_far(tsl_draft_channel(draft, row)))
            continue;
        marks = marks ? marks : tsl_draft_new_plane(draft, sizeof *marks);
        if (!marks)
            break;
        suspect->tail = tsl_tail_of(draft, row);
        suspect->sites = g_array_new(FALSE, FALSE, sizeof(size_t));
        suspect->excursions =
            tsl_tail_list_excursions(&suspect->tail, draft, row, marks, suspect->sites);
        if (suspect->excursions->len <= MOST_FREQUENT * (double)draft->n_sites)
            suspect->chance = tsl_tail_explains(&suspect->tail, suspect->excursions);
    }
    tsl_buffer_free(marks);
}

static bool raises_alarm(const TslDraft *draft, const Suspect *suspects)
{
    const double level = draft->settings->finds_glitches == true || draft->made->n_glitches > 0
                             ? FURTHER_ALARM
                             : FALSE_ALARM;

    for (size_t row = 0; row < draft->input->n_data; row++)
        if (suspects[row].chance < level / (double)draft->n_varying)
            return true;
    return false;
}

static void flag_excursions(TslDraft *draft, const Suspect *suspect, size_t row)
{
    for (size_t e = 0; e < suspect->excursions->len; e++) {
        const TslExcursion *excursion = &g_array_index(suspect->excursions, TslExcursion, e);

        for (size_t i = 0; i < excursion->n_sites; i++)
            tsl_draft_flag(draft, row, g_array_index(suspect->sites, size_t, excursion->first + i),
                           TSL_FLAG_GLITCH);
    }
}

static void judge(TslDraft *draft, Suspect *suspects)
{
    const size_t m = draft->input->n_data;
    float centres[TSL_MAX_CHANNELS] = {0};
    float limits[TSL_MAX_CHANNELS] = {0};

    for (size_t row = 0; row < m; row++) {
        centres[row] = suspects[row].tail.centre;
        limits[row] = suspects[row].tail.limit;
    }

    g_autoptr(TslCloud) cloud = tsl_cloud_new(draft, centres, limits);
    if (!cloud)
        return;
    for (size_t row = 0; row < m && !tsl_draft_has_ended(draft); row++)
        if (is_doubtful(&suspects[row]))
            sift(cloud, &suspects[row], row);
    if (!raises_alarm(draft, suspects))
        return;
    for (size_t row = 0; row < m; row++)
        if (is_doubtful(&suspects[row]))
            flag_excursions(draft, &suspects[row], row);
}

void tsl_find_glitches(TslDraft *draft)
{
    const size_t m = draft->input->n_data;

    /* In a single channel nothing tells a glitch from a source. */
    if (!draft->settings->finds_glitches ||
        (draft->n_varying < 2 && draft->settings->finds_glitches == TSL_AUTO))
        return;

    g_autofree Suspect *suspects = g_new(Suspect, m);
    for (size_t row = 0; row < m; row++)
        suspects[row] = (Suspect){.tail.limit = INFINITY, .chance = 1};
    search(draft, suspects);
    if (!tsl_draft_has_ended(draft) && raises_alarm(draft, suspects))
        judge(draft, suspects);
    for (size_t row = 0; row < m; row++) {
        g_clear_pointer(&suspects[row].excursions, g_array_unref);
        g_clear_pointer(&suspects[row].sites, g_array_unref);
    }
    tsl_draft_seal(draft);
}
