#include "methods/tsl-endmembers.h"

#include <glib/gi18n-lib.h>
#include <gsl/gsl_cblas.h>
#include <math.h>

#include "core/tsl-brake.h"
#include "core/tsl-matrix.h"
#include "inference/tsl-non-negative-fit.h"
#include "methods/tsl-methods.h"
#include "model/tsl-known-spectra.h"

#define TURNS 12
#define SWAP_ROUNDS 2

/* Sites darker than this share of the mean brightness have no direction to speak of. */
#define DARK 0.1

typedef struct {
    TslPlanes *planes, *smooth;
    size_t n_known;
} Search;

static void take_site(const TslPlanes *planes, size_t site, size_t j, TslModel *model)
{
    for (size_t a = 0; a < model->n_dims; a++)
        model->mixing[a * model->n_sources + j] = (double)tsl_plane(planes, a)[site];
    tsl_model_rescale(
        model, j, 0,
        1 / (tsl_matrix_column_length(model->n_dims, model->n_sources, model->mixing, j) + 1e-30));
}

/* The site with the most that the first `count` columns cannot explain, for its brightness. */
static size_t find_furthest(const TslPlanes *planes, const TslModel *model, size_t count)
{
    const size_t d = model->n_dims;
    g_autofree double *columns = tsl_matrix_new(d, MAX(count, 1));
    g_autofree double *inverse = tsl_matrix_new(MAX(count, 1), d);
    g_autofree double *projector = tsl_matrix_new(d, d);
    size_t furthest = 0;
    double most = -1;

    /* At first that is the main axis, along which the mean lies. */
    columns[0] = 1;
    for (size_t i = 0; i < d * count; i++)
        columns[i] = model->mixing[i / count * model->n_sources + i % count];
    tsl_matrix_pseudo_inverse(d, MAX(count, 1), columns, inverse);
    tsl_matrix_multiply(TSL_AB, d, MAX(count, 1), d, columns, inverse, projector);

    g_autoptr(TslPlanes) explained = tsl_planes_transform(planes, d, d, projector);
    for (size_t site = 0; site < tsl_grid_sites(planes->grid); site++) {
        double square = 0;
        double rest = 0;
        for (size_t a = 0; a < d; a++) {
            square += pow((double)tsl_plane(planes, a)[site], 2);
            rest += pow((double)(tsl_plane(planes, a)[site] - tsl_plane(explained, a)[site]), 2);
        }
        if (square > DARK * DARK && rest / sqrt(square) > most) {
            most = rest / sqrt(square);
            furthest = site;
        }
    }
    return furthest;
}

static double settle(const Search *search, TslModel *model, size_t *worst)
{
    for (int turn = 0; turn < TURNS; turn++)
        tsl_non_negative_turn(search->planes, search->smooth, search->n_known, model);

    g_autoptr(TslPlanes) sources = tsl_non_negative_unmix(search->smooth, model);
    return tsl_non_negative_misfit(search->smooth, sources, model, worst);
}

void tsl_draw_endmembers(const TslPlanes *planes, gsl_rng *random, TslModel *model)
{
    for (size_t j = 0; j < model->n_sources; j++) {
        size_t site = gsl_rng_uniform_int(random, tsl_grid_sites(planes->grid));

        while (!tsl_planes_observes(planes, site))
            site = (site + 1) % tsl_grid_sites(planes->grid);
        take_site(planes, site, j, model);
    }
}

TslModel *tsl_guess_endmembers(const TslTrialData *data, const TslSettings *settings)
{
    g_autoptr(TslPlanes) planes = tsl_planes_sample(data->values, TSL_TRIAL_SITES);
    g_autoptr(TslPlanes) smooth =
        tsl_planes_smooth(planes, tsl_prior_parts(settings).shares_labels ? TSL_PURITY_RADIUS : 0);
    TslModel *model = tsl_model_new(data->whitening, (size_t)settings->n_sources);
    const Search search = {planes, smooth, tsl_place_known_spectra(model)};
    const size_t n_free = model->n_sources - search.n_known;
    size_t worst = 0;

    for (size_t j = search.n_known; j < model->n_sources; j++)
        take_site(smooth, find_furthest(smooth, model, j), j, model);
    tsl_trace_add(data->trace, model,
                  (TslStepRecord){TSL_STAGE_GUESS, .detail = N_("the most extreme sites")}, NULL);

    /* Two columns often settle on one material. Each is offered the site that is explained worst.
     */
    double misfit = settle(&search, model, &worst);
    for (size_t i = 0; i < SWAP_ROUNDS * n_free && !tsl_must_stop(data->cancellable); i++) {
        g_autoptr(TslModel) trial = tsl_model_copy(model);
        size_t trial_worst = 0;
        take_site(smooth, worst, search.n_known + i % n_free, trial);
        const double trial_misfit = settle(&search, trial, &trial_worst);
        if (trial_misfit < misfit) {
            tsl_model_assign(model, trial);
            misfit = trial_misfit;
            worst = trial_worst;
        }
    }
    tsl_trace_add(data->trace, model,
                  (TslStepRecord){TSL_STAGE_GUESS,
                                  .detail = N_("the purest sites, after trying swaps"),
                                  .method = &tsl_purest_sites, .made.moves = true},
                  NULL);
    return model;
}

const char *tsl_refuse_signed_start(const TslProblemShape *shape)
{
    return shape->settings->start == TSL_START_FASTICA
               ? N_("FastICA’s columns have both signs, so they are no start for non-negative "
                    "sources.")
               : NULL;
}

const char *tsl_refuse_more_materials(G_GNUC_UNUSED const TslProblemShape *shape)
{
    return N_("Each non-negative source needs a dimension of its own.");
}

double *tsl_project_on_spectra(const TslEstimate *estimate)
{
    const size_t m = estimate->n_channels;
    const size_t n = estimate->n_sources;
    const double least = 1e-12 * estimate->noise[cblas_idamax((int)m, estimate->noise, 1)];
    g_autofree double *weighted = tsl_matrix_copy(m, n, estimate->mixing);
    g_autofree double *gram = tsl_matrix_new(n, n);
    g_autofree double *root = tsl_matrix_new(n, n);
    double *projection = tsl_matrix_new(n, m);

    for (size_t i = 0; i < m * n && least > 0; i++)
        weighted[i] /= fmax(estimate->noise[i / n], least);
    tsl_matrix_multiply(TSL_ATB, n, m, n, weighted, estimate->mixing, gram);
    tsl_matrix_power(n, gram, -0.5, root);
    tsl_matrix_multiply(TSL_ABT, n, n, m, root, weighted, projection);

    /* Their common length takes the data's units out. */
    const double size = sqrt(cblas_dasum((int)n, gram, (int)n + 1));
    cblas_dscal((int)(n * m), size > 0 ? 1 / size : 1, projection, 1);
    return projection;
}
