/* Labels of a signal: forward-backward, Viterbi or backward sampling over the joint classes.
 *
 * Each lane follows one segment, and starts from what its neighbours left at their ends. A source
 * goes from class k to k' with probability w_k' (1 + coupling [k = k']) / (1 + coupling w_k). */
#include "kernels/tsl-class-tile.h"
#include "kernels/tsl-kernel-table.h"

/* Keeps products of two improbable things away from the denormals. */
#define NEGLIGIBLE 1e-15F

typedef struct {
    Tile tile;
    size_t lane;                    /* the first of the span's lanes that is being followed */
    float leave[TSL_MAX_MARGINALS]; /* 1 / (1 + coupling w_k) */
    float stay[TSL_MAX_MARGINALS];  /* the probability of k to k */
    /* For each step, then each joint class. */
    Floats *likelihoods;
    Floats *filtered;
    /* For each joint class. */
    Floats *ahead;    /* the evidence from the next site onward */
    Floats *partials; /* `ahead`, carried back through the last 1, 2, ... sources' transitions */
    Floats *forward;
    Floats log_likelihood;
    Floats agreements[TSL_MAX_JOINT_SOURCES];
} Chain;

/* The joint classes that differ only in one source's label lie `run` apart. */
typedef struct {
    size_t n_classes, run;
    float coupling;
    const float *weights, *leave, *stay;
} Axis;

static inline Axis axis_of(const Chain *chain, size_t j)
{
    const TslClassTable *table = chain->tile.table;
    size_t first = 0;
    size_t run = 1;

    for (size_t other = 0; other < table->n_sources; other++) {
        first += other < j ? table->n_classes[other] : 0;
        run *= other > j ? table->n_classes[other] : 1;
    }
    return (Axis){table->n_classes[j],  run,
                  table->coupling[j],   table->weights + first,
                  chain->leave + first, chain->stay + first};
}

/* One source's transition, from beliefs at a site to beliefs at the next. `to` may be `from`. */
static inline void carry_forward(Axis axis, size_t n_joint, bool best_path, const Floats *from,
                                 Floats *to)
{
    for (size_t block = 0; block < n_joint; block += axis.n_classes * axis.run) {
        for (size_t c = block; c < block + axis.run; c++) {
            Floats any = {0};
            for (size_t k = 0; k < axis.n_classes; k++) {
                const Floats leaving = from[c + k * axis.run] * axis.leave[k];
                any = best_path ? larger(any, leaving) : any + leaving;
            }
            for (size_t k = 0; k < axis.n_classes; k++) {
                const Floats same = from[c + k * axis.run];
                to[c + k * axis.run] =
                    best_path ? larger(any * axis.weights[k], same * axis.stay[k])
                              : (any + same * (axis.coupling * axis.leave[k])) * axis.weights[k];
            }
        }
    }
}

/* One source's transition, from evidence at a site to evidence at the one before. */
static inline void carry_back(Axis axis, size_t n_joint, const Floats *from, Floats *to)
{
    for (size_t block = 0; block < n_joint; block += axis.n_classes * axis.run) {
        for (size_t c = block; c < block + axis.run; c++) {
            Floats any = {0};
            for (size_t k = 0; k < axis.n_classes; k++)
                any += from[c + k * axis.run] * axis.weights[k];
            for (size_t k = 0; k < axis.n_classes; k++)
                to[c + k * axis.run] =
                    (any + from[c + k * axis.run] * (axis.coupling * axis.weights[k])) *
                    axis.leave[k];
        }
    }
}

static inline Floats weigh_stays(Axis axis, size_t n_joint, const Floats *before,
                                 const Floats *after)
{
    Floats sum = {0};

    for (size_t c = 0; c < n_joint;)
        for (size_t k = 0; k < axis.n_classes; k++)
            for (const size_t end = c + axis.run; c < end; c++)
                sum += before[c] * after[c] * axis.stay[k];
    return sum;
}

