/* One small Gaussian solve in each lane. Variances span ten orders of magnitude in sound, so this
 * kernel works in double precision. */
#include <math.h>

#include "kernels/tsl-kernel-table.h"
#include "kernels/tsl-vector.h"

typedef uint64_t Bits __attribute__((vector_size(sizeof(double) * DOUBLE_LANES)));

/* A running product that cannot overflow, so that one logarithm serves a whole span. */
typedef struct {
    Doubles mantissa;
    Bits exponent; /* each with its bias */
    size_t n_factors;
} Product;

/* The covariance as L diag(pivots) L'. */
typedef struct {
    const TslVarianceTable *table;
    Doubles observed;
    Doubles variances[TSL_MAX_JOINT_SOURCES];
    Doubles lower[TSL_MAX_DIMS][TSL_MAX_DIMS];
    Doubles inverse_pivots[TSL_MAX_DIMS]; /* zero at an unobserved site */
    Doubles residual[TSL_MAX_DIMS];       /* L^-1 (x - offset) */
    Doubles squares, prior_squares, count;
    Product determinant, prior_determinant;
} Site;

/* By `factor` where the site is observed. */
static inline void multiply(Product *product, Doubles factor, Doubles observed)
{
    const Bits bits = (Bits)(product->mantissa * (factor * observed + (1 - observed)));

    product->exponent += bits >> 52;
    product->mantissa = (Doubles)((bits & 0x000fffffffffffffU) | 0x3ff0000000000000U);
    product->n_factors++;
}

static double log_product(const Product *product)
{
    double sum = 0;

    for (size_t lane = 0; lane < DOUBLE_LANES; lane++)
        sum += log(product->mantissa[lane]) +
               G_LN2 * ((double)product->exponent[lane] - 1023 * (double)product->n_factors);
    return sum;
}

static inline void factorise(Site *site, size_t d)
{
    const TslVarianceTable *table = site->table;
    const size_t n = table->n_sources;

    for (size_t a = 0; a < d; a++) {
        Doubles scaled[TSL_MAX_DIMS];
        for (size_t b = 0; b <= a; b++) {
            Doubles entry = table->noise_covariance[a * d + b] - (Doubles){0};
            for (size_t j = 0; j < n; j++)
                entry += table->mixing[a * n + j] * table->mixing[b * n + j] * site->variances[j];
            for (size_t k = 0; k < b; k++)
                entry -= scaled[k] * site->lower[b][k];
            scaled[b] = entry;
            if (b < a)
                site->lower[a][b] = entry * site->inverse_pivots[b];
        }
        site->inverse_pivots[a] = site->observed / scaled[a];
        multiply(&site->determinant, scaled[a], site->observed);
    }
}

/* L^-1 times a vector that is the same in all lanes. */
static inline void reduce(const Site *site, size_t d, const double *vector, size_t stride,
                          Doubles *reduced)
{
    for (size_t a = 0; a < d; a++) {
        Doubles entry = vector[a * stride] - (Doubles){0};
        for (size_t b = 0; b < a; b++)
            entry -= site->lower[a][b] * reduced[b];
        reduced[a] = entry;
    }
}

/* u' covariance^-1 v, from their reduced forms. */
static inline Doubles overlap(const Site *site, size_t d, const Doubles *u, const Doubles *v)
{
    Doubles sum = {0};

    for (size_t a = 0; a < d; a++)
        sum += u[a] * site->inverse_pivots[a] * v[a];
    return sum;
}

static inline void estimate_sources(Site *site, size_t d, const TslVarianceSpan *span, size_t at)
{
    const size_t n = site->table->n_sources;

    for (size_t j = 0; j < n; j++) {
        const Doubles variance = site->variances[j];
        Doubles column[TSL_MAX_DIMS];
        reduce(site, d, site->table->mixing + j, n, column);
        const Doubles pull = overlap(site, d, column, site->residual);
        const Doubles left = 1 + 1e-12 - variance * overlap(site, d, column, column);
        store_doubles(span->means + j * span->stride + at, variance * pull);
        store_doubles(span->spreads + j * span->stride + at, variance * left);
        site->prior_squares += (variance * pull * pull + left) * site->observed;
        multiply(&site->prior_determinant, variance, site->observed);
    }
}

