/* Steps of a signal's level that are large, sudden and lasting. The edges of a square wave are all
 * that too, but they recur along one column of A. */
#include <math.h>

#include "core/tsl-parallel.h"
#include "observation/tsl-parts.h"
#include "observation/tsl-spline.h"

#define LEAST_SIDE ((size_t)8)
#define MOST_BLOCKS ((size_t)4096)

/* A level is the median of so many blocks. */
#define N_LEVEL ((size_t)5)

/* Against the 90th percentile of the changes over as long a time: about 5 deviations. */
#define LEAST_JUMP 2.2

/* This share of a jump is made within a few samples. */
#define SUDDEN 0.6
#define FEW ((size_t)4)

#define MOST_JUMPS ((size_t)64)
#define ALIGNED 0.95 /* a cosine */

typedef struct {
    const TslDraft *draft;
    size_t side;
    double usual[TSL_MAX_CHANNELS]; /* that percentile */
} Search;

static double find_usual_change(const Search *search, size_t row)
{
    const TslDraft *draft = search->draft;
    const float *values = tsl_draft_channel(draft, row)->values;
    const size_t lag = (N_LEVEL + 1) * search->side;
    float changes[TSL_DRAFT_SAMPLE];
    size_t count = 0;

    /* Lags of all lengths, so that no period hides a tone. */
    for (size_t i = 0; i < MIN(draft->n_sites, TSL_DRAFT_SAMPLE); i += 3) {
        const size_t site = tsl_draft_sample_site(draft, i);
        const size_t later = site + lag / 2 + (i / 3) % lag;

        if (later < draft->n_sites && !isnan(values[later] - values[site]))
            changes[count++] = fabsf(values[later] - values[site]);
    }
    return (double)tsl_quantile(changes, count, 0.9);
}

/* NaN where a block is empty. */
static double find_level(const TslBlocks *blocks, size_t first)
{
    float means[N_LEVEL];

    for (size_t i = 0; i < N_LEVEL; i++) {
        if (blocks->counts[first + i] == 0)
            return NAN;
        means[i] = (float)blocks->means[first + i];
    }
    return (double)tsl_quantile(means, N_LEVEL, 0.5);
}

static double mean_of(const float *values, size_t count)
{
    double sum = 0;
    double n_present = 0;

    for (size_t i = 0; i < count; i++) {
        sum += isnan(values[i]) ? 0 : (double)values[i];
        n_present += !isnan(values[i]);
    }
    return sum / n_present;
}

static double change_at(const float *values, size_t site, size_t reach)
{
    return mean_of(values + site, reach) - mean_of(values + site - reach, reach);
}

/* The site that best parts the values nearer to one level from those nearer to the other. */
static size_t find_split(const float *values, size_t first, size_t end, double before, double after)
{
    size_t split = first;
    double votes = 0;
    double most = 0;

    for (size_t site = first; site < end; site++) {
        const double part = ((double)values[site] - before) / (after - before);

        votes += isnan(part) ? 0 : 0.5 - CLAMP(part, 0, 1);
        if (votes > most) {
            most = votes;
            split = site + 1;
        }
    }
    return split;
}

static bool has_jump_near(const GArray *jumps, size_t site, size_t distance)
{
    for (size_t i = 0; i < jumps->len; i++) {
        const size_t other = g_array_index(jumps, size_t, i);

        if (MAX(site, other) - MIN(site, other) < distance)
            return true;
    }
    return false;
}

static void search_channel(const Search *search, size_t row, GArray *jumps)
{
    const float *values = tsl_draft_channel(search->draft, row)->values;
    const size_t side = search->side;
    const double least = LEAST_JUMP * search->usual[row];
    g_auto(TslBlocks) blocks = tsl_blocks_of(values, search->draft->input->grid, side);

    for (size_t k = N_LEVEL; k + N_LEVEL + 1 < blocks.n_columns && jumps->len <= MOST_JUMPS; k++) {
        if (!(fabs(blocks.means[k + 1] - blocks.means[k - 1]) > SUDDEN * least))
            continue;

        const double before = find_level(&blocks, k - N_LEVEL);
        const double after = find_level(&blocks, k + 1);
        if (!(fabs(after - before) > least))
            continue;

        const size_t site = find_split(values, (k - 2) * side, (k + 3) * side, before, after);
        if (change_at(values, site, FEW) / (after - before) > SUDDEN &&
            fabs(change_at(values, site, 2 * side) / change_at(values, site, FEW) - 1) <
                1 - SUDDEN &&
            !has_jump_near(jumps, site, FEW))
            g_array_append_val(jumps, site);
    }
}

/* A unit vector, on the scale of each channel's usual changes. Returns the length that it had. */
static double find_direction(const Search *search, size_t site, double *direction)
{
    const size_t m = search->draft->input->n_data;
    double squares = 0;

    for (size_t row = 0; row < m; row++) {
        const double change =
            change_at(tsl_draft_channel(search->draft, row)->values, site, LEAST_SIDE) /
            search->usual[row];

        direction[row] = isfinite(change) ? change : 0;
        squares += direction[row] * direction[row];
    }
    for (size_t row = 0; row < m; row++)
        direction[row] /= sqrt(squares);
    return sqrt(squares);
}

/* One electrode may pop again and again, but not by the same amount. */
static bool any_recurs(const Search *search, const GArray *jumps)
{
    const size_t m = search->draft->input->n_data;
    g_autofree double *directions = g_new(double, (jumps->len * m));
    double sizes[MOST_JUMPS];

    for (size_t a = 0; a < jumps->len; a++)
        sizes[a] = find_direction(search, g_array_index(jumps, size_t, a), directions + a * m);
    for (size_t a = 0; a < jumps->len; a++) {
        double largest = 0;
        size_t n_alike = 0;

        for (size_t row = 0; row < m; row++)
            largest = fmax(largest, fabs(directions[a * m + row]));
        for (size_t b = 0; b < jumps->len; b++) {
            double cosine = 0;

            for (size_t row = 0; row < m; row++)
                cosine += directions[a * m + row] * directions[b * m + row];
            n_alike += fabs(cosine) > ALIGNED &&
                       (largest < 0.99 || m < 3 || fabs(log(sizes[a] / sizes[b])) < 0.1);
        }
        if (n_alike >= MAX(3, jumps->len / 4))
            return true;
    }
    return false;
}

static int compare_sites(gconstpointer a, gconstpointer b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

GArray *tsl_find_jumps(const TslDraft *draft)
{
    GArray *jumps = g_array_new(FALSE, FALSE, sizeof(size_t));
    Search search = {draft, .side = MAX(LEAST_SIDE, tsl_divide_up(draft->n_sites, MOST_BLOCKS))};
    const bool is_auto = draft->settings->finds_jumps == TSL_AUTO;

    if (draft->input->grid.kind != TSL_KIND_SIGNAL || !draft->settings->finds_jumps ||
        (is_auto && draft->n_varying < 2))
        return jumps;
    for (size_t row = 0; row < draft->input->n_data && !tsl_draft_has_ended(draft); row++) {
        search.usual[row] = find_usual_change(&search, row);
        if (search.usual[row] > 0 && jumps->len <= MOST_JUMPS)
            search_channel(&search, row, jumps);
    }
    if (jumps->len > MOST_JUMPS || (is_auto && any_recurs(&search, jumps)))
        g_array_set_size(jumps, 0);
    g_array_sort(jumps, compare_sites);
    return jumps;
}
