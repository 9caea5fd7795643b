#include "observation/tsl-cloud.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "core/tsl-matrix.h"

/* Added to each scaled variance, so that dependent channels leave no direction without spread. */
#define RIDGE 1e-4

#define N_MEASURED ((size_t)512)

void tsl_cloud_read(const TslCloud *cloud, size_t site, double *point)
{
    for (size_t row = 0; row < cloud->n_channels; row++) {
        const double value = (double)tsl_draft_channel(cloud->draft, row)->values[site];

        point[row] = isnan(value) ? 0 : (value - cloud->mean[row]) * cloud->scale[row];
    }
}

double tsl_cloud_pull(const TslCloud *cloud, const double *point, double *pull)
{
    const size_t m = cloud->n_channels;
    double distance = 0;

    for (size_t a = 0; a < m; a++) {
        double sum = 0;

#pragma omp simd reduction(+ : sum)
        for (size_t b = 0; b < m; b++)
            sum += cloud->precision[a * m + b] * point[b];
        pull[a] = sum;
        distance += sum * point[a];
    }
    return distance;
}

static size_t list_ordinary(const TslDraft *draft, const float *centres, const float *limits,
                            size_t *sites)
{
    const size_t n_sampled = MIN(draft->n_sites, TSL_DRAFT_SAMPLE);
    const size_t step = MAX(n_sampled / MAX(8 * draft->input->n_data, 2 * N_MEASURED), 1);
    size_t count = 0;

    for (size_t i = 0; i < n_sampled; i += step) {
        const size_t site = tsl_draft_sample_site(draft, i);
        bool is_ordinary = true;
        bool is_seen = false;

        for (size_t row = 0; is_ordinary && row < draft->input->n_data; row++) {
            const float value = tsl_draft_channel(draft, row)->values[site];

            is_ordinary = !(fabsf(value - centres[row]) > limits[row]);
            is_seen |= !isnan(value);
        }
        if (is_ordinary && is_seen)
            sites[count++] = site;
    }
    return count;
}

static void find_scales(TslCloud *cloud, const size_t *sites, size_t n_sites)
{
    for (size_t row = 0; row < cloud->n_channels; row++) {
        const float *values = tsl_draft_channel(cloud->draft, row)->values;
        double squares = 0;
        double count = 0;

        for (size_t i = 0; i < n_sites; i++) {
            const double step = (double)values[sites[i]] - cloud->mean[row];

            if (isnan(step))
                continue;
            cloud->mean[row] += step / ++count;
            squares += step * ((double)values[sites[i]] - cloud->mean[row]);
        }
        cloud->scale[row] = squares > 0 ? sqrt(count / squares) : 0;
    }
}

static double find_ordinary(const TslCloud *cloud, const double *points, size_t count)
{
    const size_t n_measured = MIN(count, N_MEASURED);
    g_autofree double *pull = tsl_matrix_new(cloud->n_channels, 1);
    float distances[N_MEASURED];

    for (size_t i = 0; i < n_measured; i++)
        distances[i] =
            (float)tsl_cloud_pull(cloud, points + i * count / n_measured * cloud->n_channels, pull);
    return fmax((double)tsl_quantile(distances, n_measured, 0.99),
                gsl_cdf_chisq_Qinv(1e-3, (double)cloud->n_channels));
}

TslCloud *tsl_cloud_new(const TslDraft *draft, const float *centres, const float *limits)
{
    const size_t m = draft->input->n_data;
    g_autofree size_t *sites = g_new(size_t, TSL_DRAFT_SAMPLE);
    const size_t count = list_ordinary(draft, centres, limits, sites);
    double log_determinant;

    if (count < 3 * m)
        return NULL;

    g_autoptr(TslCloud) cloud = g_new(TslCloud, 1);
    g_autofree double *points = tsl_matrix_new(count, m);
    *cloud = (TslCloud){draft, m, tsl_matrix_new(m, 1), tsl_matrix_new(m, 1),
                        .precision = tsl_matrix_new(m, m)};
    find_scales(cloud, sites, count);
    for (size_t i = 0; i < count; i++)
        tsl_cloud_read(cloud, sites[i], points + i * m);
    tsl_matrix_multiply(TSL_ATB, m, count, m, points, points, cloud->precision);
    for (size_t i = 0; i < m * m; i++)
        cloud->precision[i] = cloud->precision[i] / (double)count + (i % (m + 1) == 0 ? RIDGE : 0);
    if (!tsl_matrix_invert_symmetric(m, cloud->precision, &log_determinant))
        return NULL;
    cloud->ordinary = find_ordinary(cloud, points, count);
    return g_steal_pointer(&cloud);
}

void tsl_cloud_free(TslCloud *cloud)
{
    g_free(cloud->mean);
    g_free(cloud->scale);
    g_free(cloud->precision);
    g_free(cloud);
}
