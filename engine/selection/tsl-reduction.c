#include "selection/tsl-reduction.h"

#include <float.h>
#include <glib/gi18n-lib.h>
#include <gsl/gsl_cblas.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "domains/tsl-domain.h"
#include "methods/tsl-first-guess.h"
#include "model/tsl-arrangement.h"
#include "selection/tsl-multistart.h"
#include "selection/tsl-start.h"

/* A copy that is no rougher than this has lost little. Photographs are about as rough. */
#define SMOOTH 0.25

/* Of what is left. */
#define LEAST_SITES ((size_t)16384)
#define LEAST_SIDE ((size_t)32)

/* Of the sources' power. */
#define LEAST_MISS 0.003

/* Of the values' power. With more in its steps, a reduction may have blended small regions. */
#define MOST_STEPS 0.25

#define MEASURED_ROWS ((size_t)128)

/* Of a window of three by three pixels, whose top left is `site`. Noise gives both its variance. */
static void add_window(const TslPlanes *planes, const float *values, size_t site, double *bends,
                       double *steps)
{
    static const float weights[] = {1, -2, 1};
    const size_t width = planes->grid.width;
    float bend = 0;

    for (size_t i = 0; i < 9; i++) {
        const size_t at = site + i / 3 * width + i % 3;

        if (!tsl_planes_observes(planes, at))
            return;
        bend += weights[i / 3] * weights[i % 3] * values[at];
    }
    *bends += pow((double)bend, 2) / 36;
    *steps += (pow((double)(values[site + 1] - values[site]), 2) +
               pow((double)(values[site + width] - values[site]), 2)) /
              4;
}

/* The power of the finest detail over that of the steps, in the roughest of `n` planes. It is 1 for
 * white noise and 0 for a slope. */
static double measure_roughness(const TslPlanes *planes, size_t n)
{
    const TslGrid grid = planes->grid;
    const size_t height = tsl_grid_slice(grid).height;
    double roughness = 0;

#pragma omp parallel for reduction(max : roughness)
    for (size_t p = 0; p < n; p++) {
        double bends = 0;
        double steps = DBL_MIN;

        for (size_t row = 0; row < grid.height;
             row += tsl_divide_up(grid.height, MEASURED_ROWS) | 1)
            for (size_t column = 0; row % height + 2 < height && column + 2 < grid.width;
                 column += tsl_divide_up(grid.width, 2 * MEASURED_ROWS) | 1)
                add_window(planes, tsl_plane(planes, p), row * grid.width + column, &bends, &steps);
        roughness = fmax(roughness, bends / steps);
    }
    return roughness;
}

static bool can_halve(const TslPlanes *planes)
{
    const TslGrid slice = tsl_grid_slice(planes->grid);

    return planes->n_observed >= 4 * LEAST_SITES &&
           MIN(slice.height, slice.width) >= 2 * LEAST_SIDE;
}

TslReduction tsl_reduce(const TslTrialData *data, size_t n_sources)
{
    TslReduction reduction = {NULL, 1};

    for (const TslPlanes *finer = data->values; can_halve(finer); finer = reduction.values) {
        g_autoptr(TslPlanes) half = tsl_planes_halve(finer, data->cancellable);

        if (tsl_must_stop(data->cancellable) ||
            measure_roughness(half, n_sources) > fmax(measure_roughness(finer, n_sources), SMOOTH))
            break;
        tsl_reduction_clear(&reduction);
        reduction = (TslReduction){g_steal_pointer(&half), 2 * reduction.side};
    }
    return reduction;
}

void tsl_reduction_clear(TslReduction *reduction)
{
    g_clear_pointer(&reduction->values, tsl_planes_unref);
}

/* Under the settings' prior, by the quickest estimator, and without their strokes. */
static TslModel *fit(const TslTrialData *data, TslSettings settings)
{
    settings.estimator = TSL_ESTIMATOR_VB;

    settings.painting = NULL;

    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(TslTrial));
    g_autoptr(TslModel) guess = tsl_guess_directions(data, &settings);
    const TslStartingPoint point = tsl_start_from(data, guess, true, &settings, trials);
    g_auto(TslMultistart) multistart = tsl_multistart_make(data, &settings);

    tsl_multistart_enter(&multistart, point.model, NULL, 0);
    tsl_multistart_fit_winner(&multistart);
    tsl_model_free(point.model);
    tsl_model_free(point.unfitted);
    return g_steal_pointer(&multistart.best.fitted);
}

static double measure_power(const TslPlanes *planes, size_t n)
{
    return tsl_dot(n * planes->stride, planes->values, planes->values) /
           (double)MAX(planes->n_observed, 1);
}

bool tsl_reduction_refutes(const TslReduction *reduction, const TslHalves *own,
                           const TslHalves *others)
{
    const size_t n = own->n_sources;
    g_autoptr(TslPlanes) sample = tsl_planes_sample(reduction->values, TSL_FITTING_SITES);
    g_autoptr(TslPlanes) steps = tsl_domain_differences.enter(sample, NULL, NULL);
    double unexplained[TSL_MAX_SOURCES];

    tsl_compare_unmixings(n, tsl_halves_centre(own), tsl_halves_centre(others), unexplained, NULL);
    return measure_power(steps, n) < MOST_STEPS * measure_power(sample, n) &&
           gsl_stats_mean(unexplained, 1, n) > LEAST_MISS + 4 * tsl_halves_disagreement(own);
}

TslModel *tsl_fit_reduction(const TslTrialData *data, const TslReduction *reduction,
                            const TslSettings *settings, const TslModel *like)
{
    const size_t m = data->whitening->n_channels;
    const size_t n = like->n_sources;
    g_autofree double *noise = tsl_matrix_copy(m, 1, data->whitening->noise);
    TslWhitening whitening = *data->whitening;

    cblas_dscal((int)m, 1 / (double)(reduction->side * reduction->side), noise, 1);
    whitening.noise = noise;

    g_autoptr(TslModel) fitted =
        fit(&(TslTrialData){&whitening, reduction->values, data->cancellable, NULL, data->rival},
            *settings);
    TslModel *model = tsl_model_new(data->whitening, n);

    memcpy(model->mixing, fitted->mixing, model->n_dims * n * sizeof *model->mixing);

    /* x is white, so these give the sources unit variance. */
    g_autofree double *unmixing = tsl_model_unmixing(model);
    for (size_t j = 0; j < n; j++)
        tsl_model_rescale(model, j, 0,
                          cblas_dnrm2((int)model->n_dims, unmixing + j * model->n_dims, 1));
    tsl_arrange_like(model, like);
    model->n_locked = n;
    tsl_trace_add(data->trace, model,
                  (TslStepRecord){TSL_STAGE_GUESS, .detail = N_("a fit to a reduced copy")}, NULL);
    return model;
}
