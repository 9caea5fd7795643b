/* Labels of an image or a volume, one colour of the checkerboard at a time, and independent labels.
 *
 * A neighbour that gives class k the probability p multiplies that class's prior by
 * 1 + (e^alpha - 1) p. When it sends its belief without this site's own message, that is belief
 * propagation; when it sends one label, it is the Potts conditional itself. */
#include "kernels/tsl-class-tile.h"
#include "kernels/tsl-kernel-table.h"

/* Directions to the neighbours. One word holds the messages for those within a slice. */
#define IN_SLICE ((size_t)4)
#define IN_VOLUME ((size_t)6)

/* e^alpha - 1 of each source: within a slice, and across slices. */
typedef float Couplings[TSL_MAX_JOINT_SOURCES][2];

typedef struct {
    Floats log_likelihood;
    Floats agreements[TSL_MAX_JOINT_SOURCES];
    Floats alpha_slope[TSL_MAX_JOINT_SOURCES];
    Floats alpha_information[TSL_MAX_JOINT_SOURCES];
    Floats predicted[TSL_MAX_MARGINALS];
    Floats weight_information[TSL_MAX_MARGINALS];
} LaneTotals;

/* The probability, out of 255, that the neighbours in `direction` give to marginal `m`. */
static inline Floats receive(const TslSpan *span, size_t m, size_t slot, size_t direction)
{
    const bool is_across = direction >= IN_SLICE;
    const size_t plane = is_across ? m / 2 : m;
    const size_t byte = (direction ^ 1) % IN_SLICE + (is_across ? m % 2 * 2 : 0);

    return to_floats(
        (load_ints(span->received[direction] + plane * span->stride + slot) >> (int)(8 * byte)) &
        0xff);
}

/* Puts a marginal's two bytes into its half of the words. Even marginals are sent first. */
static inline void send_across(const TslSpan *span, size_t m, size_t slot, Words messages)
{
    uint32_t *words = span->sent_across + m / 2 * span->stride + slot;

    if (m % 2 == 1)
        messages = messages << 16 | (Words)load_ints(words);
    memcpy(words, &messages, sizeof messages);
}

/* Each marginal's probability before the site's own values are seen. */
UNROLLED void predict(const Tile *tile, size_t n_directions, Couplings couplings,
                      Row *restrict priors)
{
    const TslClassTable *table = tile->table;
    const TslSpan span = *tile->span;

    for (size_t j = 0, first = 0; j < table->n_sources; first += table->n_classes[j++]) {
        const float coupling[] = {couplings[j][0] / 255, couplings[j][1] / 255};
        Row total = {{0}};

        for (size_t m = first; m < first + table->n_classes[j]; m++) {
            for (size_t u = 0; u < TILE; u++) {
                Floats prior = splat(table->weights[m]);
                for (size_t d = 0; d < n_directions && span.sent; d++)
                    prior *=
                        1 + coupling[d / IN_SLICE] * receive(&span, m, tile->slot + u * LANES, d);
                total[u] += priors[m][u] = prior;
            }
        }
        divide_rows(priors + first, table->n_classes[j], total);
    }
}

/* Each joint class's log-prior, putting one source in front at a time. */
static void expand_priors(const TslClassTable *table, Row *restrict priors,
                          Row *restrict log_priors)
{
    size_t count = 1;

    memset(log_priors, 0, sizeof(Row));
    for (size_t j = table->n_sources, m = table->n_marginals; j-- > 0;) {
        for (size_t k = table->n_classes[j]; k-- > 0;) {
            Row log_prior;
            m--;
            for (size_t u = 0; u < TILE; u++)
                log_prior[u] = logarithm(priors[m][u]);
            for (size_t c = 0; c < count; c++)
                for (size_t u = 0; u < TILE; u++)
                    log_priors[k * count + c][u] = log_priors[c][u] + log_prior[u];
        }
        count *= table->n_classes[j];
    }
}

