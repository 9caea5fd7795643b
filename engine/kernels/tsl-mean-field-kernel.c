/* Sources and labels of one colour of the checkerboard. A vector holds consecutive sites, and the
 * lanes of the other colour are worked out only to be dropped. */
#include "kernels/tsl-kernel-table.h"
#include "kernels/tsl-vector.h"

#define MAX_SOURCES ((size_t)TSL_MAX_JOINT_SOURCES)
#define MAX_VALUES (TSL_MAX_DIMS + MAX_SOURCES)

/* One class of one source, given the neighbours. */
typedef struct {
    Floats votes, neighbour_sum, neighbour_spread;
    Floats mean, precision;
    Floats probability;
} Option;

/* TslMeanFieldTotals, lane by lane. */
typedef struct {
    Floats agreements[MAX_SOURCES];
    Floats smoothness[MAX_SOURCES][TSL_MAX_NEIGHBOURS + 1][4];
    Floats classes[TSL_MAX_MARGINALS][3];
    Floats moments[MAX_VALUES * MAX_VALUES];
} LaneTotals;

typedef struct {
    const TslMeanFieldTable *table;
    const TslMeanFieldSpan *span;
    size_t at;
    Ints numbers, is_due, is_observed;
    Ints has_neighbour[TSL_MAX_NEIGHBOURS];
    Floats values[MAX_VALUES]; /* x, then the sources */
    Option options[TSL_MAX_MARGINALS];
    /* The Gaussian prior that the present labels amount to, and the posterior's covariance. */
    Floats prior_precisions[MAX_SOURCES], prior_pulls[MAX_SOURCES];
    Floats covariance[MAX_SOURCES * MAX_SOURCES];
    LaneTotals totals;
} Sites;

G_STATIC_ASSERT(sizeof(Sites) <= TSL_MEAN_FIELD_SCRATCH_SIZE);

static void locate(Sites *sites)
{
    const TslMeanFieldSpan *span = sites->span;
    const int32_t width = (int32_t)span->width;
    Ints columns = {0};
    Ints rows = {0};
    Ints is_missing = {0};
    const size_t height = span->slice_height ? span->slice_height : span->n_sites / span->width;

    for (size_t lane = 0, row = sites->at / span->width % height, column = sites->at % span->width;
         lane < LANES; lane++) {
        const size_t site = sites->at + lane;

        sites->numbers[lane] = (int32_t)site;
        rows[lane] = (int32_t)row;
        columns[lane] = (int32_t)column;
        if (span->missing && site < span->n_sites)
            is_missing[lane] = span->missing[site];
        if (++column == span->width) {
            column = 0;
            row = row + 1 < height ? row + 1 : 0;
        }
    }
    sites->is_due = (((rows + columns) & 1) == (int32_t)span->colour) &
                    (sites->numbers < (int32_t)span->n_sites);
    sites->is_observed = sites->is_due & (is_missing == 0);
    sites->has_neighbour[0] = columns > 0;
    sites->has_neighbour[1] = columns < width - 1;
    sites->has_neighbour[2] = rows > 0;
    sites->has_neighbour[3] = rows < (int32_t)height - 1;
}

/* Zero where there is no neighbour in that direction. */
static inline Floats load_neighbours(const Sites *sites, const float *plane, size_t direction)
{
    const TslMeanFieldSpan *span = sites->span;
    const size_t distance = direction < 2 ? 1 : span->width;
    const size_t from = direction % 2 ? sites->at + distance : sites->at - distance;
    Floats values = {0};

    if (from < span->n_sites && from + LANES <= span->n_sites)
        values = load(plane + from);
    else if (from < span->n_sites || from + LANES - 1 < span->n_sites)
        for (size_t lane = 0; lane < LANES; lane++)
            values[lane] = from + lane < span->n_sites ? plane[from + lane] : 0;
    return keep(sites->has_neighbour[direction], values);
}

static void listen(Sites *sites, size_t j, size_t first)
{
    const TslMeanFieldTable *table = sites->table;
    const TslMeanFieldSpan *span = sites->span;
    Floats means[TSL_MAX_NEIGHBOURS];
    Floats spreads[TSL_MAX_NEIGHBOURS];

    for (size_t d = 0; d < TSL_MAX_NEIGHBOURS; d++) {
        means[d] = load_neighbours(sites, span->means + j * span->stride, d);
        spreads[d] = load_neighbours(sites, span->spreads + j * span->stride, d);
    }
    sites->prior_precisions[j] = sites->prior_pulls[j] = splat(0);
    for (size_t m = first; m < first + table->n_classes[j]; m++) {
        const TslMeanFieldClass *class = &table->classes[m];
        const float *marginal = span->marginals + m * span->stride;
        Option option = {.probability = load(marginal + sites->at)};

        for (size_t d = 0; d < TSL_MAX_NEIGHBOURS; d++) {
            const Floats vote = load_neighbours(sites, marginal, d);
            option.votes += vote;
            option.neighbour_sum += vote * (means[d] - class->mean);
            option.neighbour_spread += vote * spreads[d];
        }
        const Floats pull = 1 + table->smoothness[j] * option.votes;
        option.mean = class->mean + table->smoothness[j] * option.neighbour_sum / pull;
        option.precision = pull * class->precision;
        sites->prior_precisions[j] += option.probability * option.precision;
        sites->prior_pulls[j] += option.probability * option.precision * option.mean;
        sites->options[m] = option;
    }
}

