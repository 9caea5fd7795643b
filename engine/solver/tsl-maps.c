#include "solver/tsl-maps.h"

#include <math.h>

#include "core/tsl-parallel.h"
#include "scores/tsl-scores.h"
#include "solver/tsl-fine-detail.h"
#include "solver/tsl-gaps.h"

#define N_POINTS ((size_t)6000)

static uint8_t *find_contours(TslGrid grid, const uint8_t *labels, GCancellable *cancellable)
{
    uint8_t *contours = tsl_buffer_new(tsl_grid_sites(grid), 1);

    for (size_t row = 0, site = 0; site < tsl_grid_sites(grid) && !tsl_must_stop(cancellable);
         row = (row + 1) % tsl_grid_slice(grid).height)
        for (size_t column = 0; column < grid.width; column++, site++)
            contours[site] = (column > 0 && labels[site] != labels[site - 1]) ||
                             (row > 0 && labels[site] != labels[site - grid.width]);
    return contours;
}

static float *find_entropies(size_t n_sites, size_t n_classes, const uint8_t *probabilities,
                             GCancellable *cancellable)
{
    float *entropies = tsl_buffer_new(n_sites, sizeof(float));
    float terms[UINT8_MAX + 1] = {0};

    for (int level = 1; level < UINT8_MAX; level++)
        terms[level] = -(float)level / UINT8_MAX * log2f((float)level / UINT8_MAX);
    for (size_t site = 0; site < n_sites && tsl_goes_on(site, cancellable); site++)
        for (size_t k = 0; k < n_classes; k++)
            entropies[site] += terms[probabilities[k * n_sites + site]];
    return entropies;
}

void tsl_add_maps(TslGrid grid, size_t n_classes, bool wants_contours, bool wants_entropies,
                  TslSource *source, GCancellable *cancellable)
{
    if (wants_contours && source->labels)
        source->contours = find_contours(grid, source->labels, cancellable);
    if (wants_entropies && source->probabilities)
        source->entropies =
            find_entropies(tsl_grid_sites(grid), n_classes, source->probabilities, cancellable);
}

void tsl_finish_result(TslResult *result, TslObservation *observation, const TslReturn *way,
                       TslDetail detail)
{
    const TslModel *model = way->model;
    const TslGrid grid = way->hidden_grid;

    result->observation = tsl_observation_ref(observation);
    result->hidden_grid = grid;
    result->hop = way->hop;
#pragma omp parallel for schedule(dynamic)
    for (size_t j = 0; j < model->n_sources; j++)
        tsl_add_maps(grid, model->sources[j].n_classes, model->prior.follows_neighbours,
                     detail & TSL_DETAIL_UNCERTAINTY, &result->sources[j], way->cancellable);
    tsl_add_fine_detail(result, way->cancellable);
    tsl_fill_gaps(result, TSL_GAPS_ALL, way->cancellable);
    tsl_score_sources(result->dataset->truth, model->n_sources,
                      tsl_grid_sites(result->dataset->grid), tsl_prior_has_means(&model->prior),
                      result->sources, way->cancellable);
}

GArray *tsl_pick_points(const TslWhitening *whitening, const TslPlanes *planes)
{
    const TslDataset *dataset = whitening->channels->dataset;
    const size_t n_sites = tsl_grid_sites(planes->grid);
    GArray *points = g_array_new(FALSE, TRUE, sizeof(float));

    for (size_t point = 0; point < MIN(N_POINTS, n_sites); point++) {
        /* Steps of the golden ratio fall evenly, and line up with no row or period. */
        const size_t site =
            n_sites <= N_POINTS
                ? point
                : (size_t)(fmod((double)point * 0.6180339887498949, 1) * (double)n_sites);
        const size_t first = points->len;
        if (!tsl_planes_observes(planes, site))
            continue;
        g_array_set_size(points, (guint)(first + dataset->n_data));
        for (size_t i = 0; i < whitening->n_channels; i++) {
            const size_t channel = whitening->channels->used[i];
            double value = 0;
            for (size_t d = 0; d < whitening->n_dims; d++)
                value += whitening->lifting[i * whitening->n_dims + d] *
                         (double)tsl_plane(planes, d)[site];
            g_array_index(points, float, first + channel) =
                (float)(value * dataset->data[channel]->deviation);
        }
    }
    return points;
}
