/* The first mixing matrix: the method's own guess, FastICA's, a random one, or the user's. */
#include <glib/gi18n-lib.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "methods/tsl-endmembers.h"
#include "methods/tsl-first-guess.h"
#include "model/tsl-arrangement.h"
#include "model/tsl-known-spectra.h"
#include "selection/tsl-start.h"
#include "settings/tsl-given-mixing.h"

/* Past those of the starts that `auto` tries. */
#define RANDOM_STREAM 100

/* Gives the columns the lengths that the methods' first steps count on. */
static void scale_columns(TslModel *model)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autofree double *unmixing = tsl_model_unmixing(model);

    if (n > d) {
        tsl_even_out(model);
        return;
    }
    for (size_t j = 0; j < n; j++)
        tsl_model_rescale(model, j, 0,
                          model->whitening->is_uncentred
                              ? 1 / (tsl_matrix_column_length(d, n, model->mixing, j) + 1e-30)
                              : tsl_matrix_column_length(d, 1, unmixing + j * d, 0) + 1e-30);
}

/* A rotation of the sources' own dimensions, so that no two columns begin together. */
static void draw_directions(const TslTrialData *data, const TslSettings *settings, TslModel *model)
{
    const size_t n = model->n_sources;
    const size_t d = MIN(model->n_dims, n);
    g_autoptr(gsl_rng) random = tsl_random_new((unsigned long)settings->seed, RANDOM_STREAM);
    g_autofree double *draws = tsl_matrix_new(d, n);
    g_autofree double *gram = tsl_matrix_new(d, d);
    g_autofree double *root = tsl_matrix_new(d, d);

    if (data->whitening->is_uncentred) {
        tsl_draw_endmembers(data->values, random, model);
        return;
    }
    for (size_t i = 0; i < d * n; i++)
        draws[i] = gsl_ran_gaussian_ziggurat(random, 1);
    tsl_matrix_multiply(TSL_ABT, d, n, d, draws, draws, gram);
    tsl_matrix_power(d, gram, -0.5, root);
    tsl_matrix_multiply(TSL_AB, d, d, n, root, draws, model->mixing);
}

static void take_given(const TslSettings *settings, TslModel *model)
{
    size_t n_rows = 0;
    size_t n_columns = 0;
    g_autofree double *given = tsl_given_mixing_parse(settings->given_mixing, &n_rows, &n_columns);

    tsl_whiten_columns(model->whitening, n_columns, given, model->n_sources, model->mixing);
}

static TslModel *guess_by_fastica(const TslTrialData *data, const TslSettings *settings)
{
    TslSettings plain = *settings;

    /* On the values under any prior, so that runs which differ in that can share it. */
    plain.estimator = TSL_ESTIMATOR_FASTICA;
    return tsl_guess_directions(data, &plain);
}

/* Sorts and signs the sources, in the steps that led to them too. */
static void arrange(GArray *trace, TslModel *model)
{
    g_autofree TslPlacement *arrangement = tsl_arrangement_conventional(model, false);

    tsl_arrange_model(arrangement, model);
    for (size_t i = 0; trace && i < trace->len; i++)
        tsl_arrange_model(arrangement, g_array_index(trace, TslFrame, i).model);
}

TslModel *tsl_start_guess(const TslTrialData *data, const TslMethod *method,
                          const TslSettings *settings)
{
    const TslStart start =
        tsl_settings_applies(settings, TSL_SETTING_START) ? settings->start : TSL_START_AUTO;
    const bool is_searched = start == TSL_START_AUTO || start == TSL_START_FASTICA;
    TslModel *model = start == TSL_START_AUTO ? method->guess(data, settings)
                      : is_searched           ? guess_by_fastica(data, settings)
                                              : tsl_guess_axes(data, settings);

    if (start == TSL_START_RANDOM)
        draw_directions(data, settings, model);
    if (start == TSL_START_GIVEN)
        take_given(settings, model);
    if (!is_searched)
        scale_columns(model);

    const bool places_spectra = data->whitening->channels->dataset->spectra &&
                                start != TSL_START_GIVEN &&
                                !(is_searched && data->whitening->is_uncentred);
    if (places_spectra)
        tsl_place_known_spectra(model);
    if (start != TSL_START_GIVEN)
        arrange(data->trace, model);
    for (size_t i = 0; !is_searched && data->trace && i < data->trace->len; i++)
        tsl_model_assign(g_array_index(data->trace, TslFrame, i).model, model);
    if (places_spectra)
        tsl_trace_add(data->trace, model,
                      (TslStepRecord){TSL_STAGE_GUESS, .detail = N_("the known spectra")}, NULL);
    return model;
}
