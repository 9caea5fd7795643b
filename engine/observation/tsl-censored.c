/* Clipped values as censored ones, by stochastic EM: each is drawn from its law beyond the limit,
 * given the other channels. That law is Gaussian at first, as in Tobin's regression. Where the
 * other channels leave much open, it then comes from FastICA's sources and their histograms. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "core/tsl-random.h"
#include "methods/tsl-first-guess.h"
#include "observation/tsl-conditional.h"
#include "observation/tsl-parts.h"

#define GAUSSIAN_ROUNDS 12
#define SOURCE_ROUNDS 12

/* With more channels, or less left open, the Gaussian law is near enough. */
#define MOST_UNMIXED ((size_t)8)
#define LEAST_OPEN 0.01

#define ICA_SITES ((size_t)32768)

/* Histograms reach so many deviations either way. */
#define REACH 6.0
#define N_BINS ((size_t)96)

/* Values that a draw chooses from, up to so many conditional deviations past the limit or mean. */
#define N_CANDIDATES ((size_t)24)
#define CANDIDATE_REACH 4.0

typedef struct {
    size_t site, row;
    float limit; /* as corrected */
    int sign;    /* of the side that the true value lies on */
} Clipped;

typedef struct {
    size_t n_sources;
    double unmixing[MOST_UNMIXED * MOST_UNMIXED];
    double densities[MOST_UNMIXED][N_BINS + 1];
} Sources;

static GArray *list_clipped(const TslDraft *draft)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Clipped));

    for (size_t row = 0; row < draft->input->n_data; row++) {
        const TslChannel *input = draft->input->data[row];
        const TslChannel *channel = tsl_draft_channel(draft, row);
        const uint8_t *flags = draft->made->channels[row].flags;

        for (size_t site = 0; flags && channel->deviation > 0 && site < draft->n_sites; site++) {
            const bool is_high = input->origin + (double)input->values[site] > input->mean;
            const Clipped clipped = {site, row, channel->values[site], is_high ? 1 : -1};

            if (flags[site] == TSL_FLAG_CLIPPED)
                g_array_append_val(list, clipped);
        }
    }
    return list;
}

static double project(const Sources *sources, size_t j, const double *point)
{
    double value = 0;

    for (size_t i = 0; i < sources->n_sources; i++)
        value += sources->unmixing[j * sources->n_sources + i] * point[i];
    return value;
}

static double place_of(double value)
{
    return CLAMP((value + REACH) / (2 * REACH), 0, 1 - 1e-9) * N_BINS;
}

static void count_values(const TslDraft *draft, const TslConditional *law, Sources *sources)
{
    for (size_t i = 0; i < MIN(draft->n_sites, TSL_DRAFT_SAMPLE); i++) {
        double point[MOST_UNMIXED];

        tsl_conditional_read(law, tsl_draft_sample_site(draft, i), point);
        for (size_t j = 0; j < sources->n_sources && !isnan(project(sources, j, point)); j++) {
            const double place = place_of(project(sources, j, point));
            const size_t bin = (size_t)place;

            sources->densities[j][bin] += 1 - (place - (double)bin);
            sources->densities[j][bin + 1] += place - (double)bin;
        }
    }
}

static void find_sources(const TslDraft *draft, const TslConditional *law, Sources *sources)
{
    const size_t m = law->channels->n_used;
    g_autoptr(TslWhitening) whitening = tsl_whitening_new(law->channels, m);
    g_autoptr(TslPlanes) planes = tsl_whitening_project(whitening, draft->cancellable);
    g_autoptr(TslPlanes) sample = tsl_planes_sample(planes, ICA_SITES);
    g_autoptr(TslModel) model = tsl_model_new(whitening, m);
    double earlier[MOST_UNMIXED * MOST_UNMIXED];

    /* It goes on from the last round's sources. */
    if (sources->n_sources == m) {
        tsl_matrix_pseudo_inverse(m, m, sources->unmixing, earlier);
        tsl_matrix_multiply(TSL_AB, m, m, m, whitening->projection, earlier, model->mixing);
    }
    tsl_trial_ica(sample, model, NULL, draft->cancellable);

    g_autofree double *unmixing = tsl_model_unmixing(model);
    sources->n_sources = m;
    tsl_matrix_multiply(TSL_AB, m, m, m, unmixing, whitening->projection, sources->unmixing);
    /* No value is impossible. */
    for (size_t j = 0; j < m; j++)
        for (size_t bin = 0; bin <= N_BINS; bin++)
            sources->densities[j][bin] =
                0.1 * exp(-fabs(REACH * (2 * (double)bin / N_BINS - 1)) / 2);
    count_values(draft, law, sources);
}

