/* Fractions under Dirichlet laws, by expectation propagation; see tsl-fraction-pass.h. */
#include "kernels/tsl-kernel-table.h"
#include "kernels/tsl-vector.h"

#define MOST TSL_MAX_MATERIALS
#define ROUNDS 3

/* A factor narrows its cavity no more than this, or taking it out again would leave rounding. */
#define LEAST_NARROWING 1e-3F

/* A class that is less probable than this at every site of a vector is passed over. */
#define NEGLIGIBLE 1e-4F

/* Noise seldom has more than this many times its mean square. Beyond, a site is given its own. */
#define OUTLYING 4.0F

/* Likewise a site that is more deviations than this outside a face, which single precision could
 * not follow. */
#define FARTHEST 200.0F

/* No true logarithm of a site's density comes near the first from below, or the second in size. */
#define MOST_MASS 100.0F
#define HUGE_MASS 1e7F

typedef struct {
    Floats brightness, spread; /* b, and the variance of a coordinate over b^2 */
    Floats off_square;         /* what lies off the simplex, over b, squared */
    Floats seen[MOST];         /* the fractions by least squares */
} Sites;

typedef struct {
    Floats log_mass;
    Floats mean[MOST], covariance[MOST * MOST];
    Floats logarithms[MOST];
} Belief;

/* The logarithm of a factor's Gaussian stand-in, about the point `anchor`. */
typedef struct {
    Floats anchor, value, slope, curvature;
} StandIn;

/* Over the classes: the means of p - seen, and of its outer product. */
typedef struct {
    Floats shift[MOST], products[MOST * MOST];
} Mixture;

static inline Floats smaller(Floats a, Floats b)
{
    return -larger(-a, -b);
}

static inline Floats square_root(Floats vector)
{
#ifdef NATIVE
    return NATIVE(sqrt)(vector);
#else
    return root(vector);
#endif
}

static void load_sites(const TslFractionTable *table, const TslFractionSpan *span, size_t at,
                       Sites *sites)
{
    const size_t n = table->n_sources;
    const float *coordinates = span->coordinates + at;
    const Floats brightness = larger(load(coordinates), splat(table->darkest));
    const Floats scale = 1 / brightness;
    const Floats noise = (table->noise + table->noise_slope * brightness) * scale * scale;

    sites->brightness = larger(load(coordinates), splat(0));
    sites->off_square = splat(0);
    for (size_t a = n; a < table->n_dims; a++) {
        const Floats off = load(coordinates + a * span->stride) * scale;
        sites->off_square += off * off;
    }
    sites->spread = larger(larger(noise, splat(table->least_spread)),
                           sites->off_square / (OUTLYING * (float)(table->n_dims - n + 2)));
    for (size_t j = 0; j < n; j++) {
        sites->seen[j] = splat(table->fractions[j * n]);
        for (size_t a = 1; a < n; a++)
            sites->seen[j] +=
                table->fractions[j * n + a] * scale * load(coordinates + a * span->stride);

        const Floats outside = larger(-sites->seen[j], splat(0)) / FARTHEST;
        sites->spread = larger(sites->spread, outside * outside / table->covariance[j * n + j]);
    }
}

static inline void sum_series(const TslDirichletFactor *factor, Floats place, Floats *sums)
{
    Floats later[TSL_N_SERIES] = {{0}};

    memset(sums, 0, sizeof later);
    for (size_t i = TSL_SERIES_LENGTH; i-- > 0;) {
        for (size_t s = 0; s < TSL_N_SERIES; s++) {
            const Floats sum = (i > 0 ? 2 * place : place) * sums[s] - later[s];

            later[s] = sums[s];
            sums[s] = sum + factor->series[i][s];
        }
    }
}

