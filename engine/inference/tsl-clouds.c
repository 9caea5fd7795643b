#include "inference/tsl-clouds.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"

/* Neighbours vary alike, so whole stretches of them are what the bootstrap weighs. */
#define N_STRETCHES ((size_t)32)

/* A site is in a cloud where that source has this share of all amounts, with negative ones counted
 * by their size. The rim is soft, so that the steps come to rest. */
#define PURITY 0.87
#define RIM 0.015

static void add_site(const TslPlanes *planes, const TslPlanes *amounts, size_t site, double *sums)
{
    const size_t n = amounts->n_planes;
    double total = 1e-30;
    double square = 0;
    size_t most = 0;

    for (size_t j = 0; j < n; j++) {
        total += fabs((double)tsl_plane(amounts, j)[site]);
        most = tsl_plane(amounts, j)[site] > tsl_plane(amounts, most)[site] ? j : most;
    }

    for (size_t a = 0; a < planes->n_planes; a++)
        square += (double)(tsl_plane(planes, a)[site] * tsl_plane(planes, a)[site]);

    /* A bright site has the surer direction. */
    const double weight =
        sqrt(square) / (1 + exp((PURITY - (double)tsl_plane(amounts, most)[site] / total) / RIM));
    for (size_t a = 0; a < planes->n_planes; a++)
        sums[a * n + most] += weight * (double)tsl_plane(planes, a)[site];
}

double *tsl_clouds_sum(const TslPlanes *planes, const TslModel *model)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    const size_t n_sites = tsl_grid_sites(planes->grid);
    g_autofree double *unmixing = tsl_model_unmixing(model);
    double *sums = tsl_matrix_new(N_STRETCHES, d * n);

    for (size_t j = 0; j < n; j++)
        cblas_dscal((int)d, tsl_matrix_column_length(d, n, model->mixing, j), unmixing + j * d, 1);

    g_autoptr(TslPlanes) amounts = tsl_planes_transform(planes, n, d, unmixing);
#pragma omp parallel for
    for (size_t i = 0; i < N_STRETCHES; i++)
        for (size_t site = i * n_sites / N_STRETCHES; site < (i + 1) * n_sites / N_STRETCHES;
             site++)
            add_site(planes, amounts, site, sums + i * d * n);
    return sums;
}

double tsl_clouds_centre(const double *sums, gsl_rng *random, TslModel *model)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autofree double *centres = tsl_matrix_new(d, n);
    double turned = 0;

    for (size_t i = 0; i < N_STRETCHES; i++)
        cblas_daxpy((int)(d * n), random ? gsl_ran_exponential(random, 1) : 1, sums + i * d * n, 1,
                    centres, 1);
    for (size_t j = model->n_locked; j < n; j++) {
        const double size = tsl_matrix_column_length(d, n, centres, j);
        const double length = tsl_matrix_column_length(d, n, model->mixing, j);

        for (size_t i = j; i < d * n && size > 1e-20; i += n) {
            turned += pow(centres[i] / size - model->mixing[i] / length, 2);
            model->mixing[i] = centres[i] * length / size;
        }
    }
    return turned;
}