/* Sets `product` to a times b, or to a where b is NULL, scaled to sum to 1. Returns what it summed
 * to. */
static inline Floats combine(const Floats *a, const Floats *b, size_t count, Floats *product)
{
    Floats total = splat(1e-35F);

    for (size_t c = 0; c < count; c++)
        total += product[c] = b ? a[c] * b[c] : a[c];
    const Floats scale = 1 / total;
    for (size_t c = 0; c < count; c++)
        product[c] = larger(product[c] * scale, splat(NEGLIGIBLE));
    return total;
}

static void load_boundary(const Chain *chain, const float *boundary, Floats *vectors)
{
    for (size_t c = 0; c < chain->tile.table->n_joint; c++)
        vectors[c] = load(boundary + c * chain->tile.span->boundary_stride + chain->lane);
}

static void store_boundary(const Chain *chain, const Floats *vectors, float *boundary)
{
    for (size_t c = 0; c < chain->tile.table->n_joint && !chain->tile.sweep->read_only; c++)
        store(boundary + c * chain->tile.span->boundary_stride + chain->lane, vectors[c]);
}

static void filter(Chain *chain, const Axis *axes)
{
    Tile *tile = &chain->tile;
    const size_t n_joint = tile->table->n_joint;
    const bool best_path = tile->sweep->decision == TSL_LABELS_BEST;
    const Floats *previous = chain->forward;

    load_boundary(chain, tile->span->previous_tails, chain->forward);
    combine(chain->forward, NULL, n_joint, chain->forward);
    for (size_t step = 0; step < TSL_SEGMENT_LENGTH; step += TILE) {
        Row peak;
        Row sum;
        tile->slot = step * TSL_MAX_LANES + chain->lane;
        tile_load(tile);
        memset(tile->weights, 0, n_joint * sizeof(Row));
        tile_weigh(tile, tile->weights, peak, sum);
        for (size_t u = 0; u < TILE; u++) {
            Floats *likelihoods = chain->likelihoods + (step + u) * n_joint;
            Floats *filtered = chain->filtered + (step + u) * n_joint;
            for (size_t c = 0; c < n_joint; c++)
                likelihoods[c] = tile->weights[c][u];
            for (size_t j = 0; j < tile->table->n_sources; j++, previous = filtered)
                carry_forward(axes[j], n_joint, best_path && step + u > 0, previous, filtered);
            const Floats total = combine(filtered, likelihoods, n_joint, filtered);
            chain->log_likelihood += (peak[u] + logarithm(total)) * tile->features[0][u];
        }
    }
}

/* Adds the probability that each source keeps its label from vector `u`'s site to the next. */
static void count_stays(Chain *chain, const Axis *axes, size_t u, const Floats *belief)
{
    const Tile *tile = &chain->tile;
    const size_t n_joint = tile->table->n_joint;
    const size_t n_sources = tile->table->n_sources;
    const Ints has_next =
        load_ints(tile->span->sites + tile_slot(tile, u)) < (int32_t)tile->span->n_sites - 1;
    Floats total = splat(1e-35F);

    for (size_t c = 0; c < n_joint; c++)
        total += belief[c] * chain->partials[c];
    const Floats scale = keep(has_next, tile->features[0][u] / total);
    for (size_t j = 0; j < n_sources; j++) {
        const Floats *after = chain->partials + (j + 1) * n_joint;
        chain->agreements[j] += scale * weigh_stays(axes[j], n_joint, belief, after);
        if (j + 1 < n_sources)
            carry_forward(axes[j], n_joint, false, belief, chain->forward);
        belief = chain->forward;
    }
}