/* Sends one source's messages from vector `u`, and gathers what learning alpha needs. `beliefs` are
 * the marginals before any decision. */
UNROLLED void send(const Tile *tile, size_t n_directions, const float *couplings, size_t u,
                   size_t j, size_t first, Row *priors, Row *beliefs, LaneTotals *restrict totals)
{
    const size_t n_classes = tile->table->n_classes[j];
    const float coupling[] = {couplings[0] / 255, couplings[1] / 255};
    const bool is_weighed = tile->sweep->decision == TSL_LABELS_WEIGHED;
    const TslSpan span = *tile->span;
    const size_t slot = tile_slot(tile, u);
    const Ints present = load_ints(span.sites + slot) != TSL_NO_SITE;
    const Floats observed = tile->features[0][u];
    Row *marginals = tile->marginals;
    /* What a vote counts toward the agreements, and toward the slope in alpha. */
    const float ties[] = {n_directions > IN_SLICE ? span.ties[0] : 1, span.ties[1]};
    const float levers[] = {ties[0], ties[1] * (1 + couplings[1]) / (1 + couplings[0])};
    Floats messages[TSL_MAX_CLASSES][IN_VOLUME];
    Floats scales[IN_VOLUME] = {{0}};
    Floats slope = {0};
    Floats agreements = {0};

    for (size_t k = 0, m = first; k < n_classes; k++, m++) {
        const Floats marginal = marginals[m][u];
        Floats votes = {0};
        Floats sensitivity = {0};
        for (size_t d = 0; d < n_directions; d++) {
            const Floats vote = receive(&span, m, slot, d);
            const Floats undo = reciprocal(1 + coupling[d / IN_SLICE] * vote);
            scales[d] += messages[k][d] = is_weighed ? marginal * undo : marginal;
            votes += ties[d / IN_SLICE] * vote;
            sensitivity += levers[d / IN_SLICE] * vote * undo;
        }
        const Floats surprise = beliefs[m][u] - priors[m][u];
        slope += surprise * sensitivity;
        agreements += marginal * votes;
        totals->weight_information[m] +=
            larger(surprise * surprise, surprise * (beliefs[m][u] + priors[m][u] - 1));
        totals->predicted[m] += priors[m][u] * observed;
    }
    slope *= (1 + couplings[0]) / 255;
    totals->agreements[j] += keep(present, agreements / 255);
    totals->alpha_slope[j] += slope;
    totals->alpha_information[j] += slope * slope;

    for (size_t d = 0; d < n_directions; d++)
        scales[d] = keep(present, 255 * reciprocal(scales[d]));
    for (size_t k = 0; k < n_classes; k++) {
        Words words[2] = {{0}};

        for (size_t d = 0; d < n_directions; d++)
            words[d / IN_SLICE] |= (Words)to_ints(messages[k][d] * scales[d] + 0.5F)
                                   << (8 * (d % IN_SLICE));
        memcpy(span.sent + (first + k) * span.stride + slot, &words[0], sizeof words[0]);
        if (n_directions > IN_SLICE)
            send_across(&span, first + k, slot, words[1]);
    }
}

/* There are more planes than the processor follows by itself. */
static void prefetch(const Tile *tile)
{
    const TslSpan *span = tile->span;
    const size_t end = tile->slot + TILE * LANES + TSL_PADDING;

    for (size_t slot = tile->slot + TSL_PADDING; slot < end; slot += TSL_MAX_LANES) {
        for (size_t d = 0; d < tile->table->n_dims; d++)
            __builtin_prefetch(span->values + d * span->stride + slot);
        for (size_t m = 0; span->sent && m < tile->table->n_marginals; m++) {
            __builtin_prefetch(span->received[3] + m * span->stride + slot);
            __builtin_prefetch(span->sent + m * span->stride + slot, 1);
        }
        for (size_t m = 0; span->sent_across && 2 * m < tile->table->n_marginals; m++) {
            __builtin_prefetch(span->received[4] + m * span->stride + slot);
            __builtin_prefetch(span->received[5] + m * span->stride + slot);
            __builtin_prefetch(span->sent_across + m * span->stride + slot, 1);
        }
    }
}