/* How far beyond the limit, which `point` is at. */
static double draw_by_sources(const Sources *sources, const double *point, size_t index,
                              double span, gsl_rng *rng)
{
    const double step = span / N_CANDIDATES;
    const double shift = gsl_rng_uniform(rng);
    double weights[N_CANDIDATES];
    double total = 0;

    for (size_t c = 0; c < N_CANDIDATES; c++)
        weights[c] = 1;
    for (size_t j = 0; j < sources->n_sources; j++) {
        const double at_limit = project(sources, j, point);
        const double slope = step * sources->unmixing[j * sources->n_sources + index];

        for (size_t c = 0; c < N_CANDIDATES; c++) {
            const double place = place_of(at_limit + slope * ((double)c + shift));
            const double *density = sources->densities[j] + (size_t)place;

            weights[c] *= density[0] + (density[1] - density[0]) * (place - floor(place));
        }
    }
    for (size_t c = 0; c < N_CANDIDATES; c++)
        total += weights[c];

    size_t chosen = 0;
    for (total *= gsl_rng_uniform(rng); chosen + 1 < N_CANDIDATES && total > weights[chosen];)
        total -= weights[chosen++];
    return step * ((double)chosen + shift);
}

/* For a standard Gaussian above `limit`. */
static double draw_tail(double limit, gsl_rng *rng)
{
    double value;

    if (limit > 0)
        return gsl_ran_ugaussian_tail(rng, limit);
    do
        value = gsl_ran_gaussian_ziggurat(rng, 1);
    while (value < limit);
    return value;
}

/* `sources` is NULL for the Gaussian law. Returns the largest variance that was left open. */
static double draw_all(TslDraft *draft, const GArray *list, Sources *sources, gsl_rng *rng)
{
    g_auto(TslConditional) law = tsl_conditional_of(draft);
    const size_t m = law.channels->n_used;
    size_t indexes[TSL_MAX_CHANNELS] = {0};
    double most_open = 0;

    if (!law.precision || (sources && law.channels->rank < m))
        return 0;
    if (sources)
        find_sources(draft, &law, sources);
    for (size_t i = 0; i < m; i++)
        indexes[law.channels->used[i]] = i;
    for (size_t i = 0; i < list->len && !tsl_draft_has_ended(draft); i++) {
        const Clipped *clipped = &g_array_index(list, Clipped, i);
        const size_t index = indexes[clipped->row];
        const double deviation = 1 / sqrt(law.precision[index * m + index]);
        const double step = clipped->sign * deviation;
        double point[TSL_MAX_CHANNELS];

        tsl_conditional_read(&law, clipped->site, point);
        point[index] = tsl_conditional_scale(&law, index, clipped->limit);

        /* The limit, in deviations outward from the conditional mean. */
        const double limit = step * tsl_conditional_pull(&law, point, index);
        if (!isfinite(limit))
            continue;

        const double beyond = sources
                                  ? draw_by_sources(sources, point, index,
                                                    step * (CANDIDATE_REACH + fmax(-limit, 0)), rng)
                                  : step * (draw_tail(limit, rng) - limit);
        tsl_draft_edit(draft, clipped->row)[clipped->site] =
            tsl_conditional_unscale(&law, index, point[index] + beyond);
        most_open = fmax(most_open, deviation * deviation);
    }
    return most_open;
}

void tsl_draw_censored(TslDraft *draft)
{
    if (draft->made->n_clipped == 0 || tsl_draft_has_ended(draft))
        return;

    g_autoptr(GArray) list = list_clipped(draft);
    g_autoptr(gsl_rng) rng = tsl_random_new(1, 0);
    g_autofree Sources *sources = g_new0(Sources, 1);
    /* With fewer clipped values, each round forgets more of the last. */
    const int scale = list->len < draft->n_sites / 50 ? 4 : 1;
    double open = 0;

    for (int round = 0; round < GAUSSIAN_ROUNDS / scale; round++)
        open = draw_all(draft, list, NULL, rng);
    for (int round = 0;
         round < SOURCE_ROUNDS / scale && open > LEAST_OPEN && draft->n_varying <= MOST_UNMIXED;
         round++)
        draw_all(draft, list, sources, rng);
    tsl_draft_seal(draft);
}