/* Takes fraction j's stand-in out of the belief, and puts in one that suits the factor. */
static void refine(const TslDirichletFactor *factor, size_t n, size_t j, Floats widest,
                   StandIn *stand_in, Belief *belief)
{
    const float c = factor->concentration;
    const Floats variance = larger(belief->covariance[j * n + j], 1e-7F * widest);
    const Floats gap = belief->mean[j] - stand_in->anchor;
    const Floats slope = stand_in->slope - stand_in->curvature * gap;
    const Floats cavity = 1 / larger(1 / variance - stand_in->curvature, 1 / widest);
    const Floats deviation = square_root(cavity);
    const Floats t = (belief->mean[j] - cavity * slope) / deviation;
    const Floats radius = square_root(t * t + 4 * c);
    const Floats far = (magnitude(t) + radius) / 2;
    const Floats mode = choose(t > 0, far, c / far);
    const Floats width = 1 / (mode * mode + c); /* squared */
    const Floats log_mode = logarithm(mode * deviation);
    Floats sums[TSL_N_SERIES];
    Floats column[MOST];

    sum_series(factor, t / radius, sums);

    const Floats rise = c / mode; /* the mode less t */
    const Floats lift = mode * width * sums[TSL_SERIES_MEAN];
    const Floats free = mode * mode * width;
    const Floats narrowing =
        smaller(larger(free * sums[TSL_SERIES_VARIANCE], splat(LEAST_NARROWING)), splat(1));
    const Floats log_mass =
        sums[TSL_SERIES_MASS] + (c - 1) * log_mode + (logarithm(free) - rise * rise) / 2;

    belief->log_mass += log_mass - stand_in->value - (stand_in->slope + slope) * gap / 2 +
                        (logarithm(cavity / variance) + cavity * slope * slope) / 2;
    belief->logarithms[j] = log_mode + sums[TSL_SERIES_LOGARITHM];
    *stand_in = (StandIn){(mode + lift) * deviation,
                          log_mass + ((rise + lift) * (rise + lift) - logarithm(narrowing)) / 2,
                          (rise + lift) / deviation, (1 / narrowing - 1) / cavity};

    const Floats inverse = 1 / variance;
    const Floats move = (stand_in->anchor - belief->mean[j]) * inverse;
    const Floats change = (narrowing * cavity - variance) * inverse * inverse;

    memcpy(column, belief->covariance + j * n, n * sizeof *column);
    for (size_t a = 0; a < n; a++) {
        belief->mean[a] += column[a] * move;
        for (size_t b = 0; b < n; b++)
            belief->covariance[a * n + b] += change * column[a] * column[b];
    }
}

static bool matters(Floats weight)
{
    return sum_lanes(keep(weight > NEGLIGIBLE, splat(1))) > 0;
}

/* Propagation need not converge. Where it has left the simplex, the class explains nothing. */
static void discard_failures(size_t n, Belief *belief)
{
    Floats size =
        magnitude(belief->log_mass) / HUGE_MASS + larger(belief->log_mass, splat(0)) / MOST_MASS;

    for (size_t j = 0; j < n; j++)
        size += magnitude(belief->mean[j]) + magnitude(belief->covariance[j * n + j]) +
                magnitude(belief->logarithms[j]) / HUGE_MASS;

    const Floats failed = choose(size < (float)n + 3, splat(0), splat(1));
    if (!matters(failed))
        return;
    belief->log_mass = choose(failed > 0, splat(-FARTHEST * FARTHEST), belief->log_mass);
    for (size_t j = 0; j < n; j++) {
        belief->mean[j] = choose(failed > 0, splat(1 / (float)n), belief->mean[j]);
        belief->logarithms[j] = keep(failed == 0, belief->logarithms[j]);
    }
    for (size_t i = 0; i < n * n; i++)
        belief->covariance[i] = keep(failed == 0, belief->covariance[i]);
}

static void infer(const TslFractionTable *table, const Sites *sites, size_t k, Belief *belief)
{
    const size_t n = table->n_sources;
    const TslDirichletClass *class = &table->classes[k];
    /* Noise far wider than the simplex only tilts it, and narrower noise can give the same tilt. */
    const Floats spread = smaller(sites->spread, splat(table->most_spread));
    const float centre = 1 / (float)n;
    StandIn stand_ins[MOST];

    memset(stand_ins, 0, n * sizeof *stand_ins);
    belief->log_mass = splat(class->log_normaliser);
    for (size_t j = 0; j < n; j++) {
        belief->mean[j] = centre + (sites->seen[j] - centre) * spread / sites->spread;
        belief->logarithms[j] = splat(0);
    }
    for (size_t i = 0; i < n * n; i++)
        belief->covariance[i] = table->covariance[i] * spread;
    for (size_t i = 0; n > 1 && i < ROUNDS * n; i++) {
        const size_t j = class->order[i % n];

        refine(&class->factors[j], n, j, table->covariance[j * n + j] * spread, &stand_ins[j],
               belief);
    }
    discard_failures(n, belief);
}