static void decide(const Tile *tile)
{
    for (size_t u = 0; u < TILE; u++)
        tile_decide(tile, u);
    tile_marginalise(tile);
}

UNROLLED void update_tile(const Tile *tile, size_t n_directions, Couplings couplings,
                          LaneTotals *totals)
{
    const TslClassTable *table = tile->table;
    const TslDecision decision = tile->sweep->decision;
    Row *priors = (Row *)tile->spare;
    Row *beliefs = tile->marginals;
    /* Independent labels have the same priors everywhere, so those are kept from the first tile. */
    Row *log_priors = tile->span->sent ? tile->weights : priors + 2 * table->n_marginals;
    Row peak;
    Row total;

    tile_load(tile);
    prefetch(tile);
    if (tile->span->sent || tile->slot == 0) {
        predict(tile, n_directions, couplings, priors);
        expand_priors(table, priors, log_priors);
    }
    tile_weigh(tile, log_priors, peak, total);
    divide_rows(tile->weights, table->n_joint, total);
    for (size_t u = 0; u < TILE; u++)
        totals->log_likelihood += peak[u] + logarithm(total[u]);
    if (tile->span->sent || tile->span->outputs)
        tile_marginalise(tile);

    /* A sampler's means are better read before the draw, and a mode after the choice. */
    const bool reads_decision = decision == TSL_LABELS_BEST || tile->sweep->reads_draw;
    if (tile->span->outputs && !reads_decision)
        tile_read_out(tile);
    if (decision != TSL_LABELS_WEIGHED) {
        beliefs = memcpy(priors + table->n_marginals, beliefs, table->n_marginals * sizeof(Row));
        decide(tile);
    }
    if (tile->span->outputs && reads_decision)
        tile_read_out(tile);

    if (tile->span->sent && !tile->sweep->read_only)
        for (size_t j = 0, first = 0; j < table->n_sources; first += table->n_classes[j++])
            for (size_t u = 0; u < TILE; u++)
                send(tile, n_directions, couplings[j], u, j, first, priors, beliefs, totals);
}

void TSL_KERNEL(sweep_grid)(const TslSweep *sweep, const TslSpan *span, void *scratch,
                            TslSweepTotals *totals)
{
    Tile tile = tile_begin(sweep, span, LANES, scratch);
    LaneTotals lanes = {0};
    Couplings couplings = {{0}};

    for (size_t j = 0; j < sweep->table->n_sources; j++) {
        couplings[j][0] = sweep->table->coupling[j];
        for (size_t axis = 0; span->sent_across && axis < 2; axis++)
            couplings[j][axis] = powf(1 + sweep->table->coupling[j], span->ties[axis]) - 1;
    }

    for (; tile.slot < span->length; tile.slot += TILE * LANES) {
        if (span->sent_across)
            update_tile(&tile, IN_VOLUME, couplings, &lanes);
        else
            update_tile(&tile, IN_SLICE, couplings, &lanes);
        if (totals)
            tile_accumulate(&tile);
    }
    if (!totals)
        return;

    tile_end(&tile, totals);
    totals->log_likelihood += sum_lanes(lanes.log_likelihood);
    for (size_t j = 0; j < sweep->table->n_sources; j++) {
        totals->agreements[j] += sum_lanes(lanes.agreements[j]);
        totals->alpha_slope[j] += sum_lanes(lanes.alpha_slope[j]);
        totals->alpha_information[j] += sum_lanes(lanes.alpha_information[j]);
    }
    for (size_t m = 0; m < sweep->table->n_marginals; m++) {
        totals->predicted[m] += sum_lanes(lanes.predicted[m]);
        totals->weight_information[m] += sum_lanes(lanes.weight_information[m]);
    }
}
