/* The class-likelihood kernel, on a tile of TILE vectors of sites. Every estimator and every kind
 * of label field is built on it. Arrays hold one row of TILE vectors for each feature or class. */
#pragma once

#include <Random123/threefry.h>
#include <math.h>

#include "kernels/tsl-sweep.h"
#include "kernels/tsl-vector.h"

typedef Floats Row[TILE];

/* Joint classes that are worked on together, so that each feature is loaded once for them all. */
#define CLASS_BLOCK (LANES == 16 ? (size_t)3 : (size_t)2)
#define UNROLLED static inline __attribute__((always_inline))

typedef struct {
    const TslSweep *sweep;
    const TslClassTable *table;
    const TslSpan *span;
    size_t slot; /* of the tile's first site */
    size_t step; /* slots from one vector of the tile to the next */
    Row *features;
    Row *weights; /* of the joint classes */
    Row *marginals;
    Floats *sums; /* joint classes x features, lane by lane */
    float *uniforms;
    Floats *spare; /* the rest of the scratch */
} Tile;

static inline void draw_uniforms(const TslSweep *sweep, const TslSpan *span, float *uniforms)
{
    const size_t quarter = TSL_SPAN_LENGTH / 4;
    const threefry4x32_key_t key = {{sweep->seed, sweep->draw, (uint32_t)span->index, 0}};

    for (size_t i = 0; i < quarter; i++) {
        const threefry4x32_ctr_t bits = threefry4x32((threefry4x32_ctr_t){{(uint32_t)i}}, key);
        for (size_t part = 0; part < 4; part++)
            uniforms[part * quarter + i] = (float)(int32_t)(bits.v[part] >> 8) * 0x1p-24F;
    }
}

static inline Tile tile_begin(const TslSweep *sweep, const TslSpan *span, size_t step,
                              void *scratch)
{
    const TslClassTable *table = sweep->table;
    const size_t n_sums = table->n_joint * table->n_features;
    Tile tile = {.sweep = sweep, .table = table, .span = span, .step = step, .uniforms = scratch};

    tile.features = (Row *)(tile.uniforms + TSL_SPAN_LENGTH);
    tile.weights = tile.features + table->n_features;
    tile.marginals = tile.weights + table->n_joint;
    tile.sums = (Floats *)(tile.marginals + table->n_marginals);
    tile.spare = tile.sums + n_sums;
    memset(tile.sums, 0, n_sums * sizeof(Floats));
    if (sweep->decision == TSL_LABELS_DRAWN)
        draw_uniforms(sweep, span, tile.uniforms);
    return tile;
}

static inline void tile_end(const Tile *tile, TslSweepTotals *totals)
{
    for (size_t i = 0; i < tile->table->n_joint * tile->table->n_features; i++)
        totals->sums[i] += sum_lanes(tile->sums[i]);
}

static inline size_t tile_slot(const Tile *tile, size_t u)
{
    return tile->slot + u * tile->step;
}

/* An unobserved site has all features zero: it is equally likely in any class and adds nothing. */
static inline void tile_load(const Tile *tile)
{
    const size_t n_dims = tile->table->n_dims;
    const float *basis = tile->table->basis;
    const size_t stride = tile->span->stride;
    Row *linear = tile->features + 1;

    for (size_t u = 0; u < TILE; u++) {
        const float *values = tile->span->values + tile_slot(tile, u);
        const Ints observed = magnitude(load(values)) < INFINITY;
        Row *product = linear + n_dims;

        tile->features[0][u] = keep(observed, splat(1));
        for (size_t a = 0; a < n_dims; a++) {
            Floats y = {0};
            for (size_t d = 0; d < n_dims; d++)
                y += basis[a * n_dims + d] * load(values + d * stride);
            linear[a][u] = y = keep(observed, y);
            for (size_t b = 0; b <= a; b++)
                (*product++)[u] = y * linear[b][u];
        }
    }
}