/* Leaves the posterior of `step`, or the decision made from it, in vector `u` of the tile. */
static void smooth_step(Chain *chain, const Axis *axes, size_t step, size_t u, bool counting)
{
    const Tile *tile = &chain->tile;
    const size_t n_joint = tile->table->n_joint;
    const bool is_weighed = tile->sweep->decision == TSL_LABELS_WEIGHED;
    Floats *belief = chain->filtered + step * n_joint;

    for (size_t j = tile->table->n_sources; j-- > 0;)
        carry_back(axes[j], n_joint, chain->partials + (j + 1) * n_joint,
                   chain->partials + j * n_joint);
    combine(belief, chain->partials, n_joint, chain->forward);
    for (size_t c = 0; c < n_joint; c++)
        tile->weights[c][u] = chain->forward[c];

    if (!is_weighed) {
        tile_decide(tile, u);
        for (size_t c = 0; c < n_joint; c++)
            belief[c] = tile->weights[c][u];
    }
    if (counting)
        count_stays(chain, axes, u, belief);
    if (is_weighed) {
        combine(chain->likelihoods + step * n_joint, chain->partials, n_joint, chain->ahead);
        return;
    }
    /* What is decided in the padding must not bind the last sample. */
    const Ints present = load_ints(tile->span->sites + tile_slot(tile, u)) != TSL_NO_SITE;
    for (size_t c = 0; c < n_joint; c++)
        chain->ahead[c] = choose(present, belief[c], splat(1));
}

static void smooth(Chain *chain, const Axis *axes, bool counting)
{
    Tile *tile = &chain->tile;
    const TslSpan *span = tile->span;

    load_boundary(chain, span->next_heads, chain->ahead);
    for (size_t end = TSL_SEGMENT_LENGTH; end > 0; end -= TILE) {
        tile->slot = (end - TILE) * TSL_MAX_LANES + chain->lane;
        tile_load(tile);
        for (size_t u = TILE; u-- > 0;)
            smooth_step(chain, axes, end - TILE + u, u, counting);
        if (counting)
            tile_accumulate(tile);
        if (span->outputs) {
            tile_marginalise(tile);
            tile_read_out(tile);
        }
    }
    store_boundary(chain, chain->ahead, span->heads);
    store_boundary(chain, chain->filtered + (TSL_SEGMENT_LENGTH - 1) * tile->table->n_joint,
                   span->tails);
}

void TSL_KERNEL(sweep_chain)(const TslSweep *sweep, const TslSpan *span, void *scratch,
                             TslSweepTotals *totals)
{
    const TslClassTable *table = sweep->table;
    Chain chain = {.tile = tile_begin(sweep, span, TSL_MAX_LANES, scratch)};
    Axis axes[TSL_MAX_JOINT_SOURCES];

    chain.likelihoods = chain.tile.spare;
    chain.filtered = chain.likelihoods + TSL_SEGMENT_LENGTH * table->n_joint;
    chain.partials = chain.filtered + TSL_SEGMENT_LENGTH * table->n_joint;
    chain.ahead = chain.partials + table->n_sources * table->n_joint;
    chain.forward = chain.ahead + table->n_joint;
    for (size_t j = 0, m = 0; j < table->n_sources; j++) {
        axes[j] = axis_of(&chain, j);
        for (size_t k = 0; k < table->n_classes[j]; k++, m++) {
            chain.leave[m] = 1 / (1 + table->coupling[j] * table->weights[m]);
            chain.stay[m] = table->weights[m] * (1 + table->coupling[j]) * chain.leave[m];
        }
    }

    for (; chain.lane < TSL_MAX_LANES && span->sites[chain.lane] != TSL_NO_SITE;
         chain.lane += LANES) {
        filter(&chain, axes);
        smooth(&chain, axes, totals != NULL);
    }
    if (!totals)
        return;

    tile_end(&chain.tile, totals);
    totals->log_likelihood += sum_lanes(chain.log_likelihood);
    for (size_t j = 0; j < table->n_sources; j++)
        totals->agreements[j] += sum_lanes(chain.agreements[j]);
}