/* Of a symmetric matrix, by sweeping each pivot in turn, which leaves minus the inverse. */
static void invert(size_t n, Doubles *matrix)
{
    for (size_t p = 0; p < n; p++) {
        const Doubles inverse = 1 / matrix[p * n + p];
        Doubles column[MAX_SOURCES];

        for (size_t a = 0; a < n; a++)
            column[a] = matrix[MAX(a, p) * n + MIN(a, p)];
        for (size_t a = 0; a < n; a++)
            for (size_t b = 0; b <= a; b++)
                matrix[a * n + b] -= column[a] * inverse * column[b];
        for (size_t a = 0; a < n; a++)
            matrix[MAX(a, p) * n + MIN(a, p)] = column[a] * inverse;
        matrix[p * n + p] = -inverse;
    }
    for (size_t a = 0; a < n; a++)
        for (size_t b = 0; b <= a; b++)
            matrix[b * n + a] = matrix[a * n + b] = -matrix[a * n + b];
}

/* A vector of floats makes two of doubles, from this lane on. */
static inline Doubles widen(const Floats *vector, size_t lane)
{
    return load_doubles((const float *)vector + lane);
}

static inline Floats load_random(const Sites *sites, const float *planes, size_t j)
{
    return load(planes + j * TSL_SPAN_LENGTH + sites->at - sites->span->first);
}

/* Draws each source in turn, and conditions the rest on it. */
static void draw_sources(const Sites *sites, size_t lane, Doubles *sources, Doubles *covariance)
{
    const size_t n = sites->table->n_sources;

    for (size_t j = 0; j < n; j++) {
        Floats variance = {0};

        store_doubles((float *)&variance + lane, covariance[j * n + j]);
        variance = larger(variance, splat(1e-20F));

        const Floats move = load_random(sites, sites->span->normals, j) * root(variance);
        for (size_t a = n; a-- > j;) {
            const Doubles share = covariance[a * n + j] / widen(&variance, lane);
            sources[a] += share * widen(&move, lane);
            for (size_t b = j + 1; a > j && b < n; b++)
                covariance[a * n + b] -= share * covariance[j * n + b];
        }
    }
}

/* In double precision: with more sources than dimensions and little noise, the data's precision is
 * huge and singular, and only the prior's makes it regular. */
static void update_sources(Sites *sites, size_t lane)
{
    const TslMeanFieldTable *table = sites->table;
    const size_t d = table->n_dims;
    const size_t n = table->n_sources;
    const Floats weights = keep(sites->is_observed, splat(1));
    const Doubles observed = widen(&weights, lane);
    Doubles covariance[MAX_SOURCES * MAX_SOURCES];
    Doubles pulls[MAX_SOURCES];
    Doubles sources[MAX_SOURCES];

    for (size_t j = 0; j < n; j++) {
        for (size_t k = 0; k < n; k++)
            covariance[j * n + k] = table->precision[j * n + k] * observed;
        covariance[j * n + j] += widen(&sites->prior_precisions[j], lane);
        pulls[j] = widen(&sites->prior_pulls[j], lane);
        for (size_t a = 0; a < d; a++)
            pulls[j] += table->gains[j * d + a] * widen(&sites->values[a], lane);
    }
    invert(n, covariance);
    for (size_t j = 0; j < n; j++) {
        sources[j] = (Doubles){0};
        for (size_t k = 0; k < n; k++)
            sources[j] += covariance[j * n + k] * pulls[k];
    }
    if (table->decision == TSL_LABELS_DRAWN)
        draw_sources(sites, lane, sources, covariance);
    for (size_t j = 0; j < n; j++) {
        store_doubles((float *)&sites->values[d + j] + lane, sources[j]);
        for (size_t k = 0; k < n; k++)
            store_doubles((float *)&sites->covariance[j * n + k] + lane, covariance[j * n + k]);
    }
}