static inline void add_combination(const float *coefficients, Row *features, size_t count, Row sum)
{
    for (size_t f = 0; f < count; f++)
        for (size_t u = 0; u < TILE; u++)
            sum[u] += coefficients[f] * features[f][u];
}

UNROLLED void weigh_block(const Tile *tile, size_t first, size_t count, Row *log_priors, Row peak)
{
    const size_t n_features = tile->table->n_features;
    const float *coefficients = tile->table->coefficients + first * n_features;
    Row *features = tile->features;
    Row *weights = tile->weights + first;
    Row logits[CLASS_BLOCK];

    for (size_t c = 0; c < count; c++)
        for (size_t u = 0; u < TILE; u++)
            logits[c][u] = log_priors[first + c][u];
    for (size_t f = 0; f < n_features; f++)
        for (size_t c = 0; c < count; c++)
            for (size_t u = 0; u < TILE; u++)
                logits[c][u] += coefficients[c * n_features + f] * features[f][u];
    for (size_t c = 0; c < count; c++)
        for (size_t u = 0; u < TILE; u++)
            peak[u] = larger(peak[u], weights[c][u] = logits[c][u]);
}

/* Leaves a painted site only the joint classes that have its label. */
static inline void tile_hold(const Tile *tile, size_t u, Floats *peak)
{
    const TslClassTable *table = tile->table;
    const int32_t *sites = tile->span->sites + tile_slot(tile, u);

    for (size_t j = 0, run = table->n_joint; j < table->n_sources; j++) {
        const uint8_t *held = tile->span->held + j * tile->span->n_sites;
        Ints labels = {0};
        bool has_any = false;

        run /= table->n_classes[j];
        for (size_t lane = 0; lane < LANES; lane++) {
            const size_t label = sites[lane] == TSL_NO_SITE ? 0 : held[sites[lane]];

            labels[lane] = label <= table->n_classes[j] ? (int32_t)label : 0;
            has_any |= label > 0;
        }
        if (!has_any)
            continue;
        *peak = splat(-INFINITY);
        for (size_t c = 0; c < table->n_joint; c++) {
            const Ints is_barred =
                (labels > 0) & (labels != (int32_t)(c / run % table->n_classes[j] + 1));

            tile->weights[c][u] = choose(is_barred, splat(-1e30F), tile->weights[c][u]);
            *peak = larger(*peak, tile->weights[c][u]);
        }
    }
}

/* Leaves prior times likelihood in the weights, divided by e^peak, and their sum in `total`.
 * `log_priors` may be the weights. */
static inline void tile_weigh(const Tile *tile, Row *log_priors, Floats *restrict peak,
                              Floats *restrict total)
{
    const size_t n_joint = tile->table->n_joint;
    Row *weights = tile->weights;
    size_t first = 0;

    for (size_t u = 0; u < TILE; u++)
        peak[u] = splat(-INFINITY);
    for (; first + CLASS_BLOCK <= n_joint; first += CLASS_BLOCK)
        weigh_block(tile, first, CLASS_BLOCK, log_priors, peak);
    for (; first < n_joint; first++)
        weigh_block(tile, first, 1, log_priors, peak);
    for (size_t u = 0; tile->span->held && u < TILE; u++)
        tile_hold(tile, u, &peak[u]);
    for (size_t u = 0; u < TILE; u++) {
        const Floats top = peak[u];
        Floats sum = {0};

        for (size_t c = 0; c < n_joint; c++)
            sum += weights[c][u] = exponential(weights[c][u] - top);
        total[u] = sum;
    }
}

static inline void divide_rows(Row *restrict rows, size_t count, const Floats *restrict total)
{
    Row scale;

    for (size_t u = 0; u < TILE; u++)
        scale[u] = 1 / total[u];
    for (size_t i = 0; i < count; i++)
        for (size_t u = 0; u < TILE; u++)
            rows[i][u] *= scale[u];
}