/* `scores` receives those of the concentrations. */
static void mix_classes(const TslFractionTable *table, const TslFractionSpan *span, size_t at,
                        const Sites *sites, Mixture *mixture, Floats *scores)
{
    const size_t n = table->n_sources;
    Floats total = splat(1e-20F);
    Belief belief;

    memset(mixture->shift, 0, n * sizeof(Floats));
    memset(mixture->products, 0, n * n * sizeof(Floats));
    memset(scores, 0, table->n_classes * n * sizeof(Floats));
    for (size_t k = 0; k < table->n_classes; k++) {
        const Floats weight = load(span->weights + k * span->stride + at);

        if (!matters(weight))
            continue;
        infer(table, sites, k, &belief);
        total += weight;
        for (size_t a = 0; a < n; a++) {
            const Floats shift = belief.mean[a] - sites->seen[a];

            mixture->shift[a] += weight * shift;
            for (size_t b = 0; b < n; b++)
                mixture->products[a * n + b] +=
                    weight *
                    (belief.covariance[a * n + b] + shift * (belief.mean[b] - sites->seen[b]));
            scores[k * n + a] =
                weight * (belief.logarithms[a] - table->classes[k].factors[a].mean_logarithm);
        }
    }
    total = 1 / total;
    for (size_t a = 0; a < n; a++) {
        mixture->shift[a] *= total;
        for (size_t b = 0; b < n; b++)
            mixture->products[a * n + b] *= total;
    }
}

/* Fills in the scores of the vertices. Returns the square of how far the posterior lies from what
 * was seen, in units of the noise. */
static Floats score_vertices(const TslFractionTable *table, const Sites *sites,
                             const Mixture *mixture, Floats *scores)
{
    const size_t n = table->n_sources;
    const Floats scale = 1 / sites->spread;
    Floats distance = {0};

    for (size_t j = 0; j < n; j++) {
        Floats pulls[MOST];

        for (size_t i = 0; i < n; i++) {
            pulls[i] = splat(0);
            for (size_t a = 0; a < n; a++)
                pulls[i] -= table->precision[i * n + a] *
                            (mixture->products[a * n + j] + mixture->shift[a] * sites->seen[j]);
            distance += table->precision[i * n + j] * mixture->shift[i] * mixture->shift[j];
        }
        for (size_t i = 0; i < n; i++)
            if (i != j)
                *scores++ = (pulls[i] - pulls[j]) * scale;
    }
    return distance * scale;
}

/* The planes of one chunk, in the scratch. */
typedef struct {
    float *scores, *regression, *moments;
    Floats misfit;
} Chunk;

static void put_amounts(const TslFractionTable *table, const TslFractionSpan *span, size_t at,
                        const Sites *sites, const Mixture *mixture, const Chunk *chunk)
{
    const size_t n = table->n_sources;
    const size_t slot = at % TSL_FRACTION_CHUNK;
    const Floats present = load(span->present + at);
    const Floats weight = present / square_root(sites->spread);
    const Floats brightness = larger(sites->brightness, splat(table->darkest));
    const Floats variability =
        table->counts_variability ? sites->off_square / (float)MAX(table->n_dims - n, 1) : splat(0);

    store(chunk->moments + slot, present);
    for (size_t j = 0; j < n; j++) {
        const Floats fraction = larger(sites->seen[j] + mixture->shift[j], splat(0));
        const Floats doubt =
            larger(mixture->products[j * n + j] - mixture->shift[j] * mixture->shift[j], splat(0));
        const Floats amount = table->amounts[j] * sites->brightness * fraction * present;
        const Floats scale = table->amounts[j] * brightness * present;
        const Floats variance = doubt + fraction * fraction * smaller(sites->spread, splat(1));

        store(chunk->regression + j * TSL_CHUNK_STRIDE + slot, fraction * weight);
        store(chunk->moments + (1 + j) * TSL_CHUNK_STRIDE + slot, amount);
        store(chunk->moments + (1 + n + j) * TSL_CHUNK_STRIDE + slot,
              amount * amount + scale * scale * doubt);
        if (!span->output)
            continue;
        store(span->output + j * span->stride + at, amount);
        store(span->output + (n + j) * span->stride + at,
              scale * square_root(variance + smaller(variability * table->covariance[j * n + j],
                                                     splat(1.0F / 12))));
    }
    for (size_t a = n; a < table->n_dims; a++)
        store(chunk->regression + a * TSL_CHUNK_STRIDE + slot,
              load(span->coordinates + a * span->stride + at) * weight / brightness);
}

