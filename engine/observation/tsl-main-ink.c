/* Bands tell a page's main ink from stamps, rules and stains by its spectrum. What they show of
 * anything else joins the paper in the offset. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "data/tsl-otsu.h"
#include "observation/tsl-paper.h"

/* Up to so many channels are colours, in which every ink counts. */
#define N_COLOURS ((size_t)3)

#define N_MATCHINGS 4
#define MOST_SAMPLED ((size_t)200000)

/* Of the mean variance; it keeps the matched filter from living on the bands' noise. */
#define RIDGE 0.01

/* The soft edge of a stroke reaches so far, and is neither ink nor background. */
#define HALO ((size_t)2)

/* A mark is of another ink where its spectrum is this many times as far from the usual one as the
 * median mark's. */
#define OTHER_INK 2.5

typedef struct {
    double spectrum[TSL_MAX_CHANNELS]; /* how much it darkens each channel */
    double weights[TSL_MAX_CHANNELS];  /* which give 1 for that */
} Ink;

static bool is_near_ink(TslGrid grid, const uint8_t *is_ink, size_t site)
{
    const size_t row = site / grid.width;
    const size_t column = site % grid.width;

    for (size_t r = MAX(row, HALO) - HALO; r < MIN(row + HALO + 1, grid.height); r++)
        for (size_t c = MAX(column, HALO) - HALO; c < MIN(column + HALO + 1, grid.width); c++)
            if (is_ink[r * grid.width + c])
                return true;
    return false;
}

/* About the channels' means. False where a value is missing. */
static bool read_pixel(const TslDataset *scan, size_t site, double *pixel)
{
    bool is_complete = true;

    for (size_t i = 0; i < scan->n_data; i++) {
        const TslChannel *channel = scan->data[i];

        pixel[i] = channel->deviation > 0
                       ? channel->origin - channel->mean + (double)channel->values[site]
                       : 0;
        is_complete &= !isnan(pixel[i]);
    }
    return is_complete;
}

/* The squared sine of the angle between a pixel and the spectrum. */
static float measure_turn(const double *pixel, const double *spectrum, size_t n_bands)
{
    double product = 0, own = 0, other = 0;

    for (size_t i = 0; i < n_bands; i++) {
        product += pixel[i] * spectrum[i];
        own += pixel[i] * pixel[i];
        other += spectrum[i] * spectrum[i];
    }
    return (float)(1 - product * product / fmax(own * other, DBL_MIN));
}

/* Unmarks the pixels whose spectrum is not that of most marks. A matched filter for a blend of two
 * inks would go for the rarer one. */
static void drop_other_inks(const TslDraft *draft, uint8_t *is_ink)
{
    const TslDataset *scan = draft->made->corrected;
    const size_t m = scan->n_data;
    g_autofree double *pixels = tsl_matrix_new(TSL_DRAFT_SAMPLE, m);
    double spectrum[TSL_MAX_CHANNELS] = {0};
    float values[TSL_DRAFT_SAMPLE] = {0};
    size_t count = 0;

    for (size_t i = 0; i < MIN(draft->n_sites, TSL_DRAFT_SAMPLE); i++) {
        const size_t site = tsl_draft_sample_site(draft, i);

        count += is_ink[site] && read_pixel(scan, site, pixels + count * m);
    }
    for (size_t a = 0; a < m; a++) {
        for (size_t i = 0; i < count; i++)
            values[i] = (float)pixels[i * m + a];
        spectrum[a] = (double)tsl_quantile(values, count, 0.5);
    }
    for (size_t i = 0; i < count; i++)
        values[i] = measure_turn(pixels + i * m, spectrum, m);

    const float limit = (float)(OTHER_INK * OTHER_INK) * tsl_quantile(values, count, 0.5);
    for (size_t site = 0; site < draft->n_sites; site++)
        if (is_ink[site] && read_pixel(scan, site, pixels) &&
            measure_turn(pixels, spectrum, m) > limit)
            is_ink[site] = false;
}

/* The matched filter: the weights under which the ink stands out most from all else on the page.
 * False where that has too little of either. */