/* Gives all of vector `u`'s weight to one joint class, the best or a drawn one. */
static inline void tile_decide(const Tile *tile, size_t u)
{
    const size_t n_joint = tile->table->n_joint;
    Row *weights = tile->weights;
    Floats chosen = {0};

    if (tile->sweep->decision == TSL_LABELS_BEST) {
        Floats best = weights[0][u];
        for (size_t c = 1; c < n_joint; c++) {
            chosen = choose(weights[c][u] > best, splat((float)c), chosen);
            best = larger(best, weights[c][u]);
        }
    } else {
        Floats total = {0};
        for (size_t c = 0; c < n_joint; c++)
            weights[c][u] = total += weights[c][u];
        const Floats threshold = total * load(tile->uniforms + tile_slot(tile, u));
        for (size_t c = 0; c + 1 < n_joint; c++)
            chosen += keep(weights[c][u] <= threshold, splat(1));
    }
    for (size_t c = 0; c < n_joint; c++)
        weights[c][u] = keep(chosen == (float)c, splat(1));
}

static inline void tile_marginalise(const Tile *tile)
{
    const size_t n_joint = tile->table->n_joint;
    Row *weights = tile->weights;
    Row *marginal = tile->marginals;
    size_t period = n_joint;

    for (size_t j = 0; j < tile->table->n_sources; j++) {
        const size_t run = period / tile->table->n_classes[j];
        for (size_t start = 0; start < period; start += run, marginal++) {
            Row sum = {{0}};
            for (size_t first = start; first < n_joint; first += period)
                for (size_t c = first; c < first + run; c++)
                    for (size_t u = 0; u < TILE; u++)
                        sum[u] += weights[c][u];
            for (size_t u = 0; u < TILE; u++)
                (*marginal)[u] = sum[u];
        }
        period = run;
    }
}

UNROLLED void accumulate_block(const Tile *tile, size_t first, size_t count)
{
    const size_t n_features = tile->table->n_features;
    Row *features = tile->features;
    Floats *sums = tile->sums + first * n_features;
    Row weights[CLASS_BLOCK];

    for (size_t c = 0; c < count; c++)
        for (size_t u = 0; u < TILE; u++)
            weights[c][u] = tile->weights[first + c][u];
    for (size_t f = 0; f < n_features; f++) {
        Floats block[CLASS_BLOCK];
        for (size_t c = 0; c < count; c++)
            block[c] = sums[c * n_features + f];
        for (size_t u = 0; u < TILE; u++)
            for (size_t c = 0; c < count; c++)
                block[c] += weights[c][u] * features[f][u];
        for (size_t c = 0; c < count; c++)
            sums[c * n_features + f] = block[c];
    }
}

static inline void tile_accumulate(const Tile *tile)
{
    const size_t n_joint = tile->table->n_joint;
    size_t first = 0;

    for (; first + CLASS_BLOCK <= n_joint; first += CLASS_BLOCK)
        accumulate_block(tile, first, CLASS_BLOCK);
    for (; first < n_joint; first++)
        accumulate_block(tile, first, 1);
}

/* Writes the table's outputs and the marginals to the span. */
static inline void tile_read_out(const Tile *tile)
{
    const TslClassTable *table = tile->table;
    const float *readout = table->readout;
    float *output = tile->span->outputs;

    for (size_t o = 0; o < table->n_outputs; o++, output += TSL_SPAN_LENGTH) {
        Row mean = {{0}};
        for (size_t c = 0; c < table->n_joint; c++, readout += 1 + table->n_terms) {

            Row value;
            for (size_t u = 0; u < TILE; u++)
                value[u] = splat(readout[0]);
            add_combination(readout + 1, tile->features, table->n_terms, value);
            for (size_t u = 0; u < TILE; u++)
                mean[u] += tile->weights[c][u] * value[u];
        }
        for (size_t u = 0; u < TILE; u++)
            store(output + tile_slot(tile, u), mean[u]);
    }
    for (size_t m = 0; m < table->n_marginals; m++, output += TSL_SPAN_LENGTH)
        for (size_t u = 0; u < TILE; u++)
            store(output + tile_slot(tile, u), tile->marginals[m][u]);
}
