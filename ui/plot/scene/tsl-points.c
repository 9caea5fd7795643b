#include "plot/scene/tsl-points.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define N_POINTS 12000
#define SHARE_IN_REACH 0.99

static double value_at(const TslResult *result, size_t point, size_t index)
{
    const TslChannel *channel = tsl_result_corrected(result)->data[index];

    if (result->domain_points)
        return (double)g_array_index(result->domain_points, float,
                                     point * result->dataset->n_data + index);
    return channel->origin + (double)channel->values[point];
}

GArray *tsl_points_project(const TslScene *scene, const double *weights)
{
    const TslResult *result = tsl_scene_result(scene);
    const TslDataset *dataset = result->dataset;
    const GArray *given = result->domain_points;
    const size_t end = given ? given->len / dataset->n_data : tsl_grid_sites(dataset->grid);
    const size_t step = given ? 1 : tsl_sampling_step(dataset->grid, N_POINTS);
    GArray *sums = g_array_new(FALSE, TRUE, sizeof(double));

    g_array_set_size(sums, (guint)((end + step - 1) / step));
    for (size_t i = 0; i < dataset->n_data; i++)
        for (size_t point = 0; weights[i] != 0 && point < sums->len; point++)
            g_array_index(sums, double, point) += weights[i] * value_at(result, point * step, i);
    return sums;
}

TslRange tsl_points_reach(const GArray *values)
{
    g_autofree double *sizes = g_new0(double, values->len + 1);
    size_t n = 0;

    for (size_t i = 0; i < values->len; i++)
        if (isfinite(g_array_index(values, double, i)))
            sizes[n++] = fabs(g_array_index(values, double, i));

    const double reach =
        gsl_stats_select(sizes, 1, MAX(n, 1), (size_t)(SHARE_IN_REACH * (double)n));
    return tsl_range_pad((TslRange){-reach, reach}, 0.1);
}