static bool match_ink(const TslDataset *scan, const uint8_t *is_ink, Ink *ink)
{
    const size_t m = scan->n_data;
    const size_t n_sites = tsl_grid_sites(scan->grid);
    const size_t step = n_sites * MAX(m / 8, 1) / MOST_SAMPLED | 1;
    g_autofree double *covariance = tsl_matrix_new(m, m);
    g_autofree double *means = tsl_matrix_new(2, m);
    double counts[2] = {0};
    double pixel[TSL_MAX_CHANNELS];
    double trace = 0;
    double log_determinant;

    for (size_t site = 0; site < n_sites; site += step) {
        if ((!is_ink[site] && is_near_ink(scan->grid, is_ink, site)) ||
            !read_pixel(scan, site, pixel))
            continue;
        counts[is_ink[site]]++;
        for (size_t a = 0; a < m; a++) {
            means[is_ink[site] * m + a] += pixel[a];
            for (size_t b = 0; !is_ink[site] && b < m; b++)
                covariance[a * m + b] += pixel[a] * pixel[b];
        }
    }
    if (fmin(counts[false], counts[true]) <= (double)m)
        return false;
    for (size_t i = 0; i < m * m; i++)
        covariance[i] =
            (covariance[i] - means[i / m] * means[i % m] / counts[false]) / counts[false];
    for (size_t a = 0; a < m; a++)
        trace += covariance[a * m + a];
    for (size_t a = 0; a < m; a++)
        covariance[a * m + a] += RIDGE * trace / (double)m;
    if (!tsl_matrix_cholesky(m, covariance, &log_determinant))
        return false;
    for (size_t a = 0; a < m; a++)
        ink->weights[a] = ink->spectrum[a] = means[a] / counts[false] - means[m + a] / counts[true];
    tsl_matrix_cholesky_solve(m, covariance, ink->weights);

    double response = 0;
    for (size_t a = 0; a < m; a++)
        response += ink->weights[a] * ink->spectrum[a];
    for (size_t a = 0; a < m; a++)
        ink->weights[a] /= response;
    return response > 0;
}

static void measure_amounts(const TslDataset *scan, const Ink *ink, float *amounts)
{
    memset(amounts, 0, tsl_grid_sites(scan->grid) * sizeof *amounts);
    for (size_t i = 0; i < scan->n_data; i++) {
        const TslChannel *channel = scan->data[i];
        const float weight = (float)ink->weights[i];
        const float mean = (float)(channel->mean - channel->origin);

        for (size_t site = 0; channel->deviation > 0 && site < channel->length; site++)
            amounts[site] += weight * (mean - channel->values[site]);
    }
}

static void keep_only_ink(TslDraft *draft, const Ink *ink, const float *amounts)
{
    for (size_t row = 0; row < draft->input->n_data; row++) {
        const TslChannel *channel = tsl_draft_channel(draft, row);
        const float mean = (float)(channel->mean - channel->origin);
        float *offset = draft->made->channels[row].offset;
        float *values = offset ? tsl_draft_edit(draft, row) : NULL;

        for (size_t site = 0; values && site < draft->n_sites; site++) {
            const float inked = mean - (float)ink->spectrum[row] * amounts[site];

            offset[site] += isnan(inked) ? 0 : values[site] - inked;
            values[site] = inked;
        }
    }
    draft->made->has_one_ink = true;
    tsl_draft_seal(draft);
}

void tsl_find_main_ink(TslDraft *draft)
{
    const TslDataset *scan = draft->made->corrected;

    if (!draft->settings->finds_main_ink || draft->n_varying <= N_COLOURS)
        return;

    g_autofree float *amounts = tsl_draft_new_plane(draft, sizeof *amounts);
    g_autofree uint8_t *is_ink = tsl_draft_new_plane(draft, sizeof *is_ink);
    g_autofree Ink *ink = g_new(Ink, 1);
    for (size_t row = 0; row < scan->n_data; row++)
        ink->weights[row] = 1;
    for (int round = 0; !tsl_draft_has_ended(draft); round++) {
        measure_amounts(scan, ink, amounts);
        if (round == N_MATCHINGS) {
            keep_only_ink(draft, ink, amounts);
            return;
        }

        const float threshold = tsl_otsu_threshold(amounts, draft->n_sites);
        for (size_t site = 0; site < draft->n_sites; site++)
            is_ink[site] = amounts[site] > threshold;
        drop_other_inks(draft, is_ink);
        if (!match_ink(scan, is_ink, ink))
            return;
    }
}
