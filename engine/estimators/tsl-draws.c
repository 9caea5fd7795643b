#include "estimators/tsl-draws.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "core/tsl-matrix.h"

#define LEAST_HALF_LENGTH ((size_t)8)
#define LEAST_DRAWS ((size_t)40)
#define MOST_DRAWS ((size_t)1001) /* odd, so that thinning does not favour one chain */
#define TAIL 0.05

/* The correlation at `lag`, from how far apart draws that far apart lie. */
static double autocorrelation(const double *halves, size_t n_halves, size_t length, size_t lag,
                              double variance)
{
    double squares = 0;

    for (const double *half = halves; half < halves + n_halves * length; half += length)
        for (size_t i = lag; i < length; i++)
            squares += pow(half[i] - half[i - lag], 2);
    return 1 - squares / (double)(n_halves * (length - lag)) / (2 * variance);
}

static TslDiagnosis diagnose_entry(const double *halves, size_t n_halves, size_t length)
{
    g_autofree double *means = tsl_matrix_new(n_halves, 1);
    double within = 1e-300;
    double time = -1; /* that it takes to forget a draw */

    for (size_t h = 0; h < n_halves; h++) {
        means[h] = gsl_stats_mean(halves + h * length, 1, length);
        within += gsl_stats_variance_m(halves + h * length, 1, length, means[h]) / (double)n_halves;
    }
    const double variance =
        within * (1 - 1 / (double)length) + gsl_stats_variance(means, 1, n_halves);

    /* Geyer's rule: sums of two neighbouring correlations are positive until noise takes over. */
    for (size_t lag = 0; lag + 1 < length; lag += 2) {
        const double pair = autocorrelation(halves, n_halves, length, lag, variance) +
                            autocorrelation(halves, n_halves, length, lag + 1, variance);
        if (pair <= 0)
            break;
        time += 2 * pair;
    }
    return (TslDiagnosis){sqrt(variance / within), (double)(n_halves * length) / fmax(time, 1)};
}

/* The entries of the mixing matrix, then the class means; NULL for one that is not free. */
static const double *watched(const TslModel *model, size_t entry)
{
    const size_t n_mixing = model->n_dims * model->n_sources;

    /* Non-negative sources are drawn only within their span, and their classes have no means. */
    if (model->prior.law == TSL_LAW_NON_NEGATIVE && entry >= model->n_sources * model->n_sources)
        return NULL;
    if (entry < n_mixing)
        return entry % model->n_sources < model->n_locked ? NULL : &model->mixing[entry];

    const TslSourceModel *source = &model->sources[(entry - n_mixing) / TSL_MAX_CLASSES];
    const size_t k = (entry - n_mixing) % TSL_MAX_CLASSES;
    return k < source->n_classes && source->n_classes > 1 && tsl_prior_has_means(&model->prior)
               ? &source->mean[k]
               : NULL;
}

TslDiagnosis tsl_draws_diagnose(const GPtrArray *draws, size_t n_chains)
{
    const size_t length = n_chains > 0 ? draws->len / n_chains / 2 : 0;
    TslDiagnosis worst = {NAN, NAN};

    if (length < LEAST_HALF_LENGTH)
        return worst;

    const TslModel *first = draws->pdata[0];
    g_autofree double *halves = tsl_matrix_new(2 * n_chains, length);
    for (size_t entry = 0; entry < first->n_sources * (first->n_dims + TSL_MAX_CLASSES); entry++) {
        if (!watched(first, entry))
            continue;
        for (size_t i = 0; i < 2 * length * n_chains; i++)
            halves[i % n_chains * 2 * length + i / n_chains] = *watched(draws->pdata[i], entry);
        const TslDiagnosis diagnosis = diagnose_entry(halves, 2 * n_chains, length);
        worst.r_hat = fmax(worst.r_hat, diagnosis.r_hat);
        worst.effective_size = fmin(worst.effective_size, diagnosis.effective_size);
    }
    return worst;
}

static TslInterval find_interval(double *values, size_t count, double widening)
{
    gsl_sort(values, 1, count);

    const double middle = gsl_stats_median_from_sorted_data(values, 1, count);
    const double low = gsl_stats_quantile_from_sorted_data(values, 1, count, TAIL);
    const double high = gsl_stats_quantile_from_sorted_data(values, 1, count, 1 - TAIL);
    return (TslInterval){middle + widening * (low - middle), middle + widening * (high - middle)};
}

static void describe_class(TslEstimate *const *drawn, size_t count, size_t j, size_t k,
                           double widening, TslClass *class)
{
    g_autofree double *means = tsl_matrix_new(count, 1);
    g_autofree double *logarithms = tsl_matrix_new(count, 1);

    for (size_t i = 0; i < count; i++) {
        means[i] = drawn[i]->sources[j].classes[k].mean;
        logarithms[i] = log(drawn[i]->sources[j].classes[k].variance);
    }
    const TslInterval interval = find_interval(logarithms, count, widening);
    class->mean_interval = find_interval(means, count, widening);
    class->variance_interval = (TslInterval){exp(interval.low), exp(interval.high)};
}

/* Draws move a column only among the others. Each channel's own noise moves it away from them. */
static void add_channel_noise(const TslModel *draw, TslEstimate *estimate)
{
    const size_t n = estimate->n_sources;
    const double away = fmax(1 - (double)n / (double)draw->whitening->n_channels, 0);

    for (size_t entry = 0; entry < estimate->n_channels * n; entry++) {
        TslInterval *interval = &estimate->mixing_intervals[entry];
        const double half = (interval->high - interval->low) / 2;
        const double deviation =
            sqrt(away * estimate->noise[entry / n] * draw->sources[entry % n].column_variance);
        const double more = hypot(half, gsl_cdf_ugaussian_Qinv(TAIL) * deviation) - half;

        *interval = (TslInterval){fmax(interval->low - more, 0), interval->high + more};
    }
}

void tsl_draws_describe(const GPtrArray *draws, double widening, TslEstimate *estimate)
{
    const size_t count = MIN(draws->len, MOST_DRAWS);
    const size_t n_entries = estimate->n_channels * estimate->n_sources;

    if (count < LEAST_DRAWS)
        return;

    g_autofree TslEstimate **drawn = g_new(TslEstimate *, count);
    g_autofree double *values = tsl_matrix_new(count, 1);
    for (size_t i = 0; i < count; i++)
        drawn[i] = tsl_estimate_new(draws->pdata[i * draws->len / count]);

    estimate->mixing_intervals = g_new(TslInterval, n_entries);
    for (size_t entry = 0; entry < n_entries; entry++) {
        for (size_t i = 0; i < count; i++)
            values[i] = drawn[i]->mixing[entry];
        estimate->mixing_intervals[entry] = find_interval(values, count, widening);
    }
    if (((const TslModel *)draws->pdata[0])->whitening->is_uncentred)
        add_channel_noise(draws->pdata[0], estimate);
    for (size_t j = 0; j < estimate->n_sources; j++)
        for (size_t k = 0; k < estimate->sources[j].n_classes; k++)
            describe_class(drawn, count, j, k, widening, &estimate->sources[j].classes[k]);
    for (size_t i = 0; i < count; i++)
        tsl_estimate_unref(drawn[i]);
}