/* A parameter moves the covariance by rate (a b' + b a'), for two of these directions: the axes,
 * the columns of the mixing matrix, and the noises. */
typedef struct {
    size_t count;
    Doubles *reduced;  /* directions x dims */
    Doubles *pulls;    /* each one's overlap with the residual */
    Doubles *overlaps; /* directions x directions */
    Doubles *gradient;
    Doubles *information; /* its lower triangle */
} Directions;

static inline void measure_directions(const Site *site, size_t d, const Directions *directions)
{
    const TslVarianceTable *table = site->table;
    const size_t n = table->n_sources;
    const size_t count = directions->count;
    double axes[2 * TSL_MAX_DIMS] = {0};

    axes[d - 1] = 1;
    for (size_t a = 0; a < count; a++) {
        Doubles *reduced = directions->reduced + a * d;
        if (a < d)
            reduce(site, d, axes + d - 1 - a, 1, reduced);
        else if (a < d + n)
            reduce(site, d, table->mixing + a - d, n, reduced);
        else
            reduce(site, d, table->noise_directions + (a - d - n) * d, 1, reduced);
        directions->pulls[a] = overlap(site, d, reduced, site->residual);
    }
}

static inline Doubles overlap_of(const Site *site, size_t d, const Directions *directions, size_t a,
                                 size_t b)
{
    return overlap(site, d, directions->reduced + a * d, directions->reduced + b * d);
}

static inline void add_gradient(const Site *site, size_t d, const Directions *directions)
{
    const size_t n = site->table->n_sources;
    const Doubles *pulls = directions->pulls;
    Doubles *sum = directions->gradient;

    for (size_t a = 0; a < d; a++)
        for (size_t j = 0; j < n; j++)
            *sum++ += site->variances[j] *
                      (overlap_of(site, d, directions, a, d + j) - pulls[a] * pulls[d + j]);
    for (size_t a = 0; a < site->table->n_offsets; a++)
        *sum++ -= pulls[a];
    for (size_t a = d + n; a < directions->count; a++)
        *sum++ += (overlap_of(site, d, directions, a, a) - pulls[a] * pulls[a]) / 2;
}

/* Adds a parameter's information with the first `n_mixing` entries of the mixing matrix. Returns
 * where the rest of its row goes. */
static inline Doubles *add_row(const Site *site, size_t d, const Directions *directions, size_t a,
                               size_t b, Doubles rate, size_t n_mixing, Doubles *sum)
{
    const size_t n = site->table->n_sources;
    const Doubles *with_a = directions->overlaps + a * directions->count;
    const Doubles *with_b = directions->overlaps + b * directions->count;
    Doubles rated_a[TSL_MAX_JOINT_SOURCES];
    Doubles rated_b[TSL_MAX_JOINT_SOURCES];

    for (size_t j = 0; j < n; j++) {
        rated_a[j] = rate * site->variances[j] * with_a[d + j];
        rated_b[j] = rate * site->variances[j] * with_b[d + j];
    }
    for (size_t axis = 0; axis * n < n_mixing; axis++)
        for (size_t j = 0; j < MIN(n, n_mixing - axis * n); j++)
            *sum++ += with_a[axis] * rated_b[j] + with_b[axis] * rated_a[j];
    return sum;
}

