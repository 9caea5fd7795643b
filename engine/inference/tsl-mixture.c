#include "inference/tsl-mixture.h"

#include <math.h>

#include "core/tsl-brake.h"
#include "core/tsl-matrix.h"
#include "inference/tsl-class-table.h"

#define SHAPE_STEPS 10
#define SIZE_STEPS 25
#define SIZE_GROWTH 1.5

typedef enum {
    SHAPE_RAYS,  /* through the centre, as sparse sources give */
    SHAPE_SPOTS, /* side by side, as sources with levels give */
} Shape;

double tsl_mixture_step(TslLabelField *field, TslClassSums **mixture, GCancellable *cancellable)
{
    g_autoptr(TslClassSums) before = *mixture;
    g_autoptr(TslClassTable) table = tsl_class_table_new_free(before);
    g_autofree TslSweepTotals *totals =
        tsl_label_field_sweep(field, &(TslPass){.sweep.table = table, .cancellable = cancellable});

    *mixture =
        tsl_class_sums_from_features(table->n_dims, table->n_joint, table->basis, totals->sums);
    return totals->log_likelihood / tsl_class_sums_total(*mixture);
}

static size_t draw_site(const TslPlanes *sample, gsl_rng *random)
{
    size_t site = gsl_rng_uniform_int(random, tsl_grid_sites(sample->grid));

    for (size_t tries = 0; tries < 1000 && !tsl_planes_observes(sample, site); tries++)
        site = gsl_rng_uniform_int(random, tsl_grid_sites(sample->grid));
    return site;
}

static TslClassSums *guess(const TslPlanes *sample, size_t count, Shape shape, gsl_rng *random)
{
    const size_t d = sample->n_planes;
    g_autofree double *moments = tsl_matrix_new(d, d);
    TslClassSums *mixture = tsl_class_sums_new(d, count);

    tsl_planes_moments(sample, d, moments);
    for (size_t c = 0; c < count; c++) {
        const size_t site = draw_site(sample, random);
        mixture->counts[c] = (double)sample->n_observed / (double)count;
        for (size_t a = 0; a < d; a++) {
            const double value = (double)tsl_plane(sample, a)[site];
            mixture->means[c * d + a] = shape == SHAPE_SPOTS ? value : 0;
            for (size_t b = 0; b < d; b++)
                mixture->covariances[(c * d + a) * d + b] =
                    0.2 * moments[a * d + b] +
                    (shape == SHAPE_RAYS ? value * (double)tsl_plane(sample, b)[site] : 0);
        }
    }
    return mixture;
}

double tsl_mixture_run(TslLabelField *field, TslClassSums **mixture, int n_steps,
                       GCancellable *cancellable)
{
    double log_likelihood = -HUGE_VAL;

    for (int step = 0; step < n_steps && !tsl_must_stop(cancellable); step++)
        log_likelihood = tsl_mixture_step(field, mixture, cancellable);
    return log_likelihood;
}

static Shape choose_shape(TslLabelField *field, const TslPlanes *sample, size_t count,
                          gsl_rng *random, GCancellable *cancellable)
{
    g_autoptr(TslClassSums) rays = guess(sample, count, SHAPE_RAYS, random);
    g_autoptr(TslClassSums) spots = guess(sample, count, SHAPE_SPOTS, random);
    const double with_rays = tsl_mixture_run(field, &rays, SHAPE_STEPS, cancellable);

    return tsl_mixture_run(field, &spots, SHAPE_STEPS, cancellable) > with_rays ? SHAPE_SPOTS
                                                                                : SHAPE_RAYS;
}

TslClassSums *tsl_mixture_start(const TslPlanes *sample, int n_components, size_t least,
                                gsl_rng *random, GCancellable *cancellable)
{
    const double n_sites = (double)MAX(sample->n_observed, 2);
    const double charge = (double)tsl_count_features(sample->n_planes) * log(n_sites) / 2 / n_sites;
    g_autoptr(TslLabelField) field =
        tsl_label_field_new(sample, 0, sample->n_planes, TSL_FIELD_INDEPENDENT, NULL);
    size_t count = n_components == TSL_AUTO ? MIN(least, TSL_MAX_COMPONENTS) : (size_t)n_components;
    const Shape shape = choose_shape(field, sample, count, random, cancellable);
    double best = -HUGE_VAL;

    for (size_t size = count; n_components == TSL_AUTO && size <= TSL_MAX_COMPONENTS;
         size = (size_t)ceil((double)size * SIZE_GROWTH)) {
        g_autoptr(TslClassSums) trial = guess(sample, size, shape, random);
        const double score =
            tsl_mixture_run(field, &trial, SIZE_STEPS, cancellable) - charge * (double)size;
        if (!(score > best))
            break;
        best = score;
        count = size;
    }
    return guess(sample, count, shape, random);
}