static Ints pick(size_t n_classes, const Option *options, Floats uniform)
{
    Ints chosen = {0};

    for (size_t k = 0; k + 1 < n_classes; k++) {
        uniform -= options[k].probability;
        chosen -= uniform >= 0;
    }
    return chosen;
}

static void decide(const Sites *sites, size_t j, const Floats *logits, Option *options)
{
    const size_t n_classes = sites->table->n_classes[j];
    const TslDecision decision = sites->table->decision;
    Floats peak = logits[0];
    Floats total = {0};
    Ints chosen = {0};

    for (size_t k = 1; k < n_classes; k++) {
        chosen += (logits[k] > peak) & ((int32_t)k - chosen);
        peak = larger(peak, logits[k]);
    }
    for (size_t k = 0; k < n_classes; k++)
        total += options[k].probability = exponential(larger(logits[k] - peak, splat(-30)));
    for (size_t k = 0; k < n_classes; k++)
        options[k].probability /= total;
    if (decision == TSL_LABELS_DRAWN)
        chosen = pick(n_classes, options, load_random(sites, sites->span->uniforms, j));
    for (size_t k = 0; decision != TSL_LABELS_WEIGHED && k < n_classes; k++)
        options[k].probability = keep(chosen == (int32_t)k, splat(1));
}

/* Leaves a painted site only its own class. */
static void hold(const Sites *sites, size_t j, Floats *logits)
{
    const TslMeanFieldSpan *span = sites->span;
    const size_t n_classes = sites->table->n_classes[j];

    for (size_t lane = 0; lane < LANES && sites->at + lane < span->n_sites; lane++) {
        const size_t label = span->held[j * span->n_sites + sites->at + lane];

        for (size_t k = 0; label > 0 && label <= n_classes && k < n_classes; k++)
            logits[k][lane] = k + 1 == label ? 0 : -1e30F;
    }
}

static void update_label(Sites *sites, size_t j, size_t first)
{
    const TslMeanFieldTable *table = sites->table;
    Floats *value = &sites->values[table->n_dims + j];
    Floats *spread = &sites->covariance[j * table->n_sources + j];
    /* What the data alone say of the value. Nothing, at a site that was not observed. */
    const Floats data_precision = larger(1 / *spread - sites->prior_precisions[j], 1e-5F / *spread);
    const Floats seen = (*value / *spread - sites->prior_pulls[j]) / data_precision;
    Option *options = sites->options + first;
    Floats logits[TSL_MAX_CLASSES] = {{0}};

    if (!table->is_smooth && table->decision != TSL_LABELS_WEIGHED)
        *spread = splat(0);
    for (size_t k = 0; k < table->n_classes[j]; k++) {
        const Option *option = &options[k];
        const Floats precision =
            table->is_smooth
                ? option->precision * (data_precision / (option->precision + data_precision))
                : option->precision;
        const Floats gap = (table->is_smooth ? seen : *value) - option->mean;
        const Floats square = table->is_smooth ? gap * gap : gap * gap + *spread;

        logits[k] = table->alpha[j] * option->votes + table->classes[first + k].log_weight +
                    (logarithm(precision) - precision * square) / 2;
    }
    if (sites->span->held)
        hold(sites, j, logits);
    decide(sites, j, logits, options);
    if (!table->is_smooth)
        return;

    const Floats before = *value;
    Floats move = {0};
    Floats square = {0};
    for (const Option *option = options; option < options + table->n_classes[j]; option++) {
        const Floats variance = 1 / (data_precision + option->precision);
        const Floats gap = variance * (data_precision * (seen - before) +
                                       option->precision * (option->mean - before));

        move += option->probability * gap;
        square += option->probability * (gap * gap + variance);
    }
    *value += move;
    *spread = larger(square - move * move, splat(0));
}

static inline void write_back(const Sites *sites, float *planes, size_t index, Floats values)
{
    float *to = planes + index * sites->span->stride + sites->at;

    store(to, choose(sites->is_due, values, load(to)));
}

static void add_source(Sites *sites, size_t j, size_t first)
{
    const TslMeanFieldTable *table = sites->table;
    const Floats value = keep(sites->is_observed, sites->values[table->n_dims + j]);
    const Floats spread = keep(sites->is_observed, sites->covariance[j * table->n_sources + j]);

    for (size_t m = first; m < first + table->n_classes[j]; m++) {
        const Option *option = &sites->options[m];
        const Floats probability = keep(sites->is_observed, option->probability);
        const Floats weight = probability / table->classes[m].variance;
        const Floats own = value - table->classes[m].mean;
        const Floats terms[] = {
            probability, weight * (own * own + spread), weight * own * option->neighbour_sum,
            weight * (option->neighbour_sum * option->neighbour_sum + option->neighbour_spread)};
        const Ints n_alike = to_ints(option->votes + 0.5F);

        sites->totals.agreements[j] += probability * option->votes / 2;
        sites->totals.classes[m][0] += probability;
        sites->totals.classes[m][1] += probability * value;
        sites->totals.classes[m][2] += probability * (value * value + spread);
        for (int n = 0; table->is_smooth && n <= TSL_MAX_NEIGHBOURS; n++)
            for (size_t i = 0; i < G_N_ELEMENTS(terms); i++)
                sites->totals.smoothness[j][n][i] += keep(n_alike == n, terms[i]);
    }
}

