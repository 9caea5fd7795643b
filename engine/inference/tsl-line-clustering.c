#include "inference/tsl-line-clustering.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"

#define MAX_POINTS ((size_t)1500)
#define N_STARTS 6
#define ROUNDS 12
#define STRONG_SHARE 0.05
#define LEAST_OFF_LINE 1e-5

/* A squared sine below which a point counts as on its line. The closer a point, the more it counts,
 * so that sites where several sources are active do not drag the lines. */
#define WIDTH 0.03

typedef struct {
    size_t n_dims, n_points, n_lines;
    double *points; /* of unit length */
} Cloud;

static Cloud gather(const TslPlanes *planes, double share, size_t n_lines)
{
    const size_t n_sites = tsl_grid_sites(planes->grid);
    const size_t n_strong =
        MAX((size_t)(share * (double)planes->n_observed), MIN(planes->n_observed, 10 * n_lines));
    g_autofree double *squares = tsl_matrix_new(n_sites, 1);
    g_autofree size_t *order = g_new(size_t, n_sites);
    Cloud cloud = {planes->n_planes, MIN(n_strong, MAX_POINTS), n_lines, NULL};

    for (size_t a = 0; a < cloud.n_dims; a++)
        for (size_t site = 0; site < n_sites; site++)
            squares[site] -= pow((double)tsl_plane(planes, a)[site], 2);
    gsl_sort_index(order, squares, 1, n_sites);
    cloud.points = tsl_matrix_new(cloud.n_points + 1, cloud.n_dims);
    for (size_t i = 0; i < cloud.n_points; i++) {
        const size_t site = order[i * n_strong / cloud.n_points];
        for (size_t a = 0; a < cloud.n_dims; a++)
            cloud.points[i * cloud.n_dims + a] =
                (double)tsl_plane(planes, a)[site] / sqrt(1e-30 - squares[site]);
    }
    return cloud;
}

/* Returns the cosine to the nearest of the first `n_lines` lines. */
static double find_nearest(const Cloud *cloud, const double *point, const double *lines,
                           size_t n_lines, size_t *nearest)
{
    double best = 0;

    *nearest = 0;
    for (size_t j = 0; j < n_lines; j++) {
        double cosine = 0;
        for (size_t a = 0; a < cloud->n_dims; a++)
            cosine += point[a] * lines[j * cloud->n_dims + a];
        if (fabs(cosine) > fabs(best)) {
            best = cosine;
            *nearest = j;
        }
    }
    return best;
}

/* Each line starts at a point, drawn with a chance that grows with its distance from the others. */
static void seed_lines(const Cloud *cloud, gsl_rng *random, double *lines)
{
    for (size_t j = 0; j < cloud->n_lines; j++) {
        const double *chosen = cloud->points;
        double total = 0;
        for (const double *point = chosen; point < cloud->points + cloud->n_points * cloud->n_dims;
             point += cloud->n_dims) {
            size_t nearest = 0;
            const double distance = 1 - pow(find_nearest(cloud, point, lines, j, &nearest), 2);
            total += distance;
            chosen = gsl_rng_uniform(random) * total < distance ? point : chosen;
        }
        memcpy(lines + j * cloud->n_dims, chosen, cloud->n_dims * sizeof(double));
    }
}

/* One step of the power method on each line's points. Returns the cost before it. */
static double turn_lines(const Cloud *cloud, double *lines)
{
    const size_t d = cloud->n_dims;
    g_autofree double *pulls = tsl_matrix_copy(cloud->n_lines, d, lines);
    double cost = 0;

    for (const double *point = cloud->points; point < cloud->points + cloud->n_points * d;
         point += d) {
        size_t nearest = 0;
        const double cosine = find_nearest(cloud, point, lines, cloud->n_lines, &nearest);
        const double distance = sqrt(WIDTH + 1 - cosine * cosine);
        cost += distance;
        for (size_t a = 0; a < d; a++)
            pulls[nearest * d + a] += cosine * point[a] / distance;
    }
    for (size_t j = 0; j < cloud->n_lines; j++) {
        double length = 1e-30;
        for (size_t a = 0; a < d; a++)
            length = hypot(length, pulls[j * d + a]);
        for (size_t a = 0; a < d; a++)
            lines[j * d + a] = pulls[j * d + a] / length;
    }
    return cost;
}

/* Newly allocated: lines x dims. */
static double *find_lines(const TslPlanes *planes, double share, size_t n, gsl_rng *random)
{
    const Cloud cloud = gather(planes, share, n);
    g_autofree double *lines = tsl_matrix_new(n, cloud.n_dims);
    double *found = tsl_matrix_new(n, cloud.n_dims);
    double best = HUGE_VAL;

    for (int start = 0; start < N_STARTS; start++) {
        double cost = 0;
        seed_lines(&cloud, random, lines);
        for (int round = 0; round < ROUNDS; round++)
            cost = turn_lines(&cloud, lines);
        if (cost < best)
            memcpy(found, lines, n * cloud.n_dims * sizeof *lines);
        best = fmin(best, cost);
    }
    g_free(cloud.points);
    return found;
}

void tsl_cluster_lines(const TslPlanes *planes, double share, gsl_rng *random, TslModel *model)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autofree double *lines = find_lines(planes, share, n, random);

    for (size_t i = 0; i < d * n; i++)
        model->mixing[i] = lines[i % n * d + i / n] * sqrt((double)d / (double)n);
}

double tsl_line_contrast(const TslPlanes *planes, size_t n_lines, gsl_rng *random)
{
    const size_t d = planes->n_planes;
    g_autofree double *moments = tsl_matrix_new(d, d);
    g_autofree double *root = tsl_matrix_new(d, d);
    g_autofree double *point = tsl_matrix_new(d, 1);
    double sum = 0;

    tsl_planes_moments(planes, d, moments);
    tsl_matrix_power(d, moments, -0.5, root);

    g_autoptr(TslPlanes) white = tsl_planes_transform(planes, d, d, root);
    g_autofree double *lines = find_lines(white, STRONG_SHARE, n_lines, random);
    for (size_t site = 0; site < tsl_grid_sites(white->grid); site++) {
        size_t nearest = 0;
        double power = 1e-30;

        for (size_t a = 0; a < d; a++)
            power += pow(point[a] = (double)tsl_plane(white, a)[site], 2);

        const double along = find_nearest(&(Cloud){.n_dims = d}, point, lines, n_lines, &nearest);
        sum -= power * 10 * log10(fmax(1 - along * along / power, LEAST_OFF_LINE));
    }
    return sum / (double)(d * MAX(white->n_observed, 1));
}