static inline void add_information(const Site *site, size_t d, const Directions *directions)
{
    const TslVarianceTable *table = site->table;
    const size_t n = table->n_sources;
    const size_t count = directions->count;
    Doubles *overlaps = directions->overlaps;
    Doubles *sum = directions->information;

    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b <= a; b++)
            overlaps[a * count + b] = overlaps[b * count + a] =
                overlap_of(site, d, directions, a, b);
    for (size_t a = 0; a < d; a++)
        for (size_t j = 0; j < n; j++)
            sum = add_row(site, d, directions, a, d + j, site->variances[j], a * n + j + 1, sum);
    for (size_t a = 0; a < table->n_offsets; a++) {
        sum += d * n;
        for (size_t b = 0; b <= a; b++)
            *sum++ += overlaps[a * count + b];
    }
    for (size_t a = d + n; a < count; a++) {
        sum = add_row(site, d, directions, a, a, 0.5 - (Doubles){0}, d * n, sum) + table->n_offsets;
        for (size_t b = d + n; b <= a; b++)
            *sum++ += overlaps[a * count + b] * overlaps[a * count + b] / 2;
    }
}

static inline __attribute__((always_inline)) void
solve_span(Site *site, size_t d, const TslVarianceSpan *span, const Directions *directions)
{
    const TslVarianceTable *table = site->table;

    for (size_t at = 0; at < span->length; at += DOUBLE_LANES) {
        site->observed = load_doubles(span->observed + at);
        site->count += site->observed;
        for (size_t j = 0; j < table->n_sources; j++)
            site->variances[j] = load_doubles(span->variances + j * span->stride + at) + 1e-12;
        factorise(site, d);
        for (size_t a = 0; a < d; a++) {
            site->residual[a] =
                load_doubles(span->values + a * span->stride + at) - table->offset[a];
            for (size_t b = 0; b < a; b++)
                site->residual[a] -= site->lower[a][b] * site->residual[b];
        }
        site->squares += overlap(site, d, site->residual, site->residual);
        if (span->means)
            estimate_sources(site, d, span, at);
        if (table->n_parameters == 0)
            continue;
        measure_directions(site, d, directions);
        add_gradient(site, d, directions);
        if (at / TSL_MAX_LANES % (table->n_skipped + 1) == 0)
            add_information(site, d, directions);
    }
}

__attribute__((flatten)) void TSL_KERNEL(solve_sites)(const TslVarianceTable *table,
                                                      const TslVarianceSpan *span, void *scratch,
                                                      TslVarianceTotals *totals)
{
    const size_t d = table->n_dims;
    const size_t count = d + table->n_sources + table->n_noises;
    const size_t n_parameters = table->n_parameters;
    Directions directions = {.count = count, .reduced = scratch};
    Site site = {.table = table};

    site.determinant.mantissa = site.prior_determinant.mantissa = 1 - (Doubles){0};
    directions.pulls = directions.reduced + count * d;
    directions.overlaps = directions.pulls + count;
    directions.gradient = directions.overlaps + count * count;
    directions.information = directions.gradient + n_parameters;
    memset(directions.gradient, 0, n_parameters * (n_parameters + 3) / 2 * sizeof(Doubles));

    /* With a constant size the compiler keeps the usual small solves in registers. */
    if (d == 2)
        solve_span(&site, 2, span, &directions);
    else if (d == 3)
        solve_span(&site, 3, span, &directions);
    else if (d == 4)
        solve_span(&site, 4, span, &directions);
    else if (d == 5)
        solve_span(&site, 5, span, &directions);
    else
        solve_span(&site, d, span, &directions);

    const double constant = sum_doubles(site.count) * log(2 * G_PI);
    totals->cost +=
        ((double)d * constant + log_product(&site.determinant) + sum_doubles(site.squares)) / 2;
    totals->prior_cost += ((double)table->n_sources * constant +
                           log_product(&site.prior_determinant) + sum_doubles(site.prior_squares)) /
                          2;
    const Doubles *sum = directions.information;
    for (size_t p = 0; p < n_parameters; p++) {
        totals->derivatives[p] += sum_doubles(directions.gradient[p]);
        for (size_t q = 0; q <= p; q++)
            totals->derivatives[(1 + p) * n_parameters + q] +=
                (double)(table->n_skipped + 1) * sum_doubles(*sum++);
    }
}