static void add_moments(Sites *sites)
{
    const size_t d = sites->table->n_dims;
    const size_t n = sites->table->n_sources;
    const bool has_spread = sites->table->decision == TSL_LABELS_WEIGHED;

    for (size_t a = 0; a < d + n; a++) {
        for (size_t b = 0; b <= a; b++) {
            Floats product = sites->values[a] * sites->values[b];
            if (has_spread && a >= d && b >= d)
                product += sites->covariance[(a - d) * n + b - d];
            sites->totals.moments[a * (d + n) + b] += keep(sites->is_observed, product);
        }
    }
}

/* One joint class stands for all, picked by a number that stays the same for each site. */
static void add_features(const Sites *sites, double *class_sums)
{
    const TslMeanFieldTable *table = sites->table;
    Ints joint_class = {0};

    for (size_t j = 0, first = 0; j < table->n_sources; first += table->n_classes[j++]) {
        const Words dither =
            ((Words)sites->numbers * (uint32_t)table->n_sources + (uint32_t)j) * 2654435769U;
        joint_class = joint_class * (int32_t)table->n_classes[j] +
                      pick(table->n_classes[j], sites->options + first,
                           to_floats((Ints)(dither >> 8)) * 0x1p-24F);
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        if (!sites->is_observed[lane])
            continue;

        double *sums = class_sums + (size_t)joint_class[lane] * tsl_count_features(table->n_dims);
        double *product = sums + 1 + table->n_dims;
        sums[0]++;
        for (size_t a = 0; a < table->n_dims; a++) {
            const double value = (double)sites->values[a][lane];
            sums[1 + a] += value;
            for (size_t b = 0; b <= a; b++)
                *product++ += value * (double)sites->values[b][lane];
        }
    }
}

static void update_sites(Sites *sites, double *class_sums)
{
    const TslMeanFieldTable *table = sites->table;
    const TslMeanFieldSpan *span = sites->span;
    const size_t n = table->n_sources;

    locate(sites);
    for (size_t a = 0; a < table->n_dims; a++)
        sites->values[a] = load(span->values + a * span->stride + sites->at);
    for (size_t j = 0, first = 0; j < n; first += table->n_classes[j++])
        listen(sites, j, first);
    for (size_t lane = 0; lane < LANES; lane += DOUBLE_LANES)
        update_sources(sites, lane);
    for (size_t j = 0, first = 0; j < n; first += table->n_classes[j++]) {
        update_label(sites, j, first);
        write_back(sites, span->means, j, sites->values[table->n_dims + j]);
        write_back(sites, span->spreads, j, sites->covariance[j * n + j]);
        for (size_t m = first; m < first + table->n_classes[j]; m++)
            write_back(sites, span->marginals, m, sites->options[m].probability);
        add_source(sites, j, first);
    }
    if (!table->is_smooth)
        add_moments(sites);
    add_features(sites, class_sums);
}

void TSL_KERNEL(sweep_mean_field)(const TslMeanFieldTable *table, const TslMeanFieldSpan *span,
                                  void *scratch, TslMeanFieldTotals *totals)
{
    const size_t n_values = table->n_dims + table->n_sources;
    const size_t n_sums = offsetof(LaneTotals, moments) / sizeof(Floats) + n_values * n_values;
    Sites *sites = scratch;

    G_STATIC_ASSERT(sizeof(LaneTotals) / sizeof(Floats) == sizeof *totals / sizeof(double));
    sites->table = table;
    sites->span = span;
    memset(&sites->totals, 0, n_sums * sizeof(Floats));
    for (sites->at = span->first; sites->at < span->first + span->length; sites->at += LANES)
        update_sites(sites, totals->sums);
    for (size_t a = 0; a < n_values; a++)
        for (size_t b = 0; b < a; b++)
            sites->totals.moments[b * n_values + a] = sites->totals.moments[a * n_values + b];
    for (size_t i = 0; i < n_sums; i++)
        ((double *)totals)[i] += sum_lanes(((const Floats *)&sites->totals)[i]);
}
