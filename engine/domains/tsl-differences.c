/* Each site's difference to the next, over the root of 2. An image has two rows for each row of
 * pixels: the differences to the right, then those downward. */
#include <glib/gi18n-lib.h>
#include <gsl/gsl_cblas.h>
#include <math.h>

#include "core/tsl-parallel.h"
#include "domains/tsl-coupled-solve.h"
#include "domains/tsl-domain.h"

/* A fit cannot tell a calm class from one without any steps, and then would flatten all gentle
 * slopes. So each edge is allowed this share of the source's noise. */
#define UNSEEN_VARIANCE 0.15

static TslPlanes *enter(const TslPlanes *planes, G_GNUC_UNUSED const TslPriorParts *prior,
                        GCancellable *cancellable)
{
    const TslGrid grid = planes->grid;
    const size_t n_axes = grid.kind == TSL_KIND_IMAGE ? 2 : 1;
    const size_t n_rows = n_axes * grid.height;
    const size_t height = tsl_grid_slice(grid).height;
    /* A stack's edges are tied within each slice, and not across them. */
    TslPlanes *differences = tsl_planes_new(
        tsl_grid_stack((TslGrid){grid.kind, n_axes * height, grid.width}, 1, grid.height / height),
        planes->n_planes);
    uint8_t *missing = g_malloc_n(n_rows, grid.width);

#pragma omp parallel for
    for (size_t row = 0; row < n_rows; row++) {
        const bool is_downward = row % n_axes == 1;
        const size_t first = row / n_axes * grid.width;
        const size_t step = is_downward ? grid.width : 1;
        const size_t count = !is_downward                    ? grid.width - 1
                             : row / 2 % height + 1 < height ? grid.width
                                                             : 0;
        for (size_t p = 0; p < planes->n_planes && !tsl_must_stop(cancellable); p++) {
            const float *from = tsl_plane(planes, p) + first;
            for (size_t column = 0; column < count; column++)
                tsl_plane(differences, p)[row * grid.width + column] =
                    (from[column + step] - from[column]) / (float)G_SQRT2;
        }
        for (size_t column = 0; column < grid.width; column++)
            missing[row * grid.width + column] =
                column >= count ||
                (is_downward ? (row / 2 % height + 1) % planes->tile.height
                             : (column + 1) % planes->tile.width) == 0 ||
                !tsl_planes_observes(planes, first + column) ||
                !tsl_planes_observes(planes, first + column + step);
    }
    tsl_planes_take_missing(differences, missing);
    return differences;
}

bool tsl_differences_look_noisy(const TslPlanes *differences, double share)
{
    const TslGrid grid = differences->grid;
    const int n_steps = (int)grid.width - 1;

    for (size_t p = 0; p < differences->n_planes; p++) {
        float power = 0;
        float crossed = 0;
        for (size_t row = 0; row < grid.height; row += 2) {
            const float *steps = tsl_plane(differences, p) + row * grid.width;
            power += cblas_sdot(n_steps, steps, 1, steps, 1);
            crossed += cblas_sdot(n_steps, steps, 1, steps + 1, 1);
        }
        /* Noise alone correlates one step with the next by -0.5, and clean pictures by 0 or more.
         */
        if ((double)crossed < -share / 2 * (double)power)
            return true;
    }
    return false;
}

/* The fit gave each edge a variance; the sources are the posterior mean under those. */
static void leave(TslReturn *way, TslSource *sources)
{
    const TslModel *model = way->model;
    const TslGrid grid = way->hidden_grid;
    const size_t n = model->n_sources;
    const size_t n_axes = grid.kind == TSL_KIND_IMAGE ? 2 : 1;
    const bool has_deviations = sources[0].deviations != NULL;
    g_autoptr(TslPlanes) observed = tsl_whitening_project(model->whitening, way->cancellable);
    g_autoptr(TslPlanes) rightward = tsl_planes_new(grid, n);
    g_autoptr(TslPlanes) downward = tsl_planes_new(grid, n);
    g_autofree double *noise = tsl_model_source_noise(model);
    /* A step has twice the variance of its scaled difference, and an image has twice as many edges
     * as it has freedoms. */
    const float strength = 1 / (2 * (float)n_axes);

#pragma omp parallel for
    for (size_t j = 0; j < n; j++) {
        const float unseen = (float)(UNSEEN_VARIANCE * noise[j]);
        for (size_t row = 0; row < grid.height && !tsl_must_stop(way->cancellable); row++) {
            const float *variances = sources[j].variances + n_axes * row * grid.width;
            for (size_t column = 0; column + 1 < grid.width; column++)
                tsl_plane(rightward, j)[row * grid.width + column] =
                    strength / (variances[column] + unseen);
            for (size_t column = 0; !tsl_grid_starts_slice(grid, row + 1) && column < grid.width;
                 column++)
                tsl_plane(downward, j)[row * grid.width + column] =
                    strength / (variances[grid.width + column] + unseen);
        }
        g_clear_pointer(&sources[j].values, tsl_buffer_free);
        g_clear_pointer(&sources[j].deviations, tsl_buffer_free);
        if (n_axes == 2)
            tsl_domain_merge_rows(way, model->sources[j].n_classes, &sources[j]);
    }

    const TslCoupledProblem problem = {model, observed, rightward, downward, way->cancellable};
    tsl_coupled_solve(&problem, sources);
    if (has_deviations)
        tsl_coupled_deviations(&problem, sources);
}

const TslDomainType tsl_domain_differences = {
    enter,
    leave,
    .redundancy = {[TSL_KIND_SIGNAL] = 1, [TSL_KIND_IMAGE] = 2},
    .neighbours_overlap = true,
    .sources = {"f = argmin ∑_r |g − b − A f|_R^2 + c ∑_{r∼s} \\frac{(f_r − f_s)^2}{v_{rs}}",
                N_("The sources balance the data against each step between neighbours, by that "
                   "step’s variance v.")},
};
