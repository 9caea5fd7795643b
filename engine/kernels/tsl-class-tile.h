/* The class-likelihood kernel, on a tile of TILE vectors of sites. Every estimator and every kind
 * of label field is built on it. Arrays hold one row of TILE vectors for each feature or class. */
#pragma once

#include <Random123/threefry.h>
#include <math.h>

#include "kernels/tsl-sweep.h"
#include "kernels/tsl-vector.h"

typedef Floats Row[TILE];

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

/* Takes log-priors in `weights`, and leaves prior times likelihood there, divided by e^peak. */
static inline void tile_weigh(const Tile *tile, Row *restrict weights, Floats *restrict peak)
{
    const size_t n_joint = tile->table->n_joint;
    const size_t n_features = tile->table->n_features;
    const float *coefficients = tile->table->coefficients;

    for (size_t u = 0; u < TILE; u++)
        peak[u] = splat(-INFINITY);
    for (size_t c = 0; c < n_joint; c++) {
        Row logit;
        for (size_t u = 0; u < TILE; u++)
            logit[u] = weights[c][u];
        add_combination(coefficients + c * n_features, tile->features, n_features, logit);
        for (size_t u = 0; u < TILE; u++) {
            weights[c][u] = logit[u];
            peak[u] = larger(peak[u], logit[u]);
        }
    }
    for (size_t c = 0; c < n_joint; c++)
        for (size_t u = 0; u < TILE; u++)
            weights[c][u] = exponential(weights[c][u] - peak[u]);
}

/* Scales `count` vectors, `stride` apart, to sum to 1. Returns what they summed to. */
static inline Floats normalise(Floats *vectors, size_t count, size_t stride)
{
    Floats total = {0};

    for (size_t i = 0; i < count; i++)
        total += vectors[i * stride];
    const Floats scale = 1 / total;
    for (size_t i = 0; i < count; i++)
        vectors[i * stride] *= scale;
    return total;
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

static inline void tile_accumulate(const Tile *tile)
{
    const size_t n_joint = tile->table->n_joint;
    const size_t n_features = tile->table->n_features;
    Row *features = tile->features;
    Floats *sums = tile->sums;

    for (size_t c = 0; c < n_joint; c++) {
        Row weight;
        for (size_t u = 0; u < TILE; u++)
            weight[u] = tile->weights[c][u];
        for (size_t f = 0; f < n_features; f++, sums++) {
            Floats sum = *sums;
            for (size_t u = 0; u < TILE; u++)
                sum += weight[u] * features[f][u];
            *sums = sum;
        }
    }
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