static void weigh_sites(const TslFractionTable *table, const TslFractionSpan *span, size_t at,
                        const Sites *sites, bool wants_scores, Chunk *chunk)
{
    const size_t n = table->n_sources;
    const size_t n_scores = tsl_fraction_totals(table).n_scores;
    const Floats present = load(span->present + at);
    Floats scores[MOST * (MOST + TSL_MAX_CLASSES)];
    Mixture mixture;

    mix_classes(table, span, at, sites, &mixture, scores + n * (n - 1));
    put_amounts(table, span, at, sites, &mixture, chunk);
    if (!wants_scores)
        return;

    /* Far outside the simplex, a score's square overstates the curvature by that distance. */
    const Floats excess = square_root(
        larger(score_vertices(table, sites, &mixture, scores) / (float)(n + 4), splat(1)));
    const Floats scale = present / excess;
    float *slot = chunk->scores + at % TSL_FRACTION_CHUNK;

    for (size_t i = 0; i < n_scores; i++)
        store(slot + i * TSL_CHUNK_STRIDE, scores[i] * scale);
    store(slot + n_scores * TSL_CHUNK_STRIDE, excess);
    chunk->misfit -= present * sites->off_square / sites->spread / 2;
}

static void add_chunk(const TslFractionTable *table, const float *weights, size_t class_stride,
                      const Chunk *chunk, size_t length, double *totals)
{
    const size_t n = table->n_sources;
    const TslFractionTotals at = tsl_fraction_totals(table);
    const size_t size = at.n_scores + 1;
    const TslPlaneView amounts = {chunk->moments + TSL_CHUNK_STRIDE, n, TSL_CHUNK_STRIDE};

    /* Strips of rows, each up to the diagonal. */
    for (size_t row = 0; row < size; row += TILE) {
        const size_t end = MIN(row + TILE, size);
        double strip[TILE * (MOST * (MOST + TSL_MAX_CLASSES) + 1)];

        memset(strip, 0, TILE * end * sizeof *strip);
        TSL_KERNEL(correlate)
        ((TslPlaneView){chunk->scores + row * TSL_CHUNK_STRIDE, end - row, TSL_CHUNK_STRIDE},
         (TslPlaneView){chunk->scores, end, TSL_CHUNK_STRIDE}, length, strip);
        for (size_t r = row; r < end; r++)
            for (size_t column = 0; column <= r; column++)
                totals[at.scores + r * size + column] += strip[(r - row) * end + column];
    }
    TSL_KERNEL(correlate)
    ((TslPlaneView){chunk->regression, table->n_dims, TSL_CHUNK_STRIDE},
     (TslPlaneView){chunk->regression, n, TSL_CHUNK_STRIDE}, length, totals + at.regression);
    TSL_KERNEL(correlate)
    ((TslPlaneView){weights, table->n_classes, class_stride},
     (TslPlaneView){chunk->moments, 1 + 2 * n, TSL_CHUNK_STRIDE}, length, totals + at.classes);
    TSL_KERNEL(correlate)(amounts, amounts, length, totals + at.products);
}

void TSL_KERNEL(infer_fractions)(const TslFractionTable *table, const TslFractionSpan *span,
                                 void *scratch, double *totals)
{
    Chunk chunk = {.scores = scratch};

    chunk.regression = chunk.scores + (tsl_fraction_totals(table).n_scores + 1) * TSL_CHUNK_STRIDE;
    chunk.moments = chunk.regression + table->n_dims * TSL_CHUNK_STRIDE;
    for (size_t first = 0; first < span->length; first += TSL_FRACTION_CHUNK) {
        const size_t length = MIN(TSL_FRACTION_CHUNK, span->length - first);

        for (size_t at = first; at < first + length; at += LANES) {
            Sites sites;
            Belief belief;

            load_sites(table, span, at, &sites);
            if (span->weights)
                weigh_sites(table, span, at, &sites, totals != NULL, &chunk);
            for (size_t k = 0; !span->weights && k < table->n_classes; k++) {
                infer(table, &sites, k, &belief);
                store(span->output + k * span->stride + at,
                      belief.log_mass * load(span->present + at));
            }
        }
        if (totals)
            add_chunk(table, span->weights + first, span->stride, &chunk, length, totals);
    }
    if (totals)
        totals[tsl_fraction_totals(table).misfit] += sum_lanes(chunk.misfit);
}
